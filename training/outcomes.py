"""Fit which message states an outcome."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.arrays import Flags, Floats
from engine.discussions.features import BUCKETS, cue_words
from engine.discussions.outcomes import WEIGHTS, OutcomeModel, outcome_features, with_wording
from training.boosting import fit_forest, fit_sparse, save, table_of
from training.probes import outcomes_probe
from training.subjects import Subject

CREDIT = "model-labelled threads and weeks of the public Slack logs of dd2030, Haskell-jp and vim-jp."
_FOLDS = 4


class OutcomeExample(NamedTuple):
    subject: Subject
    columns: dict[str, Floats]
    wording: csr_array
    is_outcome: Flags

    @property
    def fold(self) -> int:
        """By the day, so that two labellings of one discussion share it."""
        return int((self.subject.opening.time or 0) // 86400) % _FOLDS


def examples_of(subjects: list[Subject]) -> list[OutcomeExample]:
    examples = []
    for subject in (subject for subject in subjects if subject.outcome or subject.status):
        messages = sorted(subject.messages, key=lambda message: message.time or 0)
        rows, buckets, values = cue_words(messages)
        wording = csr_array((values, (rows, buckets)), (len(messages), BUCKETS))
        is_outcome = np.array([message.ts in subject.outcome for message in messages])
        examples.append(OutcomeExample(subject, outcome_features(messages, subject.opening), wording, is_outcome))
    return examples


def train(examples: list[OutcomeExample], out: Path) -> None:
    model = fit(examples)
    save(
        out, WEIGHTS, CREDIT, model._asdict() | {"wording": model.wording.astype(np.float16), "probe": outcomes_probe()}
    )


def fit(examples: list[OutcomeExample]) -> OutcomeModel:
    """The trees must see wording scores as they will be on new text, so each comes from a fit that left it out."""
    examples = [example for example in examples if example.is_outcome.any()]
    wordings = [_fit_wording([e for e in examples if e.fold != fold]) for fold in range(_FOLDS)]
    names, table = table_of([with_wording(e.columns, e.wording @ wordings[e.fold]) for e in examples])
    labels = np.concatenate([example.is_outcome for example in examples])
    return OutcomeModel(_fit_wording(examples), fit_forest(names, table, labels, trees=200, depth=5, extra_trees=True))


def _fit_wording(examples: list[OutcomeExample]) -> Floats:
    labels = np.concatenate([example.is_outcome for example in examples])
    return fit_sparse(vstack([example.wording for example in examples], format="csr"), labels, None, 0.5)
