"""Fit boosted trees and sparse regressions, and save them as naze scores them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from engine.arrays import Flags, Floats
from engine.models import WeightsFile
from engine.models.trees import Forest
from training.data import SEED

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "min_data_in_leaf": 30,
    "lambda_l2": 10,
    "feature_fraction": 0.25,
    "max_bin": 31,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,  # the tables are small, so fitting several forests at once pays better
    "verbose": -1,
}


def table_of(examples: Sequence[Mapping[str, Any]]) -> tuple[list[str], Floats]:
    """The names of their columns, and all their rows."""
    return list(examples[0]), np.vstack([np.array(list(own.values()), np.float32).T for own in examples])


def fit_forest(
    names: list[str],
    table: Floats,
    labels: Flags | Floats,
    weights: Floats | None = None,
    *,
    trees: int,
    depth: int,
    **options: Any,
) -> Forest:
    settings = _SETTINGS | {"max_depth": depth, "num_leaves": min(2**depth, 40)} | options
    booster = lightgbm.train(settings, lightgbm.Dataset(table.astype(np.float32), labels, weight=weights), trees)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    inner = 2**depth - 1
    features = np.zeros((len(roots), inner), np.intp)
    thresholds, leaves = (
        np.zeros((len(roots), inner), np.float32),
        np.zeros((len(roots), inner + 1), np.float32),
    )

    def copy(tree: int, node: dict[str, Any], target: int) -> None:
        if target >= inner:
            leaves[tree, target - inner] = node["leaf_value"]
            return
        if "threshold" in node:
            missing_goes_left = node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
            features[tree, target] = node["split_feature"] + (0 if missing_goes_left else len(names))
            thresholds[tree, target] = _at_most(node["threshold"])
        copy(tree, node.get("left_child", node), 2 * target + 1)
        copy(tree, node.get("right_child", node), 2 * target + 2)

    for tree, root in enumerate(roots):
        copy(tree, root, 0)
    forest = Forest(names, features, thresholds, leaves)
    sample = table[:500].astype(np.float32)
    if not np.allclose(forest.logits(names, sample), np.asarray(booster.predict(sample, raw_score=True)), atol=1e-3):
        raise RuntimeError("The copied trees score differently from LightGBM's.")
    return forest


def _at_most(threshold: float) -> np.float32:
    """The largest float32 not above it, and finite, so that every comparison comes out the same."""
    rounded = np.float32(min(threshold, float(np.finfo(np.float32).max)))
    return rounded if float(rounded) <= threshold else np.nextafter(rounded, np.float32(-np.inf))


def fit_sparse(table: csr_array, labels: Flags, weights: Floats | None, strength: float) -> Floats:
    table.sum_duplicates()
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    model = LogisticRegression(C=strength, solver="liblinear", tol=0.01, random_state=SEED).fit(table, labels, weights)
    fitted: Floats = model.coef_[0].astype(np.float32)
    return fitted


def save(folder: Path, file: WeightsFile, credit: str, parts: Mapping[str, Forest | Floats]) -> None:
    arrays: dict[str, Any] = {"credit": np.array(f"CC BY-SA 4.0. Fitted on {credit}"), **file.versions}
    for name, part in parts.items():
        if isinstance(part, Forest):
            arrays |= {f"{name}.{field}": np.array(value) for field, value in vars(part).items()}
        else:
            arrays[name] = part
    np.savez_compressed(folder / file.name, **arrays)
