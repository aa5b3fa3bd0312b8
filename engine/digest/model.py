"""The digest's fitted weights."""

from typing import NamedTuple

from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION

WEIGHTS = WeightsFile("digest.npz", ANALYSER_VERSION, features=2)


class DigestModel(NamedTuple):
    joining: Floats  # weights on `pair_inputs`: the log odds that two discussions are one story
    importance: Forest  # on `importance_features`: the chance that an editor would tell a storyline


@loaded_once
def shipped_model() -> DigestModel:
    arrays = WEIGHTS.read()
    return DigestModel(arrays["joining"], forest_in(arrays, "importance"))
