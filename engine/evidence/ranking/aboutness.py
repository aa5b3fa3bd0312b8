"""Whether the talk is about the object at a sentence. This is where the two papers meet."""

import numpy as np

from engine.arrays import Floats
from engine.evidence.ranking.columns import Columns, at, distances
from engine.evidence.retrieval.marked import MarkedTalk
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import Mentions, role_of
from engine.saliency.model import shipped_model

_OBJECT, _OTHER = 0, 1


def aboutness(talk: MarkedTalk) -> Columns:
    table, x = talk.table, talk.x
    yield "said", x.said
    yield "cover", x.cover
    yield "weakest_part", x.weakest
    yield "rarest_part", x.rarest
    yield "best_cover", x.best
    yield "best_said", x.said.max()
    yield "best_weakest", x.weakest[x.mention].max()
    yield "mentions", np.log(x.mention.sum() + talk.unread)
    yield "in_message", np.minimum(table.in_utterance(x.said), 2)
    yield "in_heading", x.under_heading
    yield from distances(table, x.mention, "x")
    for reach in (2, 6, 20):
        yield f"density_{reach}", table.around(x.said * x.cover, reach, reach)
    last = x.token & ~table.next_token(x.token)
    for kind in ("topic", "subject", "genitive", "noun", "also", "comparison", "de", "instance", "object"):
        yield f"before_{kind}", table.highest(last & table.next_token(table.of_kind(kind)))
    as_topic = table.highest(last & table.next_token(table.of_kind("topic", "subject")))
    yield "last_was_topic", at(as_topic, table.previous(x.mention))
    yield (
        "words_before",
        np.where(x.said > 0, 100 - table.highest(x.token * (100 - _places(talk))), np.nan),
    )
    other = table.noun_ends & ~x.token
    yield "other_topic", table.highest(other & table.next_token(table.of_kind("topic")))
    other_topics = np.cumsum(table.total(other & table.next_token(table.of_kind("topic"))))
    yield "other_topics_since", other_topics - at(other_topics, table.previous(x.mention))
    terms = table.around(table.total(table.noun_ends), 3, 3)
    yield "share_of_terms", table.around(table.total(last), 3, 3) / (1 + terms)
    yield "stretch_mentions", np.bincount(table.stretch, x.said * x.cover)[table.stretch]
    yield (
        "stretch_share",
        np.bincount(table.stretch, x.said * x.cover)[table.stretch] / (x.said * x.cover).sum(),
    )
    names = np.cumsum(table.total(other & table.of_kind("name")))
    yield "names_since", names - at(names, table.previous(x.mention))
    yield "names_with_last", at(np.diff(names, prepend=0), table.previous(x.mention))
    speaks_of_x = np.bincount(table.voice, x.mention)[table.voice]
    yield "speaker_mentions", np.where(np.isnan(table.time), np.nan, speaks_of_x)


def _places(talk: MarkedTalk) -> Floats:
    table = talk.table
    return np.asarray(np.minimum(np.arange(len(table.word)) - table.start[table.sentence_of], 99.0))


def saliency(talk: MarkedTalk) -> Columns:
    """The object's reference probability, with each sentence taken as an utterance."""
    table, x = talk.table, talk.x
    is_object = x.token & ~table.next_token(x.token) & x.mention[table.sentence_of]
    tokens = np.flatnonzero(is_object | (table.noun_ends & ~x.token))
    slot = table.index + table.stretch * REACH  # a gap keeps one stretch from reaching into the next
    sizes = np.zeros(slot[-1] + 1, int)
    sizes[slot] = table.size
    roles = [""] * len(tokens)
    for number in np.flatnonzero(is_object[tokens]).tolist():
        sentence = table.sentence_of[tokens[number]]
        roles[number] = role_of(table.sentences[sentence].words, tokens[number] - table.start[sentence] + 1)
    mentions = Mentions(
        keys=["object", "other"],
        names=[],
        word_keys=[],
        in_title=np.zeros(2, bool),
        utterance=slot[table.sentence_of[tokens]],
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
    yield "before", table.shifted(by_slot[slot], -1)
    yield "around", table.around(by_slot[slot], 4, 4)
