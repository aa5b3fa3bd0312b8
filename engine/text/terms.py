"""Terms: the nouns of a sentence, with neighbouring nouns joined into one (evidence paper, 4.1)."""

import re
from importlib.resources import files
from typing import NamedTuple

from engine.text.words import LATIN, NOUNS, Pos, Word, Words, spell

_LONGEST_TERM = 24
STOP_WORDS = frozenset(
    word
    for line in files(__package__).joinpath("stopwords.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
    for word in line.split()
)
_INSIDE = NOUNS | {Pos.SUFFIX, Pos.NA_SUFFIX, Pos.ADVERBIAL_NOUN}
_OPENING = NOUNS | {Pos.PREFIX, Pos.ADVERBIAL_NOUN}
_TITLES = frozenset({"さん", "君", "ちゃん", "様", "氏", "先生"})
# Endings that leave the thing named unchanged: 子供たち, 会議中, 機能自体.
_LOOSE_ENDINGS = frozenset({"達", "等", "共", "中", "後", "前", "時", "上", "内", "用", "的", "辺り", "周り", "同士"})
_SCRAP = re.compile(r"[ぁ-んー]{1,2}|[ァ-ヶー]|[^一-龠cr]|[ぁ-んァ-ヶ]+[ぁぃぅぇぉっ]ー*|[ぁ-ん]+ー+[ぁ-ん]?")


class Term(NamedTuple):
    key: str
    text: str
    start: int  # word offsets in the sentence
    end: int
    pos: Pos  # of its last noun; VERB or NA_ADJECTIVE where that is used as one; or STOP


def terms_of(words: Words) -> list[Term]:
    """List a sentence's terms, without stop words.

    >>> from engine.text.analysis import words_of
    >>> [term.text for term in terms_of(words_of("今日は原子力発電所とGitHub Actionsの話"))]
    ['原子力発電所', 'GitHub Actions']
    """
    return [term for term in nouns_of(words) if term.pos is not Pos.STOP]


def nouns_of(words: Words) -> list[Term]:
    """With the stop words too, since 今日 and the 上 of 机の上 are referred to like anything else."""
    found = []
    end = 0
    for start, word in enumerate(words):
        if start < end or word.pos not in _OPENING:
            continue
        end = start + 1 if _stands_apart(word) else _compound_end(words, start)
        if term := _term(words, start, end):
            found.append(term)
    return found


def word_keys(words: Words) -> tuple[str, ...]:
    """The keys that make up a term. ご予算 and 予算 are one term, but 御 alone is itself."""
    return tuple(w.key for w in words if w.pos is not Pos.SPACE and not (w.key == "御" and w.pos is Pos.PREFIX))


def _stands_apart(word: Word) -> bool:
    return word.pos is Pos.ADVERBIAL_NOUN and (word.key in STOP_WORDS or word.surface in STOP_WORDS)


def _compound_end(words: Words, start: int) -> int:
    end = start + 1
    while end < len(words):
        last, word = words[end - 1], words[end]
        if word.pos is Pos.SPACE and end - start < 4 and _continues_name(last, words[end + 1 : end + 2]):
            end += 2
        elif word.pos not in _INSIDE or _stands_apart(word):
            break
        elif last.pos is Pos.PREFIX or not _is_predicate(words, end):
            end += 1
        else:
            break
    return end


def _continues_name(last: Word, following: Words) -> bool:
    """Arch Linux and Go 1.14 are names; two lower-case words are more likely English or a command."""
    if last.pos not in LATIN or not following or not last.surface[0].isupper():
        return False
    word = following[0]
    return (word.pos in LATIN and word.surface[0].isupper()) or (word.pos is Pos.NUMBER and "." in word.key)


def _is_predicate(words: Words, at: int) -> bool:
    """Chat drops particles: in 「Vim便利です」 and 「Vim起動した」 the second noun is said of the first."""
    word, after = words[at], words[at + 1] if at + 1 < len(words) else None
    if word.pos is Pos.ADJECTIVAL_NOUN:
        is_open = after is None or after.pos not in _INSIDE | {Pos.PARTICLE}
        return is_open and not "ァ" <= word.surface[0] <= "ヶ"
    return word.pos is Pos.VERBAL_NOUN and after is not None and after.key in ("為る", "出来る")


def _term(words: Words, start: int, end: int) -> Term | None:
    last = end
    while last - start > 1 and (words[last - 1].key in _LOOSE_ENDINGS or words[last - 1].key in STOP_WORDS):
        word = words[last - 1]
        if word.key not in _LOOSE_ENDINGS and (len(word.surface) == 1 or word.key in _TITLES):
            break  # 発電所, 初心者
        last -= 1
    parts = words[start:last]
    nouns = [word for word in parts if word.pos in NOUNS or word.pos is Pos.ADVERBIAL_NOUN]
    if not nouns or (start and words[start - 1].pos is Pos.NUMBER and len(nouns) == 1 and _is_unit(nouns[0])):
        return None
    text = spell(parts)
    key = "".join(word_keys(parts))
    if key in STOP_WORDS or text in STOP_WORDS:
        return Term(key, text, start, end, Pos.STOP)
    if len(text) > _LONGEST_TERM:
        return None
    if _SCRAP.fullmatch(text.casefold()) and (len(key) > 1 or key == text.casefold()):
        return None
    pos = nouns[-1].pos
    if parts[-1].key in _TITLES and len(parts) > 1 and parts[0].pos is not Pos.PREFIX:
        pos = Pos.PERSON
    elif _is_predicate(words, end - 1):
        pos = Pos.VERB if pos is Pos.VERBAL_NOUN else Pos.NA_ADJECTIVE
    return Term(key, text, start, end, pos)


def _is_unit(word: Word) -> bool:
    return word.pos not in LATIN and (len(word.surface) <= 2 or word.pos is Pos.NOUN)
