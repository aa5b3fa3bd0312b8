"""A storyline as the digest tells it: its title, how it began, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.digest.storylines import Storyline
from engine.digest.trends import FEWEST_EARLIER, Movement, Trend
from engine.text.conversation import Utterance
from engine.topics.outcomes import outcome_of
from engine.topics.quoting import Said, passage, sentence_merit
from engine.topics.standing import Status
from engine.topics.titles import Setting, main_terms, titles_of

_MOST_TERMS = 4
_NEARLY_TITLES = 6


@dataclass(frozen=True)
class Story:
    title: str
    terms: dict[str, str]  # key → spelling; the one that names it first
    movement: Movement
    messages: list[Utterance]  # in order
    beginning: Said
    latest: Said  # its outcome, or where it stands
    status: Status | None
    context: Said | None  # what a short outcome answers
    earlier: int  # messages that named it in the usual talk
    growth: float | None  # for one that is rising: its share of the talk, over its usual share

    @property
    def people(self) -> int:
        return len({message.voice for message in self.messages})

    @property
    def channels(self) -> list[str]:
        return list(dict.fromkeys(message.origin.name for message in self.messages))


def story_of(storyline: Storyline, trends: list[Trend], usual: Sequence[Utterance], setting: Setting) -> Story | None:
    """None if it names nothing, as greetings do. `trends` are what moved in it, against the `usual` talk."""
    if not (titles := titles_of(storyline.told, setting)):
        return None
    if trends and len(trends[0].messages) >= len(storyline.messages):  # it was made from that word
        titles.sort(key=lambda title: all(term.key != trends[0].key for term in title.terms))
    # An odd word that passed through does not make the subject new.
    naming = [term.key for title in titles[:_NEARLY_TITLES] for term in title.terms]
    trend = min((own for own in trends if own.key in naming), key=lambda own: naming.index(own.key), default=None)
    terms = main_terms(titles, _MOST_TERMS, {trend.key: trend.name} if trend else None)
    weights = dict.fromkeys(terms, 0.6) | {term.key: 1.5 for term in titles[0].terms}
    beginning, outcome = (
        _introducing(storyline.opening, weights),
        outcome_of(storyline.messages, storyline.opening, weights),
    )
    name = next(iter(terms.values())).casefold()
    earlier = trend.earlier if trend else sum(name in message.text.casefold() for message in usual)
    movement: Movement = trend.movement if trend else "continuing" if len(usual) >= FEWEST_EARLIER else "new"
    if outcome.context and outcome.context.utterance is storyline.opening:
        outcome = outcome._replace(context=None)
    return Story(
        titles[0].text, terms, movement, storyline.messages, beginning, *outcome, earlier, trend and trend.growth
    )


def _introducing(message: Utterance, weights: dict[str, float]) -> Said:
    """Among equals the first sentence, since a message says its subject early."""
    merits = [sentence_merit(message, own, weights) - 0.1 * min(at, 5) for at, own in enumerate(message.sentences)]
    return passage(message, message.sentences[int(np.argmax(merits))])
