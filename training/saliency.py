"""Pick the windows, their parameters and the features by evalSal, and fit the regression (section 4)."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from engine.arrays import Floats
from engine.saliency.cues import CUES
from engine.saliency.model import WEIGHTS, SaliencyModel
from engine.saliency.windows import Shape, Window
from training.data import SEED, read_records, write_model
from training.probes import saliency_probe
from training.references import Dialogue, avg_pr, dialogue_of, eval_sal

CREDIT = "J-CRe3 (RIKEN, CC BY-SA 4.0), with its annotators' reference labels"
SUMS = ("freq", "gram", "pos")
FEATURES = (*SUMS, *CUES)
_NEGLIGIBLE = 0.0005
_WIDTHS = np.round(np.geomspace(0.3, 20, 60), 2).tolist()
_PARAMETERS: dict[Shape, list[float]] = {
    "rectangular": list(range(1, 21)),
    "gaussian": _WIDTHS,
    "exponential": _WIDTHS,
    "inverse": np.round(np.arange(0.2, 4, 0.05), 2).tolist(),
}


def train(data: Path, out: Path) -> None:
    dialogues = [dialogue_of(record) for record in read_records(data / "flow/references-train.jsonl.gz")]
    print("Table 1: each window at its best parameter\n\n| Feature | Window | Parameter | evalSal |\n|---|---|--:|--:|")
    tuned = {name: {shape: _best_window(dialogues, name, shape) for shape in _PARAMETERS} for name in SUMS}
    print("\nAfter the regression, by 10-fold cross-validation\n\n| Window | Features | evalSal |\n|---|---|--:|")
    trials = []
    for shape in _PARAMETERS:
        windows = {name: tuned[name][shape] for name in SUMS}
        folds = _folds(dialogues, windows)
        score, names = _select(folds)
        for shown in (SUMS, names):
            print(f"| {shape} | {', '.join(shown)} | {_cross_validate(folds, shown):.4f} |")
        trials.append((score, names, windows))
    _, chosen, windows = max(trials, key=lambda trial: trial[0])
    unfitted = _unfitted(dialogues, windows)
    regression = _regression().fit(_features(unfitted, dialogues, chosen), _is_ref(dialogues))
    weights = dict(zip(chosen, regression.coef_[0].round(4).tolist(), strict=True))
    print(f"\nChosen: the {windows['freq'].shape} window, with {weights}")
    model = replace(unfitted, weights=weights, bias=round(float(regression.intercept_[0]), 4))
    write_model(out, WEIGHTS, CREDIT, asdict(model) | {"probe": saliency_probe().round(6).tolist()})


def _regression() -> LogisticRegression:
    return LogisticRegression(C=0.05, solver="newton-cholesky")  # the sums overlap, so their weights need holding in


def _unfitted(dialogues: list[Dialogue], windows: dict[str, Window]) -> SaliencyModel:
    return SaliencyModel(windows, {name: avg_pr(dialogues, name) for name in ("gram", "pos")}, {}, 0)


def _is_ref(dialogues: list[Dialogue]) -> Floats:
    return np.concatenate([dialogue.is_ref for dialogue in dialogues])


def _features(model: SaliencyModel, dialogues: list[Dialogue], names: tuple[str, ...]) -> Floats:
    return np.column_stack([np.concatenate([model.feature(d.history, name) for d in dialogues]) for name in names])


def _best_window(dialogues: list[Dialogue], name: str, shape: Shape) -> Window:
    model, is_ref = _unfitted(dialogues, {}), _is_ref(dialogues)

    def score(window: Window) -> float:
        trial = replace(model, windows={name: window})
        return eval_sal(np.concatenate([trial.window_sum(d.history, name) for d in dialogues]), is_ref)

    best = max((Window(shape, value) for value in _PARAMETERS[shape]), key=score)
    print(f"| {name} | {shape} | {best.parameter} | {score(best):.4f} |")
    return best


class _Fold(NamedTuple):
    known: Floats
    known_is_ref: Floats
    unknown: Floats
    unknown_is_ref: Floats


def _folds(dialogues: list[Dialogue], windows: dict[str, Window]) -> list[_Fold]:
    folds = []
    for fitting, held_out in KFold(10, shuffle=True, random_state=SEED).split(dialogues):
        known, unknown = [dialogues[at] for at in fitting], [dialogues[at] for at in held_out]
        model = _unfitted(known, windows)
        folds.append(
            _Fold(
                _features(model, known, FEATURES),
                _is_ref(known),
                _features(model, unknown, FEATURES),
                _is_ref(unknown),
            )
        )
    return folds


def _cross_validate(folds: list[_Fold], names: tuple[str, ...]) -> float:
    columns = [FEATURES.index(name) for name in names]
    predicted = [
        _regression().fit(fold.known[:, columns], fold.known_is_ref).predict_proba(fold.unknown[:, columns])[:, 1]
        for fold in folds
    ]
    return eval_sal(np.concatenate(predicted), np.concatenate([fold.unknown_is_ref for fold in folds]))


def _select(folds: list[_Fold]) -> tuple[float, tuple[str, ...]]:
    """Start from every feature, and drop the least useful while that costs next to nothing."""
    names: tuple[str, ...] = FEATURES
    score = _cross_validate(folds, names)
    while len(names) > 1:
        shorter = [tuple(name for name in names if name != dropped) for dropped in names]
        next_score, next_names = max((_cross_validate(folds, trial), trial) for trial in shorter)
        if next_score < score - _NEGLIGIBLE:
            break
        score, names = next_score, next_names
    return score, names
