"""Where the topic shifts."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.flow.agenda import is_meeting, section_starts
from engine.flow.bags import Bags
from engine.flow.shift_features import cue_words, nearby, shift_features, with_neighbours
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.saliency.model import Saliency
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Utterance

WEIGHTS = WeightsFile("topics.npz", ANALYSER_VERSION, features=2)
_LONG_MESSAGE = 24  # words
_USUAL_THREAD = 25  # messages
_WORTH_WEIGHING = 0.3
_SHORTEST = 4  # utterances in a stretch
# The training talk has no chairperson, so the trees never learn what one says.
_NEXT_ITEM = re.compile(
    r"(?:それでは|では|じゃあ)?、?(?:次[には]|続いて|続きまして|最後[には]|次の(?:議題|件))[^。]{0,24}"
    r"(?:の話|の件|について|議題|です|に移りま|を(?:決め|話し合い|検討し|相談し)ま(?:しょう|す))"
)


class ShiftModel(NamedTuple):
    cues: Floats
    forest: Forest
    thresholds: Floats  # for talk in short messages, and in long ones


@loaded_once
def shipped_model() -> ShiftModel:
    arrays = WEIGHTS.read()
    return ShiftModel(arrays["cues"], forest_in(arrays, "shifts"), arrays["thresholds"])


def has_long_messages(columns: dict[str, Floats]) -> bool:
    return bool(columns["usual_words"][0] >= _LONG_MESSAGE)


def with_cues(columns: dict[str, Floats], cue_scores: Floats) -> dict[str, Floats]:
    best_nearby = nearby(cue_scores, 4).max(axis=1)
    return (
        columns
        | dict(with_neighbours("cue", cue_scores, (-2, -1, 1, 2)))
        | {"cue_below_best": best_nearby - cue_scores}
    )


def find_shifts(utterances: Sequence[Utterance], bags: Bags, saliency: Saliency) -> list[int]:
    if len(utterances) < 2 * _SHORTEST:
        return []
    model = shipped_model()
    rows, buckets, values = cue_words(utterances)
    columns = with_cues(
        shift_features(utterances, bags, saliency),
        np.bincount(rows, model.cues[buckets] * values).astype(float),
    )
    chances = model.forest.chances(columns)
    is_announced = np.array([bool(_NEXT_ITEM.match(utterance.text)) for utterance in utterances])
    chances = np.where(is_announced, 1.0, chances)
    if has_long_messages(columns):
        # Few of the labelled threads are long, and a long one seldom keeps to its subject.
        return pick_shifts(chances, model.thresholds[1] * np.clip((_USUAL_THREAD / len(utterances)) ** 0.2, 0.8, 1))
    if not is_meeting(utterances):
        return pick_shifts(chances, model.thresholds[0])
    shifts = pick_shifts(chances, _WORTH_WEIGHING)
    return sorted({*section_starts(bags, shifts), *(shift for shift in shifts if is_announced[shift])})


def pick_shifts(probabilities: Floats, threshold: float) -> list[int]:
    """The likeliest utterances, apart from each other. Each also counts the chances of its neighbours."""
    count = len(probabilities)
    mass = nearby(probabilities, 2) @ np.array([0.5, 0.7, 1.0, 0.7, 0.5])
    # A longer talk is summarised more coarsely: 10,000 utterances get at most a hundred shifts.
    shortest, most = max(_SHORTEST, round(math.sqrt(count) / 3)), math.ceil(math.sqrt(count))
    is_free = np.ones(count, bool)
    is_free[:shortest] = is_free[count - shortest + 1 :] = False
    shifts: list[int] = []
    for at in np.argsort(-(mass + probabilities), kind="stable").tolist():
        if is_free[at] and mass[at] >= threshold and len(shifts) < most:
            shifts.append(at)
            reach = shortest if probabilities[at] > 0.5 else shortest + 2  # an unsure peak has wide shoulders
            is_free[max(0, at - reach + 1) : at + reach] = False
    return sorted(shifts)
