"""The object X as things to look for: its parts, and how each may be written."""

import re
import unicodedata
from dataclasses import dataclass

from engine.store.index.tokens import AnyOf
from engine.text.analysis import name_parts, words_of
from engine.text.background import background
from engine.text.sentiment import carries_meaning
from engine.text.sounds import KANA_NAME, katakana
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.vocabulary import Keys, Vocabulary, parses
from engine.text.words import CONTENT, GRAMMAR, LATIN, VERBS, Pos, Words, spell

_RAREST = 11.0  # an idf; past it, the background counts only tell what our corpora happened to cover
_TELLING = 7.0
_CAMEL_CASE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+")
_DIGITS = "〇一二三四五六七八九"
_POWERS = {"十": 10, "百": 100, "千": 1000}


@dataclass(frozen=True)
class Part:
    text: str
    spellings: tuple[Keys, ...]  # each a run of keys
    pieces: dict[str, float]  # single keys that hint at it, with their share of it
    weight: float
    is_noun: bool


@dataclass(frozen=True)
class Subject:
    parts: tuple[Part, ...]

    @property
    def anchor(self) -> AnyOf:
        """What a stretch of talk must hold to be worth reading."""
        parts = [part for part in self.parts if part.is_noun] or self.parts
        whole = [keys for part in parts for keys in part.spellings]
        telling = [(key,) for part in parts for key in part.pieces if background().idf(key) > _TELLING]
        return (*whole, *telling)

    @property
    def hints(self) -> tuple[AnyOf, ...]:
        is_plain = len(self.parts) == 1 and not self.parts[0].pieces
        return () if is_plain else tuple(part.spellings for part in self.parts)


def subject_of(text: str, vocabulary: Vocabulary) -> Subject:
    words = vocabulary.rewrite(next(iter(parses(text)), ()))
    if not words:
        return Subject(())
    if len(words) > 1 and KANA_NAME.fullmatch(text) and len(loanword := words_of(katakana(text))) == 1:
        words = vocabulary.rewrite(loanword)  # プリンタ for ぷりんた
    spans = [(term.start, term.end) for term in terms_of(words)]
    for at, word in enumerate(words):
        is_free = not any(start <= at < end for start, end in spans)
        if is_free and word.pos in CONTENT | {Pos.NUMBER} and word.key not in STOP_WORDS and carries_meaning(word):
            spans.append((at, at + 1))
    if not spans or (len(spans) == 1 and not any(word.pos in GRAMMAR - {Pos.SPACE} for word in words)):
        spans = [(0, len(words))]  # one name, however MeCab takes it
    return Subject(tuple(_part(words[start:end], vocabulary) for start, end in sorted(spans)))


def names_channel(word: str, channel: str) -> bool:
    """In #golang nobody says Go, nor 予算 in #2_来期予算."""
    name, word = unicodedata.normalize("NFKC", channel).casefold(), word.casefold()
    if word.isascii():
        return re.search(rf"(?<![a-z0-9]){re.escape(word)}(?:lang|js|s)?(?![a-z])", name) is not None
    return len(word) > 1 and word in name


def humps(name: str) -> tuple[str, ...]:
    """The keys of VS and Code, for VSCode."""
    found = _CAMEL_CASE.findall(name)
    return tuple(hump.casefold() for hump in found) if len(found) > 1 and "".join(found) == name else ()


def arabic(number: str) -> str:
    """25 for 二十五 and for 二五."""
    digits = number.replace(",", "").translate(str.maketrans(_DIGITS, "0123456789"))
    if not (found := re.fullmatch(r"(\d?千)?(\d?百)?(\d?十)?(\d?)", digits)) or not digits:
        return digits
    return str(sum(int(part[:-1] or 1) * _POWERS[part[-1]] for part in found.groups()[:3] if part) + int(found[4] or 0))


def _part(words: Words, vocabulary: Vocabulary) -> Part:
    text = spell(words)
    is_noun = words[-1].pos not in VERBS | {Pos.ADJECTIVE}
    others = parses(text) if is_noun else []
    readings = [words, *(vocabulary.rewrite(other) for other in others)]
    spellings = [
        tuple(word.key for word in reading if word.pos not in GRAMMAR and word.key != "御") for reading in readings
    ]
    pieces = list(spellings[0])
    if all(word.pos in LATIN | {Pos.SPACE, Pos.NUMBER} for word in words):
        # VS Code and VSCode; vim lsp and vim-lsp.
        pieces = [piece for key in pieces for piece in name_parts(key) or (key,)]
        spellings += [tuple(pieces), ("".join(pieces),), ("-".join(pieces),), humps(text)]
    idfs = {key: min(background().idf(key), _RAREST) for key in pieces} or {text: _RAREST}
    squares = sum(idf**2 for idf in idfs.values())
    shares = {key: idf**2 / squares for key, idf in idfs.items()} if len(idfs) > 1 else {}
    weight = max(idfs.values()) * (1 if is_noun else 0.4)
    return Part(text, tuple(keys for keys in dict.fromkeys(spellings) if keys), shares, weight, is_noun)
