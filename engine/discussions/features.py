"""Features that the models of talk share: a message's cue words, and its neighbours' values."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Floats, Ints
from engine.text.background import background
from engine.text.conversation import Utterance
from engine.text.words import CONTENT, NOUNS, Pos, Word

Columns = Iterator[tuple[str, Floats]]
BUCKETS = 16_381
_COMMON = 3e-4  # share of sentences; a rarer word is masked in the wording


def shifted(values: Floats, by: int) -> Floats:
    padded = np.pad(values, abs(by), constant_values=np.nan)
    return padded[abs(by) + by :][: len(values)]


def with_neighbours(name: str, values: Floats, steps: tuple[int, ...]) -> Columns:
    yield name, values
    for step in steps:
        yield f"{name}{step:+}", shifted(values, step)


def nearby(values: Floats, reach: int) -> Floats:
    """Each value's window of neighbours, one row a value."""
    return sliding_window_view(np.pad(values, reach, mode="edge"), 2 * reach + 1)


@lru_cache(maxsize=1 << 16)
def _symbol(word: Word) -> int:
    is_masked = word.pos in (Pos.LINK, Pos.NUMBER) or (word.pos in CONTENT and background().share(word.key) < _COMMON)
    return crc32((word.pos if is_masked or word.pos in NOUNS else f"{word.key} {word.pos}").encode())


def cue_words(utterances: Sequence[Utterance]) -> tuple[Ints, Ints, Floats]:
    """Each utterance's wording (ところで, そういえば, …) as hashed n-grams: rows, buckets and values."""
    said = [[1, *(_symbol(word) for sentence in u.sentences for word in sentence.words), 2] for u in utterances]
    sizes = np.array([len(symbols) for symbols in said])
    symbols, rows = np.concatenate(said), np.repeat(np.arange(len(said)), sizes)
    place = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
    scale = (sizes + 3.0)[rows] ** -0.5
    pairs = np.where(place > 0, np.roll(symbols, 1) * 31 + symbols * 17, 0)
    is_early, has_next = (place > 0) & (place <= 3), rows < len(said) - 1
    buckets = np.concatenate([symbols, pairs, symbols[is_early] * 7 + 1, symbols[has_next] * 11 + 2]) % BUCKETS
    values = np.concatenate([scale, scale, 0.6 / place[is_early], 0.6 * scale[has_next]])
    return np.concatenate([rows, rows, rows[is_early], rows[has_next] + 1]), buckets, values
