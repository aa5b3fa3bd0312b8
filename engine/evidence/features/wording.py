"""A sentence as hashed n-grams of its wording, with everything that names a thing masked."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.evidence.reading import Reading
from engine.text.background import background
from engine.text.words import CONTENT, LATIN, NOUNS, Pos, Word

BUCKETS = 1 << 15
_COMMON = 3e-4  # share of sentences; a rarer word is masked
_X, _Y, _FOR, _AGAINST, _EDGE, _SIDE = (crc32(name.encode()) for name in ("X", "Y", "for", "against", "edge", "side"))
_MASKED = NOUNS | LATIN | {Pos.NUMBER}


@lru_cache(maxsize=1 << 16)
def _symbol(word: Word) -> int:
    is_masked = word.pos in _MASKED or (word.pos in CONTENT and background().share(word.key) < _COMMON)
    kind = "noun" if word.pos in NOUNS else word.pos
    return crc32((kind if is_masked else f"{word.key} {kind}").encode())


def wording(reading: Reading, sentences: Ints) -> csr_array:
    """Unigrams to trigrams, and single words again with the impression's sign: できない grounds a complaint."""
    sheet, side = reading.sheet, float(np.sign(reading.impression.polarity))
    plain = np.array([_symbol(word) for word in sheet.words], np.int64)[sheet.word]
    leaning = sheet.polarity[sheet.word] * side
    symbols = np.select([reading.x.token, reading.y.token, leaning > 0, leaning < 0], [_X, _Y, _FOR, _AGAINST], plain)
    everywhere = np.ones(len(symbols), bool)
    before = np.where(sheet.next_token(everywhere, -1), np.roll(symbols, 1), _EDGE)
    after = np.where(sheet.next_token(everywhere), np.roll(symbols, -1), _EDGE)
    row_of = np.full(len(sheet), -1)
    row_of[sentences] = np.arange(len(sentences))
    kept = np.flatnonzero(row_of[sheet.sentence_of] >= 0)
    pairs = symbols * 31 + after * 17
    grams = (symbols, pairs, pairs * 13 + before * 7, plain * 3 + sheet.denied + _SIDE, pairs * 5 + _SIDE)
    signs = np.repeat([1, 1, 0.7, side, side * 0.7], len(kept))
    rows = np.tile(row_of[sheet.sentence_of[kept]], len(grams))
    buckets = np.concatenate([gram[kept] % (BUCKETS - 19) for gram in grams])  # a prime spreads them best
    scale = (sheet.size[sentences] + 5.0) ** -0.5
    return csr_array((signs * scale[rows], (rows, buckets)), (len(sentences), BUCKETS))
