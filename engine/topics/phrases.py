"""The whole noun phrases of a sentence, any of which could be a title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.text.terms import Term, terms_of
from engine.text.words import LATIN, MARKS, Pos, Words, spell
from engine.topics.naming import is_member

LONGEST_TITLE = 24
_NO_THINGS = (Pos.PERSON, Pos.VERB, Pos.NA_ADJECTIVE, Pos.CODE)
_JOINTS = frozenset({"の", "への", "での", "との", "・", "/", ""})
_SOMEONE = re.compile("(?<!たく)さん|ちゃん|(?<=.)氏$")  # 山田さん案 names a person too
_MOST_TERMS = 3
_QUOTES = {"「": "」", "『": "』", "【": "】"}


class Phrase(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    start: int  # word offsets in the sentence
    end: int


def phrases_of(words: Words, members: frozenset[str]) -> Iterator[Phrase]:
    """Each term, each few that の joins, and each name in brackets.

    >>> from engine.text.analysis import words_of
    >>> [phrase.text for phrase in phrases_of(words_of("第2回勉強会の会場を決めます"), frozenset())]
    ['第2回勉強会', '第2回勉強会の会場', '会場']
    """
    things = (term for term in terms_of(words) if term.pos not in _NO_THINGS)
    terms = [term for term in things if not (is_member(term.text, members) or _SOMEONE.search(term.text))]
    for first, term in enumerate(terms):
        start = _opening(words, term.start)
        for last in range(first, min(first + _MOST_TERMS, len(terms))):
            if last > first and not _joins(words, terms[last - 1], terms[last]):
                break
            end = _ending(words, terms[last])
            if len(text := spell(words[start:end])) <= LONGEST_TITLE:
                yield Phrase(text, tuple(terms[first : last + 1]), start, end)
    yield from _bracketed(words, terms)


def _opening(words: Words, start: int) -> int:
    """With the number or prefix that belongs to it: 第2回総会, 3D, 1day meetup."""
    at = start
    while at and words[at - 1].pos in (Pos.NUMBER, Pos.PREFIX, Pos.COUNTER):
        at -= 1
    is_cut_off = at > 1 and words[at - 1].surface in ("/", ":", "-", "~", "〜", ".")  # the 12 of 4/12
    return start if is_cut_off or words[at].pos is Pos.COUNTER else at


def _ending(words: Words, term: Term) -> int:
    """Without a loose ending such as たち, but with a version's number."""
    end = next(
        end for end in range(term.start + 1, term.end + 1) if len(spell(words[term.start : end])) >= len(term.text)
    )
    following = words[end : end + 2]
    is_version = bool(following) and following[0].pos is Pos.NUMBER and following[0].surface[0].isdigit()
    return end + (is_version and all(word.pos in MARKS or word.pos is Pos.PARTICLE for word in following[1:]))


def _joins(words: Words, before: Term, after: Term) -> bool:
    between = words[_ending(words, before) : _opening(words, after.start)]
    if spell(between) == " ":
        return words[before.end - 1].pos in LATIN and words[after.start].pos in LATIN
    return spell(between) in _JOINTS and all(word.surface for word in between)


def _bracketed(words: Words, terms: list[Term]) -> Iterator[Phrase]:
    for start, word in enumerate(words, 1):
        if closing := _QUOTES.get(word.surface):
            end = next((at for at in range(start, len(words)) if words[at].surface == closing), start)
            inside = tuple(term for term in terms if start <= term.start < end)
            is_name = len(inside) > 1 and inside[-1].end == end and all(word.surface for word in words[start:end])
            if is_name and len(text := spell(words[start:end])) <= LONGEST_TITLE and not _QUOTES.keys() & set(text):
                yield Phrase(text, inside, start, end)
