"""Fit where topics shift."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.arrays import Flags, Floats
from engine.discussions.features import BUCKETS, cue_words, nearby
from engine.discussions.key_terms import member_names
from engine.flow.bag_of_words import bags_of
from engine.flow.shifts import WEIGHTS, has_long_messages, pick_shifts, shift_features, with_cues
from engine.models.trees import Forest
from engine.saliency.model import saliency_of
from training.boosting import fit_forest, fit_sparse, save, table_of
from training.probes import topics_probe
from training.subjects import Segmented

CREDIT = (
    "model-labelled topics of the multi-party chat corpus (Nagoya University), and of the public Slack logs of "
    "dd2030, Haskell-jp and vim-jp."
)
_INNER_FOLDS = 4
_CUE_STRENGTH = 1.0
_LONG_THREAD = 14  # messages
_MARKED = (0.75, 0.5)  # a false shift misleads more than a missed one, above all in a thread on one subject
_NEIGHBOUR = 0.3


@dataclass(frozen=True)
class TopicExample:
    columns: dict[str, Floats]
    cues: csr_array
    is_shift: Flags
    is_long_thread: bool
    fold: int


def example_of(labelled: Segmented) -> TopicExample:
    utterances = labelled.conversation.utterances
    bags = bags_of(utterances, member_names(utterance.speaker for utterance in utterances))
    rows, buckets, values = cue_words(utterances)
    return TopicExample(
        shift_features(utterances, bags, saliency_of(labelled.conversation)),
        csr_array((values, (rows, buckets)), (len(utterances), BUCKETS)),
        np.isin(np.arange(len(utterances)), labelled.starts[1:]),
        len(utterances) >= _LONG_THREAD and bool(utterances[-1].thread),
        crc32(utterances[0].text.encode()) % _INNER_FOLDS,  # so that two labellings of one thread share it
    )


def train(examples: list[TopicExample], out: Path) -> None:
    folds = [example.fold for example in examples]
    # The trees must see cue scores as they will be on new text, so each comes from a fit that left it out.
    held_out_cues = [
        _fit_cues([e for e, f in zip(examples, folds, strict=True) if f != fold]) for fold in range(_INNER_FOLDS)
    ]
    tables = [with_cues(e.columns, e.cues @ held_out_cues[fold]) for e, fold in zip(examples, folds, strict=True)]
    labels = [example.is_shift for example in examples]
    # Labellers differ by an utterance or so, so the neighbours of a shift count as partly one.
    blurred = [np.maximum(is_shift, _NEIGHBOUR * nearby(is_shift.astype(float), 1).max(axis=1)) for is_shift in labels]
    others = ([at for at, fold in enumerate(folds) if fold % 2 != half] for half in (0, 1))
    halves = [_fit_shifts([tables[at] for at in own], [blurred[at] for at in own]) for own in others]
    unseen = [halves[fold % 2].chances(table) for fold, table in zip(folds, tables, strict=True)]
    # A run of a timeline holds many shifts. Long messages are mostly charted by the thread, which holds few.
    short = [at for at, example in enumerate(examples) if not has_long_messages(example.columns)]
    long = [at for at, example in enumerate(examples) if has_long_messages(example.columns) and example.is_long_thread]
    thresholds = [
        _threshold([unseen[at] for at in own], [labels[at] for at in own], share)
        for own, share in zip((short, long), _MARKED, strict=True)
    ]
    parts: dict[str, Forest | Floats] = {
        "probe": topics_probe(),
        "cues": _fit_cues(examples).astype(np.float16),
        "shifts": _fit_shifts(tables, blurred),
        "thresholds": np.array(thresholds),
    }
    save(out, WEIGHTS, CREDIT, parts)


def _fit_cues(examples: list[TopicExample]) -> Floats:
    labels = np.concatenate([example.is_shift for example in examples])
    return fit_sparse(vstack([example.cues for example in examples], format="csr"), labels, None, _CUE_STRENGTH)


def _fit_shifts(tables: list[dict[str, Floats]], targets: list[Floats]) -> Forest:
    options: dict[str, Any] = {"learning_rate": 0.09, "objective": "xentropy", "extra_trees": True}
    weights = np.concatenate(
        [np.full(len(own), 3 if has_long_messages(t) else 1) for t, own in zip(tables, targets, strict=True)]
    )
    return fit_forest(*table_of(tables), np.concatenate(targets), weights, trees=250, depth=5, **options)


def _threshold(probabilities: list[Floats], labels: list[Flags], share: float) -> float:
    """At which naze marks that share of as many shifts as the labels have. The least error is mostly luck."""
    wanted = share * sum(map(np.sum, labels))
    values = np.arange(0.2, 0.9, 0.01)
    return float(
        min(values, key=lambda value: abs(sum(len(pick_shifts(own, value)) for own in probabilities) - wanted))
    )
