"""How much each candidate's labels count."""

import numpy as np

from engine.arrays import Floats
from training.why.examples import Example
from training.why.questions import CORPUS, FICTIONAL, SURVEYS, WHOLE

_BY_SOURCE = {CORPUS: 2.0, SURVEYS: 0.7, FICTIONAL: 1.2}
_ALTERED, _MISTIMED = 2.0, 0.6  # for each message; the labels may have missed a ground at another time
_FEW_GROUNDS = 4
_BESIDE_GROUND = 0.3  # another sentence of the same message is hardly wrong


def label_weights(example: Example, chances: Floats | None = None) -> Floats:
    """Rows × (ground, counter); 0 where the label is unknown.

    Where a message is labelled whole, its weight goes to the sentences that `chances` favour, or evenly.
    """
    labelled, candidates, is_ground = example.labelled, example.candidates, example.ground >= 0
    weights = np.where(example.beside_ground, _BESIDE_GROUND, 1.0) * (~candidates.is_bot | is_ground)
    if labelled.is_altered:
        weights = (
            (_ALTERED if labelled.read else _MISTIMED)
            * example.was_read
            / np.maximum(1, np.bincount(candidates.utterance, example.was_read)[candidates.utterance])
        )
    elif labelled.source == CORPUS and labelled.reasons:
        # Labellers read only near the impression: there an unread sentence is unknown; further off, rarely a reason.
        since, until = (candidates.column(f"impression.y_sentences_{side}") for side in ("since", "until"))
        weights[(np.fmin(since, until) <= 2) & ~example.was_read] = 0.5 if labelled.is_scored else 0
    elif is_ground.any() and labelled.grounds[0][2] == WHOLE:
        share = is_ground * (1.0 if chances is None else chances**1.5)
        weights[is_ground] = (
            share[is_ground] / np.bincount(candidates.utterance, share)[candidates.utterance[is_ground]]
        )
    knows_counter = (
        labelled.is_grouped and labelled.source != SURVEYS and (labelled.source != FICTIONAL or bool(labelled.counter))
    )
    counter = weights * knows_counter * (0.2 if labelled.is_altered else 1)
    weights[is_ground] *= np.clip((_FEW_GROUNDS / max(1e-9, weights[is_ground].sum())) ** 0.4, 0.4, 1.7)
    return np.asarray(np.column_stack([weights, counter]) * _BY_SOURCE.get(labelled.source, 1.0))
