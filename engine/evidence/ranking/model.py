"""The default ranking: boosted trees shortlist the sentences, then score each against the rest of the list."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.evidence.ranking.candidates import Candidates
from engine.evidence.ranking.rivals import standing
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION

WEIGHTS = WeightsFile("why.npz", ANALYSER_VERSION, features=1)
SHORTLIST = 80
_UNVOICED = 0.3  # the least chance for a specific impression, such as 高い, that nobody voices near X
_DOCUMENT_MARGIN = 0.5  # the gate is set on chat; a corpus has more sentences that pass by chance


class RankingModel(NamedTuple):
    kinds: Floats
    wording: Floats
    first: Forest
    second: Forest
    counter: Forest
    gate: Floats  # weights on `gate_inputs`: positive where the question has grounds
    alike: Floats  # weights on `likeness_inputs`: positive where two sentences give the same ground


@loaded_once
def shipped_model() -> RankingModel:
    arrays = WEIGHTS.read()
    first, second, counter = (forest_in(arrays, part) for part in ("first", "second", "counter"))
    kinds, wording = (arrays[part].astype(np.float32) for part in ("kinds", "wording"))
    return RankingModel(kinds, wording, first, second, counter, arrays["gate"], arrays["alike"])


def with_wording(candidates: Candidates, weights: Floats) -> Candidates:
    return candidates.adding({"wording.score": candidates.wording @ weights})


def shortlisted(candidates: Candidates, first: Forest) -> tuple[Candidates, Ints]:
    """The best by the first pass, with their standing; and which rows they were."""
    chances = np.clip(first.probabilities(candidates.names, candidates.features), 1e-6, 1 - 1e-6)
    rows = np.argsort(-chances, kind="stable")[:SHORTLIST]
    shortlist = candidates.taking(rows)
    return shortlist.adding(standing(shortlist, chances[rows])), rows


def gate_inputs(shortlist: Candidates, chances: Floats) -> Floats:
    """Real grounds seldom come alone, so the runners-up count as well as the best."""
    by_message = np.bincount(np.unique(shortlist.utterance, return_inverse=True)[1], chances)
    best = np.sort(np.append(by_message, [1e-3] * 2))[::-1]
    return np.append(np.log([chances.max(), best[0], best[1], best[:10].sum()]), 1)


def has_grounds(shortlist: Candidates, chances: Floats, gate: Floats) -> bool:
    best = chances.argmax()
    if shortlist.column("impression.against_unvoiced")[best] and chances[best] < _UNVOICED:
        return False
    is_document = np.isnan(shortlist.column("aboutness.speaker_mentions")[best])
    return bool(gate_inputs(shortlist, chances) @ gate > (_DOCUMENT_MARGIN if is_document else 0))


def likeness_inputs(shortlist: Candidates) -> Floats:
    """For each two sentences: their likeness in meaning, their shared words, and whether one message holds both."""
    meanings = shortlist.meanings.astype(np.float32)
    shared = (shortlist.keys @ shortlist.keys.T).toarray()
    together = shortlist.utterance[:, None] == shortlist.utterance
    return np.dstack([meanings @ meanings.T, np.sqrt(shared), together, np.ones_like(shared)])
