"""A question's talk, with each candidate sentence scored."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.search.search import SearchedTalk
from engine.why.ranking.candidates import Candidates, candidates_of
from engine.why.ranking.model import Scores, scores_of, shipped_model

_NAMING = 0.05
_STEP = 1e-6
_NO_CLAIM = 0.3  # what is left of a guess or a rebutted cause


class Ranked(NamedTuple):
    talk: SearchedTalk
    candidates: Candidates
    scores: Scores

    @property
    def chances(self) -> dict[int, float]:
        return dict(zip(self.candidates.sentences.tolist(), self.scores.own.tolist(), strict=True))

    def best_first(self, is_claim: Flags) -> list[int]:
        """Where nothing looks like a ground, a sentence that holds the question's words is the better lead."""
        naming = self.candidates.column("relevance.loose_sentence") * ~self.candidates.is_bot
        merits = (self.scores.ground + _NAMING * naming) * np.where(is_claim, 1, _NO_CLAIM)
        numbers = self.talk.numbers
        is_own, is_other = numbers.is_own[self.candidates.sentences], numbers.is_other[self.candidates.sentences]
        if is_own.any() and is_other.any():  # 第3工場 comes after all that names 第2工場
            merits[is_other] -= max(0, merits[is_other].max() + _STEP - merits[is_own].min())
        sentences: list[int] = self.candidates.sentences[np.argsort(-merits, kind="stable")].tolist()
        return sentences


def rank(talk: SearchedTalk) -> Ranked | None:
    ranked, numbers = _scored(talk), talk.numbers
    is_mixed = numbers.is_own.any() and numbers.is_other.any()
    # The network cannot tell 第3工場 from 第2工場, so the asked one is scored without the other beside it.
    if not (ranked and is_mixed and (apart := _scored(talk.without(numbers.is_other)))):
        return ranked
    rows = {place: row for row, place in enumerate(_places(apart))}
    found = np.array([rows.get(place, -1) for place in _places(ranked)])
    pairs = zip(apart.scores, ranked.scores, strict=True)
    return ranked._replace(scores=Scores(*(np.where(found >= 0, new[found], old) for new, old in pairs)))


def _places(ranked: Ranked) -> list[tuple[int, int]]:
    """What tells each candidate apart, on any table of the same talk."""
    table, sentences = ranked.talk.table, ranked.candidates.sentences
    return [(id(table.utterances[table.utterance[at]]), table.sentences[at].start) for at in sentences]


def _scored(talk: SearchedTalk) -> Ranked | None:
    model = shipped_model()
    candidates = candidates_of(talk, model.kinds)
    return Ranked(talk, candidates, scores_of(candidates, model.network)) if len(candidates.sentences) else None
