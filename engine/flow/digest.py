"""A period's news across channels: trends gathered into stories, each told once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import product

from engine.flow.graph import NUMERALS, Graph, Line, smooth
from engine.flow.naming import member_names
from engine.flow.quoting import Said, said, sentence_merit
from engine.flow.saliency import saliency_of
from engine.flow.topics import MOST_TOPICS
from engine.flow.trends import Movement, Trend, trends_in, usual_period
from engine.period import Period
from engine.store.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Conversation, Utterance

_MOST_FADING = 2
_MOST_TERMS = 4
_CLOSE = 3  # messages apart, for two terms to be in the same talk
_CLOSE_SECONDS = 1800
_TOGETHER = 0.5  # of the rarer term's messages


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
        return self._best(self.messages[: min(3, len(self.messages) // 2)], slope=-1.2)

    @property
    def latest(self) -> Said:
        return self._best(self.messages[-min(4, len(self.messages) // 2) :], slope=0.25)

    def _best(self, messages: list[Utterance], slope: float) -> Said:
        weights = {trend.key: 0.6 for trend in self.trends} | {self.trends[0].key: 1.5}
        options = [(rank, message, sentence) for rank, message in enumerate(messages) for sentence in message.sentences]
        return said(*max(options, key=lambda o: sentence_merit(o[1], o[2], weights) + slope * o[0])[1:])


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # new, then rising, then fading
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded

    def graph(self, title: str, zone: tzinfo) -> Graph:
        """The period; and the time just before, if the only news is what faded."""
        moving = [story for story in self.stories if story.movement != "fading"]
        utterances = self.messages if moving else self.lead_in + self.messages
        saliency = saliency_of(Conversation(tuple(utterances)))
        numbers = {key: number for number, key in enumerate(saliency.mentions.keys)}
        lines = [
            Line(
                story.terms[0],
                NUMERALS[at],
                at,
                smooth(saliency.curve([numbers.get(t.key, -1) for t in story.trends])),
            )
            for at, story in enumerate(moving or self.stories)
        ]
        return Graph(title, utterances, lines, [], zone)


def digest_of(store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo) -> Digest:
    readable = [channel for channel in channels if audience.reads(channel)]
    members = member_names(store.read.people().values())
    found: list[tuple[Trend, list[Utterance], list[int]]] = []
    everything: list[Utterance] = []
    for channel in readable:
        timeline = store.read.timeline(audience, channel, Period(usual_period(period).start, period.end), replies=True)
        talk = [utterance for utterance in timeline.utterances if not utterance.is_bot]
        for trend in trends_in(talk, period, members, zone, len(readable)):
            found.append((trend, [talk[at] for at in trend.messages], [len(everything) + at for at in trend.messages]))
        everything += talk
    stories = _gather(sorted(found, key=lambda item: (-_weight(item[0], item[1]), item[0].key)), everything)
    moving = [story for story in stories if story.movement != "fading"]
    taken = {trend.key for story in moving for trend in story.trends}
    fading = [s for s in stories if s.movement == "fading" and s.trends[0].key not in taken][:_MOST_FADING]
    moving = sorted(moving[: MOST_TOPICS - _MOST_FADING], key=lambda story: story.movement != "new")
    everything.sort(key=_time)
    since = min((_time(story.messages[0]) for story in fading), default=period.start)
    lead_in = [utterance for utterance in everything if since <= _time(utterance) < period.start]
    return Digest(period, moving + fading, [u for u in everything if period.holds(u.time)], lead_in)


def _time(utterance: Utterance) -> float:
    return utterance.time or 0.0


def _weight(trend: Trend, messages: list[Utterance]) -> float:
    return len(messages) * math.sqrt(len({message.speaker for message in messages})) * min(trend.rarity, 11) ** 2


def _gather(found: list[tuple[Trend, list[Utterance], list[int]]], everything: list[Utterance]) -> list[Story]:
    """Each trend, weightiest first, joins the story that has its term or in whose talk it mostly occurs."""
    stories: list[tuple[Story, set[int]]] = []

    def share_inside(places: list[int], story: set[int]) -> float:
        pairs = ((at, at + step) for at, step in product(places, range(-_CLOSE, _CLOSE + 1)) if at + step in story)
        return len({at for at, other in pairs if _are_close(everything[at], everything[other])}) / len(places)

    for trend, _, places in found:
        alike = [item for item in stories if (item[0].movement == "fading") == (trend.movement == "fading")]
        fits = [
            1.0 if any(other.key == trend.key for other in story.trends) else share_inside(places, own)
            for story, own in alike
        ]
        if max(fits, default=0) >= _TOGETHER:
            story, own = alike[fits.index(max(fits))]
        else:
            stories.append((story := Story(), own := set()))
        story.trends.append(trend)
        own.update(places)
    for story, own in stories:
        story.messages = sorted((everything[at] for at in sorted(own)), key=_time)
    return [story for story, _ in sorted(stories, key=lambda item: -len(item[1]) * math.sqrt(item[0].people))]


def _are_close(one: Utterance, other: Utterance) -> bool:
    in_same_thread = (one.thread or one.ts) == (other.thread or other.ts)
    is_soon = not one.thread and not other.thread and abs(_time(one) - _time(other)) < _CLOSE_SECONDS
    return one.origin == other.origin and (in_same_thread or is_soon)
