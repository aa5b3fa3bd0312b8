"""Fit the ranking's parts in order. Each is fed its predecessors' scores on questions that those never saw."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from engine.arrays import Floats, Ints
from engine.evidence.ranking.model import WEIGHTS, gate_inputs, likeness_inputs, shortlisted, with_wording
from engine.models.trees import Forest, sigmoid
from training.boosting import averaged, fit_forest, fit_sparse, save
from training.data import SEED
from training.probes import why_probe
from training.why.directions import direction
from training.why.examples import Example
from training.why.questions import folds_of
from training.why.weighting import label_weights, sampled_weights

CREDIT = (
    "model-labelled questions and sentences over the vim-jp community's log, RealPersonaChat and the multi-party chat "
    "corpus (Nagoya University), Megagon Labs' reviews, JaQuAD, JSQuAD, the livedoor news corpus and "
    "fictional workspaces."
)
_INNER_FOLDS = 3
_DECLINED = 0.78  # of our own baseless Slack questions, many of which are hard
_SAME_GROUND = 0.45
_Model = TypeVar("_Model")
_Result = TypeVar("_Result")
Weighted = list[tuple[Example, Floats]]
Keep = Callable[[str], bool]


def fit(examples: list[Example], kinds: Floats, out: Path) -> None:
    folds = folds_of([example.labelled for example in examples], _INNER_FOLDS)
    sample, wording = first_pass_sample(examples, folds)
    lists = shortlists(sample, folds)
    chances = list(held_out(lists, folds, fit_second, second_chances))
    parts: dict[str, Forest | Floats] = {
        "probe": why_probe(),
        "kinds": kinds.astype(np.float16),
        "wording": wording.astype(np.float16),
        "first": fit_first(sample),
        "second": fit_second(lists),
        "counter": _fit_counter(sample),
        "gate": _fit_gate([example for example, _ in lists], chances),
        "alike": _fit_alike([example for example, _ in lists]),
    }
    save(out, WEIGHTS, CREDIT, parts)


def held_out(
    weighted: Weighted,
    folds: Ints,
    fitter: Callable[[Weighted], _Model],
    use: Callable[[_Model, Example], _Result],
) -> Iterator[_Result]:
    known = [[item for item, own in zip(weighted, folds, strict=True) if own != fold] for fold in np.unique(folds)]
    with ThreadPoolExecutor() as pool:
        models = list(pool.map(fitter, known))
    return (use(models[fold], example) for (example, _), fold in zip(weighted, folds, strict=True))


def first_pass_sample(examples: list[Example], folds: Ints) -> tuple[Weighted, Floats]:
    """The examples with their wording scores and weights, and the wording weights that ship."""

    def locate(forest: Forest, example: Example) -> Floats | None:
        is_whole_message = example.labelled.store != "corpus" and example.labelled.reasons
        return forest.probabilities(example.candidates.names, example.candidates.features) if is_whole_message else None

    random = np.random.default_rng(SEED)
    even = [(example, sampled_weights(example, None, random)) for example in examples]
    located = held_out(even, folds, lambda known: _fit(known, trees=80, depth=4, learning_rate=0.12), locate)
    sample = [
        (example, sampled_weights(example, chances, random)) for example, chances in zip(examples, located, strict=True)
    ]
    worded = held_out(
        sample,
        folds,
        _fit_wording,
        lambda weights, e: replace(e, candidates=with_wording(e.candidates, weights)),
    )
    return [(example, weights) for example, (_, weights) in zip(worded, sample, strict=True)], _fit_wording(sample)


def shortlists(sample: Weighted, folds: Ints, keep: Keep = lambda name: True) -> Weighted:
    lists = held_out(
        sample,
        folds,
        lambda known: fit_first(known, keep),
        lambda forest, e: e.taking(*shortlisted(e.candidates, forest)),
    )
    return [
        (example, label_weights(example, sigmoid(example.candidates.column("standing.first_pass"))))
        for example in lists
    ]


def fit_first(sample: Weighted, keep: Keep = lambda name: True) -> Forest:
    return _fit(sample, keep, trees=100, depth=5, learning_rate=0.11)


def fit_second(lists: Weighted, keep: Keep = lambda name: True) -> Forest:
    """Three differently grown forests, averaged."""
    shared: dict[str, Any] = {
        "trees": 260,
        "depth": 6,
        "feature_fraction": 0.15,
        "lambda_l2": 20,
        "min_data_in_leaf": 40,
    }
    shallow = {"max_depth": 5, "num_leaves": 24}
    styles: list[dict[str, Any]] = [
        shallow,
        shallow | {"is_held": True},
        {"is_held": True, "extra_trees": True, "learning_rate": 0.1},
    ]
    return averaged([_fit(lists, keep, **shared, **style) for style in styles])


def second_chances(forest: Forest, example: Example) -> Floats:
    return forest.probabilities(example.candidates.names, example.candidates.features)


def _fit(
    weighted: Weighted,
    keep: Keep = lambda name: True,
    *,
    is_held: bool = False,
    for_counter: bool = False,
    **options: Any,
) -> Forest:
    names = [name for name in weighted[0][0].candidates.names if keep(name)]
    columns = [weighted[0][0].candidates.names.index(name) for name in names]
    table = np.vstack([example.candidates.features[weights > 0] for example, weights in weighted])[:, columns]
    labels = np.concatenate([(e.counter if for_counter else e.ground >= 0)[weights > 0] for e, weights in weighted])
    if is_held:
        options["monotone_constraints"] = [direction(name) for name in names]
    return fit_forest(
        names, table, labels, np.concatenate([weights[weights > 0] for _, weights in weighted]), **options
    )


def _fit_wording(sample: Weighted) -> Floats:
    # livedoor's licence allows no derivatives, so its sentences stay out of any table of words.
    rows = [np.flatnonzero((weights > 0) & example.may_teach_words) for example, weights in sample]
    table = vstack(
        [example.candidates.wording[kept] for (example, _), kept in zip(sample, rows, strict=True)],
        format="csr",
    )
    labels = np.concatenate([example.ground[kept] >= 0 for (example, _), kept in zip(sample, rows, strict=True)])
    return fit_sparse(
        table,
        labels,
        np.concatenate([weights[kept] for (_, weights), kept in zip(sample, rows, strict=True)]),
        1.0,
    )


def _fit_counter(sample: Weighted) -> Forest:
    """The grounds of a question speak against its opposite."""
    usable = [
        (replace(e, counter=e.was_read), weights * e.was_read * 0.05) if e.labelled.alteration else (e, weights)
        for e, weights in sample
        if e.labelled.is_grouped and e.labelled.alteration != "other"
    ]
    return _fit(usable, for_counter=True, trees=150, depth=4, learning_rate=0.08)


def _fit_gate(lists: list[Example], chances: list[Floats]) -> Floats:
    asked = [
        (e, gate_inputs(e.candidates, own)) for e, own in zip(lists, chances, strict=True) if not e.labelled.alteration
    ]
    inputs, has_grounds = (
        np.array([row for _, row in asked]),
        np.array([e.ground.max() >= 0 for e, _ in asked]),
    )
    weights: Floats = LogisticRegression(C=0.3, fit_intercept=False).fit(inputs, has_grounds).coef_[0]
    is_hard = np.array([e.labelled.is_chat and not e.labelled.is_scored and not e.labelled.reasons for e, _ in asked])
    weights[-1] -= np.quantile(inputs[is_hard] @ weights, _DECLINED)
    return weights


def _fit_alike(lists: list[Example]) -> Floats:
    inputs, is_same = [], []
    for example in lists:
        rows = np.flatnonzero((example.ground >= 0) & (label_weights(example) > 0.4))
        if example.labelled.is_grouped and len(rows) > 1:
            pairs = np.triu_indices(len(rows), 1)
            inputs.append(likeness_inputs(example.candidates.taking(rows))[pairs])
            is_same.append(example.ground[rows][pairs[0]] == example.ground[rows][pairs[1]])
    weights: Floats = LogisticRegression(fit_intercept=False).fit(np.vstack(inputs), np.concatenate(is_same)).coef_[0]
    weights[-1] -= np.log(_SAME_GROUND / (1 - _SAME_GROUND))
    return weights
