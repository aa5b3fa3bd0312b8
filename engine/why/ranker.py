"""The default ranking: a small network gives each sentence its chance of being a ground, and of speaking against."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.models import WeightsFile, loaded_once
from engine.models.network import Network
from engine.models.trees import sigmoid
from engine.search.search import SearchedTalk
from engine.text.analysis import ANALYSER_VERSION
from engine.why.features import CandidateSentences, candidates_of

WEIGHTS = WeightsFile("why.npz", ANALYSER_VERSION, features=4)
_OTHER_SENTENCES = 0.45  # what the rest of a message adds to its best sentence
_BOT = 0.25  # what is left of a bot's chance where people speak too
_STEP = 1e-6
_NO_CLAIM = 0.15  # what is left of a guess or a rebutted cause


class RankingModel(NamedTuple):
    network: Network
    alike: Floats  # weights on `likeness_inputs`: the log odds that two sentences give the same ground


class Scores(NamedTuple):
    """By candidate."""

    own: Floats
    ground: Floats  # with the rest of its message
    counter: Floats


@loaded_once
def shipped_model() -> RankingModel:
    arrays = WEIGHTS.read()
    return RankingModel(Network.from_arrays(arrays), arrays["alike"])


def scores_of(candidates: CandidateSentences, network: Network) -> Scores:
    own, counter = sigmoid(network.logits(candidates.names, candidates.features, candidates.shares).astype(float)).T
    own = own if candidates.is_bot.all() else np.where(candidates.is_bot, _BOT * own, own)
    message = np.unique(candidates.utterance, return_inverse=True)[1]
    best = np.zeros(message.max() + 1)
    np.maximum.at(best, message, own)
    others = np.where(own == best[message], np.bincount(message, own)[message] - own, 0)
    return Scores(own, 1 - (1 - own) * np.exp(-_OTHER_SENTENCES / (1 - own / 2) * others), counter)


class Ranked(NamedTuple):
    talk: SearchedTalk
    candidates: CandidateSentences
    scores: Scores

    @property
    def chances(self) -> dict[int, float]:
        return dict(zip(self.candidates.sentences.tolist(), self.scores.own.tolist(), strict=True))

    def best_first(self, is_claim: Flags) -> list[int]:
        merits = self.scores.ground * np.where(is_claim, 1, _NO_CLAIM)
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
    candidates = candidates_of(talk)
    return Ranked(talk, candidates, scores_of(candidates, model.network)) if len(candidates.sentences) else None
