"""A storyline as the digest tells it: its title, how it began, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.digest.outcomes import cue_count, outcome_features
from engine.digest.storylines import Rarity, Storyline, importance_features
from engine.digest.titles import Phrase, title_features
from engine.digest.trends import Movement, Trend
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Utterance
from engine.topics.quoting import Said, said, sentence_merit

WEIGHTS = WeightsFile("digest.npz", ANALYSER_VERSION, features=1)
_MOST_TERMS = 4
_NEARLY_TITLES = 6


class DigestModel(NamedTuple):
    importance: Forest
    title: Forest
    outcome: Forest


@loaded_once
def shipped_model() -> DigestModel:
    arrays = WEIGHTS.read()
    return DigestModel(*(forest_in(arrays, part) for part in DigestModel._fields))


@dataclass(frozen=True)
class Story:
    title: str
    terms: dict[str, str]  # key → spelling; the one that names it first
    movement: Movement
    messages: list[Utterance]  # in order
    beginning: Said
    latest: Said  # its outcome, or where it stands
    earlier: int  # messages that named it in the usual talk

    @property
    def people(self) -> int:
        return len({message.voice for message in self.messages})

    @property
    def channels(self) -> list[str]:
        return list(dict.fromkeys(message.origin.name for message in self.messages))


def importance_of(storylines: Sequence[Storyline]) -> Floats:
    """The chance that an editor would tell each."""
    return _chances(shipped_model().importance, importance_features(storylines)) if storylines else np.empty(0)


def story_of(
    storyline: Storyline, trend: Trend | None, usual: Movement, rarity: Rarity, members: frozenset[str]
) -> Story | None:
    """None if it names nothing, as greetings do. `trend` is what moved in it; without one it is marked `usual`."""
    phrases, columns = title_features(storyline, rarity, members)
    if not phrases:
        return None
    ranked = [phrases[at] for at in np.argsort(-_chances(shipped_model().title, columns), kind="stable")]
    key = trend.key if trend else None
    if trend and len(trend.messages) >= len(storyline.messages):  # it was made from that word
        ranked.sort(key=lambda phrase: all(term.key != key for term in phrase.terms))
    elif all(term.key != key for phrase in ranked[:_NEARLY_TITLES] for term in phrase.terms):
        trend = None  # an odd word that passed through does not make the subject new
    terms = _terms(ranked, trend)
    messages, weights = storyline.messages, dict.fromkeys(terms, 0.6) | {term.key: 1.5 for term in ranked[0].terms}
    chances = _chances(shipped_model().outcome, outcome_features(storyline))
    is_later = [(message.time or 0) > (storyline.opening.time or 0) for message in messages]
    last = messages[int(np.argmax(chances + is_later))]
    beginning, latest = _best_sentence(storyline.opening, weights, cues=0), _best_sentence(last, weights, cues=1)
    movement, earlier = (trend.movement, trend.earlier) if trend else (usual, 0)
    return Story(ranked[0].text, terms, movement, messages, beginning, latest, earlier)


def _chances(forest: Forest, columns: Mapping[str, Sequence[float]]) -> Floats:
    return forest.probabilities(list(columns), np.array(list(columns.values()), np.float32).T)


def _terms(ranked: list[Phrase], trend: Trend | None) -> dict[str, str]:
    terms = {trend.key: trend.name} if trend else {}
    for term in (term for phrase in ranked for term in phrase.terms):
        if len(terms) < _MOST_TERMS and not any(term.text in other or other in term.text for other in terms.values()):
            terms.setdefault(term.key, term.text)
    return terms


def _best_sentence(message: Utterance, weights: dict[str, float], cues: float) -> Said:
    """Among equals the first, since a message says its subject early."""
    merits = [
        sentence_merit(message, sentence, weights) + cues * cue_count(said(message, sentence).text) - 0.1 * min(at, 5)
        for at, sentence in enumerate(message.sentences)
    ]
    return said(message, message.sentences[int(np.argmax(merits))])
