"""From scored sentences to reasons: a quote takes in its neighbour, and quotes that give one ground join."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.evidence.ranking.candidates import Candidates
from engine.evidence.retrieval.marked import MarkedTalk
from engine.evidence.retrieval.table import SentenceTable

_LONGEST_PAIR = 160  # characters
_WORTH_PAIRING = 0.08  # a neighbour's chance of giving a ground
_SURELY_ALIKE = 0.55  # a logit
_PARTNER_WEIGHT = 0.6
_OTHER_VOICE_WEIGHT = 0.25
_WEAKEST_REASON = 0.2
_WEAKEST_BESIDE_BEST = 0.6
_WEAKEST_SUPPORT = 0.18


class Passage(NamedTuple):
    sentence: int  # on the table: the one that gives the ground
    first: int  # the quote runs from this sentence to `last`
    last: int
    score: float


@dataclass
class Group:
    row: int  # of its best sentence, on the shortlist
    passages: list[Passage] = field(default_factory=list)  # best first, one for each voice

    @property
    def score(self) -> float:
        best, *others = (passage.score for passage in self.passages)
        return float(1 - (1 - best) * np.prod([1 - _OTHER_VOICE_WEIGHT * other for other in others[:4]]))


def grouped(talk: MarkedTalk, shortlist: Candidates, chances: Floats, likeness: Floats) -> list[Group]:
    """Best first. Weak reasons are left out, never added to fill the list."""
    table = talk.table
    doubts = (talk.y.against & ~talk.y.voiced) | (table.highest(table.of_kind("asking")) > 0)
    chance_at = dict(zip(shortlist.sentences.tolist(), chances.tolist(), strict=True))
    passages = [_with_neighbour(table, at, chance_at) for at in chance_at]
    groups: list[Group] = []
    used: set[int] = set()
    for row in sorted(range(len(passages)), key=lambda row: -passages[row].score):
        passage = passages[row]
        if passage.sentence in used or (groups and passage.score < _WEAKEST_SUPPORT):
            continue
        if not used.isdisjoint((passage.first, passage.last)):
            passage = Passage(passage.sentence, passage.sentence, passage.sentence, chance_at[passage.sentence])
        used |= {passage.first, passage.last}
        if not (group := next((group for group in groups if likeness[group.row, row] > 0), None)):
            groups.append(group := Group(row))
        is_new_voice = all(table.voice[other.sentence] != table.voice[passage.sentence] for other in group.passages)
        # One that is only somewhat alike would repeat the reason, yet should not be counted as giving it.
        agrees = likeness[group.row, row] > _SURELY_ALIKE and not doubts[passage.sentence]
        if not group.passages or (is_new_voice and agrees):
            group.passages.append(passage)
    best, *others = sorted(groups, key=lambda group: -group.score)
    return [
        best,
        *(group for group in others if group.score >= max(_WEAKEST_REASON, _WEAKEST_BESIDE_BEST * best.score)),
    ]


def _with_neighbour(table: SentenceTable, at: int, chance_at: dict[int, float]) -> Passage:
    """A ground often runs over two sentences. In chat they must be in one message, since a quote has one author."""
    chance, utterance = chance_at[at], table.utterance_at(at)

    def can_pair(other: int) -> bool:
        if not _WORTH_PAIRING < chance_at.get(other, 0) <= chance or table.stretch[other] != table.stretch[at]:
            return False
        is_apart = bool(utterance.ts) and (table.utterance[other], table.voice[other]) != (
            table.utterance[at],
            table.voice[at],
        )
        return not is_apart and len(table.text(min(at, other), max(at, other))) <= _LONGEST_PAIR

    other = max(filter(can_pair, (at - 1, at + 1)), key=chance_at.__getitem__, default=at)
    gain = _PARTNER_WEIGHT * chance_at[other] * (1 - chance) if other != at else 0
    return Passage(at, min(at, other), max(at, other), chance + gain)
