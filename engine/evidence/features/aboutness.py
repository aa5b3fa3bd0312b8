"""Whether the talk is about the object at a sentence. This is where the two papers meet."""

import numpy as np

from engine.arrays import Floats
from engine.evidence.features.columns import Columns, at, distances
from engine.evidence.reading import Reading
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import Mentions, role_of
from engine.saliency.model import shipped_model

_OBJECT, _OTHER = 0, 1


def aboutness(reading: Reading) -> Columns:
    sheet, x = reading.sheet, reading.x
    yield "said", x.said
    yield "cover", x.cover
    yield "weakest_part", x.weakest
    yield "rarest_part", x.rarest
    yield "best_cover", x.best
    yield "best_said", x.said.max()
    yield "best_weakest", x.weakest[x.mention].max()
    yield "mentions", np.log(x.mention.sum() + reading.unread)
    yield "in_message", np.minimum(sheet.in_utterance(x.said), 2)
    yield "in_heading", x.under_heading
    yield from distances(sheet, x.mention, "x")
    for reach in (2, 6, 20):
        yield f"density_{reach}", sheet.around(x.said * x.cover, reach, reach)
    last = x.token & ~sheet.next_token(x.token)
    for kind in ("topic", "subject", "genitive", "noun", "also", "comparison", "de", "instance", "object"):
        yield f"before_{kind}", sheet.highest(last & sheet.next_token(sheet.of_kind(kind)))
    as_topic = sheet.highest(last & sheet.next_token(sheet.of_kind("topic", "subject")))
    yield "last_was_topic", at(as_topic, sheet.previous(x.mention))
    yield (
        "words_before",
        np.where(x.said > 0, 100 - sheet.highest(x.token * (100 - _places(reading))), np.nan),
    )
    other = sheet.noun_ends & ~x.token
    yield "other_topic", sheet.highest(other & sheet.next_token(sheet.of_kind("topic")))
    other_topics = np.cumsum(sheet.total(other & sheet.next_token(sheet.of_kind("topic"))))
    yield "other_topics_since", other_topics - at(other_topics, sheet.previous(x.mention))
    terms = sheet.around(sheet.total(sheet.noun_ends), 3, 3)
    yield "share_of_terms", sheet.around(sheet.total(last), 3, 3) / (1 + terms)
    yield "stretch_mentions", np.bincount(sheet.stretch, x.said * x.cover)[sheet.stretch]
    yield (
        "stretch_share",
        np.bincount(sheet.stretch, x.said * x.cover)[sheet.stretch] / (x.said * x.cover).sum(),
    )
    names = np.cumsum(sheet.total(other & sheet.of_kind("name")))
    yield "names_since", names - at(names, sheet.previous(x.mention))
    yield "names_with_last", at(np.diff(names, prepend=0), sheet.previous(x.mention))
    speaks_of_x = np.bincount(sheet.voice, x.mention)[sheet.voice]
    yield "speaker_mentions", np.where(np.isnan(sheet.time), np.nan, speaks_of_x)


def _places(reading: Reading) -> Floats:
    sheet = reading.sheet
    return np.asarray(np.minimum(np.arange(len(sheet.word)) - sheet.start[sheet.sentence_of], 99.0))


def saliency(reading: Reading) -> Columns:
    """The object's reference probability, with each sentence taken as an utterance."""
    sheet, x = reading.sheet, reading.x
    is_object = x.token & ~sheet.next_token(x.token) & x.mention[sheet.sentence_of]
    tokens = np.flatnonzero(is_object | (sheet.noun_ends & ~x.token))
    slot = sheet.index + sheet.stretch * REACH  # a gap keeps one stretch from reaching into the next
    sizes = np.zeros(slot[-1] + 1, int)
    sizes[slot] = sheet.size
    roles = [""] * len(tokens)
    for number in np.flatnonzero(is_object[tokens]).tolist():
        sentence = sheet.sentence_of[tokens[number]]
        roles[number] = role_of(sheet.sentences[sentence].words, tokens[number] - sheet.start[sentence] + 1)
    mentions = Mentions(
        keys=["object", "other"],
        names=[],
        word_keys=[],
        in_title=np.zeros(2, bool),
        utterance=slot[sheet.sentence_of[tokens]],
        term=np.where(is_object[tokens], _OBJECT, _OTHER),
        role=roles,
        pos=["noun"] * len(tokens),
        sizes=sizes,
        acts=np.zeros(len(sizes), int),
    )
    history = MentionHistory(mentions, 0, len(sizes), only=_OBJECT)
    by_slot = np.zeros(len(sizes))
    by_slot[history.utterance] = shipped_model().probability(history)
    yield "now", by_slot[slot]
    yield "before", sheet.shifted(by_slot[slot], -1)
    yield "around", sheet.around(by_slot[slot], 4, 4)
