"""Fit which discussions are one story, and which stories an editor tells."""

from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Floats
from engine.digest.storylines import WEIGHTS, DigestModel, Storyline, importance_features
from training.boosting import fit_forest, save, table_of
from training.probes import digest_probe
from training.subjects import Week

CREDIT = "model-labelled weeks of the public Slack logs of dd2030, Haskell-jp and vim-jp."
_MOST_PAIRED = 25


def train(weeks: list[Week], out: Path) -> DigestModel:
    joining = _fit_joining(weeks)
    told = [week.told(joining) for week in weeks]
    names, table = table_of([importance_features([storyline for storyline, _ in own]) for own in told])
    targets = np.array([0 if rank is None else 1 - 0.07 * rank for own in told for _, rank in own])
    model = DigestModel(
        joining, fit_forest(names, table, targets, trees=150, depth=3, objective="xentropy", feature_fraction=0.5)
    )
    save(out, WEIGHTS, CREDIT, model._asdict() | {"probe": digest_probe()})
    return model


def _fit_joining(weeks: list[Week]) -> Floats:
    """On the pairs of which at least one is in a story: of two others, nothing is known."""
    inputs, is_same = [], []
    for week in weeks:
        ranks = [week.rank_of(Storyline((part,))) for part in week.parts[:_MOST_PAIRED]]
        for one, other in combinations(range(len(ranks)), 2):
            if {ranks[one], ranks[other]} != {None}:
                inputs.append(week.pairs[one, other])
                is_same.append(ranks[one] == ranks[other])
    weights: Floats = LogisticRegression(C=10, fit_intercept=False).fit(np.array(inputs), is_same).coef_[0]
    return weights
