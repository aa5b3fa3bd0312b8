"""Which terms can name a subject, which lead a conversation, and how rare each is in a team's own talk."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Self

import numpy as np

from engine.arrays import Flags
from engine.discussions.segmentation import discussions_in
from engine.saliency.mentions import Mentions
from engine.saliency.model import salient_now
from engine.text.analysis import words_of
from engine.text.background import background
from engine.text.conversation import Conversation, Utterance
from engine.text.terms import word_keys
from engine.text.vocabulary import Vocabulary
from engine.text.words import NOUNS, Pos

HONORIFICS = "さん|くん|君|ちゃん|さま|様|氏|先生|部長|課長|社長"
_TITLE = re.compile(f"(?:{HONORIFICS})$")
NOW = 4  # utterances; the very last alone would favour whatever it happened to end on

_PRIOR = 5  # discussions without the word, so that a young channel calls nothing common


def member_names(names: Iterable[str]) -> frozenset[str]:
    """The ways in which members get named: 山田 太郎 is also 山田 and 太郎."""
    folded = {name.casefold() for name in names if name}
    return frozenset(folded | {part for name in folded for part in re.split(r"[\s/(（)）]+", name) if len(part) > 1})


def is_member(term: str, members: frozenset[str]) -> bool:
    return _TITLE.sub("", term).casefold() in members


def nameable(mentions: Mentions, members: frozenset[str]) -> Flags:
    """By term: it can name a topic. Stop words, code, members, and words used only as predicates cannot."""
    as_thing = (
        np.bincount(mentions.term, mentions.is_thing & ~np.isin(mentions.pos, [Pos.CODE]), len(mentions.keys)) > 0
    )
    titled = {term for term, pos in zip(mentions.term.tolist(), mentions.pos, strict=True) if pos == Pos.PERSON}
    is_person = [
        is_member(name, members) or (term in titled and bool(_TITLE.search(name)))
        for term, name in enumerate(mentions.names)
    ]
    return np.asarray(as_thing & ~np.array(is_person, bool))


def terms_like(mentions: Mentions, text: str, vocabulary: Vocabulary) -> list[int]:
    """The terms that are, or hold, the word that a person typed."""
    wanted = list(word_keys(vocabulary.rewrite(words_of(text))))
    return [
        term
        for term, keys in enumerate(mentions.word_keys)
        if mentions.names[term].casefold() == text.casefold()
        or any(wanted and list(keys[at : at + len(wanted)]) == wanted for at in range(len(keys)))
    ]


def salient_terms(conversation: Conversation, members: Iterable[str], most: int) -> list[str]:
    """What the talk is about after its latest utterance, by summed saliency. A rare word counts for more."""
    saliency = salient_now(conversation, NOW)
    mentions = saliency.mentions
    totals = np.bincount(saliency.term, saliency.probability, len(mentions.keys)) * nameable(
        mentions, member_names(members)
    )
    totals = totals * [max(map(background().weight, keys), default=0) ** 0.5 for keys in mentions.word_keys]
    return [
        mentions.names[term] for term in np.argsort(-totals, kind="stable")[:most] if totals[term] > 0.1 * totals.max()
    ]


class Rarity:
    def __init__(self, discussions: Iterable[Iterable[Utterance]] = ()) -> None:
        named = [_nouns_in(messages) for messages in discussions]
        self.total = len(named)
        self._counts = Counter(key for keys in named for key in keys)

    @classmethod
    def in_channels(cls, talks: Iterable[list[Utterance]]) -> Self:
        return cls(discussion.utterances for talk in talks for discussion in discussions_in(talk))

    def share(self, key: str) -> float:
        """Of the discussions, those that hold it, beside the one in hand."""
        return max(0, self._counts[key] - 1) / (self.total + _PRIOR)

    def idf(self, key: str) -> float:
        return math.log((self.total + _PRIOR) / (self._counts[key] + 1))


def _nouns_in(messages: Iterable[Utterance]) -> set[str]:
    return {word.key for message in messages for s in message.sentences for word in s.words if word.pos in NOUNS}
