"""Find a table's distinct words by the names that they go under."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from engine.store.index.tokens import tokens_of
from engine.text.analysis import names_inside
from engine.text.sentiment import sense
from engine.text.words import Word


class By(IntEnum):
    SPELLING = 0  # its key, its surface or its reading
    NAME_PART = 1
    SENSE = 2
    TOKEN = 3  # of the index


class WordFinder:
    """A question looks up a few dozen names among thousands, so scanning their hashes beats building a dictionary."""

    def __init__(self, words: Sequence[Word]) -> None:
        hashes = list(map(_hashes, words))
        self._hashes = np.frombuffer(b"".join(hashes), np.int64)
        self._owners = np.repeat(np.arange(len(words)), np.fromiter(map(len, hashes), int) // 8)

    def find(self, by: By, name: str) -> list[int]:
        numbers: list[int] = self._owners[self._hashes == hash((by, name))].tolist()
        return numbers


@lru_cache(maxsize=1 << 16)
def _hashes(word: Word) -> bytes:
    names = {
        By.SPELLING: (word.key, word.surface.casefold(), word.reading) if word.surface else (),
        By.NAME_PART: names_inside(word),
        By.SENSE: (sense(word),),
        By.TOKEN: tokens_of(word),
    }
    return np.array([hash((by, name)) for by, own in names.items() for name in own], np.int64).tobytes()
