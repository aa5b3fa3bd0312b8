"""Fit the ranking. Where a whole message is labelled, a fit that never saw it says which sentence counts."""

from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints
from engine.why.ranker import WEIGHTS, scores_of
from evaluation.data import WORKSPACES
from training.boosting import save
from training.probes import why_probe
from training.why.examples import Example
from training.why.likeness import fit_alike
from training.why.network import fit_network
from training.why.questions import folds_of
from training.why.weighting import label_weights

CREDIT = (
    "model-labelled questions and sentences over the public Slack logs of dd2030, Haskell-jp and vim-jp, the Fukui "
    "tourism survey (福井県観光連盟), RealPersonaChat and the multi-party chat corpus (Nagoya University), Megagon "
    "Labs' reviews, JaQuAD, JSQuAD, the livedoor news corpus and fictional cases."
)


def fit(examples: list[Example], out: Path) -> None:
    folds = by_workspace(examples)
    names = examples[0].candidates.names
    chances = unseen_chances(examples, folds, names)
    network = fit_network(examples, list(map(label_weights, examples, chances)), names)
    ours = [(example, own) for example, own in zip(examples, chances, strict=True) if not example.labelled.is_scored]
    save(out, WEIGHTS, CREDIT, network.arrays() | {"alike": fit_alike(ours), "probe": why_probe()})


def by_workspace(examples: list[Example]) -> Ints:
    """A fold for each workspace, since naze will meet a new one. The other sources are shared out."""
    present = [name for name in WORKSPACES if any(example.labelled.source == name for example in examples)]
    shared = folds_of([example.labelled for example in examples], len(present))
    sources = (example.labelled.source for example in examples)
    return np.array(
        [present.index(source) if source in present else fold for source, fold in zip(sources, shared, strict=True)]
    )


def unseen_chances(examples: list[Example], folds: Ints, names: list[str]) -> list[Floats]:
    networks = []
    for fold in np.unique(folds):
        known = [example for example, own in zip(examples, folds, strict=True) if own != fold]
        networks.append(fit_network(known, list(map(label_weights, known)), names, members=1))
    return [scores_of(example.candidates, networks[fold]).ground for example, fold in zip(examples, folds, strict=True)]
