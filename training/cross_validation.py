"""Fit a model for each fold of the scored cases, and note which fold answers which case.

`python -m training.routed` then stands in for naze, so that score.py sees only held-out answers.
"""

import json
from pathlib import Path

from engine.arrays import Floats
from training import topics
from training.topic_labels import labelled_conversations
from training.why.examples import Example
from training.why.fitting import fit
from training.why.kinds import KindData
from training.why.questions import folds_of

FOLDS = 5


def fit_why_folds(examples: list[Example], kinds: KindData, work: Path) -> None:
    folds = folds_of([example.labelled for example in examples], FOLDS).tolist()
    for fold in range(FOLDS):
        print(f"Fold {fold + 1} of {FOLDS}", flush=True)
        unseen = [e.labelled for e, own in zip(examples, folds, strict=True) if own == fold and e.labelled.is_scored]
        weights: Floats = kinds.fit(
            without={span[0] for labelled in unseen for group in labelled.reasons for span in group}
        )
        fit([e for e, own in zip(examples, folds, strict=True) if own != fold], weights, _folder(work, fold))
    routes = {example.labelled.question: fold for example, fold in zip(examples, folds, strict=True)}
    (work / "why-folds.json").write_text(json.dumps(routes))


def fit_topic_folds(data: Path, work: Path) -> None:
    examples = [topics.example_of(record) for record in labelled_conversations(data)]
    for fold in range(FOLDS):
        topics.fit([example for at, example in enumerate(examples) if at % FOLDS != fold], _folder(work, fold))
    (work / "flow-folds.json").write_text(json.dumps({e.record["id"]: at % FOLDS for at, e in enumerate(examples)}))


def _folder(work: Path, fold: int) -> Path:
    (folder := work / f"fold-{fold}").mkdir(exist_ok=True)
    return folder
