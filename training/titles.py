"""Fit which phrase titles a subject."""

import unicodedata
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from engine.arrays import Floats
from engine.discussions.titles import WEIGHTS, TitleCandidates, TitleModel, candidates_of
from training.boosting import fit_forest, fit_sparse, save, table_of
from training.cross_validation import as_unseen
from training.probes import titles_probe
from training.subjects import Subject

CREDIT = (
    "model-labelled topics and weeks of the multi-party chat corpus (Nagoya University), and of the public Slack logs "
    "of dd2030, Haskell-jp and vim-jp."
)
_FOLDS = 3
_WORDING_STRENGTH = 0.04
_CHAT_WEIGHT = 0.3  # small talk is most of the labels, and least like a team's


class TitleExample(NamedTuple):
    subject: Subject
    candidates: TitleCandidates
    fits: Floats


def examples_of(subjects: list[Subject], work: Path) -> list[TitleExample]:
    examples = []
    for workspace in sorted({subject.workspace for subject in subjects}):
        with as_unseen(work, workspace):
            examples += _examples([subject for subject in subjects if subject.workspace == workspace])
    return examples


def _examples(subjects: list[Subject]) -> list[TitleExample]:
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
    sizes = [len(example.fits) for example in examples]
    fits = np.concatenate([example.fits for example in examples])
    # A long discussion has more phrases, but is still one title.
    weights = np.repeat(
        [(_CHAT_WEIGHT if e.subject.workspace == "chats" else 1) * (40 / (len(e.fits) + 10)) ** 0.7 for e in examples],
        sizes,
    )
    vectors = np.vstack([example.candidates.vectors for example in examples])
    naming = LogisticRegression(C=0.1).fit(vectors, fits > 0.5, weights).coef_[0].astype(np.float32)
    # The trees must see scores of wording as they will be in a new channel, so each comes from a fit that left it out.
    folds = [_fold(example, at / len(examples)) for at, example in enumerate(examples)]
    grams = vstack([example.candidates.wording for example in examples], format="csr")
    others = (np.repeat(folds, sizes) != fold for fold in range(_FOLDS))
    wordings = [fit_sparse(grams[own], fits[own] > 0.5, weights[own], _WORDING_STRENGTH) for own in others]
    names, table = table_of(
        [e.candidates.with_scores(naming, wordings[f]) for e, f in zip(examples, folds, strict=True)]
    )
    is_name = np.concatenate([_are_names(example) for example in examples])
    options: dict[str, Any] = {"objective": "xentropy", "learning_rate": 0.05, "trees": 400, "depth": 6}
    return TitleModel(
        naming,
        np.mean(wordings, axis=0).astype(np.float16),
        fit_forest(names, table, fits, weights, min_data_in_leaf=60, feature_fraction=0.2, **options),
        fit_forest(names, table, is_name, weights, extra_trees=True, feature_fraction=0.3, **options),
    )


def _fold(example: TitleExample, place: float) -> int:
    """By channel. Talk from a file goes by its place among the examples, which keeps a chat's topics together."""
    channel = example.subject.opening.origin.name
    return crc32(channel.encode()) % _FOLDS if channel else int(place * 10 * _FOLDS) % _FOLDS


def _are_names(example: TitleExample) -> list[bool]:
    names = set(map(_folded, example.subject.titles))
    return [_folded(phrase.text) in names for phrase in example.candidates.phrases]


def _fit(phrase: str, titles: list[str]) -> float:
    """1 for the best title itself; less for a later one, a phrase around it, or most of it."""
    phrase, fits = _folded(phrase), [0.0]
    for rank, title in enumerate(map(_folded, titles)):
        if title in phrase:
            fits.append(np.interp(len(title) / len(phrase), (0.25, 0.45, 1), (0, 0.85, 1)) * (1 - 0.04 * rank))
        elif phrase in title:
            fits.append(np.interp(len(phrase) / len(title), (0.45, 0.7, 1), (0, 0.8, 1)) * (1 - 0.04 * rank))
    return float(max(fits))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "")
