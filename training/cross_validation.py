"""Fit a model for each fold of the scored cases. Its folder also gets the cases that it never saw, for `--only`."""

from pathlib import Path

from training.data import read_records, write_records
from training.why.examples import Example
from training.why.fitting import by_workspace, fit
from training.why.questions import CORPUS, WORKSPACES


def fit_why_folds(examples: list[Example], data: Path, work: Path) -> None:
    """Each leaves out one workspace, and a third of the questions on documents."""
    folds = by_workspace(examples).tolist()
    fold_of = {
        e.labelled.question: fold for e, fold in zip(examples, folds, strict=True) if e.labelled.source == CORPUS
    }
    scored = read_records(data / "why/questions.jsonl")
    baseless = (data / "why/baseless.txt").read_text(encoding="utf-8").splitlines()
    for fold, workspace in enumerate(WORKSPACES):
        unseen = (workspace, CORPUS)
        known = [e for e, own in zip(examples, folds, strict=True) if own != fold or e.labelled.source not in unseen]
        fit(known, folder := folder_in(work, f"without-{workspace}"))
        write_records(folder / "questions.jsonl", [r for r in scored if fold_of.get(r["question"], 0) == fold])
        (folder / "baseless.txt").write_text(
            "\n".join(q for q in baseless if fold_of.get(q, 0) == fold), encoding="utf-8"
        )


def folder_in(work: Path, name: str) -> Path:
    (folder := work / name).mkdir(exist_ok=True)
    return folder
