"""Gather the talk about an object, and give each sentence its chances of praising it and of complaining of it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.impressions.polarity import (
    NAMED,
    Columns,
    chances_by,
    is_question,
    named_chances,
    names_another,
    naming,
    side_features,
    side_models,
)
from engine.impressions.talk_features import Surroundings
from engine.search.leads import came_up
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import SearchedTalk, search
from engine.store.search.query import Reach
from engine.text.conversation import Quote, Said

_TO_THE_END = Reach(after=8)  # in chat, 24 messages past the last that matches
_MENTIONS_READ, _MENTIONS_IN_CHAT = 600, 150
_EXPECTED = (1, 6)  # bounds on the opinions that the talk is taken to hold
# What is left of a chance where a sentence asks or has no telling word, and where it seems to be about something else.
# The model is too lenient with these. They are not dropped, since an LLM may see more in them.
_WITHOUT_STANCE, _OF_ANOTHER = 0.4, 0.1
_SHORT_MESSAGE = 80  # characters


class Remark(NamedTuple):
    sentence: int
    chance: float
    label: str = ""


def talk_about(library: Library, name: str) -> SearchedTalk | None:
    """The discussions that match best. A name that is said more often than those hold is sampled instead."""
    talk = search(library, question := Question(name, ""), reach=_TO_THE_END)
    if not talk or (len(talk.subject.parts) == 1 and talk.x.said.max() == 1 and talk.unread):
        mentions = _MENTIONS_IN_CHAT if talk and talk.table.in_chat.mean() > 0.5 else _MENTIONS_READ
        return search(library, question, mentions=mentions, reach=Reach(in_chat=1)) or talk
    return talk


def gather(library: Library, name: str) -> "Remarks | None":
    """None if nothing like it was ever said."""
    return Remarks(talk) if (talk := talk_about(library, name)) and talk.terms else None


class Remarks:
    def __init__(self, talk: SearchedTalk) -> None:
        self.talk, self.table, self.came_up = talk, talk.table, came_up(talk)
        self.surroundings = Surroundings(talk)

    @cached_property
    def chances(self) -> Floats:
        """Sides × sentences."""
        table = self.table
        by_side, is_naming = side_features(table, self.talk.x), naming(table, self.talk.x)
        chances = named_chances(table, by_side, is_naming & ~table.in_chat)
        if len(spoken := self.surroundings.candidates(is_naming)):
            columns = self.surroundings.features(by_side, spoken)
            own = chances_by(side_models().talk, columns, [table.sentences[at] for at in spoken])
            own *= np.where((_has_stance(by_side) & ~is_question(table))[spoken], 1, _WITHOUT_STANCE)
            own *= np.where(self.surroundings.is_too_early()[spoken], _OF_ANOTHER, 1)
            # Where much of the talk sounds like an opinion, less of it is one of this object.
            chances[:, spoken] = own / np.sqrt(np.clip(0.5 + own.sum(), *_EXPECTED))
        if len(self.talk.subject.parts) == 1:
            chances[:, names_another(table, self.talk.x)] *= _OF_ANOTHER
        return chances

    def sentences_with(self, sentence: int) -> range:
        """Those of its message, or of its line."""
        return range(*self.table.utterance.searchsorted(self.table.utterance[sentence] + np.arange(2)))

    def subject_before(self, sentence: int) -> int | None:
        """The sentence that shows what a remark in chat is about, unless it names the object itself."""
        if not self.table.in_chat[sentence] or self.talk.x.said[sentence] >= NAMED:
            return None
        anchor = self.table.utterance_start[self.surroundings.anchor[self.table.utterance[sentence]]]
        best = max(self.sentences_with(anchor), key=self.surroundings.held_by_sentence.item)
        return best if best < sentence and self.surroundings.held_by_sentence[best] else None

    def quote(self, sentence: int) -> Quote:
        """A short message is quoted whole."""
        table, own, subject = self.table, self.sentences_with(sentence), self.subject_before(sentence)
        utterance = table.utterance_at(sentence)
        is_plain = utterance.ts and not utterance.forwards and not table.is_quotation[own].any()
        run = own if is_plain and len(utterance.text) <= _SHORT_MESSAGE else range(sentence, sentence + 1)
        context = None if subject is None or subject in run else Said(table.utterance_at(subject), table.text(subject))
        return Quote(Said(utterance, table.text(run[0], run[-1])), context)


def _has_stance(by_side: list[Columns]) -> Flags:
    return np.asarray(sum(own["cues_for"] + own["verdict_for"] for own in by_side)) > 0
