"""Utterances made ready for the store without touching it, so that other processes can do the work."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from engine.store.index.tokens import index_tokens
from engine.text.analysis import Sentence
from engine.text.words import Word


class UtteranceRow(NamedTuple):
    position: int
    text: str
    sentences: tuple[Sentence, ...]
    thread: int = 0
    speaker: str = ""
    is_bot: bool = False
    edited: int = 0
    forwards: str = ""
    app_name: str = ""
    spoken_at: float | None = None  # in a transcript


class Packed(NamedTuple):
    """The blobs of `lexicon.py` end to end, with each word as −1 − its place in `words`."""

    words: list[Word]
    numbers: "array[int]"
    ends: list[int]  # of each row's blob
    columns: Sequence[tuple[object, ...]]  # a row's fields, without its sentences
    tokens: list[str]


def pack(rows: Iterable[UtteranceRow]) -> Packed:
    places: dict[Word, int] = defaultdict(count(-1, -1).__next__)
    numbers: list[int] = []
    ends, columns, tokens = [], [], []
    for row in rows:
        for start, end, words in row.sentences:
            numbers += (start, end, len(words))
            numbers += map(places.__getitem__, words)
        ends.append(len(numbers))
        columns.append((row.position, row.text, *row[3:]))
        tokens.append(index_tokens(row.sentences))
    return Packed(list(places), array("i", numbers), ends, columns, tokens)
