"""Each time a conversation names a term, with the features that the saliency paper reads (table 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Ints
from engine.text.conversation import Utterance
from engine.text.terms import nouns_of, word_keys
from engine.text.words import Pos, Words

DEMONSTRATIVES = frozenset({"其れ", "此れ", "彼れ", "其方", "此方", "其奴", "此奴", "其処"})
ACTS = {
    "points_back": DEMONSTRATIVES,
    "asks": frozenset({"?", "か"}),
    "requests": frozenset({"下さる", "頂戴", "願う", "欲しい", "呉れる", "貰う", "頂く"}),
}
_NO_THINGS = frozenset({Pos.VERB, Pos.NA_ADJECTIVE, Pos.STOP})
_ROLES = frozenset({"は", "が", "を", "に", "の", "と", "も", "で", "って", "から", "や"})


@dataclass(frozen=True)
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
    acts: Ints  # a bit for each of ACTS

    @property
    def length(self) -> int:
        return len(self.sizes)

    @cached_property
    def is_thing(self) -> Flags:
        """By mention: not a stop word, the 確認 of 確認する or the 便利 of 便利です."""
        return np.array([pos not in _NO_THINGS for pos in self.pos], bool)

    def does(self, act: str) -> Flags:
        flags: Flags = self.acts >> list(ACTS).index(act) & 1 == 1
        return flags


def mentions_in(utterances: Sequence[Utterance], title: Utterance | None = None) -> Mentions:
    numbers: dict[str, int] = {}
    names: list[str] = []
    term_words: list[tuple[str, ...]] = []
    where: list[int] = []
    which: list[int] = []
    roles: list[str] = []
    parts: list[str] = []
    for index, utterance in enumerate(utterances):
        for sentence in utterance.sentences:
            for term in nouns_of(sentence.words):
                if term.key not in numbers:
                    numbers[term.key] = len(names)
                    names.append(term.text)
                    term_words.append(word_keys(sentence.words[term.start : term.end]))
                where.append(index)
                which.append(numbers[term.key])
                roles.append(role_of(sentence.words, term.end))
                parts.append(term.pos)
    titled = {term.key for sentence in title.sentences for term in nouns_of(sentence.words)} if title else set()
    in_title = np.array([key in titled for key in numbers], dtype=bool)
    keys = [[word.key for sentence in utterance.sentences for word in sentence.words] for utterance in utterances]
    sizes = np.array([len(said) for said in keys], int)
    acts = np.array(
        [sum(1 << bit for bit, signs in enumerate(ACTS.values()) if not signs.isdisjoint(said)) for said in keys],
        int,
    )
    return Mentions(
        list(numbers),
        names,
        term_words,
        in_title,
        np.array(where, int),
        np.array(which, int),
        roles,
        parts,
        sizes,
        acts,
    )


def role_of(words: Words, end: int) -> str:
    """The paper's gram(w): the function word that follows the mention."""
    if end == len(words):
        return "none"
    following = words[end]
    if following.pos is Pos.PARTICLE:
        return following.key if following.key in _ROLES else "other"
    return "copula" if following.pos is Pos.AUXILIARY else "none"
