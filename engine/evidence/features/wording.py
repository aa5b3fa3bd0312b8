"""A sentence as hashed n-grams of its wording, with everything that names a thing masked."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.evidence.reading import Reading
from engine.evidence.sheet import Sheet

BUCKETS = 32_749  # a prime spreads them best
_X, _Y, _FOR, _AGAINST, _EDGE, _APART = (crc32(name.encode()) for name in ("X", "Y", "for", "against", "edge", "apart"))


def plain_wording(sheet: Sheet) -> csr_array:
    """Every sentence of the sheet, apart from any question."""
    masked, own = sheet.symbols.T
    leaning = sheet.polarity[sheet.word].astype(int) * 2 + sheet.denied
    pairs, triples = _grams(sheet, masked)
    grams = (
        masked,
        own * 3 + sheet.denied + _APART,
        pairs,
        triples,
        np.where(sheet.polarity[sheet.word], leaning + 9, 0),
    )
    return _table(sheet, sheet.index, grams, (1, 1.5, 1, 0.6, 2))


def wording(reading: Reading, sentences: Ints) -> csr_array:
    """With X and Y marked, and again with the impression's sign: できない grounds a complaint."""
    sheet, side = reading.sheet, float(np.sign(reading.impression.polarity))
    masked, own = sheet.symbols.T
    leaning = sheet.polarity[sheet.word] * side
    symbols = np.select([reading.x.token, reading.y.token, leaning > 0, leaning < 0], [_X, _Y, _FOR, _AGAINST], masked)
    pairs, triples = _grams(sheet, symbols)
    grams = (symbols, pairs, triples, own * 3 + sheet.denied + _APART, pairs * 5 + _APART)
    return _table(sheet, sentences, grams, (1, 1, 0.7, side, 0.7 * side))


def _grams(sheet: Sheet, symbols: Ints) -> tuple[Ints, Ints]:
    before, after = np.roll(symbols, 1), np.roll(symbols, -1)
    before[sheet.start] = after[sheet.start + sheet.size - 1] = _EDGE
    pairs = symbols * 31 + after * 17
    return pairs, pairs * 13 + before * 7


def _table(sheet: Sheet, sentences: Ints, grams: Sequence[Ints], weights: Sequence[float]) -> csr_array:
    sizes = sheet.size[sentences]
    ends = np.cumsum(sizes)
    tokens = np.arange(sizes.sum()) + np.repeat(sheet.start[sentences] - (ends - sizes), sizes)
    buckets = np.column_stack([gram[tokens] % BUCKETS for gram in grams])
    values = np.outer(np.repeat((sizes + 5.0) ** -0.5, sizes), weights).astype(np.float32)
    return csr_array((values.ravel(), buckets.ravel(), np.append(0, ends) * len(grams)), (len(sentences), BUCKETS))
