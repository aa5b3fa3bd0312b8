"""A period's news across channels: its main discussions, and what has faded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

from engine.digest.stories import Story, importance_of, story_of
from engine.digest.storylines import Rarity, Storyline, storylines_of
from engine.digest.trends import FEWEST_EARLIER, Movement, Trend, trends_in, usual_period
from engine.discussions.discussion import Discussion, discussions_in
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance
from engine.topics.naming import member_names

_MOST_STORIES, _MOST_FADING = 5, 2
_DISTINCTIVE = 9.5  # an idf; a commoner word that moves, such as 現状, is no subject
_WORTH_TELLING = 0.2  # the chance that an editor would
_MOVING = 0.2  # what a new or rising subject adds to that


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # the most needed first; then those that faded
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded


class _Moved(NamedTuple):
    trend: Trend
    messages: list[Utterance]  # those that name it


def digest_of(store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo) -> Digest:
    readable = [channel for channel in channels if audience.reads(channel)]
    members, span = member_names(store.read.people().values()), Period(usual_period(period).start, period.end)
    talks = [
        said_by_people(store.read.timeline(audience, channel, span, replies=True).utterances) for channel in readable
    ]
    found = (
        _Moved(trend, [talk[at] for at in trend.messages])
        for talk in talks
        for trend in trends_in(talk, period, members, zone, len(readable))
        if trend.rarity >= _DISTINCTIVE
    )
    moved = sorted(found, key=lambda own: (-len(own.messages) * min(own.trend.rarity, 14), own.trend.key))
    everything = sorted((message for talk in talks for message in talk), key=lambda message: message.time or 0)
    current = [message for message in everything if period.holds(message.time)]
    usual: Movement = "continuing" if len(everything) - len(current) >= FEWEST_EARLIER else "new"
    storylines, rarity = storylines_in(talks, period)

    def told(candidates: Iterator[tuple[Storyline, Trend | None]], most: int) -> list[Story]:
        return list(islice(_distinct(story_of(*one, usual, rarity, members) for one in candidates), most))

    stories = told(_ranked(storylines, [own for own in moved if own.trend.movement != "fading"]), _MOST_STORIES)
    taken = {key for story in stories for key in story.terms}
    gone = [own for own in moved if own.trend.movement == "fading" and own.trend.key not in taken]
    fading = told(iter(_apart(gone)), _MOST_FADING)
    since = min((story.messages[0].time or 0 for story in fading), default=period.start)
    return Digest(period, stories + fading, current, [u for u in everything if since <= (u.time or 0) < period.start])


def said_by_people(messages: Sequence[Utterance]) -> list[Utterance]:
    return [own for message in messages if not message.is_bot and (own := message.in_own_words()).sentences]


def storylines_in(talks: Sequence[Sequence[Utterance]], period: Period) -> tuple[list[Storyline], Rarity]:
    """`talks` are the channels' messages, those of the usual period included."""
    rarity = Rarity([discussion for talk in talks for discussion in discussions_in(talk)])
    current = [d for talk in talks for d in discussions_in([u for u in talk if period.holds(u.time)])]
    return storylines_of(current, rarity), rarity


def _distinct(stories: Iterator[Story | None]) -> Iterator[Story]:
    titles = set()
    for story in stories:
        if story and story.title.casefold() not in titles:
            titles.add(story.title.casefold())
            yield story


def _ranked(storylines: list[Storyline], moved: list[_Moved]) -> Iterator[tuple[Storyline, Trend | None]]:
    """A trend marks the storyline that holds most of it. One that is scattered over many is a storyline itself."""
    holder = {id(message): at for at, storyline in enumerate(storylines) for message in storyline.messages}
    trends: dict[int, Trend] = {}
    scattered = []
    for own in moved:
        [(main, held)] = Counter(holder.get(id(message), -1) for message in own.messages).most_common(1)
        if main >= 0 and 2 * held >= len(own.messages):
            trends.setdefault(main, own.trend)
        else:
            scattered.append(own)
    lines = [*((storyline, trends.get(at)) for at, storyline in enumerate(storylines)), *_apart(scattered)]
    chances = importance_of([storyline for storyline, _ in lines]).tolist()
    merits = [chance + _MOVING * bool(trend) for chance, (_, trend) in zip(chances, lines, strict=True)]
    openings: set[int] = set()
    for at in sorted(range(len(lines)), key=lambda at: -merits[at]):
        storyline = lines[at][0]
        is_discussed = len(storyline.messages) > 2 and len({message.voice for message in storyline.messages}) > 1
        if (merits[at] >= _WORTH_TELLING or is_discussed) and id(storyline.opening) not in openings:
            openings.update(map(id, storyline.messages))
            yield lines[at]


def _apart(moved: list[_Moved]) -> list[tuple[Storyline, Trend | None]]:
    """A storyline for each trend, unless an earlier one has its word or half of its messages."""
    seen: set[object] = set()
    lines: list[tuple[Storyline, Trend | None]] = []
    for trend, messages in moved:
        if trend.key not in seen and 2 * len(seen & set(map(id, messages))) < len(messages):
            lines.append((Storyline((Discussion(tuple(messages), is_thread=False),)), trend))
        seen |= {trend.key, *map(id, messages)}
    return lines
