"""Fit a model for each fold of the scored cases. Its folder also gets the cases that it never saw, for `--only`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.models import use_models
from evaluation.data import WORKSPACES, read_cases
from training.why.examples import Example
from training.why.fitting import by_workspace, fit
from training.why.questions import CORPUS


def fit_why_folds(examples: list[Example], work: Path) -> None:
    """Each leaves out one workspace, and a third of the questions on documents."""
    folds = by_workspace(examples).tolist()
    fold_of = {
        e.labelled.question: fold for e, fold in zip(examples, folds, strict=True) if e.labelled.source == CORPUS
    }
    scored = [case["question"] for case in read_cases("why")]
    for fold, workspace in enumerate(WORKSPACES):
        unseen = (workspace, CORPUS)
        known = [e for e, own in zip(examples, folds, strict=True) if own != fold or e.labelled.source not in unseen]
        fit(known, folder := folder_in(work, f"without-{workspace}"))
        questions = (question for question in scored if fold_of.get(question, 0) == fold)
        (folder / "questions.txt").write_text("\n".join(questions), encoding="utf-8")


def folder_in(work: Path, name: str) -> Path:
    (folder := work / name).mkdir(exist_ok=True)
    return folder


@contextmanager
def as_unseen(work: Path, workspace: str) -> Iterator[None]:
    """Read a workspace with the models that were fitted without it, so that their scores are as on new text."""
    use_models(folder_in(work, f"without-{workspace}"))
    try:
        yield
    finally:
        use_models(None)
