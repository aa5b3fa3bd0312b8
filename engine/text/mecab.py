"""The one boundary to MeCab, through fugashi and unidic-lite."""

import csv
import re
import threading
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from engine.memo import Memo
from engine.text.sounds import katakana
from engine.text.words import POTENTIAL, Pos, Word, Words, spell

# MeCab stops at a NUL, a lone surrogate cannot be encoded, and tabs and line breaks frame its output.
_UNSAFE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
# Time is quadratic in a run of one character class, and a huge input crashes the process.
_LONGEST_INPUT = 1000
_LOCK = threading.Lock()

# UniDic's tags; the longest that matches wins.
_POS = {
    "名詞": Pos.NOUN,
    "名詞-普通名詞-サ変可能": Pos.VERBAL_NOUN,
    "名詞-普通名詞-形状詞可能": Pos.ADJECTIVAL_NOUN,
    "名詞-普通名詞-サ変形状詞可能": Pos.ADJECTIVAL_NOUN,
    "名詞-普通名詞-副詞可能": Pos.ADVERBIAL_NOUN,
    "名詞-固有名詞": Pos.PROPER,
    "名詞-固有名詞-人名": Pos.PERSON,
    "名詞-数詞": Pos.NUMBER,
    "名詞-助動詞語幹": Pos.AUXILIARY,
    "代名詞": Pos.PRONOUN,
    "接頭辞": Pos.PREFIX,
    "接尾辞": Pos.SUFFIX,
    "接尾辞-名詞的-助数詞": Pos.COUNTER,
    "接尾辞-形容詞的": Pos.ADJECTIVE_SUFFIX,
    "接尾辞-形状詞的": Pos.NA_SUFFIX,
    "接尾辞-動詞的": Pos.LIGHT_VERB,
    "動詞": Pos.VERB,
    "動詞-非自立可能": Pos.LIGHT_VERB,
    "形容詞": Pos.ADJECTIVE,
    "形状詞": Pos.NA_ADJECTIVE,
    "形状詞-助動詞語幹": Pos.AUXILIARY,
    "副詞": Pos.ADVERB,
    "連体詞": Pos.ADNOMINAL,
    "接続詞": Pos.CONJUNCTION,
    "感動詞": Pos.INTERJECTION,
    "助動詞": Pos.AUXILIARY,
    "助詞": Pos.PARTICLE,
    "助詞-接続助詞": Pos.CONJUNCTIVE,
    "助詞-準体助詞": Pos.NOMINALIZER,
    "助詞-終助詞": Pos.FINAL,
}
_CLASS, _FORM, _READING, _LEMMA, _WRITTEN_BASE, _KANA_BASE = 4, 5, 6, 7, 10, 18
_PARSES = 60
_KANA = 17  # the field with the sound as it is written, voiced in a compound
_KATAKANA = re.compile("[ァ-ヶー]{3,}")
_HIRAGANA = re.compile("[ぁ-ん]+")
SPACE = Word(" ", " ", " ", Pos.SPACE)


@cache
def _tagger() -> Any:
    """One for the process, since each maps the 240 MB dictionary again."""
    import fugashi
    import unidic_lite

    folder = unidic_lite.DICDIR
    line = r"%m\t%H\n"  # plain text, unlike nodes, stays valid after the next parse
    return fugashi.GenericTagger(f'-d "{folder}" -r "{folder}/mecabrc" -O "" -F "{line}" -U "{line}" -E ""')


def tag(texts: Iterable[str]) -> list[Words]:
    """Split normalised texts into words. An ASCII space only separates; U+3000 is a word.

    MeCab is quicker on many in a row, since its tables then stay in the processor's cache.
    """
    safe = [text if text.isprintable() else _UNSAFE.sub(" ", text) for text in texts]
    with _LOCK:  # a tagger is not thread-safe
        parse = _tagger().parse
        outputs = [parse(text) if len(text) <= _LONGEST_INPUT else _in_pieces(parse, text) for text in safe]
    return list(map(_words, outputs))


@lru_cache(maxsize=1 << 12)
def homographs(surface: str) -> list[tuple[Word, str]]:
    """Every word with that spelling, and its sound in katakana. Not people's names, which can be read in any way."""
    with _LOCK:
        lines = _tagger().nbest(surface, _PARSES).split("\n")
    entries = ((_word(line), line.split(",")) for line in dict.fromkeys(lines) if line.startswith(f"{surface}\t"))
    return [(word, fields[_KANA]) for word, fields in entries if len(fields) > _KANA and word.pos is not Pos.PERSON]


def _in_pieces(parse: Callable[[str], str], text: str) -> str:
    pieces = (text[at : at + _LONGEST_INPUT] for at in range(0, len(text), _LONGEST_INPUT))
    return "\n".join(filter(None, map(parse, pieces)))


def _words(output: str) -> Words:
    words = tuple(map(_WORDS.__getitem__, output.split("\n"))) if output else ()
    return _with_names_joined(words) if "\t記号" in output else words


def _with_names_joined(words: Words) -> Words:
    """MeCab spells out an unknown hiragana name a letter or two at a time, and may take a particle with it."""
    joined: list[Word] = []
    for is_letters, run in groupby(
        words, lambda word: word.pos is Pos.SYMBOL and bool(_HIRAGANA.fullmatch(word.surface))
    ):
        letters = list(run)
        if is_letters and joined and len(letters) > 2 and (first := letters[0].surface) in tuple("がのはをにとでも"):
            joined.append(Word(first, first, first, Pos.PARTICLE))
            del letters[0]
        is_name = is_letters and len(letters) > 1 and len(name := spell(tuple(letters))) > 2
        joined += [Word(name, name, name, Pos.PROPER, reading=katakana(name))] if is_name else letters
    return tuple(joined)


def _word(line: str) -> Word:
    surface, _, features = line.partition("\t")
    if not surface.strip():
        return SPACE
    fields = next(csv.reader([features])) if '"' in features else features.split(",")
    tags = ("-".join(fields[:depth]) for depth in (3, 2, 1))
    pos = next((_POS[name] for name in tags if name in _POS), Pos.SYMBOL)
    if not any(character.isalnum() for character in surface):
        return Word(surface, surface, surface, Pos.SYMBOL)
    is_known = len(fields) > _WRITTEN_BASE
    base = fields[_WRITTEN_BASE] if is_known else surface
    # A proper noun's lemma is its reading (渋谷 → シブヤ), and a loanword's has a gloss (ペース-pace).
    has_lemma = is_known and pos not in (Pos.PROPER, Pos.PERSON, Pos.NUMBER, Pos.SYMBOL)
    key = fields[_LEMMA].partition("-")[0] if has_lemma else base
    if _KATAKANA.fullmatch(surface) and (pos is Pos.PRONOUN or (not is_known and pos is not Pos.PROPER)):
        key, pos = surface, Pos.NOUN  # オタク is no pronoun, nor an unknown loanword an interjection
    if len(key) > 3 and _KATAKANA.fullmatch(key):
        key = key.removesuffix("ー")  # サーバ and サーバー
    if key == "御" and pos not in (Pos.PREFIX, Pos.SUFFIX):
        key = surface  # ゴッ is no honorific
    return Word(surface, key.casefold() or surface, base or surface, pos, *(_inflection(fields) if is_known else ()))


def _inflection(fields: list[str]) -> tuple[str, str, str]:
    """The conjugation class, the form and the reading."""
    conjugation, form, reading = (fields[at].strip("*") for at in (_CLASS, _FORM, _READING))
    is_potential = conjugation.startswith("下一段") and len(fields[_KANA_BASE]) == len(reading) + 1
    gloss = fields[_LEMMA].partition("-")[2].casefold()
    is_loanword = gloss.isascii() and gloss.isalpha()
    return POTENTIAL if is_potential else conjugation, form.partition("-")[0], gloss if is_loanword else reading


_WORDS = Memo(_word)
