"""From scored sentences to reasons: those that give one ground join, and each voice counts once."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.table import SentenceTable
from engine.search.word_features import BITS
from engine.text.background import background, unit
from engine.text.words import ADJECTIVES, CONTENT, Pos
from engine.why.features import CandidateSentences

_MOST_COMPARED = 1500  # sentences
_SAME_GROUND = 0.53  # the chance at which a sentence is counted as giving a reason
_REPEATS = 0.48  # and that at which it is too alike to be a reason of its own
SUPPORT = 0.5  # of a reason's least chance: enough for a further voice, which its likeness vouches for
_A_WHOLE_VOICE = 0.5  # the chance from which a row counts in full
_UNRELATED = 0.25  # the likeness of two word vectors that have nothing to do with each other
_PAIRS = (
    "長い 短い|強い 弱い|高い 低い|高い 安い|多い 少ない|大きい 小さい|広い 狭い|早い 遅い|重い 軽い|"
    "暑い 寒い|熱い 冷たい|濃い 薄い|近い 遠い|新しい 古い|明るい 暗い|深い 浅い|固い 柔らかい|"
    "良い 悪い|易い 難い|易い 辛い|難しい 簡単|増える 減る"
)
_POLES = [pair.split() for pair in _PAIRS.split("|")]


class Group(NamedTuple):
    rows: list[int]  # of the candidates, one for each voice; the most typical first
    score: float


def grouped(
    table: SentenceTable,
    candidates: CandidateSentences,
    chances: Floats,
    doubts: Flags,
    floor: float,
    alike: Floats,
    *,
    by_count: bool,
    most: int,
) -> list[Group]:
    """Best first: by how many give the ground if `by_count`, else mostly by how surely it is one.

    A group starts from a sentence whose chance reaches the `floor`.
    A sentence that `doubts` the claim is not counted as agreeing with another.
    """
    rows = np.argsort(-chances, kind="stable")[: min(_MOST_COMPARED, int((chances >= SUPPORT * floor).sum()))]
    chance, voice = chances[rows], candidates.voice[rows]
    sentence = candidates.sentences[rows]
    passage = table.passage[sentence]
    likeness = 1 / (1 + np.exp(-(likeness_inputs(candidates, rows, chance) @ alike))) * ~contradictions(table, sentence)
    agrees = (likeness > _SAME_GROUND) & (voice[:, None] != voice) & ~doubts[rows]
    is_free = np.ones(len(rows), bool)
    groups: list[Group] = []
    while len(groups) < most and (is_free & (chance >= floor)).any():
        backing = (agrees * likeness) @ (chance * is_free)
        merit = chance * (chance + backing) if by_count else chance * (1 + 0.1 * np.minimum(backing, 1))
        first = int(np.argmax(merit * (is_free & (chance >= floor))))
        others = np.flatnonzero(agrees[first] & is_free)
        others = others[np.argsort(-(likeness[first] * chance)[others], kind="stable")]
        members = np.append(first, others[np.sort(np.unique(voice[others], return_index=True)[1])])
        counted = np.minimum(chance[members], _A_WHOLE_VOICE)
        groups.append(Group(rows[members].tolist(), float(counted @ counted if by_count else merit[first])))
        is_free &= likeness[first] <= _REPEATS
        is_beside = (np.abs(sentence[:, None] - sentence[members]) <= 1) & (passage[:, None] == passage[members])
        is_free &= ~is_beside.any(axis=1)  # a member's quote may hold them
    return sorted(groups, key=lambda group: -group.score)


def likeness_inputs(candidates: CandidateSentences, rows: Ints, chances: Floats) -> Floats:
    """For each two sentences: how alike their words are, and their meanings. A recurring word counts more."""
    keys = candidates.keys[rows]
    used = np.unique(keys.indices)
    weights, vectors = np.sqrt(keys[:, used].toarray()), background().vectors[candidates.key_rows[used]]
    related = ((vectors @ vectors.T - _UNRELATED) / (1 - _UNRELATED)).clip(0)
    np.fill_diagonal(related, 1)
    overlap = weights @ related**1.5 @ weights.T
    lengths = np.sqrt(overlap.diagonal()) + 1e-6
    meanings = unit(weights * np.sqrt(related**2 @ (chances @ (weights > 0))).astype(np.float32) @ vectors)
    return np.dstack([overlap / lengths / lengths[:, None], meanings @ meanings.T, np.ones_like(overlap)])


def contradictions(table: SentenceTable, sentences: Ints) -> Flags:
    """For each two: one says 長い and the other 短い, or one denies what the other says."""
    stances = [_stances(table, at) for at in sentences.tolist()]
    axes = {axis: column for column, axis in enumerate({axis for own in stances for axis in own})}
    signs = np.zeros((len(stances), len(axes)), np.float32)
    for row, own in zip(signs, stances, strict=True):
        row[[axes[axis] for axis in own]] = list(own.values())
    opposed = signs.clip(min=0) @ signs.clip(max=0).T < 0
    return np.asarray(opposed | opposed.T)


def _stances(table: SentenceTable, at: int) -> dict[tuple[str, str], int]:
    """±1 for each thing and what is said of it. None in a wish: 駐車場があると嬉しい agrees with 駐車場がない."""
    words, start = table.sentences[at].words, table.start[at]
    if (table.kinds[start : start + len(words)] & (BITS["wish"] | BITS["when"])).any():
        return {}
    stances: dict[tuple[str, str], int] = {}
    thing = ""
    for word, is_denied in zip(words, table.denied[start : start + len(words)].tolist(), strict=True):
        sign = -1 if is_denied else 1
        if poles := [pair for pair in _POLES if word.key in pair]:
            stances |= {(thing, pair[0]): sign * (1 if word.key == pair[0] else -1) for pair in poles}
        elif word.pos in ADJECTIVES | {Pos.VERB, Pos.LIGHT_VERB}:
            stances[thing, word.key] = sign
        elif word.pos in CONTENT:
            thing = word.key
    return stances
