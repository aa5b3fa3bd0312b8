"""What a sentence does, whatever the question: it complains or praises, merely likes or dislikes, or explains."""

from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.models.trees import sigmoid
from engine.search.search import SearchedTalk
from engine.search.table import Columns, SentenceTable, at
from engine.text.sentiment import tones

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


KINDS = ("complaint", "praise", "dislike", "like", "explanation")


def kind_inputs(table: SentenceTable) -> tuple[csr_array, Floats]:
    tone = tones()[table.rows][table.word] * np.where(table.denied, -1, 1)
    meanings = table.meanings(table.of_kind("content") & ~table.of_kind("name"))
    extremes = (table.highest(tone), table.highest(-tone), np.log(table.size), np.full(len(table), 3.0))
    return wording(table), np.column_stack([meanings, *extremes]).astype(np.float32)


def kind_chances(inputs: tuple[csr_array, Floats], weights: Floats) -> Floats:
    """Sentences × kinds."""
    return sigmoid(inputs[0] @ weights[:BUCKETS] + inputs[1] @ weights[BUCKETS:])


def kinds(talk: SearchedTalk, weights: Floats) -> Columns:
    table, side = talk.table, talk.impression.polarity
    complaint, praise, dislike, like, explanation = kind_chances(kind_inputs(table), weights).T
    good = np.clip(0.5 + side, 0, 1)
    concrete_for, concrete_against = (
        good * praise + (1 - good) * complaint,
        good * complaint + (1 - good) * praise,
    )
    bare_for, bare_against = good * like + (1 - good) * dislike, good * dislike + (1 - good) * like
    net = concrete_for + bare_for - concrete_against - bare_against
    yield "concrete_for", concrete_for
    yield "concrete_against", concrete_against
    yield "bare_for", bare_for
    yield "bare_against", bare_against
    yield "explanation", explanation
    yield "concrete_share", concrete_for / (concrete_for + bare_for)
    yield "in_message", table.in_utterance(net) - net
    yield "before", table.around(net, 2, 0) - net
    yield "after", table.around(net, 0, 2) - net
    yield "around", table.around(net, 8, 8) / table.around(np.ones(len(table)), 8, 8)
    yield "at_last_mention", at(net, table.previous(talk.x.mention))
    yield "near_mentions", table.around(net * talk.x.mention, 8, 8)
    yield "of_mentions", (net * talk.x.mention).sum() / (2 + talk.x.mention.sum())
    yield "best_mention", (concrete_for * talk.x.mention * talk.x.cover).max()
    yield "near_x", concrete_for * np.minimum(table.around(talk.x.said * talk.x.cover, 3, 1), 1)
