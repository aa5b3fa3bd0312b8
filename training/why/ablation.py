"""What each group of features earns: refit without it, and rank questions that the fit never saw."""

from functools import partial

import numpy as np

from engine.arrays import Floats
from training.why.examples import Example
from training.why.fitting import first_pass_sample, fit_second, held_out, second_chances, shortlists
from training.why.questions import AS_DOCUMENTS, folds_of
from training.why.weighting import label_weights

_GROUPS = {
    "nothing": (),
    "saliency": ("saliency.",),
    "saliency and distance to X": ("saliency.", "aboutness."),
    "Dep": ("paper.dep",),
    "support": ("paper.support",),
    "Dep and lift": ("paper.", "lift."),
    "the impression's wording": ("impression.",),
    "polarity and sentence kinds": ("tone.", "kinds."),
    "word vectors": ("vectors.", "standing.agreement"),
    "form and n-grams": ("form.", "wording."),
}


def print_ablation(examples: list[Example]) -> None:
    folds = folds_of([example.labelled for example in examples], 3)
    sample, _ = first_pass_sample(examples, folds)
    print("| Without | Slack: first | Slack: MRR | Documents: first | Documents: MRR |\n|---|--:|--:|--:|--:|")
    for name, prefixes in _GROUPS.items():
        keep = partial(_lacks, prefixes)
        lists = shortlists(sample, folds, keep)
        ranks: dict[bool, list[float]] = {False: [], True: []}
        for (example, _), chances in zip(
            lists, held_out(lists, folds, partial(fit_second, keep=keep), second_chances), strict=True
        ):
            if example.labelled.reasons and not example.labelled.store.endswith(AS_DOCUMENTS):
                ranks[example.labelled.store == "corpus"].append(_first_ground(example, chances))
        figures = [
            figure for found in ranks.values() for figure in (np.mean(np.equal(found, 1)), np.mean(np.divide(1, found)))
        ]
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def _lacks(prefixes: tuple[str, ...], name: str) -> bool:
    return not name.startswith(prefixes)


def _first_ground(example: Example, chances: Floats) -> float:
    """Its rank among the sentences whose label is known."""
    order = np.argsort(-chances)
    is_ground = (example.ground >= 0)[order][label_weights(example)[order] > 0]
    return float(is_ground.argmax() + 1) if is_ground.any() else np.inf
