"""What the talk around a sentence shows: whether it is about the object, and which way the others lean."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints, ranks_of
from engine.impressions.polarity import Columns, is_own_word
from engine.search.quotes import POINTERS
from engine.search.relevance import Relevance
from engine.search.search import SearchedTalk
from engine.text.background import unit
from engine.text.words import Pos

_MOST = 1500  # sentences
_LEAST_NEARNESS = 1.0  # of 3
_FEW_WORDS = 200  # a squared idf; it keeps one shared word from making a short message alike
_AS_GOOD = 0.8  # of the best match; a message that holds so much of the name brings the object up
_Named = Iterator[tuple[str, Any]]


class Surroundings:
    """Arrays are by message, unless they say otherwise."""

    def __init__(self, talk: SearchedTalk) -> None:
        self.talk, self.relevance, table = talk, Relevance(talk), talk.table
        self._start = table.utterance_start
        self._index, self._discussion = np.arange(len(self._start)), table.discussion[self._start]
        self._first = np.searchsorted(self._discussion, self._discussion)
        self._last = np.searchsorted(self._discussion, self._discussion, side="right") - 1
        self._voice = table.voice[self._start]
        self._match = self._highest(self.relevance.score) / self.relevance.score.max(initial=1e-9)
        self.held_by_sentence: Floats = self.relevance.exact.sentence + self.relevance.bigrams.sentence
        held = self._highest(self.relevance.loose.near + self.relevance.bigrams.near)
        self._held = held / held.max(initial=1e-9)
        self._best = np.lexsort((-self._held, self._discussion))[self._first]  # of its discussion
        brings_up = self._held >= _AS_GOOD * self._held[self._best]
        latest = np.maximum.accumulate(np.where(brings_up, self._index, -1))
        self.anchor: Ints = np.where(latest >= self._first, latest, self._best)  # the last to bring the object up
        self.nearness: Floats = (self._match + self._match[self.anchor] + self._held[self._best])[table.utterance]
        """By sentence."""

    def candidates(self, is_naming: Flags) -> Ints:
        """The sentences of chat that may be about the object."""
        table = self.talk.table
        own = np.flatnonzero(table.in_chat & is_own_word(table) & (is_naming | (self.nearness >= _LEAST_NEARNESS)))
        return np.sort(own[np.argsort(-(self.nearness + is_naming)[own], kind="stable")[:_MOST]])

    def is_too_early(self) -> Flags:
        """By sentence: its message holds nothing of the name, and was said before the object came up."""
        flags = (self.anchor > self._index) & (self._highest(self.talk.x.said) == 0)
        return np.asarray(flags[self.talk.table.utterance])

    def features(self, by_side: list[Columns], sentences: Ints) -> list[Columns]:
        """For each side: the sentences' own columns, and those of their surroundings."""
        messages = self.talk.table.utterance[sentences]

        def picked(named: _Named, rows: Ints, count: int) -> Columns:
            return {name: np.broadcast_to(values, count)[rows].astype(float) for name, values in named}

        shared = picked(self._of_sentence(), sentences, len(self.talk.table))
        shared |= picked(self._of_place(by_side[0]), messages, len(self._index))
        return [
            {name: values[sentences] for name, values in own.items()}
            | shared
            | picked(self._of_mood(own), messages, len(self._index))
            for own in by_side
        ]

    def _of_sentence(self) -> _Named:
        talk, table, match = self.talk, self.talk.table, self.relevance
        for way, scopes in (("exact", match.exact), ("loose", match.loose), ("pairs", match.bigrams)):
            for scope, values in scopes._asdict().items():
                yield f"{way}_{scope}", values / max(values.max(), 0.3)
        yield "cover", talk.x.cover
        yield "nearness", self.nearness
        yield "rarest_missing", (talk.idf[:, None] * (1 - match.loose_terms.discussion)).max(axis=0)
        yield "rarest_far", (talk.idf[:, None] * (1 - match.loose_terms.context)).max(axis=0)
        yield "words", table.size
        yield "message_words", table.in_utterance(table.size.astype(float))
        yield "place", table.index - self._start[table.utterance]
        yield "other_things", table.total(table.noun_ends & talk.fresh)
        yield "points", table.highest(np.array([word.key in POINTERS for word in table.words])[table.word])
        yield "exclaims", table.highest(np.array([word.surface in "!！" for word in table.words])[table.word])
        yield "adjectives", table.total(table.of_kind("adjective"))
        addresses = table.highest(np.array([word.pos is Pos.MENTION for word in table.words])[table.word])
        yield "addresses", table.in_utterance(addresses)
        # A remark takes up the words of what it is about, which the asker may have forgotten.
        meanings = table.meanings(table.of_kind("content"))
        whole = unit(np.add.reduceat(meanings, self._start))
        yield "like_anchor", (meanings * whole[self.anchor[table.utterance]]).sum(axis=1)
        yield "like_subject", meanings @ unit((self._held**6 @ whole)[None])[0]
        is_telling = table.of_kind("content") & talk.fresh
        places = (table.utterance[table.sentence_of[is_telling]], table.key_number[table.word[is_telling]])
        bags = csr_array((table.idf[table.word[is_telling]] ** 2, places), (len(self._index), len(table.words))).sqrt()
        bags = csr_array(bags / np.sqrt((bags**2).sum(axis=1) + _FEW_WORDS)[:, None])
        shared = bags @ (self._held**6 @ bags) - self._held**6 * (bags**2).sum(axis=1)
        shared = shared.clip(0) / shared.max(initial=1e-9)
        yield "shares_words", shared[table.utterance]
        yield "discussion_shares_words", table.by_discussion(shared[table.utterance])[table.discussion]

    def _of_place(self, own: Columns) -> _Named:
        table, index, voice, anchor = self.talk.table, self._index, self._voice, self.anchor
        time, words = table.time[self._start], np.add.reduceat(table.size, self._start)
        shows = self._highest(table.highest(table.of_kind("link")) + table.is_aside)
        yield "terms", len(self.talk.terms)
        yield "rivals", len(np.unique(self._first[self._held >= _AS_GOOD]))
        yield "match", self._match
        yield "held", self._held
        yield "held_before", self._beside(self._held, -1)
        yield "held_after", self._beside(self._held, 1)
        yield "same_voice_before", self._beside(voice, -1) == voice
        yield "same_voice_after", self._beside(voice, 1) == voice
        yield "is_reply", table.is_reply[self._start]
        yield "messages", self._last - self._first + 1
        yield "shows", shows
        top = np.maximum.reduceat(self._match, np.unique(self._first))[self._discussion]
        yield "discussion_match", top
        yield "discussion_rank", ranks_of(top, dense=True)
        yield "since_top", np.abs(time - time[best := int(self._match.argmax())]) / 3600
        channels = np.array([utterance.origin.name for utterance in table.utterances])
        yield "in_top_channel", channels == channels[best]
        reactions = np.array([utterance.reactions for utterance in table.utterances])
        said, shown = np.cumsum(words) - words, np.cumsum(shows) - shows
        for name, other in (("anchor", anchor), ("best", self._best), ("opening", self._first)):
            yield f"{name}_held", self._held[other]
            yield f"{name}_match", self._match[other]
            yield f"{name}_distance", index - other
            yield f"{name}_apart", np.abs(index - other)
            yield f"{name}_is_later", other > index
            yield f"{name}_is_this", other == index
            yield (
                f"{name}_answered",
                (other < index) * (voice != voice[other]) * self._held[other] ** 2 / np.sqrt(np.abs(index - other) + 1),
            )
            yield f"{name}_reactions", reactions[other]
            yield f"{name}_pause", np.abs(time - time[other]) / 60
            yield f"{name}_voice", voice == voice[other]
            yield f"{name}_words", words[other]
            yield f"{name}_shows", shows[other]
        yield "words_between", said - said[anchor] - words[anchor]
        yield "shown_between", shown - shown[anchor] - shows[anchor]
        for act in ("question", "proposal", "done", "news", "pleasantry"):
            chances = self._highest(own[act])
            yield from ((f"anchor_{act}", chances[anchor]), (f"{act}_before", self._beside(chances, -1)))
        yield "thanked", self._beside(self._highest(own["thanks"]), 1)

    def _of_mood(self, own: Columns) -> _Named:
        """People agree with each other, so a lone kind word among complaints is seldom praise."""
        weights = self.nearness[self._start] ** 4
        for way in ("for", "against"):
            by_sentence = (own[f"act_{way}"] * 3 + own[f"concrete_{way}"] + own[f"bare_{way}"]) / 3
            leans = self._highest(by_sentence)
            yield f"message_{way}", leans
            yield f"before_{way}", self._beside(leans, -1)
            yield f"after_{way}", self._beside(leans, 1)
            yield f"anchor_{way}", leans[self.anchor]
            others = np.bincount(self._discussion, leans)[self._discussion] - leans
            yield f"discussion_{way}", others / (self._last - self._first + 2)
            yield f"everyone_{way}", weights @ leans / weights.sum()

    def _highest(self, by_sentence: Floats) -> Floats:
        return np.asarray(np.maximum.reduceat(by_sentence, self._start), float)

    def _beside(self, values: Floats | Ints, by: int) -> Floats:
        other = self._index + by
        is_inside = (other >= self._first) & (other <= self._last)
        return np.where(is_inside, values[other.clip(0, len(other) - 1)], np.nan)
