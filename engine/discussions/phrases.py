"""The whole noun phrases of a sentence, any of which could be a title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.discussions.naming import HONORIFICS, is_member
from engine.text.background import background
from engine.text.terms import Term, terms_of
from engine.text.words import LATIN, MARKS, NOUNS, Pos, Words, spell

LONGEST_TITLE = 24
_NO_THINGS = (Pos.PERSON, Pos.VERB, Pos.NA_ADJECTIVE, Pos.CODE)
_JOINTS = frozenset({"の", "への", "での", "との", "・", "/", ""})
_HONOURED = re.compile(f"[ぁ-ん]{{0,2}}(?:{HONORIFICS})")
_MODIFIERS = (Pos.ADJECTIVE, Pos.ADNOMINAL, Pos.VERB, Pos.LIGHT_VERB, Pos.AUXILIARY)
_VAGUE = 7.5  # an idf; the バージョン of 新しいバージョン means nothing without what modifies it
_NOT_OF_A_NAME = frozenset(
    {"取り急ぎ", "先ほど", "先程", "今", "一度", "程度", "該当", "以下", "上記", "下記", "そもそも"}
)
_LIST_NUMBER = re.compile(r"^\d\d?\.(?!\d)")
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
    terms = [term for term in things if not (_names_someone(words, term, members) or _is_courtesy(words, term))]
    for first, term in enumerate(terms):
        start = _opening(words, term)
        is_cut_off = start > 0 and words[start - 1].pos in _MODIFIERS and background().idf(term.key) < _VAGUE
        for last in range(first, min(first + (1 if is_cut_off else _MOST_TERMS), len(terms))):
            if last > first and not _joins(words, terms[last - 1], terms[last]):
                break
            end = _ending(words, terms[last])
            if len(text := _LIST_NUMBER.sub("", spell(words[start:end]))) <= LONGEST_TITLE:
                yield Phrase(text, tuple(terms[first : last + 1]), start, end)
    yield from _bracketed(words, terms)


def _names_someone(words: Words, term: Term, members: frozenset[str]) -> bool:
    """山田さん案 and 山田側 do too, and so does a nickname that MeCab cuts short of its さん."""
    own, after = words[term.start : term.end], words[term.end : term.end + 3]
    is_honoured = any(re.fullmatch(HONORIFICS, word.surface) for word in own[1:]) or term.text.endswith("さん")
    is_nickname = (
        bool(after) and after[0].surface not in ("の", "は", "が", "を", "と", "も") and _HONOURED.match(spell(after))
    )
    return bool(is_honoured or is_nickname) or is_member(term.text, members) or own[0].pos is Pos.PERSON


def _is_courtesy(words: Words, term: Term) -> bool:
    """ご確認, ご参加."""
    return term.end - term.start == 2 and words[term.start].key == "御" and words[term.end - 1].pos is Pos.VERBAL_NOUN


def _opening(words: Words, term: Term) -> int:
    """With the number that belongs to it, as in 第2回総会, and without a mention or an adverb that ran into it."""
    start = at = term.start
    if start + 1 < term.end and len(spell(words[start : start + 1])) < len(term.text):
        first = words[start]
        if first.surface in _NOT_OF_A_NAME or first.surface.startswith("@") or first.pos is Pos.ADVERBIAL_NOUN:
            return start + 1 if words[start + 1].pos in NOUNS | {Pos.PREFIX} else start
    while at and words[at - 1].pos in (Pos.NUMBER, Pos.PREFIX, Pos.COUNTER):
        at -= 1
    is_cut_off = at > 1 and words[at - 1].surface in ("/", ":", "-", "~", "〜", ".")  # the 12 of 4/12
    is_list_number = at == 0 and start == 1 and words[0].surface.rstrip(".").isdigit() and len(words[0].surface) < 3
    return start if is_cut_off or is_list_number or words[at].pos is Pos.COUNTER else at


def _ending(words: Words, term: Term) -> int:
    """Without a loose ending such as たち, but with a version's number."""
    end = next(
        end for end in range(term.start + 1, term.end + 1) if len(spell(words[term.start : end])) >= len(term.text)
    )
    following = words[end : end + 2]
    is_version = bool(following) and following[0].pos is Pos.NUMBER and following[0].surface[0].isdigit()
    return end + (is_version and all(word.pos in MARKS or word.pos is Pos.PARTICLE for word in following[1:]))


def _joins(words: Words, before: Term, after: Term) -> bool:
    between = words[_ending(words, before) : _opening(words, after)]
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
