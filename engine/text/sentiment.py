"""Which words praise or complain, and which impressions mean the same or the opposite."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.models import loaded_once, model_path
from engine.text.analysis import words_of_each
from engine.text.background import background
from engine.text.negation import denials, denies
from engine.text.words import GRAMMAR, POTENTIAL, Pos, Word, Words

_SUFFIX_POLARITY = {"難い": -2, "辛い": -2, "易い": 2, "臭い": -2}
_HELPERS = frozenset({"為る", "有る", "居る", "成る", "無い", "御", "仕舞う"})
_SIGNS = {"+": 1, "-": -1, "0": 0}
_RIDGE = 3.0


class Expression(NamedTuple):
    """A phrase reduced to what its spellings share: 人気がない is (人気,), negated."""

    senses: tuple[str, ...]
    negated: bool

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(sense.removesuffix("+") for sense in self.senses)


class Synonyms(NamedTuple):
    same: tuple[Expression, ...]
    opposite: tuple[Expression, ...]
    polarity: int
    name: str
    is_general: bool


def sense(word: Word) -> str:
    """The key, but 使える apart from 使う, which share one."""
    return f"{word.key}+" if word.conjugation == POTENTIAL else word.key


def carries_meaning(word: Word) -> bool:
    return word.pos not in GRAMMAR and word.key not in _HELPERS


def expression_of(words: Words) -> Expression:
    meaningful = [at for at, word in enumerate(words) if carries_meaning(word)]
    negated = bool(words) and (len(denials(words)[(last := max(meaningful, default=0))]) + denies(words, last)) % 2 == 1
    return Expression(tuple(sense(words[at]) for at in meaningful), negated)


def polarity(word: Word) -> int:
    """From −2, a complaint, to 2, praise."""
    if word.pos is Pos.ADJECTIVE_SUFFIX:
        return _SUFFIX_POLARITY.get(word.key, 0)
    if word.pos in GRAMMAR:
        return 0
    table = _polarities()
    return table.get(word.base) or table.get(word.key, 0)


@loaded_once
def tones() -> Floats:
    """For each word vector, the polarity that ridge regression expects. It covers words not listed."""
    words = background()
    listed = {words.row(key): value for key, value in _polarities().items()}
    targets = np.zeros(len(words.vectors), np.float32)
    targets[list(listed)] = list(listed.values())
    gram = words.vectors.T @ words.vectors + _RIDGE * np.eye(words.vectors.shape[1], dtype=np.float32)
    expected: Floats = words.vectors @ np.linalg.solve(gram, words.vectors.T @ targets)
    return expected


@loaded_once
def synonym_groups() -> dict[Expression, list[Synonyms]]:
    groups: dict[Expression, list[Synonyms]] = {}
    phrases = [phrase for line in _lines("impressions.txt") for phrase in line.split()[1:]]
    split = dict(zip(phrases, words_of_each(phrases), strict=True))
    for block in "\n".join(_lines("impressions.txt")).split("\n\n"):
        lines = [line.split() for line in block.splitlines() if line]
        read = [tuple(e for phrase in line[1:] if (e := expression_of(split[phrase])).senses) for line in lines]
        for at, line in enumerate(lines):
            group = Synonyms(
                read[at], read[1 - at] if len(read) == 2 else (), _SIGNS[line[0][0]], line[1], "*" in line[0]
            )
            for expression in dict.fromkeys(group.same):
                groups.setdefault(expression, []).append(group)
    return groups


@loaded_once
def _polarities() -> dict[str, int]:
    return {word: int(line.split()[0]) for line in _lines("polarity.txt") for word in line.split()[1:]}


def _lines(name: str) -> list[str]:
    return [line for line in model_path(name).read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
