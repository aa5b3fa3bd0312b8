"""A storyline as the digest tells it: its title, how it began, and what came of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.digest.gathering import DigestReader
from engine.digest.storylines import Storyline
from engine.digest.trends import FEWEST_MESSAGES, Movement, Trend
from engine.discussions.acts import Act, sentence_acts
from engine.discussions.outcomes import Outcome, ending_of
from engine.discussions.quoting import passage, sentence_merit
from engine.discussions.titles import Title, TitleContext, main_terms, titles_of
from engine.text.conversation import Said, Utterance

_MOST_TERMS = 4
_NAMELESS = 0.04  # the chance of a title
_NEARLY_TITLES = 6
_MOST_MARKS = 3
_STATED = 0.4  # the chance of an outcome; three in four of those below it are not one


@dataclass(frozen=True)
class Story:
    title: str
    terms: dict[str, str]  # key → spelling; the one that names it first
    movement: Movement
    earlier: int  # messages that named it in the usual talk
    growth: float | None  # for one that is rising: its share of the talk, over its usual share
    messages: list[Utterance]  # in order
    parent: Said | None  # how its thread began, if that was before the period
    beginning: Said
    outcome: Outcome
    has_outcome: bool  # or nothing says what came of it, and `outcome` is only the nearest thing
    marks: tuple[str, ...]  # the ts at which its main discussions start, by which a later page knows that it was told

    @property
    def is_decided(self) -> bool:
        return self.outcome.status == "decided"

    @property
    def is_marked(self) -> bool:
        """A small subject that nobody named before is too small to call new, and has not continued either."""
        return self.movement != "continuing" or self.earlier > 1 or self.parent is not None

    @property
    def people(self) -> int:
        return len({message.voice for message in self.messages})

    @property
    def channels(self) -> list[str]:
        return list(dict.fromkeys(message.origin.name for message in self.messages))


class Choice(NamedTuple):
    """What either chooser gives."""

    stories: list[Story]
    news: list[Said]
    has_more: bool


class Storyteller:
    def __init__(self, reader: DigestReader, setting: TitleContext, *, has_past: bool, seeks_decisions: bool) -> None:
        """Without a past to compare with, every story is new."""
        self._reader, self._setting, self._has_past = reader, setting, has_past
        self.seeks_decisions = seeks_decisions

    def parent_of(self, storyline: Storyline) -> Utterance | None:
        return self._reader.parent_of(storyline.told[0])

    def titles_of(self, storyline: Storyline, trends: list[Trend]) -> list[Title]:
        """None if it names nothing, as greetings do."""
        titles = titles_of([*filter(None, [self.parent_of(storyline)]), *storyline.told], self._setting)
        if trends and not storyline.is_discussion:
            return sorted(titles, key=lambda title: all(term.key != trends[0].key for term in title.terms))
        return titles if titles and titles[0].chance >= _NAMELESS else []

    def story_of(self, storyline: Storyline, trends: list[Trend], titles: list[Title]) -> Story:
        # An odd word that passed through does not make the subject new.
        naming = [term.key for title in titles[:_NEARLY_TITLES] for term in title.terms]
        trend = min((own for own in trends if own.key in naming), key=lambda own: naming.index(own.key), default=None)
        terms = main_terms(titles, _MOST_TERMS, {trend.key: trend.name} if trend else None)
        weights = dict.fromkeys(terms, 0.6) | {term.key: 1.5 for term in titles[0].terms}
        parent = self.parent_of(storyline)
        outcome, is_stated = ending_of(
            storyline.messages, storyline.opening, weights, seeks_decision=self.seeks_decisions, bar=_STATED
        )
        name = next(iter(terms.values()), titles[0].text)
        earlier = max(self._reader.times_named_before(name), trend.earlier if trend else 0)
        is_new = not self._has_past or (not earlier and _is_taken_up(storyline, name))
        movement: Movement = trend.movement if trend else "new" if is_new else "continuing"
        movement = "rising" if trend and movement == "new" and earlier else movement  # a sample missed them
        return Story(
            title=titles[0].text,
            terms=terms,
            movement=movement,
            earlier=earlier,
            growth=trend and trend.growth,
            messages=storyline.messages,
            parent=introducing(parent, weights) if parent else None,
            beginning=introducing(storyline.opening, weights),
            outcome=outcome,
            has_outcome=is_stated,
            marks=storyline.starts[:_MOST_MARKS],
        )


def _is_taken_up(storyline: Storyline, name: str) -> bool:
    """It fills one discussion, though it is too small a part of the channel to show as a trend."""
    naming = [message for message in storyline.discussions[0].utterances if name.casefold() in message.text.casefold()]
    return len(naming) > FEWEST_MESSAGES and len({message.voice for message in naming}) > 1


def introducing(message: Utterance, weights: dict[str, float]) -> Said:
    """The part that raises or announces the matter. Among equals the first, since a message says its subject early."""
    acts = sentence_acts(message.sentences)
    merits = np.array([sentence_merit(message, sentence, weights) for sentence in message.sentences])
    merits += 4 * np.sqrt(acts[:, Act.QUESTION] + acts[:, Act.NEWS]) - 2 * acts[:, Act.PLEASANTRY]
    return passage(message, message.sentences[int((merits - 0.3 * np.arange(len(acts)).clip(max=6)).argmax())])
