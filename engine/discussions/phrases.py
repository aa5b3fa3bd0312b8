"""The phrases of a sentence that could stand as a title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.discussions.key_terms import HONORIFICS, is_member
from engine.text.background import background
from engine.text.terms import Term, nouns_of
from engine.text.words import LATIN, MARKS, NOUNS, Pos, Words, spell

LONGEST_TITLE = 24
_JOINTS = frozenset({"の", "への", "での", "との", "・", "/", ""})
_HONOURED = re.compile(f"[ぁ-ん]{{0,2}}(?:{HONORIFICS})")
_MODIFIERS = (Pos.ADJECTIVE, Pos.ADNOMINAL, Pos.VERB, Pos.LIGHT_VERB, Pos.AUXILIARY)
_VAGUE = 7.5  # an idf; the バージョン of 新しいバージョン means nothing without what modifies it
_POINTERS = frozenset({"先ほど", "先程", "該当", "以下", "上記", "下記", "前述", "後述"})  # to elsewhere in the talk
_NOT_OF_A_NAME = _POINTERS | {"取り急ぎ", "今", "一度", "程度", "そもそも"}
_LIST_NUMBER = re.compile(r"^\d\d?\.(?!\d)")
_MOST_TERMS = 3
_LONGEST_CLAUSE = 18  # characters of a phrase that holds one
_LONGEST_JOINT = 5  # words
_BREAKS = MARKS | NOUNS | {Pos.PRONOUN, Pos.FINAL, Pos.CONJUNCTION, Pos.INTERJECTION, Pos.NOMINALIZER, Pos.STOP}
_CLAUSE = re.compile("(?![はも]|.*(?:です|ます|けど|から|ので|たら|って)).*")
_TAKING_UP = frozenset({"活用", "導入", "採用", "利用", "使用"})
_NAMES = LATIN | {Pos.PROPER, Pos.SPACE}
_COMMAND = re.compile(r"[$%•\s]*[a-z./][\w./-]* \S")
_LOANWORD = re.compile("[ァ-ヶー]+")
_KANA = re.compile("[ぁ-ん]+")
_QUOTES = {"「": "」", "『": "』", "【": "】"}


class Phrase(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    start: int  # word offsets in the sentence
    end: int
    has_clause: bool = False  # more than の joins its nouns


def phrases_of(words: Words, members: frozenset[str]) -> Iterator[Phrase]:
    """Each term, each few that の or a short clause joins, and each name in brackets.

    >>> from engine.text.analysis import words_of
    >>> [phrase.text for phrase in phrases_of(words_of("第2回勉強会の会場を決めます"), frozenset())]
    ['第2回勉強会', '第2回勉強会の会場', '会場']
    """
    if _is_a_command(words):
        return
    nouns = [term for term in nouns_of(words) if _may_be_in_a_title(words, term, members)]
    for first, term in enumerate(nouns):
        if term.pos is Pos.STOP:
            continue
        start, clauses = _opening(words, term), 0
        is_cut_off = start > 0 and words[start - 1].pos in _MODIFIERS and background().idf(term.key) < _VAGUE
        for last in range(first, min(first + (1 if is_cut_off else _MOST_TERMS), len(nouns))):
            if last > first and not _joins(words, nouns[last - 1], nouns[last]):
                between = words[_ending(words, nouns[last - 1]) : _opening(words, nouns[last])]
                if not _modifies(between, nouns[last]):
                    break
                clauses += 1
            end, terms = _ending(words, nouns[last]), tuple(filter(_is_thing, nouns[first : last + 1]))
            text = _LIST_NUMBER.sub("", spell(words[start:end]))
            if len(text) > (_LONGEST_CLAUSE if clauses else LONGEST_TITLE):
                break
            if terms and _can_end(words[start:end], nouns[last]):
                yield Phrase(text, terms, start, end, bool(clauses))
    yield from _bracketed(words, list(filter(_is_thing, nouns)))


def _is_thing(term: Term) -> bool:
    return term.pos not in (Pos.STOP, Pos.VERB, Pos.NA_ADJECTIVE)


def _may_be_in_a_title(words: Words, term: Term, members: frozenset[str]) -> bool:
    is_called = term.start > 0 and words[term.start - 1].surface in ("@", "#")
    return not (
        term.pos in (Pos.PERSON, Pos.CODE)
        or is_called
        or term.text in _POINTERS
        or _names_someone(words, term, members)
        or _is_courtesy(words, term)
    )


def _can_end(phrase: Words, head: Term) -> bool:
    """The 問題 of 落ちる問題 can, though it names nothing alone. A side, as in サーバー側, is no subject."""
    if head.pos is Pos.STOP:
        return len(head.text) > 1 and phrase[-1].pos in NOUNS and not _KANA.fullmatch(head.text)
    return _is_thing(head) and not phrase[-1].surface.endswith("側") and not _takes_a_side(phrase)


def _takes_a_side(phrase: Words) -> bool:
    """Notionの活用 reads as if the team took it up, when it may have turned it down. Notion is true either way."""
    *tool, last = phrase
    is_named = all(word.pos in _NAMES or word.surface == "の" or _LOANWORD.fullmatch(word.surface) for word in tool)
    is_hiring = last.key == "採用" and not any(word.pos in _NAMES for word in tool)
    return last.key in _TAKING_UP and is_named and not is_hiring


def _is_a_command(words: Words) -> bool:
    """A line with no Japanese that starts as a command does, such as cd server."""
    return bool(_COMMAND.match(spell(words))) and spell(words).isascii()


def _modifies(between: Words, following: Term) -> bool:
    """The words lead on to the next noun, as in 画面が固まる問題, 運営に必要な役割 and 予算と納期."""
    if not between or len(between) > _LONGEST_JOINT or any(word.pos in _BREAKS for word in between):
        return False
    if not _CLAUSE.fullmatch(text := spell(between)):
        return False
    is_argument = len(between) == 1 and between[0].pos is Pos.PARTICLE and following.pos in (Pos.VERB, Pos.NA_ADJECTIVE)
    return is_argument or text.endswith("の") or text in ("と", "や") or between[-1].form.startswith("連体")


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
    is_cut_off |= at > 0 and words[at - 1].pos in NOUNS and words[at].pos is Pos.NUMBER  # the 4 of 資料4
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
