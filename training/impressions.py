"""Fit which sentences praise an object, and which complain of it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.impressions.polarity import LISTED, WEIGHTS, side_features
from engine.models.trees import Forest
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import search
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from training.boosting import fit_forest, save, table_of
from training.data import LABELS, read_records
from training.probes import sides_probe

CREDIT = "model-labelled sentences of the public Slack logs of dd2030, Haskell-jp and vim-jp, and of the corpora."
_READ = 400  # mentions, as the labellers were shown


class SideExample(NamedTuple):
    source: str
    columns: dict[str, Floats]
    is_right: Flags


def train(work: Path, out: Path) -> None:
    """Prints how a fit without each source does on it."""
    examples = _examples(work)
    for source in dict.fromkeys(example.source for example in examples):
        forest = _fit([example for example in examples if example.source != source])
        own = [example for example in examples if example.source == source]
        is_listed = np.concatenate([forest.chances(example.columns) for example in own]) >= LISTED
        is_right = np.concatenate([example.is_right for example in own])
        precision, recall = is_right[is_listed].mean(), is_listed[is_right].mean()
        print(f"{source}: precision {precision:.2f}, recall {recall:.2f}, of {is_right.sum()} opinions")
    save(out, WEIGHTS, CREDIT, {"forest": _fit(examples), "probe": sides_probe()})


def _examples(work: Path) -> list[SideExample]:
    examples = []
    for labels in read_records(LABELS / "opinions.jsonl"):
        with Store(work / labels["source"]) as store:
            talk = search(Library([store.search], OPERATOR), Question(labels["object"], ""), mentions=_READ)
        if talk:
            sentences, by_side = side_features(talk.table, talk.x)
            places = [
                [talk.table.utterance_at(at).document, *talk.table.sentences[at][:2]] for at in sentences.tolist()
            ]
            was_read = np.array(
                [place in labels["praise"] + labels["complaint"] + labels["neither"] for place in places]
            )
            for name, columns in zip(("praise", "complaint"), by_side, strict=True):
                is_right = np.array([place in labels[name] for place in places])[was_read]
                examples.append(SideExample(labels["source"], {k: v[was_read] for k, v in columns.items()}, is_right))
    return examples


def _fit(examples: list[SideExample]) -> Forest:
    labels = np.concatenate([example.is_right for example in examples])
    return fit_forest(
        *table_of([example.columns for example in examples]), labels, trees=250, depth=4, min_data_in_leaf=15
    )
