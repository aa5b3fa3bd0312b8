"""Which sentences give the same ground. Fitted on held-out scores of our own questions."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Floats
from engine.why.grouping import likeness_inputs
from training.why.examples import Example


def fit_alike(scored: list[tuple[Example, Floats]]) -> Floats:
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
