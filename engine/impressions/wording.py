"""A sentence as hashed n-grams of its wording, with everything that names a thing masked."""

from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.search.table import SentenceTable

BUCKETS = 32_749  # a prime spreads them best
_EDGE, _APART = crc32(b"edge"), crc32(b"apart")


def wording(table: SentenceTable) -> csr_array:
    """Sentences × buckets."""
    masked, own = table.symbols.T
    before, after = np.roll(masked, 1), np.roll(masked, -1)
    before[table.start] = after[table.start + table.size - 1] = _EDGE
    pairs, polarity = masked * 31 + after * 17, table.polarity[table.word].astype(int)
    leaning = np.where(polarity, polarity * 2 + table.denied + 9, 0)
    weighted = (
        (masked, 1),
        (own * 3 + table.denied + _APART, 1.5),
        (pairs, 1),
        (pairs * 13 + before * 7, 0.6),
        (leaning, 2),
    )
    buckets = np.column_stack([gram % BUCKETS for gram, _ in weighted])
    values = np.outer((table.size[table.sentence_of] + 5.0) ** -0.5, [weight for _, weight in weighted])
    starts = np.append(table.start, len(table.word)) * len(weighted)
    return csr_array((values.astype(np.float32).ravel(), buckets.ravel(), starts), (len(table), BUCKETS))
