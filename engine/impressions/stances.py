"""How a sentence's wording leans, whatever it is about.

Few labelled opinions share a word, so a list sorts telling words into kinds, and one linear model learns what a kind
is worth with the words around it: 便利ですね praises, while 便利だといい and 便利ですか do not.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats
from engine.discussions.acts import act_inputs
from engine.models import model_path
from engine.text.analysis import Sentence
from engine.text.negation import denied

_FAVOURABLE = ("cheer", "good", "like", "joy", "useful", "support", "eager")
_BUCKETS = 16_381
_FAR = 6  # the logarithm of more characters than a sentence has
_INFLECTION = re.compile("^[いきしっ]?")
_NOT_GRAMMAR = re.compile("[^ぁ-ん!?、。思気感方]+")


class _Cue(NamedTuple):
    """A listed wording in a sentence."""

    wording: str
    kind: str
    is_favourable: bool
    before: str
    after: str


def stance_inputs(sentences: Sequence[Sentence]) -> csr_array:
    rows, buckets, values = [], [], []
    for row, sentence in enumerate(sentences):
        for name, value in dict(_features(sentence)).items():
            rows.append(row)
            buckets.append(crc32(name.encode(errors="replace")) % _BUCKETS)
            values.append(value)
    wording, rest = act_inputs(sentences)
    return hstack(
        [csr_array((values, (rows, buckets)), (len(sentences), _BUCKETS)), wording, csr_array(rest)], format="csr"
    )


def cue_counts(sentences: Sequence[Sentence]) -> Floats:
    """Sides × (count, nearness to the end, is the last) × sentences, of the listed wordings. Praise is first."""
    counts = np.zeros((2, 3, len(sentences)))
    counts[:, 1] = -_FAR
    for at, sentence in enumerate(sentences):
        for cue in _cues(sentence):
            side, counts[:, 2, at] = int(not cue.is_favourable), 0
            counts[side, :, at] = counts[side, 0, at] + 1, -np.log1p(len(cue.after)), 1
    return counts


def _cues(sentence: Sentence) -> Iterator[_Cue]:
    """A wording that is denied, as in 快適とは程遠い, changes sides."""
    pieces = [word.surface.casefold() for word in sentence.words]
    (kinds, pattern), text = _listed(), "".join(pieces)
    if not (matches := list(pattern.finditer(text))):
        return
    denials, ends = denied(sentence.words), list(accumulate(map(len, pieces)))
    for match in matches:
        kind, is_denied = kinds[match[0]], denials[bisect_left(ends, match.end())]
        prefix, is_favourable = "not " * is_denied, (kind in _FAVOURABLE) != is_denied
        yield _Cue(prefix + match[0], prefix + kind, is_favourable, text[: match.start()], text[match.end() :])


def _features(sentence: Sentence) -> Iterator[tuple[str, float]]:
    for cue in (cues := list(_cues(sentence))):
        kind, side = cue.kind, "+" if cue.is_favourable else "-"
        before = _NOT_GRAMMAR.sub("*", cue.before[-6:]) or "^"
        after = _NOT_GRAMMAR.sub("*", _INFLECTION.sub("", cue.after[:12])) + "$"
        yield from ((kind, 1), (side, 0.7), (cue.wording, 0.5))
        yield f"{side} ends {len(cue.after).bit_length()}", 0.5
        yield f"{side} in {(sentence.end - sentence.start).bit_length()}", 0.4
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
