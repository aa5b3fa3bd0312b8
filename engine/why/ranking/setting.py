"""What kind of question it is, and what kind of talk a sentence stands in."""

import numpy as np

from engine.search.columns import Columns
from engine.search.search import SearchedTalk
from engine.text.analysis import words_of
from engine.text.words import ADJECTIVES


def asked(talk: SearchedTalk) -> Columns:
    words, idf, impression = words_of(talk.question.impression or talk.question.object), talk.idf, talk.impression
    yield "terms", len(idf)
    yield "idf", float(idf.sum())
    yield "object_share", float(idf @ [term.is_object for term in talk.terms] / idf.sum())
    yield "unwritten_share", float(idf @ (talk.counts[:, 0] == 0) / idf.sum())
    yield "is_past", any(word.conjugation == "助動詞-タ" for word in words)
    yield "has_adjective", any(word.pos in ADJECTIVES for word in words)
    yield "is_negated", impression.whole.negated
    yield "is_listed", impression.is_listed
    yield "is_general", impression.is_general
    yield "polarity", impression.polarity


def setting(talk: SearchedTalk) -> Columns:
    table = talk.table
    first = table.discussion_start[table.discussion]
    yield "sentences_read", min(len(table), 400)
    yield "is_chat", table.in_chat
    yield "is_entry", table.in_entry
    yield "is_reply", table.is_reply
    yield "is_quotation", table.is_quotation
    yield "place_in_discussion", table.utterance - table.utterance[first]
    yield "discussion_sentences", np.bincount(table.discussion)[table.discussion]
    yield "by_opener", table.voice == table.voice[first]
    yield "reactions", np.array([utterance.reactions for utterance in table.utterances])[table.utterance]
    yield "follows_bot", table.shifted(np.array([u.is_bot for u in table.utterances])[table.utterance], -1)
    yield "ends_message", table.shifted(table.utterance + 1.0, 1) != table.utterance + 1
    yield "is_bullet", table.of_kind("bullet")[table.start]
    yield "is_aside", np.array([word.surface == "(" for word in table.words])[table.word[table.start]]
    marks = {
        "asks": table.of_kind("asking", "inquiry"),
        "cause": table.of_kind("because", "cause"),
        "agrees": table.of_kind("thanks", "interjection"),
        "opens": table.of_kind("conjunction"),
        "reason": table.of_kind("reason"),
        "but": table.of_kind("but"),
    }
    for name, flags in marks.items():
        own = table.highest(flags)
        yield f"before_{name}", table.shifted(own, -1)
        yield f"after_{name}", table.shifted(own, 1)
    yield "same_speaker_after", table.shifted(table.voice + 1.0, 1) == table.voice + 1
    opens = table.utterance_start[table.utterance]
    yield "pause", np.where(opens > table.first, table.time - table.time[opens - 1], np.nan)
