"""Each labelled question as candidate sentences with their features and labels."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Flags, Ints
from engine.evidence.question.parse import read_question
from engine.evidence.ranking.candidates import Candidates, candidates_of
from engine.evidence.retrieval.marked import Library, MarkedTalk, read_up
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from training.data import read_records
from training.why.kinds import KindWeights
from training.why.questions import Labelled, Span, fill_store


@dataclass(frozen=True)
class Example:
    labelled: Labelled
    candidates: Candidates
    ground: Ints  # by candidate: the number of the reason that it gives, or −1
    counter: Flags
    was_read: Flags  # by the labeller
    may_teach_words: Flags
    document: Ints  # a number for each message or document

    def taking(self, candidates: Candidates, rows: Ints) -> "Example":
        columns: tuple[Any, ...] = (
            self.ground,
            self.counter,
            self.was_read,
            self.may_teach_words,
            self.document,
        )
        return Example(self.labelled, candidates, *(column[rows] for column in columns))


def fill_stores(questions: list[Labelled], data: Path, work: Path) -> None:
    with ProcessPoolExecutor() as pool:
        list(
            pool.map(
                partial(fill_store, data=data, folder=work),
                sorted({question.store for question in questions}),
            )
        )


def examples_of(questions: list[Labelled], data: Path, work: Path, kinds: KindWeights) -> list[Example]:
    """A question for which naze finds no sentence to rank has no example."""
    with ProcessPoolExecutor() as pool:
        examples = pool.map(partial(_example, data=data, work=work, kinds=kinds), questions, chunksize=32)
        return [example for example in examples if example]


@cache
def library_of(folder: Path) -> Library:
    return Library([Store(folder).search], OPERATOR)


@cache
def _texts(data: Path) -> dict[str, str]:
    return {record["id"]: record["text"] for path in data.glob("corpus/*.jsonl.gz") for record in read_records(path)}


def _example(labelled: Labelled, data: Path, work: Path, kinds: KindWeights) -> Example | None:
    reading = read_up(library_of(work / labelled.store), read_question(labelled.question))
    if reading is None or not len((candidates := candidates_of(reading, kinds.held_out(reading.table))).sentences):
        return None
    spans = spans_of(reading, candidates.sentences, data)
    ground = number_of(spans, labelled.reasons)
    was_read = number_of(spans, [labelled.read]) >= 0 if labelled.read else np.ones(len(spans), bool)
    counter = number_of(spans, [labelled.counter]) >= 0
    may_teach_words = np.array([not document.startswith("livedoor:") for document, _, _ in spans])
    return Example(
        labelled,
        candidates,
        ground,
        counter,
        was_read | (ground >= 0),
        may_teach_words,
        np.unique([span[0] for span in spans], return_inverse=True)[1],
    )


def spans_of(reading: MarkedTalk, sentences: Ints, data: Path) -> list[Span]:
    spans = []
    for at in sentences.tolist():
        utterance = reading.table.utterance_at(at)
        start, end, _ = reading.table.sentences[at]
        line = max(0, _texts(data).get(utterance.document, "").find(utterance.text))
        spans.append((utterance.document, line + start, line + end))
    return spans


def number_of(spans: list[Span], groups: list[list[Span]]) -> Ints:
    """For each span, the number of a group that overlaps it by half; −1 if none does."""
    by_document = defaultdict(list)
    for number, group in enumerate(groups):
        for document, start, end in group:
            by_document[document].append((start, end, number))
    numbers = [
        next(
            (
                n
                for a, b, n in by_document.get(document, ())
                if 2 * (min(b, end) - max(a, start)) >= min(b - a, end - start)
            ),
            -1,
        )
        for document, start, end in spans
    ]
    return np.array(numbers, int)
