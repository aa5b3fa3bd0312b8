"""Whether talk names the thing that was asked about, or only shares a word with it, as 経費申請 does with ビザ申請."""

import numpy as np

from engine.arrays import Flags
from engine.search.matching import PARAPHRASE
from engine.search.search import SearchedTalk
from engine.search.terms import names_channel
from engine.text.analysis import words_of
from engine.text.background import background
from engine.text.terms import STOP_WORDS
from engine.text.words import LATIN, NOUNS, Pos, Words

_NAMES = LATIN | {Pos.PROPER, Pos.PERSON}
_ALIKE = 0.4  # of a match as written; a close word vector reaches it
_TELLING_QUALIFIER, _TELLING_HEAD = 6.0, 8.0  # idf in ordinary Japanese


def names_object(talk: SearchedTalk) -> Flags:
    """By sentence. A word that says which one is meant must be in the talk around it.

    Askers often reword the last noun, or add one such as 形式, so that need only have come up somewhere.
    """
    table, words = talk.table, words_of(talk.question.object)
    flags = talk.numbers.is_named.copy()
    terms = {term.key: row for row, term in enumerate(talk.terms) if term.is_object}
    # Where the thing has one word, the search and the ranking already ask for it.
    nouns = [at for at, word in enumerate(words) if word.pos in NOUNS and word.key in terms and len(terms) > 1]
    for at in nouns:
        word, qualified = words[at], _qualified(words, at)
        is_decisive = qualified is not None or word.pos in _NAMES
        least_idf = _TELLING_QUALIFIER if is_decisive else _TELLING_HEAD
        if word.key in STOP_WORDS or background().idf(word.key) < least_idf:
            continue
        is_said = _says(talk, terms[word.key], is_name=word.pos in _NAMES)
        if not is_decisive:
            flags &= is_said.any() or talk.matches.loose[terms[word.key]].max() >= _ALIKE
            continue
        is_near = (np.bincount(table.stretch, is_said) > 0)[table.stretch]
        if is_said[table.in_entry].any():
            # In a survey that speaks of 社員食堂, a bare 食堂 is the same one.
            is_near |= table.in_entry & ~_is_qualified(talk, terms.get(qualified or ""))
        flags &= is_near
    return flags


def _qualified(words: Words, at: int) -> str | None:
    """The key of the noun that this one narrows: 申請 in ビザ申請, and デプロイ in 競合のデプロイ."""
    rest = [word for word in words[at + 1 :] if word.pos not in (Pos.SPACE, Pos.SUFFIX)]
    following = rest[1:2] if rest and rest[0].surface == "の" else rest[:1]
    return next((word.key for word in following if word.pos in NOUNS), None)


def _says(talk: SearchedTalk, row: int, *, is_name: bool) -> Flags:
    """By sentence. A name has synonyms, but no near ones: 大阪 is much like 京都."""
    table, term = talk.table, talk.terms[row]
    if is_name:
        synonyms = talk.matches.holding(tuple(background().synonyms([term.key])))
        is_said = talk.matches.exact[row] + table.highest(synonyms) > 0
    else:
        is_said = talk.matches.loose[row] >= PARAPHRASE
    text = term.text.casefold()
    is_inside = np.array([len(text) > 1 and text in word.surface.casefold() for word in table.words])
    places = {name for name in {u.origin.name for u in table.utterances} if names_channel(term.text, name)}
    is_implied = np.array([u.origin.name in places for u in table.utterances])[table.utterance]
    return np.asarray(is_said | is_implied | (table.highest(is_inside[table.word]) > 0))


def _is_qualified(talk: SearchedTalk, row: int | None) -> Flags:
    """By sentence: its row has that term with another noun before it."""
    table = talk.table
    if row is None:
        return np.zeros(len(table), bool)
    head, noun = talk.matches.holding(talk.terms[row].spellings), table.of_kind("noun") & talk.fresh
    joint = np.array([word.surface == "の" for word in table.words])[table.word]
    narrows = noun & (table.next_token(head) | (table.next_token(joint) & table.next_token(head, 2)))
    return np.asarray(table.in_utterance(table.highest(narrows)) > 0)
