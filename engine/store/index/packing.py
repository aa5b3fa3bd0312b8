"""Utterances made ready for the store without touching it, so that other processes can do the work."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from engine.store.index.tokens import tokens_of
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
    ends, columns, rows_words = [], [], []
    for row in rows:
        own: list[int] = []
        for start, end, words in row.sentences:
            placed = list(map(places.__getitem__, words))
            numbers += (start, end, len(words))
            numbers += placed
            own += placed
        rows_words.append(own)
        ends.append(len(numbers))
        columns.append((row.position, row.text, *row[3:]))
    spelled = [" ".join(tokens_of(word)) for word in reversed(places)]  # so that a word's number indexes it
    tokens = [" ".join(filter(None, map(spelled.__getitem__, own))) for own in rows_words]
    return Packed(list(places), array("i", numbers), ends, columns, tokens)
