"""What a sentence does, whatever the question: it complains or praises, merely likes or dislikes, or explains."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.evidence.features.columns import Columns, at
from engine.evidence.features.wording import BUCKETS, plain_wording
from engine.evidence.reading import Reading
from engine.evidence.sheet import Sheet
from engine.models.trees import sigmoid
from engine.text.sentiment import tones

KINDS = ("complaint", "praise", "dislike", "like", "explanation")


def kind_inputs(sheet: Sheet) -> tuple[csr_array, Floats]:
    tone = tones()[sheet.rows][sheet.word] * np.where(sheet.denied, -1, 1)
    meanings = sheet.meanings(sheet.of_kind("content") & ~sheet.of_kind("name"))
    extremes = (sheet.highest(tone), sheet.highest(-tone), np.log(sheet.size), np.full(len(sheet), 3.0))
    return plain_wording(sheet), np.column_stack([meanings, *extremes]).astype(np.float32)


def kind_chances(inputs: tuple[csr_array, Floats], weights: Floats) -> Floats:
    """Sentences × kinds."""
    return sigmoid(inputs[0] @ weights[:BUCKETS] + inputs[1] @ weights[BUCKETS:])


def kinds(reading: Reading, chances: Floats) -> Columns:
    sheet, side = reading.sheet, reading.impression.polarity
    complaint, praise, dislike, like, explanation = chances.T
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
    yield "in_message", sheet.in_utterance(net) - net
    yield "before", sheet.around(net, 2, 0) - net
    yield "after", sheet.around(net, 0, 2) - net
    yield "around", sheet.around(net, 8, 8) / sheet.around(np.ones(len(sheet)), 8, 8)
    yield "at_last_mention", at(net, sheet.previous(reading.x.mention))
    yield "near_mentions", sheet.around(net * reading.x.mention, 8, 8)
    yield "of_mentions", (net * reading.x.mention).sum() / (2 + reading.x.mention.sum())
    yield "best_mention", (concrete_for * reading.x.mention * reading.x.cover).max()
    yield "near_x", concrete_for * np.minimum(sheet.around(reading.x.said * reading.x.cover, 3, 1), 1)
