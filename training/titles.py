"""Fit which phrase titles a subject."""

import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Floats
from engine.discussions.titles import WEIGHTS, TitleCandidates, TitleModel, candidates_of
from training.boosting import fit_forest, save, table_of
from training.probes import titles_probe
from training.subjects import Subject

CREDIT = (
    "model-labelled topics and weeks of the multi-party chat corpus (Nagoya University), and of the public Slack logs "
    "of dd2030, Haskell-jp and vim-jp."
)
_CHAT_WEIGHT = 0.3  # small talk is most of the labels, and least like a team's


class TitleExample(NamedTuple):
    subject: Subject
    candidates: TitleCandidates
    fits: Floats


def examples_of(subjects: list[Subject]) -> list[TitleExample]:
    """A chat's stretch with no title is greetings, and teaches that none of its phrases is one."""
    titled = (subject for subject in subjects if subject.titles or subject.workspace == "chats")
    examples = (
        TitleExample(subject, found, np.array([_fit(phrase.text, subject.titles) for phrase in found.phrases]))
        for subject in titled
        if (found := candidates_of(subject.messages, subject.setting))
    )
    return [example for example in examples if example.fits.any() or not example.subject.titles]


def train(examples: list[TitleExample], out: Path) -> None:
    save(out, WEIGHTS, CREDIT, fit(examples)._asdict() | {"probe": titles_probe()})


def fit(examples: list[TitleExample]) -> TitleModel:
    fits = np.concatenate([example.fits for example in examples])
    weights = np.concatenate(
        [np.full(len(e.fits), _CHAT_WEIGHT if e.subject.workspace == "chats" else 1) for e in examples]
    )
    vectors = np.vstack([example.candidates.vectors for example in examples])
    naming = LogisticRegression(C=0.1).fit(vectors, fits > 0.5, weights).coef_[0].astype(np.float32)
    names, table = table_of([example.candidates.with_naming(naming) for example in examples])
    options: dict[str, Any] = {
        "objective": "xentropy",
        "feature_fraction": 0.3,
        "learning_rate": 0.07,
        "extra_trees": True,
    }
    return TitleModel(naming, fit_forest(names, table, fits, weights, trees=450, depth=6, **options))


def _fit(phrase: str, titles: list[str]) -> float:
    """1 for the best title itself; less for a later one, a phrase around it, or most of it."""
    phrase, fits = _folded(phrase), [0.0]
    for rank, title in enumerate(map(_folded, titles)):
        if title in phrase:
            fits.append(np.interp(len(title) / len(phrase), (0.25, 0.45, 1), (0, 0.7, 1)) * (1 - 0.04 * rank))
        elif phrase in title:
            fits.append(np.interp(len(phrase) / len(title), (0.45, 0.7, 1), (0, 0.6, 1)) * (1 - 0.04 * rank))
    return float(max(fits))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "")
