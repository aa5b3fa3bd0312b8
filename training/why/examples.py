"""Each labelled question as candidate sentences with their features and labels."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from engine.arrays import Flags, Ints
from engine.search.question import read_question
from engine.search.search import search
from engine.search.table import SentenceTable
from engine.why.features import CandidateSentences, candidates_of
from evaluation.data import Data
from evaluation.threads import ChatThreads
from training.why.questions import CORPUS, Labelled, Span
from training.why.stores import library_for


@dataclass(frozen=True)
class Example:
    labelled: Labelled
    candidates: CandidateSentences
    ground: Ints  # by candidate: the number of the reason that it gives, or −1
    beside_ground: Flags  # another sentence of its message gives one
    counter: Flags
    was_read: Flags  # by the labeller


def examples_of(questions: list[Labelled], data: Path, work: Path) -> list[Example]:
    """A question for which naze finds no sentence to rank has no example."""
    with ProcessPoolExecutor() as pool:
        examples = pool.map(partial(example_of, data=data, work=work), questions, chunksize=64)
        return [example for example in examples if example]


def example_of(labelled: Labelled, data: Path, work: Path) -> Example | None:
    with library_for(labelled, work) as library:
        talk = search(library, read_question(labelled.question))
    if talk is None or not len((candidates := candidates_of(talk)).sentences):
        return None
    spans = _spans(talk.table, candidates.sentences, labelled, data)
    ground = _number_of(spans, labelled.reasons)
    was_read = _number_of(spans, [labelled.read]) >= 0 if labelled.read else np.ones(len(spans), bool)
    documents = {document for document, _, _ in labelled.grounds if labelled.source != CORPUS}
    return Example(
        labelled,
        candidates,
        ground,
        np.array([span[0] in documents for span in spans]) & (ground < 0),
        _number_of(spans, [labelled.counter]) >= 0,
        was_read | (ground >= 0),
    )


@cache
def _corpus(data: Path) -> tuple[dict[str, str], ChatThreads]:
    texts = Data(data).corpus
    return texts, ChatThreads(texts)


def _spans(table: SentenceTable, sentences: Ints, labelled: Labelled, data: Path) -> list[Span]:
    texts, threads = _corpus(data)
    spans = []
    for at in sentences.tolist():
        utterance, (start, end, _) = table.utterance_at(at), table.sentences[at]
        document, line = utterance.document.partition("#")[0], 0
        if labelled.as_threads:
            document, line = threads.line_of(document)
        elif labelled.source == CORPUS:
            line = max(0, texts[document].find(utterance.text))
        spans.append((document, line + start, line + end))
    return spans


def _number_of(spans: list[Span], groups: list[list[Span]]) -> Ints:
    """For each span, the number of a group that overlaps it by half; −1 if none does."""
    by_document = defaultdict(list)
    for number, group in enumerate(groups):
        for document, start, end in group:
            by_document[document].append((start, end, number))

    def number_of(document: str, start: int, end: int) -> int:
        own = by_document.get(document, ())
        return next((n for a, b, n in own if 2 * (min(b, end) - max(a, start)) >= min(b - a, end - start)), -1)

    return np.array([number_of(*span) for span in spans], int)
