"""Which candidates are trained on, and how much each counts."""

import numpy as np

from engine.arrays import Flags, Floats
from training.why.examples import Example

_FEW_GROUNDS = 6
_PROBABLY_WRONG = 0.3  # for the other sentences of an altered question


def label_weights(example: Example, chances: Floats | None = None) -> Floats:
    """0 where the label is unknown.

    A message is labelled whole, so its weight goes to the sentences that `chances` favour, or evenly.
    """
    labelled, is_ground = example.labelled, example.ground >= 0
    if labelled.alteration:
        is_unknown = bool(labelled.counter) | (example.candidates.column("impression.around") > 0)
        return np.where(is_unknown & ~example.was_read, 0, np.where(example.was_read, 1.0, _PROBABLY_WRONG))
    weights = np.ones(len(is_ground))
    if labelled.store != "corpus":
        share = is_ground * (1.0 if chances is None else chances**1.5)
        weights[is_ground] = share[is_ground] / np.bincount(example.document, share)[example.document[is_ground]]
    elif labelled.reasons:
        # Labellers read only near the impression: there an unread sentence is unknown; further off, rarely a reason.
        weights[_is_near_impression(example) & ~example.was_read] = 0.5 if labelled.is_scored else 0
    return weights


def sampled_weights(example: Example, chances: Floats | None, random: np.random.Generator) -> Floats:
    """For the first pass: most of the easy negatives are dropped, and a question with many grounds counts each less."""
    weights, is_ground, count = label_weights(example, chances), example.ground >= 0, len(example.ground)
    is_hard = (
        _is_near_impression(example)
        if example.labelled.store == "corpus"
        else example.candidates.column("aboutness.said") > 0
    )
    kept = np.minimum(
        1,
        np.where(is_hard, 130 / max(1, is_hard.sum()), (50 if example.labelled.store == "corpus" else 120) / count),
    )
    kept[is_ground | example.counter | (example.was_read & bool(example.labelled.alteration))] = 1
    weights = weights * (random.random(count) < kept) / np.sqrt(kept)
    weights[is_ground] *= np.clip((_FEW_GROUNDS / max(1e-9, weights[is_ground].sum())) ** 0.4, 0.4, 2)
    return weights


def _is_near_impression(example: Example) -> Flags:
    since, until = (example.candidates.column(f"impression.y_sentences_{side}") for side in ("since", "until"))
    return np.asarray(np.fmin(since, until) <= 2)
