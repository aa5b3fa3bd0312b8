"""The default ranking: a small network gives each sentence its chance of being a ground, and of speaking against."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.models.network import Network
from engine.models.trees import sigmoid
from engine.text.analysis import ANALYSER_VERSION
from engine.why.ranking.candidates import Candidates

WEIGHTS = WeightsFile("why.npz", ANALYSER_VERSION, features=3)
_OTHER_SENTENCES = 0.45  # what the rest of a message adds to its best sentence
_BOT = 0.25  # what is left of a bot's chance where people speak too


class Medium(IntEnum):
    """Chances mean different things in each: a corpus has far more sentences that could pass for a ground."""

    CHAT = 0
    DOCUMENT = 1
    ENTRY = 2


class RankingModel(NamedTuple):
    kinds: Floats
    network: Network
    gates: Floats  # by medium, weights on `gate_inputs`: positive where naze claims reasons
    floors: Floats  # by medium: the least chance of a further reason
    alike: Floats  # weights on `likeness_inputs`: the log odds that two sentences give the same ground


class Scores(NamedTuple):
    """By candidate."""

    own: Floats
    ground: Floats  # with the rest of its message
    counter: Floats


@loaded_once
def shipped_model() -> RankingModel:
    arrays = WEIGHTS.read()
    kinds = arrays["kinds"].astype(np.float32)
    return RankingModel(kinds, Network.from_arrays(arrays), arrays["gates"], arrays["floors"], arrays["alike"])


def scores_of(candidates: Candidates, network: Network) -> Scores:
    own, counter = sigmoid(network.logits(candidates.names, candidates.features, candidates.shares).astype(float)).T
    own = own if candidates.is_bot.all() else np.where(candidates.is_bot, _BOT * own, own)
    message = np.unique(candidates.utterance, return_inverse=True)[1]
    best = np.zeros(message.max() + 1)
    np.maximum.at(best, message, own)
    others = np.where(own == best[message], np.bincount(message, own)[message] - own, 0)
    return Scores(own, 1 - (1 - own) * np.exp(-_OTHER_SENTENCES / (1 - own / 2) * others), counter)


def medium_of(candidates: Candidates, row: int) -> Medium:
    if candidates.column("setting.is_chat")[row]:
        return Medium.CHAT
    return Medium.ENTRY if candidates.column("setting.is_entry")[row] else Medium.DOCUMENT


def gate_inputs(chances: Floats) -> Floats:
    """Real grounds seldom come alone, so the runners-up count as well as the best."""
    best = np.sort(chances)[::-1]
    return np.append(np.log([best[0], best[:10].sum(), min(len(best), 100)]), 1)
