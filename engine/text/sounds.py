"""What a name sounds like, so that it is found in another script or with other kanji.

A word is indexed under the tokens of `own_sounds`, and searched for under those of `like_sounds`.
"""

import re

from engine.text.words import LATIN, NOUNS, Word

KATAKANA_RUN = re.compile("[ァ-ヶー]+")  # ロールバック is one word, though MeCab finds two
KANA_NAME = re.compile("[ぁ-ゖー]{3,}")
_OF_LATIN, _OF_KATAKANA, _OF_READING = "〜", "＾", "＝"
_KATAKANA = re.compile("[ァ-ヶー]{3,}")
_LATIN_NAME = re.compile("[a-z]{3,20}")
_SHORTEST_READING = 4  # kana; shorter ones have too many homophones
_CONSONANTS = {
    "k": "カキクケコ",
    "g": "ガギグゲゴ",
    "s": "サシスセソザジズゼゾチヂツヅ",
    "t": "タテト",
    "d": "ダデド",
    "n": "ナニヌネノン",
    "h": "ハヒフヘホ",
    "b": "バビブベボヴ",
    "p": "パピプペポ",
    "m": "マミムメモ",
    "r": "ラリルレロ",
}
_KANA = {kana: consonant for consonant, row in _CONSONANTS.items() for kana in row}
_SPELLING_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph|f", "h"),
        ("t(?=io|ure)|tch|ts|[cst]h|c(?=[eiy])|d?g(?=e$)|[zj]", "s"),
        ("(?<=[aeiou])(?:r(?![aeiouyr])|gh)|(?<=w)h", ""),  # silent in Japanese: Discord, light, what
        ("[cq]", "k"),
        ("x", "ks"),
        ("l", "r"),
        ("v", "b"),
        ("m(?=[bp])", "n"),
        (r"(.)\1", r"\1"),
        ("[aeiouwy]", ""),
    )
]


def consonants(name: str) -> str:
    """Vowels are too irregular in English to compare.

    >>> [consonants(name) for name in ("figma", "フィグマ", "azure", "アジュール")]
    ['hgm', 'hgm', 'asr', 'asr']
    """
    opening = "a" if name[0] in "aeiouアイエオ" else ""
    if not name.isascii():
        return opening + "".join(_KANA.get(kana, "") for kana in name)
    for pattern, sound in _SPELLING_RULES:
        name = pattern.sub(sound, name)
    return opening + name


def katakana(text: str) -> str:
    return "".join(chr(ord(character) + 0x60) if "ぁ" <= character <= "ゖ" else character for character in text)


def own_sounds(word: Word) -> tuple[str, ...]:
    if word.pos in LATIN:
        return _marked(_OF_LATIN, word.key) if _LATIN_NAME.fullmatch(word.key) else ()
    if word.pos not in NOUNS:
        return ()
    if _LATIN_NAME.fullmatch(word.reading):
        return (word.reading,)
    return _marked(_OF_KATAKANA, word.key) if _KATAKANA.fullmatch(word.key) else _reading(word.reading)


def like_sounds(text: str, reading: str) -> tuple[str, ...]:
    """For a noun or a compound, as written and as read."""
    if text.isascii():
        return (
            _marked(_OF_KATAKANA, name) if _LATIN_NAME.fullmatch(name := re.sub("[-_. ]", "", text.casefold())) else ()
        )
    if _LATIN_NAME.fullmatch(reading):
        return (reading, *(token for token in _marked(_OF_LATIN, text) if len(token) > 3))
    return (*(_marked(_OF_LATIN, text) if _KATAKANA.fullmatch(text) else ()), *_reading(reading or katakana(text)))


def _marked(script: str, name: str) -> tuple[str, ...]:
    return (script + sounds,) if len(sounds := consonants(name)) >= 2 else ()


def _reading(reading: str) -> tuple[str, ...]:
    return (_OF_READING + reading,) if len(reading) >= _SHORTEST_READING and not reading.isascii() else ()
