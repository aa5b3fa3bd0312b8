"""Fit where topics shift, and what they are called."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from engine.arrays import Flags, Floats
from engine.models.trees import Forest
from engine.saliency.model import saliency_of
from engine.topics.bags import bags_of
from engine.topics.flow import WEIGHTS
from engine.topics.naming import member_names, name_candidates, nameable
from engine.topics.shift_features import BUCKETS, cue_words, nearby, shift_features
from engine.topics.shifts import pick_shifts, with_cues
from training.boosting import fit_forest, fit_sparse, save
from training.data import Record, conversation_in
from training.probes import topics_probe
from training.topic_labels import labelled_conversations

CREDIT = "the multi-party chat corpus (Nagoya University) and the vim-jp community's log, with model-labelled topics."
_INNER_FOLDS = 4
_CUE_STRENGTH = 1.0
_NEIGHBOUR = 0.3


@dataclass(frozen=True)
class TopicExample:
    record: Record
    columns: dict[str, Floats]
    cues: csr_array
    is_shift: Flags
    name_columns: dict[str, Floats]
    is_name: Flags


def train(data: Path, out: Path) -> None:
    fit([example_of(record) for record in labelled_conversations(data)], out)


def example_of(record: Record) -> TopicExample:
    conversation = conversation_in(record)
    utterances, saliency = conversation.utterances, saliency_of(conversation)
    people = member_names(utterance.speaker for utterance in utterances)
    bags, starts = bags_of(utterances, people), [topic["start"] for topic in record["topics"]]
    rows, buckets, values = cue_words(utterances)
    candidates = name_candidates(utterances, bags, saliency, starts, nameable(saliency.mentions, people))
    is_name = [
        any(_is_about(saliency.mentions.names[term], name) for name in record["topics"][stretch]["terms"])
        for stretch, term in zip(candidates.stretch, candidates.term, strict=True)
    ]
    return TopicExample(
        record,
        shift_features(utterances, bags, saliency),
        csr_array((values, (rows, buckets)), (len(utterances), BUCKETS)),
        np.isin(np.arange(len(utterances)), starts[1:]),
        candidates.columns,
        np.array(is_name, bool),
    )


def _is_about(term: str, name: str) -> bool:
    short, long = sorted((term.casefold(), name.casefold()), key=len)
    return short in long and 2 * len(short) >= len(long)


def fit(examples: list[TopicExample], out: Path) -> None:
    folds = np.arange(len(examples)) % _INNER_FOLDS
    # The trees must see cue scores as they will be on new text, so each comes from a fit that left it out.
    held_out_cues = [
        _fit_cues([e for e, f in zip(examples, folds, strict=True) if f != fold]) for fold in range(_INNER_FOLDS)
    ]
    tables = [with_cues(e.columns, e.cues @ held_out_cues[fold]) for e, fold in zip(examples, folds, strict=True)]
    labels = [example.is_shift for example in examples]
    # Labellers differ by an utterance or so, so the neighbours of a shift count as partly one.
    blurred = [np.maximum(is_shift, _NEIGHBOUR * nearby(is_shift.astype(float), 1).max(axis=1)) for is_shift in labels]
    halves = [_fit_shifts(tables[half::2], blurred[half::2]) for half in (1, 0)]
    unseen = [halves[at % 2].probabilities(list(table), _matrix(table)) for at, table in enumerate(tables)]
    threshold = min(np.arange(0.3, 0.8, 0.025), key=lambda value: _error(unseen, labels, value))
    names = np.vstack([_matrix(example.name_columns) for example in examples])
    is_name = np.concatenate([example.is_name for example in examples])
    parts: dict[str, Forest | Floats] = {
        "probe": topics_probe(),
        "cues": _fit_cues(examples).astype(np.float16),
        "shifts": _fit_shifts(tables, blurred),
        "threshold": np.array(threshold),
        "names": fit_forest(list(examples[0].name_columns), names, is_name, trees=150, depth=4),
    }
    save(out, WEIGHTS, CREDIT, parts)


def _matrix(columns: dict[str, Floats]) -> Floats:
    return np.column_stack(list(columns.values()))


def _fit_cues(examples: list[TopicExample]) -> Floats:
    labels = np.concatenate([example.is_shift for example in examples])
    return fit_sparse(vstack([example.cues for example in examples], format="csr"), labels, None, _CUE_STRENGTH)


def _fit_shifts(tables: list[dict[str, Floats]], targets: list[Floats]) -> Forest:
    table, target = np.vstack([_matrix(columns) for columns in tables]), np.concatenate(targets)
    return fit_forest(
        list(tables[0]), table, target, trees=250, depth=5, learning_rate=0.09, objective="xentropy", extra_trees=True
    )


def _error(probabilities: list[Floats], labels: list[Flags], threshold: float) -> float:
    """Twice Pk, less the share of shifts that have a counterpart within two utterances."""
    disagreements, paired, total = [], 0, 0
    for chances, is_shift in zip(probabilities, labels, strict=True):
        found = np.isin(np.arange(len(chances)), pick_shifts(chances, threshold))
        window = np.ones(max(2, round(len(found) / (is_shift.sum() + 1) / 2)))
        ours, theirs = (np.convolve(shifts, window, "valid") > 0 for shifts in (found, is_shift))
        disagreements.append((ours != theirs).mean())
        paired += 2 * (found & (np.convolve(is_shift, np.ones(5), "same") > 0)).sum()
        total += found.sum() + is_shift.sum()
    return float(2 * np.mean(disagreements) - paired / total)
