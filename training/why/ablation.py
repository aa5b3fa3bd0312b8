"""What each group of features earns: refit without it, and rank questions from a workspace that the fit never saw."""

import numpy as np

from training.why.examples import Example
from training.why.fitting import by_workspace, unseen_chances
from training.why.questions import CORPUS, SURVEYS, WORKSPACES
from training.why.weighting import label_weights

_GROUPS = {
    "Nothing": (),
    "The whole question's match": ("relevance.",),
    "Saliency and distance to X": ("saliency.", "aboutness."),
    "Dep and support": ("paper.",),
    "The impression, polarity and sentence kinds": ("impression.", "quality.", "tone.", "kinds."),
    "Form and syntax": ("form.", "syntax."),
}
_SOURCES = {"Slack": WORKSPACES, "Documents": (CORPUS,), "Surveys": (SURVEYS,)}


def print_ablation(examples: list[Example]) -> None:
    folds = by_workspace(examples)
    print(f"| Without | {' | '.join(_SOURCES)} |\n|---|{'--:|' * len(_SOURCES)}")
    for name, prefixes in _GROUPS.items():
        kept = [feature for feature in examples[0].candidates.names if not feature.startswith(prefixes)]
        ranks: dict[str, list[float]] = {}
        for example, chances in zip(examples, unseen_chances(examples, folds, kept), strict=True):
            if example.labelled.reasons:
                order = np.argsort(
                    -chances * (label_weights(example)[:, 0] > 0)
                )  # among sentences whose label is known
                is_right = ((example.ground >= 0) | example.beside_ground)[order]
                ranks.setdefault(example.labelled.source, []).append(is_right.any() / (is_right.argmax() + 1))
        figures = (np.mean([rank for source in sources for rank in ranks[source]]) for sources in _SOURCES.values())
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)
