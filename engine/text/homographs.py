"""Every word that the dictionary has for one spelling, and not only MeCab's first choice."""

from functools import lru_cache

from engine.text.mecab import _LOCK, _tagger, _word
from engine.text.words import Pos, Word

_PARSES = 60
_KANA = 17  # the field with the sound as it is written, voiced in a compound


@lru_cache(maxsize=1 << 12)
def homographs(surface: str) -> list[tuple[Word, str]]:
    """Each with its sound in katakana. People's names are left out, since they can be read in almost any way."""
    with _LOCK:
        lines = _tagger().nbest(surface, _PARSES).split("\n")
    entries = ((_word(line), line.split(",")) for line in dict.fromkeys(lines) if line.startswith(f"{surface}\t"))
    return [(word, fields[_KANA]) for word, fields in entries if len(fields) > _KANA and word.pos is not Pos.PERSON]
