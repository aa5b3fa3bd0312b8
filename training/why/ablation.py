"""What each group of features earns: refit without it, and rank questions from a workspace that the fit never saw."""

import numpy as np

from engine.arrays import Floats
from evaluation.data import WORKSPACES
from training.data import SEED
from training.why.examples import Example
from training.why.fitting import by_workspace, unseen_chances
from training.why.questions import CORPUS, SURVEYS
from training.why.weighting import label_weights

_GROUPS = {
    "The whole question's match": ("relevance.",),
    "Distance to X": ("aboutness.",),
    "The impression, polarity, sentence kinds and word vectors": (
        "impression.",
        "quality.",
        "tone.",
        "kinds.",
        "vectors.",
    ),
    "Form and syntax": ("form.", "syntax."),
}
_SOURCES = {"Slack": WORKSPACES, "Documents": (CORPUS,), "Surveys": (SURVEYS,)}
_RESAMPLES = 1000


def print_ablation(examples: list[Example]) -> None:
    """Mean reciprocal ranks on our own questions, and each change with its 95% paired bootstrap interval."""
    folds, names = by_workspace(examples), examples[0].candidates.names
    ours = np.array([bool(example.labelled.reasons) and not example.labelled.is_scored for example in examples])
    sources = [ours & np.isin([example.labelled.source for example in examples], own) for own in _SOURCES.values()]
    # Two wordings of one question are not independent, so those with the same first ground are drawn together.
    grounds = np.array([f"{example.labelled.case} {example.labelled.grounds[:1]}" for example in examples])

    def ranks(without: tuple[str, ...]) -> Floats:
        chances = unseen_chances(examples, folds, [name for name in names if not name.startswith(without)])
        return np.array(list(map(_reciprocal_rank, examples, chances)))

    whole = ranks(())
    print(f"| Without | {' | '.join(_SOURCES)} |\n|---|{'--:|' * len(_SOURCES)}")
    print(f"| Nothing | {' | '.join(f'{whole[own].mean():.3f}' for own in sources)} |", flush=True)
    for name, prefixes in _GROUPS.items():
        change = ranks(prefixes) - whole
        cells = (f"{change[own].mean():+.3f} ± {_margin(change[own], grounds[own].tolist()):.3f}" for own in sources)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _reciprocal_rank(example: Example, chances: Floats) -> float:
    order = np.argsort(-chances * (label_weights(example)[:, 0] > 0))  # among sentences whose label is known
    is_right = ((example.ground >= 0) | example.beside_ground)[order]
    return float(is_right.any() / (is_right.argmax() + 1))


def _margin(changes: Floats, groups: list[str]) -> float:
    group = np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(group, changes), np.bincount(group)
    draws = np.random.default_rng(SEED).integers(len(sums), size=(_RESAMPLES, len(sums)))
    return float(1.96 * (sums[draws].sum(axis=1) / sizes[draws].sum(axis=1)).std())
