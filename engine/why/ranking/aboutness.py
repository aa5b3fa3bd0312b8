"""Whether the talk is about the object at a sentence. This is where the two papers meet."""

import numpy as np

from engine.arrays import Floats
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import Mentions, role_of
from engine.saliency.model import shipped_model
from engine.search.columns import Columns, at, distances
from engine.search.search import SearchedTalk

_OBJECT, _OTHER = 0, 1


def aboutness(talk: SearchedTalk) -> Columns:
    table, x = talk.table, talk.x
    yield "said", x.said
    yield "cover", x.cover
    yield "mentions", np.log1p(x.mention.sum() + talk.unread)
    yield "in_message", np.minimum(table.in_utterance(x.said), 2)
    yield "in_heading", x.under_heading
    yield from distances(table, x.mention, "x")
    yield "density", table.around(x.said * x.cover, 6, 6)
    yield "words_before", np.where(x.said > 0, 100 - table.highest(x.token * (100 - _places(talk))), np.nan)
    other, last = table.noun_ends & ~x.token, table.previous(x.mention)
    yield "other_topic", table.highest(other & table.next_token(table.of_kind("topic")))
    terms = table.around(table.total(table.noun_ends), 3, 3)
    yield "share_of_terms", table.around(table.total(x.token & ~table.next_token(x.token)), 3, 3) / (1 + terms)
    for name, tokens in (("nouns", table.noun_ends), ("names", other & table.of_kind("name"))):
        seen = np.cumsum(table.total(tokens))
        yield f"{name}_since", seen - at(seen, last)
    yield "speaker_mentions", np.where(table.in_chat, np.bincount(table.voice, x.mention)[table.voice], np.nan)


def _places(talk: SearchedTalk) -> Floats:
    table = talk.table
    return np.asarray(np.minimum(np.arange(len(table.word)) - table.start[table.sentence_of], 99.0))


def saliency(talk: SearchedTalk) -> Columns:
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
