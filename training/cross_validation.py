"""Fit a model for each fold of the scored cases. Its folder also gets the cases that it never saw, for `--labels`."""

from pathlib import Path

from training import topics
from training.data import read_records, write_records
from training.topic_labels import labelled_conversations
from training.why.examples import Example
from training.why.fitting import fit
from training.why.kinds import KindData
from training.why.questions import folds_of

FOLDS = 5


def fit_why_folds(examples: list[Example], kinds: KindData, data: Path, work: Path) -> None:
    folds = folds_of([example.labelled for example in examples], FOLDS).tolist()
    fold_of = {example.labelled.question: fold for example, fold in zip(examples, folds, strict=True)}
    for fold in range(FOLDS):
        unseen = [e.labelled for e, own in zip(examples, folds, strict=True) if own == fold and e.labelled.is_scored]
        weights = kinds.fit(without={span[0] for labelled in unseen for group in labelled.reasons for span in group})
        fit([e for e, own in zip(examples, folds, strict=True) if own != fold], weights, folder := _folder(work, fold))
        scored = read_records(data / "why/questions.jsonl")
        write_records(folder / "questions.jsonl", [r for r in scored if fold_of.get(r["question"], 0) == fold])


def fit_topic_folds(data: Path, work: Path) -> None:
    examples = [topics.example_of(record) for record in labelled_conversations(data)]
    for fold in range(FOLDS):
        topics.fit([e for at, e in enumerate(examples) if at % FOLDS != fold], folder := _folder(work, fold))
        write_records(folder / "topics.jsonl", [e.record for e in examples[fold::FOLDS] if e.record["is_scored"]])


def _folder(work: Path, fold: int) -> Path:
    (folder := work / f"fold-{fold}").mkdir(exist_ok=True)
    return folder
