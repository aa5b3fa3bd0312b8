"""A sentence as hashed n-grams of its wording, with everything that names a thing masked."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.evidence.retrieval.marked import MarkedTalk
from engine.evidence.retrieval.table import SentenceTable

BUCKETS = 32_749  # a prime spreads them best
_X, _Y, _FOR, _AGAINST, _EDGE, _APART = (crc32(name.encode()) for name in ("X", "Y", "for", "against", "edge", "apart"))


def plain_wording(table: SentenceTable) -> csr_array:
    """Every sentence of the table, apart from any question."""
    masked, own = table.symbols.T
    leaning = table.polarity[table.word].astype(int) * 2 + table.denied
    pairs, triples = _grams(table, masked)
    grams = (
        masked,
        own * 3 + table.denied + _APART,
        pairs,
        triples,
        np.where(table.polarity[table.word], leaning + 9, 0),
    )
    return _table(table, table.index, grams, (1, 1.5, 1, 0.6, 2))


def wording(talk: MarkedTalk, sentences: Ints) -> csr_array:
    """With X and Y marked, and again with the impression's sign: できない grounds a complaint."""
    table, side = talk.table, float(np.sign(talk.impression.polarity))
    masked, own = table.symbols.T
    leaning = table.polarity[table.word] * side
    symbols = np.select([talk.x.token, talk.y.token, leaning > 0, leaning < 0], [_X, _Y, _FOR, _AGAINST], masked)
    pairs, triples = _grams(table, symbols)
    grams = (symbols, pairs, triples, own * 3 + table.denied + _APART, pairs * 5 + _APART)
    return _table(table, sentences, grams, (1, 1, 0.7, side, 0.7 * side))


def _grams(table: SentenceTable, symbols: Ints) -> tuple[Ints, Ints]:
    before, after = np.roll(symbols, 1), np.roll(symbols, -1)
    before[table.start] = after[table.start + table.size - 1] = _EDGE
    pairs = symbols * 31 + after * 17
    return pairs, pairs * 13 + before * 7


def _table(table: SentenceTable, sentences: Ints, grams: Sequence[Ints], weights: Sequence[float]) -> csr_array:
    sizes = table.size[sentences]
    ends = np.cumsum(sizes)
    tokens = np.arange(sizes.sum()) + np.repeat(table.start[sentences] - (ends - sizes), sizes)
    buckets = np.column_stack([gram[tokens] % BUCKETS for gram in grams])
    values = np.outer(np.repeat((sizes + 5.0) ** -0.5, sizes), weights).astype(np.float32)
    return csr_array((values.ravel(), buckets.ravel(), np.append(0, ends) * len(grams)), (len(sentences), BUCKETS))
