"""Boosted trees, scored with numpy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import NazeError

_ROWS_AT_ONCE = 256  # keeps the working arrays in the CPU's cache


@dataclass(frozen=True)
class Forest:
    """Complete binary trees: node n leads to 2n + 1, or to 2n + 2 if its feature exceeds its threshold.

    Feature f reads a missing value as −∞, and feature f + len(names) reads it as +∞.
    """

    names: list[str]
    features: Ints  # trees × inner nodes
    thresholds: Floats
    leaves: Floats  # trees × leaves

    def logits(self, names: list[str], table: Floats, trees: int | None = None) -> Floats:
        """Score each row of a table whose columns have these names, by all the trees or the first few."""
        if missing := set(self.names) - set(names):
            raise NazeError(f"The weights need a feature that this naze lacks ({min(missing)}). Refit them.")
        columns = table[:, [names.index(name) for name in self.names]].astype(np.float32)
        is_missing = np.isnan(columns)
        both = np.hstack([np.where(is_missing, -np.inf, columns), np.where(is_missing, np.inf, columns)])
        blocks = [self._walk(both[at : at + _ROWS_AT_ONCE], trees) for at in range(0, len(both), _ROWS_AT_ONCE)]
        return np.concatenate([np.empty(0), *blocks])

    def probabilities(self, names: list[str], table: Floats) -> Floats:
        return sigmoid(self.logits(names, table))

    def chances(self, columns: Mapping[str, Any]) -> Floats:
        return self.probabilities(list(columns), np.array(list(columns.values()), np.float32).T)

    def _walk(self, rows: Floats, trees: int | None) -> Floats:
        count, inner = self.features[:trees].shape
        roots, row_starts = np.arange(count) * inner, np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), count), np.intp)
        for _ in range(inner.bit_length()):
            flat = nodes + roots
            nodes = 2 * nodes + 1 + (rows.take(self.features.take(flat) + row_starts) > self.thresholds.take(flat))
        total: Floats = self.leaves.take(nodes - inner + np.arange(count) * (inner + 1)).sum(axis=1, dtype=float)
        return total


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits)))


def forest_in(arrays: Mapping[str, Any], part: str) -> Forest:
    features, thresholds, leaves = (arrays[f"{part}.{field}"] for field in ("features", "thresholds", "leaves"))
    return Forest(arrays[f"{part}.names"].tolist(), features.astype(np.intp), thresholds, leaves)
