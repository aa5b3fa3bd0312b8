"""What a sentence does, whatever the question: it complains or praises, merely likes or dislikes, or explains."""

from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.models.trees import sigmoid
from engine.search.table import SentenceTable
from engine.text.analysis import ANALYSER_VERSION
from engine.text.sentiment import tones

BUCKETS = 32_749  # a prime spreads them best
_EDGE, _APART = crc32(b"edge"), crc32(b"apart")
WEIGHTS = WeightsFile("kinds.npz", ANALYSER_VERSION, features=1)
KINDS = ("complaint", "praise", "dislike", "like", "explanation")


def wording(table: SentenceTable) -> csr_array:
    """Sentences × buckets: hashed n-grams, with everything that names a thing masked."""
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


def kind_inputs(table: SentenceTable) -> tuple[csr_array, Floats]:
    tone = tones()[table.rows][table.word] * np.where(table.denied, -1, 1)
    meanings = table.meanings(table.of_kind("content") & ~table.of_kind("name"))
    extremes = (table.highest(tone), table.highest(-tone), np.log(table.size), np.full(len(table), 3.0))
    return wording(table), np.column_stack([meanings, *extremes]).astype(np.float32)


def kind_chances(table: SentenceTable) -> Floats:
    """Sentences × kinds."""
    (grams, rest), weights = kind_inputs(table), _weights()
    return sigmoid(grams @ weights[:BUCKETS] + rest @ weights[BUCKETS:])


@loaded_once
def _weights() -> Floats:
    return np.asarray(WEIGHTS.read()["weights"], np.float32)
