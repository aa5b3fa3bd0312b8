"""A period's news across channels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from engine.digest.stories import Story, WeighedTrend, gather, time_of
from engine.digest.trends import FEWEST_EARLIER, Trend, trends_in, usual_period
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Conversation, Utterance
from engine.topics.flow import MOST_TOPICS, flow_of
from engine.topics.naming import member_names

_MOST_FADING = 2
_DISTINCTIVE = 9.5  # an idf
_SCATTERED = 3  # stretches


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # new, then rising, then fading
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded
    has_usual_talk: bool  # some channel has enough before the period to compare it with


def digest_of(store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo) -> Digest:
    readable = [channel for channel in channels if audience.reads(channel)]
    people = list(store.read.people().values())
    findings: list[WeighedTrend] = []
    everything: list[Utterance] = []
    has_usual_talk = False
    for channel in readable:
        timeline = store.read.timeline(audience, channel, Period(usual_period(period).start, period.end), replies=True)
        talk = [utterance.in_own_words() for utterance in timeline.utterances if not utterance.is_bot]
        if trends := list(trends_in(talk, period, member_names(people), zone, len(readable))):
            findings += _weighed(trends, talk, people, len(everything))
        has_usual_talk |= sum(time_of(utterance) < period.start for utterance in talk) >= FEWEST_EARLIER
        everything += talk
    stories = gather(findings, everything)
    moving = [story for story in stories if story.movement != "fading"]
    taken = {trend.key for story in moving for trend in story.trends}
    fading = [s for s in stories if s.movement == "fading" and s.trends[0].key not in taken][:_MOST_FADING]
    moving = sorted(moving[: MOST_TOPICS - _MOST_FADING], key=lambda story: story.movement != "new")
    everything.sort(key=time_of)
    since = min((time_of(story.messages[0]) for story in fading), default=period.start)
    lead_in = [utterance for utterance in everything if since <= time_of(utterance) < period.start]
    return Digest(period, moving + fading, [u for u in everything if period.holds(u.time)], lead_in, has_usual_talk)


def _weighed(trends: list[Trend], talk: list[Utterance], people: list[str], offset: int) -> Iterator[WeighedTrend]:
    """A word that names a stretch of the talk leads its story. An ordinary word that only passed in one is dropped."""
    first = min(trend.messages[0] for trend in trends)
    flow = flow_of(Conversation(tuple(talk[first:])), people)
    keys = dict(zip(flow.saliency.mentions.names, flow.saliency.mentions.keys, strict=True))
    for trend in trends:
        inside = [s for s in flow.stretches if any(s.start <= at - first < s.end for at in trend.messages)]
        naming = sum(2 / (1 + rank) for s in inside for rank, term in enumerate(s.terms) if keys[term] == trend.key)
        is_ordinary = trend.rarity < _DISTINCTIVE
        if naming or not is_ordinary or (len(inside) >= _SCATTERED and trend.movement == "new"):
            voices = len({talk[at].speaker for at in trend.messages})
            weight = len(trend.messages) * math.sqrt(voices) * min(trend.rarity, 11) ** 2 * (1 + naming)
            yield WeighedTrend(trend, [offset + at for at in trend.messages], weight)
