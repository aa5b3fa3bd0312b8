"""When naze claims reasons, and which sentences give the same one. Fitted on held-out scores of our own questions."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Flags, Floats
from engine.why.grouping import likeness_inputs
from engine.why.ranker import Medium, gate_inputs, medium_of
from training.why.examples import Example
from training.why.questions import CORPUS, FICTIONAL, SURVEYS
from training.why.weighting import label_weights

_DECLINED = {Medium.CHAT: 0.93, Medium.DOCUMENT: 0.75, Medium.ENTRY: 0.75}  # of the baseless questions on real text
_FURTHER_RIGHT = 0.5  # the share of further reasons that should be real
Scored = list[tuple[Example, Floats]]


def fit_gates(scored: Scored) -> tuple[Floats, Floats]:
    """For each medium, the gate's weights and the least chance of a further reason."""
    gates, floors = [], []
    for medium in Medium:
        own = [(e, chances) for e, chances in scored if not e.labelled.is_altered and _medium(e, chances) is medium]
        inputs = np.array([gate_inputs(chances) for _, chances in own])
        is_right = np.array([_is_right(example)[chances.argmax()] for example, chances in own])
        gate = LogisticRegression(C=3, fit_intercept=False).fit(inputs, is_right).coef_[0]
        is_baseless = np.array([not e.labelled.reasons and e.labelled.source != FICTIONAL for e, _ in own])
        gate[-1] -= np.quantile(inputs[is_baseless] @ gate, _DECLINED[medium])
        gates.append(gate)
        floors.append(_floor([item for item, is_claimed in zip(own, inputs @ gate > 0, strict=True) if is_claimed]))
    return np.array(gates), np.array(floors)


def fit_alike(scored: Scored) -> Floats:
    inputs, is_same = [], []
    for example, chances in scored:
        rows = np.flatnonzero(example.ground >= 0)
        rows = rows[np.argsort(-chances[rows])]
        rows = rows[np.unique(example.candidates.utterance[rows], return_index=True)[1]]  # each message's best
        if example.labelled.is_grouped and len(rows) > 1:
            pairs = np.triu_indices(len(rows), 1)
            inputs.append(likeness_inputs(example.candidates, rows, chances[rows])[pairs])
            is_same.append(example.ground[rows][pairs[0]] == example.ground[rows][pairs[1]])
    weights: Floats = LogisticRegression(fit_intercept=False).fit(np.vstack(inputs), np.concatenate(is_same)).coef_[0]
    return weights


def _medium(example: Example, chances: Floats) -> Medium:
    by_source = {CORPUS: Medium.DOCUMENT, SURVEYS: Medium.ENTRY}
    return by_source.get(example.labelled.source, medium_of(example.candidates, int(chances.argmax())))


def _is_right(example: Example) -> Flags:
    return (example.ground >= 0) | example.beside_ground


def _floor(claimed: Scored) -> float:
    further, is_right = [], []
    for example, chances in (item for item in claimed if item[0].labelled.source != FICTIONAL):
        rows = [row for row in np.argsort(-chances)[1:20] if label_weights(example)[row, 0] > 0]
        further += chances[rows].tolist()
        is_right += _is_right(example)[rows].tolist()
    order = np.argsort(further)[::-1]
    precision = np.cumsum(np.array(is_right)[order]) / np.arange(1, len(order) + 1)
    return float(np.array(further)[order][np.flatnonzero(precision >= _FURTHER_RIGHT).max(initial=0)])
