"""How a sentence is built, and where it stands in its message."""

import numpy as np

from engine.evidence.features.columns import Columns
from engine.evidence.reading import Reading

_PRESENT = (
    "cause because and besides but when negation ability need excess regret favour wish past polite guess self "
    "pointer request thanks comparison only inquiry topic subject instance doubting asking quoting link de"
).split()
_COUNTED = ("noun", "name", "verb", "adjective", "number")


def form(reading: Reading) -> Columns:
    sheet = reading.sheet
    fresh = reading.fresh
    news = sheet.total(fresh)
    yield "words", sheet.size
    yield "new_words", news
    yield "information", sheet.total(fresh * sheet.idf[sheet.word])
    yield "grammar_share", 1 - sheet.total(sheet.of_kind("meaningful", "symbol")) / sheet.size
    for kind in _COUNTED:
        yield f"{kind}s", sheet.total(sheet.of_kind(kind) & ~reading.x.token & ~reading.y.token)
    for kind in _PRESENT:
        yield kind, sheet.highest(sheet.of_kind(kind))
    yield "node", sheet.highest(sheet.of_kind("nominalizer") & sheet.next_token(sheet.of_kind("de")))
    yield "opens_with_conjunction", sheet.of_kind("conjunction")[sheet.start]
    opens_message = sheet.utterance != np.roll(sheet.utterance, 1)
    yield "place_in_message", sheet.index - np.maximum.accumulate(sheet.index * opens_message)
    yield "message_words", sheet.in_utterance(sheet.size.astype(float))
    yield "in_heading", sheet.in_heading
    yield "by_bot", np.array([utterance.is_bot for utterance in sheet.utterances])[sheet.utterance]
    asks = sheet.highest(sheet.of_kind("asking", "inquiry"))
    yield "after_question", sheet.around(asks, 2, 0) - asks
    yield "message_asks", sheet.in_utterance(asks)
    yield (
        "same_speaker_before",
        np.where(np.isnan(sheet.time), np.nan, sheet.shifted(sheet.voice + 1.0, -1) == sheet.voice + 1),
    )
    yield "new_words_before", sheet.shifted(news, -1)
