"""Fit which message states an outcome."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.discussions.outcomes import WEIGHTS, ending_features
from evaluation.data import WORKSPACES
from training.boosting import fit_forest, save, table_of
from training.cross_validation import as_unseen
from training.probes import outcomes_probe
from training.subjects import Subject

CREDIT = "model-labelled threads and weeks of the public Slack logs of dd2030, Haskell-jp and vim-jp."


class OutcomeExample(NamedTuple):
    columns: dict[str, Floats]
    is_outcome: Flags


def train(subjects: list[Subject], work: Path, out: Path) -> None:
    examples: list[OutcomeExample] = []
    for workspace in WORKSPACES:
        with as_unseen(work, workspace):
            examples += _examples([subject for subject in subjects if subject.workspace == workspace])
    names, table = table_of([example.columns for example in examples])
    labels = np.concatenate([example.is_outcome for example in examples])
    forest = fit_forest(names, table, labels, trees=250, depth=5, extra_trees=True)
    save(out, WEIGHTS, CREDIT, {"forest": forest, "probe": outcomes_probe()})


def _examples(subjects: list[Subject]) -> Iterator[OutcomeExample]:
    """Those that are known to have no outcome teach it when to show none."""
    for subject in (subject for subject in subjects if subject.outcome or subject.status):
        messages = sorted(subject.messages, key=lambda message: message.time or 0)
        is_outcome = np.array([message.ts in subject.outcome for message in messages])
        yield OutcomeExample(ending_features(messages, subject.opening), is_outcome)
