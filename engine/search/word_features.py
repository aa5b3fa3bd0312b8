"""What search and ranking need to know of a single word, worked out once, and finding words by their names."""

import struct
from array import array
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np

from engine.models import clear_on_reload
from engine.store.index.tokens import tokens_of
from engine.text.analysis import names_inside
from engine.text.background import background
from engine.text.negation import NEGATIVES
from engine.text.sentiment import carries_meaning, polarity, sense
from engine.text.terms import STOP_WORDS
from engine.text.words import ADJECTIVES, CONTENT, LATIN, NOUNS, Pos, Word

_COMMON = 3e-4  # share of sentences; a rarer word is masked
_MASKED = NOUNS | {Pos.NUMBER, Pos.LINK}
_BY_KEY = {
    "cause": "為 せい 所為 御陰 御蔭 陰 理由 原因 要因 結果 影響 故 因る 従う",
    "owing": "為 せい 所為 御陰 御蔭",
    "negation": " ".join(NEGATIVES),
    "reason": "理由 原因 要因 背景 経緯 目的 意図",
    "saying": "思う 言う 疑う 聞く",
    "excess": "過ぎる 毎回 一々 度 態々 何度 勝手",
    "regret": "仕舞う ちゃう",
    "wish": "たい 欲しい 予定 積もり 見る",
    "past": "た",
    "polite": "です ます",
    "guess": "思う 知れる 多分 らしい みたい 筈",
    "self": "私 僕 俺 自分 家 個人",
    "request": "下さる 願う 頂く 宜しく 致す",
    "thanks": "有り難う 成る程 了解 承知",
    "comparison": "より 比べる 方 違う 逆",
    "inquiry": "何故 どう 何 何処 何れ どんな 何方",
    "also": "も",
    "topic": "は って",
    "subject": "が",
    "instance": "たり など や",
    "doubting": "か っけ",
    "asking": "?",
}
_CONJUNCTIVES = {"because": "から", "and": "て", "besides": "し", "but": "けれど が", "when": "と ば"}
_BY_POS = {
    "noun": NOUNS,
    "name": LATIN | {Pos.PROPER, Pos.PERSON},
    "verb": {Pos.VERB},
    "adjective": ADJECTIVES,
    "number": {Pos.NUMBER},
    "nominalizer": {Pos.NOMINALIZER},
    "link": {Pos.LINK},
    "symbol": {Pos.SYMBOL, Pos.SPACE},
}
KINDS = (*_BY_KEY, *_CONJUNCTIVES, *_BY_POS, "content", "meaningful", "de")
BITS = {kind: 1 << at for at, kind in enumerate(KINDS)}


def _bits_by_key(kinds: dict[str, str]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for kind, keys in kinds.items():
        for key in keys.split():
            bits[key] = bits.get(key, 0) | BITS[kind]
    return bits


_KEY_BITS, _CONJUNCTIVE_BITS = _bits_by_key(_BY_KEY), _bits_by_key(_CONJUNCTIVES)
_POS_BITS = {pos: sum(BITS[kind] for kind, parts in _BY_POS.items() if pos in parts) for pos in Pos}


TRAITS = np.dtype(
    [
        ("kinds", np.int64),  # a bit for each of KINDS
        ("row", np.int64),  # of its vector
        ("polarity", float),
        ("idf", float),
        ("weight", np.float32),
        ("masked", np.int64),  # its hash in an n-gram
        ("own", np.int64),  # and alone, where any word that is no thing's name keeps its identity
    ],
    align=True,
)
_RECORD = struct.Struct("qqddfqq")  # the same layout, which is far quicker to write than through numpy


@lru_cache(maxsize=1 << 16)
def traits_of(word: Word) -> bytes:
    """One record of TRAITS."""
    kinds = (_CONJUNCTIVE_BITS if word.pos is Pos.CONJUNCTIVE else _KEY_BITS).get(word.key, 0)
    kinds |= _POS_BITS[word.pos]
    is_meaningful, leaning = carries_meaning(word), polarity(word)
    is_content = word.pos in CONTENT and is_meaningful and word.key not in STOP_WORDS
    kinds |= BITS["content"] * is_content | BITS["meaningful"] * is_meaningful | BITS["de"] * (word.surface == "で")
    kinds |= BITS["when"] * (word.form == "仮定形" or word.key == "たって")
    words = background()
    row, weight = (words.row(word.key), words.weight(word.key)) if is_content else (-1, 0.0)
    idf = min(words.idf(word.key), 12.0) * is_content
    return _RECORD.pack(kinds, row, leaning, idf, weight, *_hashes(word, leaning))


clear_on_reload(traits_of.cache_clear)


def _hashes(word: Word, leaning: int) -> tuple[int, int]:
    is_masked = word.pos in _MASKED or (word.pos in CONTENT and background().share(word.key) < _COMMON)
    kind = "noun" if word.pos in NOUNS else word.pos
    own, masked = (
        crc32(f"{word.key} {kind}".encode()),
        crc32(f"{kind} {(leaning > 0) - (leaning < 0)}".encode()),
    )
    return masked if is_masked else own, masked if word.pos in _MASKED and not leaning else own


class By(IntEnum):
    SPELLING = 0  # its key, its surface or its reading
    NAME_PART = 1
    SENSE = 2
    TOKEN = 3  # of the index


class WordFinder:
    """A question looks up a few dozen names among thousands, so scanning their hashes beats building a dictionary."""

    def __init__(self, words: Sequence[Word]) -> None:
        hashes = list(map(_name_hashes, words))
        self._hashes = np.frombuffer(b"".join(hashes), np.int64)
        self._owners = np.repeat(np.arange(len(words)), np.fromiter(map(len, hashes), int) // 8)

    def find(self, by: By, name: str) -> list[int]:
        numbers: list[int] = self._owners[self._hashes == hash((by, name))].tolist()
        return numbers


@lru_cache(maxsize=1 << 16)
def _name_hashes(word: Word) -> bytes:
    spellings = (word.key, word.surface.casefold(), word.reading) if word.surface else ()
    names = spellings, names_inside(word), (sense(word),), tokens_of(word)  # in the order of `By`
    return array("q", [hash((by, name)) for by, own in enumerate(names) for name in own]).tobytes()
