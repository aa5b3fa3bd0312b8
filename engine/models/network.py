"""A network with one hidden layer that scores the rows of a list, with numpy. Each row also sees the list's summary."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from engine.arrays import Floats, Ints


class Layers(NamedTuple):
    hidden: Floats
    context: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def logits(self, inputs: Floats, summary: Floats) -> Floats:
        """Training runs this too, on JAX's arrays."""
        bias = summary @ self.context + self.hidden_bias
        outputs: Floats = (inputs @ self.hidden + bias).clip(0) @ self.output + self.output_bias
        return outputs


@dataclass(frozen=True)
class Scaling:
    """Counts, seconds and shares all become numbers near 1. A missing value becomes the mean, and raises a flag."""

    unit: Floats
    mean: Floats
    spread: Floats
    flagged: Ints  # the columns that can be missing

    @classmethod
    def fitted_to(cls, table: Floats) -> Self:
        unit = np.array([np.median(own) if len(own := column[column > 0]) else 1 for column in np.abs(table.T)])
        squashed = np.arcsinh(table / unit)
        spread = np.maximum(np.nanstd(squashed, axis=0), 0.3)
        return cls(unit, np.nanmean(squashed, axis=0), spread, np.flatnonzero(np.isnan(table).mean(axis=0) > 0.02))

    def inputs(self, table: Floats) -> Floats:
        scaled = np.nan_to_num((np.arcsinh(table / self.unit) - self.mean) / self.spread).clip(-4, 4)
        return np.hstack([scaled, np.isnan(table[:, self.flagged])], dtype=np.float32)


class Network(NamedTuple):
    names: list[str]
    scaling: Scaling
    layers: Layers

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        scaling = Scaling(*(arrays[f"scaling.{field.name}"] for field in fields(Scaling)))
        return cls(arrays["names"].tolist(), scaling, Layers(*(arrays[f"layers.{name}"] for name in Layers._fields)))

    def arrays(self) -> dict[str, Any]:
        parts = {"scaling": vars(self.scaling), "layers": self.layers._asdict()}
        named = {f"{part}.{name}": array for part, own in parts.items() for name, array in own.items()}
        return named | {"names": np.array(self.names)}

    def logits(self, names: list[str], table: Floats, shares: Floats) -> Floats:
        """Rows × outputs, for a table whose columns have these names. `shares` weigh its rows in the summary."""
        inputs = self.scaling.inputs(table[:, [names.index(name) for name in self.names]])
        return self.layers.logits(inputs, shares @ inputs)
