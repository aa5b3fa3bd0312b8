"""How a sentence is built, and where it stands in its message."""

import numpy as np

from engine.search.columns import Columns
from engine.search.search import SearchedTalk

_PRESENT = (
    "cause because and besides but when negation ability need excess regret favour wish past polite guess self "
    "pointer request thanks comparison only inquiry topic subject instance doubting asking quoting link de"
).split()
_COUNTED = ("noun", "name", "verb", "adjective", "number")


def form(talk: SearchedTalk) -> Columns:
    table = talk.table
    fresh = talk.fresh
    news = table.total(fresh)
    yield "words", table.size
    yield "new_words", news
    yield "information", table.total(fresh * table.idf[table.word])
    yield "grammar_share", 1 - table.total(table.of_kind("meaningful", "symbol")) / table.size
    for kind in _COUNTED:
        yield f"{kind}s", table.total(table.of_kind(kind) & ~talk.x.token & ~talk.y.token)
    for kind in _PRESENT:
        yield kind, table.highest(table.of_kind(kind))
    yield "node", table.highest(table.of_kind("nominalizer") & table.next_token(table.of_kind("de")))
    yield "opens_with_conjunction", table.of_kind("conjunction")[table.start]
    opens_message = table.utterance != np.roll(table.utterance, 1)
    yield "place_in_message", table.index - np.maximum.accumulate(table.index * opens_message)
    yield "message_words", table.in_utterance(table.size.astype(float))
    yield "in_heading", table.in_heading
    asks = table.highest(table.of_kind("asking", "inquiry"))
    yield "after_question", table.around(asks, 2, 0) - asks
    yield "message_asks", table.in_utterance(asks)
    yield (
        "same_speaker_before",
        np.where(np.isnan(table.time), np.nan, table.shifted(table.voice + 1.0, -1) == table.voice + 1),
    )
    yield "new_words_before", table.shifted(news, -1)
