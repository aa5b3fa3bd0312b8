"""Things that only a number or a letter tells apart: 第2工場 and 第3工場, A社 and B社, v2 and v3."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Ints
from engine.search.question import Question
from engine.search.table import SentenceTable
from engine.search.terms import arabic
from engine.text.analysis import words_of
from engine.text.words import LATIN, NOUNS, Pos, Words, spell

_KINDS = NOUNS | {Pos.SUFFIX, Pos.COUNTER, Pos.ADVERBIAL_NOUN}
_IN_A_NAME = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")
_COUNTING = re.compile("[つ個人名件回度本枚倍](?:程度|以[上内下])?")  # they say how many, not which
_DATE = re.compile("年度?|[月日時]")
_SLASHED = re.compile(r"(?<![\d/])(?:\d{4}/)?(\d\d?)/(\d\d?)(?![\d/])")
_ASIDE = re.compile("間|前|後|以[上内下]|ほど|くらい|ぐらい|も?(?:かか|掛か)|の(?:ほう|方)|より|[とに]比べ|と違")
_EXPLAINED = re.compile("のは|(?:理由|原因)は")
_UNMISTAKABLE = 3  # characters; 1203 alone will do for PAY-1203


class _Piece(NamedTuple):
    text: str
    end: int  # in the sentence
    is_mark: bool  # a number or a single letter
    is_kind: bool
    is_in_name: bool = False


class _Designation(NamedTuple):
    mark: str
    kind: str  # the word that it goes with, such as 工場
    is_label: bool  # a letter or an ordinal, whose place a name can take: 本社 for A社


class NumberMatches:
    """Each is by sentence."""

    def __init__(self, table: SentenceTable, question: Question) -> None:
        self.is_other: Flags = np.zeros(len(table), bool)  # it is about a thing with another number or letter
        self.is_own: Flags = np.zeros(len(table), bool)  # it names the asked one
        self.is_named: Flags = np.ones(len(table), bool)  # its talk has each number and letter of the object
        of_object = _designations(question.object)
        asked = of_object + _designations(question.impression)
        read = _worth_reading(table, asked)
        sentences = [_with_dates_spelled(table.sentences[at].words) for at in read]
        pieces = [list(_pieces(words)) for words in sentences]
        for one in asked:
            marks = {other.mark for other in asked if other.kind == one.kind}  # v2からv3 asks of both
            sides, is_said = np.zeros((2, len(table)), int)
            sides[read] = [_side(one, marks, own, spell(words)) for own, words in zip(pieces, sentences, strict=True)]
            self.is_other |= _carried_on(table, sides) < 0
            self.is_own |= sides > 0
            if one in of_object:
                places = {name: _is_in_place(one, name) for name in {u.origin.name for u in table.utterances}}
                is_implied = np.array([places[u.origin.name] for u in table.utterances])[table.utterance]
                is_said[read] = [any(_is_same(mark, one.mark) for mark, _ in _marks(one, own)) for own in pieces]
                if _DATE.fullmatch(one.kind):  # people seldom write the date of what they are talking about
                    is_implied |= (np.bincount(table.stretch, sides < 0) == 0)[table.stretch]
                self.is_named &= is_implied | (np.bincount(table.stretch, is_said) > 0)[table.stretch]
        self.is_own &= ~self.is_other


def _worth_reading(table: SentenceTable, asked: list[_Designation]) -> list[int]:
    """The sentences that may hold an asked thing or another of its kind, since cutting them all into pieces is slow."""
    if not asked:
        return []
    signs = {one.kind[0] for one in asked} | {"第"} | {"/" for one in asked if _DATE.fullmatch(one.kind)}
    is_unmistakable = any(len(one.mark) >= _UNMISTAKABLE for one in asked)
    spellings = [word.surface.casefold() for word in table.words]
    has_sign = np.array([not signs.isdisjoint(text) for text in spellings])
    has_number = np.array([is_unmistakable and any(map(str.isnumeric, text)) for text in spellings])
    return np.flatnonzero(table.highest((has_sign | has_number)[table.word])).tolist()


def _designations(text: str) -> list[_Designation]:
    pieces, found = list(_pieces(_with_dates_spelled(words_of(text)))), []
    for before, piece, after in _in_threes(pieces):
        # The 8 of k8s numbers nothing, and the v of v2 is its kind.
        is_inner = not piece.text[:1].isdigit() or (before.end == piece.end == after.end)
        if not piece.is_mark or (piece.is_in_name and is_inner):
            continue
        follows_name = before.text.isascii() and piece.text[0].isdigit()
        kinds = [one.text for one in ((before, after) if follows_name else (after, before)) if one.is_kind]
        if piece.text.isalpha() and after.is_kind and after.text.isascii():
            continue  # an English article
        is_ordinal = before.text == "第"
        if kinds and (is_ordinal or not _COUNTING.fullmatch(kinds[0])):
            found.append(_Designation(piece.text, kinds[0], is_ordinal or piece.text.isalpha()))
    return found


def _with_dates_spelled(words: Words) -> Words:
    text, count = _SLASHED.subn(r"\1月\2日", spell(words))
    return words_of(text) if count else words


def _pieces(words: Words) -> Iterator[_Piece]:
    """Numbers are in digits, nouns in a row are one piece, and a name such as PAY-1203 is cut at its number."""
    end = 0
    for (is_number, is_noun), group in groupby(words, lambda w: (w.pos is Pos.NUMBER, w.pos in _KINDS - LATIN)):
        run = tuple(group)
        if is_number or is_noun:
            end += len(text := spell(run))
            text = arabic(text) if is_number else text
            yield _Piece(text, end, is_number and text[:1].isdigit(), is_noun)  # 何 and 数 are numerals too
            continue
        for word in run:
            end += len(word.surface)
            if word.pos in LATIN:
                parts = _IN_A_NAME.findall(word.surface.casefold())
                for part in parts:
                    is_number = part[0].isdigit()
                    yield _Piece(part, end, is_number or len(part) == 1, not is_number, len(parts) > 1)
            elif word.pos is not Pos.SPACE and word.surface != "-":
                yield _Piece(word.surface, end, False, word.surface == "#")


def _in_threes(pieces: list[_Piece]) -> Iterator[tuple[_Piece, _Piece, _Piece]]:
    padded = [edge := _Piece("", 0, False, False), *pieces, edge]
    return zip(padded, padded[1:], padded[2:], strict=False)


def _marks(asked: _Designation, pieces: list[_Piece]) -> Iterator[tuple[str, int]]:
    """The numbers or letters that a sentence gives to things of the asked kind, and where each thing ends."""
    for before, piece, after in _in_threes(pieces):
        if not piece.is_mark or piece.text[0].isdigit() != asked.mark[0].isdigit():
            continue
        if asked.kind.isascii():
            leads, trails = after.text == asked.kind, before.text == asked.kind
        else:
            leads = after.is_kind and (after.text.startswith(asked.kind) or asked.kind.startswith(after.text))
            trails = before.text.endswith(asked.kind) and len(asked.kind) > 1 and not after.is_kind
        trails |= asked.is_label and before.text == "第" and not after.is_kind  # 第1のほう
        if leads:
            yield piece.text, after.end - max(0, len(after.text) - len(asked.kind))
        elif trails or (len(asked.mark) >= _UNMISTAKABLE and _is_same(piece.text, asked.mark)):
            yield piece.text, piece.end


def _is_same(mark: str, asked: str) -> bool:
    """Version 3.12 is a version 3."""
    one, other = (text.lstrip("0") + "." for text in (mark, asked))
    return one.startswith(other) or other.startswith(one)


def _is_in_place(asked: _Designation, name: str) -> bool:
    return any(_is_same(mark, asked.mark) for mark, _ in _marks(asked, list(_pieces(words_of(name)))))


def _side(asked: _Designation, wanted: set[str], pieces: list[_Piece], text: str) -> int:
    """1 if the sentence is about the asked thing, −1 if about another of its kind, and 0 if it does not say."""
    things = [(end, any(_is_same(mark, one) for one in wanted)) for mark, end in _marks(asked, pieces)]
    things = [(end, is_own) for end, is_own in things if is_own or not _ASIDE.match(text, end)]
    if explained := _EXPLAINED.search(text):
        # What is being explained decides, since its cause may well lie in the other thing.
        clause = max(text.rfind(joint, 0, explained.start()) for joint in ("が、", "けど", "ですが", "ますが"))
        if subjects := [is_own for end, is_own in things if clause < end <= explained.start()]:
            return 1 if any(subjects) else -1
        nouns = (piece.text for piece in pieces if clause < piece.end <= explained.start())
        if asked.is_label and any(noun.endswith(asked.kind) and noun != asked.kind for noun in nouns):
            return -1
    return 0 if not things else 1 if any(is_own for _, is_own in things) else -1


def _carried_on(table: SentenceTable, sides: Ints) -> Ints:
    """A sentence that names neither goes on about the one that its discussion named last."""
    last = table.previous(sides != 0)
    return np.where((last >= 0) & (table.discussion[last] == table.discussion), sides[last], 0)
