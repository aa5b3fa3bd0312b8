"""A question's talk, with each candidate sentence scored."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.evidence.ranking.candidates import Candidates, candidates_of
from engine.evidence.ranking.model import Scores, scores_of, shipped_model
from engine.evidence.retrieval.marked import SearchedTalk

_NAMING = 0.05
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
        sentences: list[int] = self.candidates.sentences[np.argsort(-merits, kind="stable")].tolist()
        return sentences


def rank(talk: SearchedTalk) -> Ranked | None:
    model = shipped_model()
    candidates = candidates_of(talk, model.kinds)
    return Ranked(talk, candidates, scores_of(candidates, model.network)) if len(candidates.sentences) else None
