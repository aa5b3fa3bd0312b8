"""Each time a conversation names a term, with the features that the saliency paper reads (table 3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Ints
from engine.text.conversation import Utterance
from engine.text.terms import terms_of
from engine.text.words import Pos, Words

DEMONSTRATIVES = frozenset({"其れ", "此れ", "彼れ", "其方", "此方", "其奴", "此奴", "其処"})
_ROLES = frozenset({"は", "が", "を", "に", "の", "と", "も", "で", "って", "から", "や"})


@dataclass(frozen=True, slots=True)
class Mentions:
    keys: list[str]  # by term number
    names: list[str]  # each term as it was first spelled
    word_keys: list[tuple[str, ...]]  # the words that it is made of
    in_title: Flags
    utterance: Ints  # by mention, in order of speech
    term: Ints
    role: list[str]
    pos: list[str]
    sizes: Ints  # by utterance: its words
    points_back: Flags  # it has それ or the like

    @property
    def length(self) -> int:
        return len(self.sizes)


def mentions_in(utterances: Sequence[Utterance], title: Utterance | None = None) -> Mentions:
    numbers: dict[str, int] = {}
    names: list[str] = []
    word_keys: list[tuple[str, ...]] = []
    where: list[int] = []
    which: list[int] = []
    roles: list[str] = []
    parts: list[str] = []
    for index, utterance in enumerate(utterances):
        for sentence in utterance.sentences:
            for term in terms_of(sentence.words):
                if term.key not in numbers:
                    numbers[term.key] = len(names)
                    names.append(term.text)
                    inside = (word.key for word in sentence.words[term.start : term.end])
                    word_keys.append(tuple(key for key in inside if key not in ("御", " ")))
                where.append(index)
                which.append(numbers[term.key])
                roles.append(role_of(sentence.words, term.end))
                parts.append(term.pos)
    titled = {term.key for sentence in title.sentences for term in terms_of(sentence.words)} if title else set()
    in_title = np.array([key in titled for key in numbers], dtype=bool)
    keys = [[word.key for sentence in utterance.sentences for word in sentence.words] for utterance in utterances]
    sizes = np.array([len(said) for said in keys], int)
    points_back = np.array([not DEMONSTRATIVES.isdisjoint(said) for said in keys], bool)
    return Mentions(
        list(numbers), names, word_keys, in_title, np.array(where, int), np.array(which, int), roles, parts, sizes, points_back
    )


def role_of(words: Words, end: int) -> str:
    """The paper's gram(w): the function word that follows the mention."""
    if end == len(words):
        return "none"
    following = words[end]
    if following.pos is Pos.PARTICLE:
        return following.key if following.key in _ROLES else "other"
    return "copula" if following.pos is Pos.AUXILIARY else "none"
