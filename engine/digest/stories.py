"""Trends gathered into stories, so that one conversation is told once, whatever its words and channels."""

import math
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from engine.digest.trends import Movement, Trend
from engine.text.conversation import Utterance
from engine.text.terms import terms_of
from engine.topics.quoting import Said, said, sentence_merit

_MOST_TERMS = 4
_CLOSE = 8  # messages apart, for two terms to be in the same talk
_CLOSE_SECONDS = 900
_TOGETHER = 0.6  # of the lighter term's messages


class WeighedTrend(NamedTuple):
    trend: Trend
    places: list[int]  # of its messages, among those of all the channels
    weight: float


@dataclass
class Story:
    trends: list[Trend] = field(default_factory=list)  # the one that names it first
    messages: list[Utterance] = field(default_factory=list)  # in order

    @property
    def movement(self) -> Movement:
        naming = [trend.movement for trend in self.trends if trend.key == self.trends[0].key]
        return "rising" if "rising" in naming else naming[0]

    @property
    def terms(self) -> list[str]:
        return list({trend.key: trend.name for trend in self.trends}.values())[:_MOST_TERMS]

    @property
    def people(self) -> int:
        return len({message.speaker for message in self.messages})

    @property
    def channels(self) -> list[str]:
        return list(dict.fromkeys(message.origin.name for message in self.messages))

    @property
    def earlier(self) -> int:
        return sum(trend.earlier for trend in self.trends if trend.key == self.trends[0].key)

    @property
    def beginning(self) -> Said:
        return self._best(self._naming[: min(3, len(self._naming) // 2)], slope=-1.0)

    @property
    def latest(self) -> Said:
        return self._best(self._naming[-min(4, len(self._naming) // 2) :], slope=0.25)

    @property
    def _naming(self) -> list[Utterance]:
        """The messages that hold the story's name; its other terms also turn up in passing."""
        key = self.trends[0].key
        return [u for u in self.messages if any(term.key == key for s in u.sentences for term in terms_of(s.words))]

    def _best(self, messages: list[Utterance], slope: float) -> Said:
        weights = {trend.key: 0.6 for trend in self.trends} | {self.trends[0].key: 1.5}
        options = [(rank, message, sentence) for rank, message in enumerate(messages) for sentence in message.sentences]
        return said(*max(options, key=lambda o: sentence_merit(o[1], o[2], weights) + slope * o[0])[1:])


def gather(findings: list[WeighedTrend], everything: list[Utterance]) -> list[Story]:
    """Each trend, weightiest first, joins the story that has its term or in whose talk it mostly occurs."""
    stories: list[tuple[Story, set[int]]] = []

    def fit(finding: WeighedTrend, story: Story, own: set[int]) -> float:
        if (story.movement == "fading") != (finding.trend.movement == "fading"):
            return 0
        if any(trend.key == finding.trend.key for trend in story.trends):
            return 2
        steps = product(finding.places, range(-_CLOSE, _CLOSE + 1))
        near = {at for at, step in steps if at + step in own and _are_close(everything[at], everything[at + step])}
        return len(near) / len(finding.places)

    for finding in sorted(findings, key=lambda finding: (-finding.weight, finding.trend.key)):
        fits = [fit(finding, *story) for story in stories]
        if max(fits, default=0) >= _TOGETHER:
            story, own = stories[fits.index(max(fits))]
        else:
            stories.append((story := Story(), own := set()))
        story.trends.append(finding.trend)
        own.update(finding.places)
    for story, own in stories:
        story.messages = sorted((everything[at] for at in sorted(own)), key=time_of)
    return sorted((story for story, _ in stories), key=lambda story: -len(story.messages) * math.sqrt(story.people))


def time_of(utterance: Utterance) -> float:
    return utterance.time or 0.0


def _are_close(one: Utterance, other: Utterance) -> bool:
    in_same_thread = (one.thread or one.ts) == (other.thread or other.ts)
    is_soon = not one.thread and not other.thread and abs(time_of(one) - time_of(other)) < _CLOSE_SECONDS
    return one.origin == other.origin and (in_same_thread or is_soon)
