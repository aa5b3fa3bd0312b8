"""How a sentence's wording leans, whatever it is about.

Few labelled opinions share a word, so a list sorts telling words into kinds, and one linear model learns what a kind
is worth with the words around it: 便利ですね praises, while 便利だといい and 便利ですか do not.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats
from engine.discussions.acts import act_inputs
from engine.models import model_path
from engine.text.analysis import Sentence
from engine.text.words import spell

_FAVOURABLE = ("cheer", "good", "like", "joy", "useful", "support", "eager")
_BUCKETS = 16_381
_FAR = 6  # the logarithm of more characters than a sentence has
_INFLECTION = re.compile("^[いきしっ]?")
_NOT_GRAMMAR = re.compile("[^ぁ-ん!?、。思気感方]+")


def stance_inputs(sentences: Sequence[Sentence]) -> csr_array:
    rows, buckets, values = [], [], []
    for row, sentence in enumerate(sentences):
        for name, value in dict(_cues(_folded(sentence))).items():
            rows.append(row)
            buckets.append(crc32(name.encode(errors="replace")) % _BUCKETS)
            values.append(value)
    wording, rest = act_inputs(sentences)
    return hstack(
        [csr_array((values, (rows, buckets)), (len(sentences), _BUCKETS)), wording, csr_array(rest)], format="csr"
    )


def cue_counts(sentences: Sequence[Sentence]) -> Floats:
    """Sides × (count, nearness to the end, is the last) × sentences, of the listed wordings. Praise is first."""
    (kinds, pattern), counts = _listed(), np.zeros((2, 3, len(sentences)))
    counts[:, 1] = -_FAR
    for at, text in enumerate(map(_folded, sentences)):
        for cue in pattern.finditer(text):
            side, counts[:, 2, at] = int(kinds[cue[0]] not in _FAVOURABLE), 0
            counts[side, :, at] = counts[side, 0, at] + 1, -np.log1p(len(text) - cue.end()), 1
    return counts


def _folded(sentence: Sentence) -> str:
    return unicodedata.normalize("NFKC", spell(sentence.words)).casefold()


def _cues(text: str) -> Iterator[tuple[str, float]]:
    kinds, pattern = _listed()
    cues = list(pattern.finditer(text))
    for cue in cues:
        kind = kinds[cue[0]]
        side = "+" if kind in _FAVOURABLE else "-"
        before = _NOT_GRAMMAR.sub("*", text[max(0, cue.start() - 6) : cue.start()]) or "^"
        after = _NOT_GRAMMAR.sub("*", _INFLECTION.sub("", text[cue.end() : cue.end() + 12])) + "$"
        yield from ((kind, 1), (side, 0.7), (cue[0], 0.5))
        yield f"{side} ends {(len(text) - cue.end()).bit_length()}", 0.5
        yield f"{side} in {len(text).bit_length()}", 0.4
        for size in (1, 2, 3):
            yield from ((f"{side}>{after[:size]}", 0.35), (f"{side}<{before[-size:]}", 0.35))
            yield from ((f"any>{after[:size]}", 0.25), (f"{kind}<{before[-size:]}", 0.25))
        if cue is cues[-1]:
            yield from ((f"last {kind}", 0.5), (f"last {side}", 0.7))


@cache
def _listed() -> tuple[dict[str, str], re.Pattern[str]]:
    lines = (line.split() for line in model_path("stances.txt").read_text(encoding="utf-8").splitlines())
    kinds = {wording: kind for kind, *wordings in lines if kind != "#" for wording in wordings}
    return kinds, re.compile("|".join(map(re.escape, sorted(kinds, key=len, reverse=True))))
