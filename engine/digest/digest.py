"""A period's news across channels: its main discussions, and what has faded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from engine.digest.choosing import Choice, Moved, apart, ranked
from engine.digest.joining import pair_inputs
from engine.digest.model import shipped_model
from engine.digest.stories import Story, Storyteller
from engine.digest.storylines import Storyline, parts_in, storylines_of
from engine.digest.trends import trends_in, usual_period
from engine.discussions.discussion import Discussion
from engine.discussions.rarity import Rarity
from engine.models.trees import sigmoid
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance
from engine.topics.naming import member_names
from engine.topics.selection import said_by_people
from engine.topics.titles import Setting, Title

_MOST_STORIES, _MOST_FADING = 5, 2
_DISTINCTIVE = 9.5  # an idf; a commoner word that moves, such as 現状, is no subject


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # the most needed first; then those that faded
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded


def digest_of(store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo) -> Digest:
    readable = [channel for channel in channels if audience.reads(channel)]
    members, span = member_names(store.read.people().values()), Period(usual_period(period).start, period.end)
    talks = [
        said_by_people(store.read.timeline(audience, channel, span, replies=True).utterances) for channel in readable
    ]
    found = (
        Moved(trend, [talk[at] for at in trend.messages])
        for talk in talks
        for trend in trends_in(talk, period, members, zone, len(readable))
        if trend.rarity >= _DISTINCTIVE
    )
    moved = sorted(found, key=lambda own: (-len(own.messages) * min(own.trend.rarity, 14), own.trend.key))
    everything = sorted((message for talk in talks for message in talk), key=lambda message: message.time or 0)
    current = [message for message in everything if period.holds(message.time)]
    usual = everything[: len(everything) - len(current)]
    parts, setting = period_parts(talks, period, members)
    storylines, likeness = storylines_of(parts, sigmoid(pair_inputs(parts, setting.channel) @ shipped_model().joining))

    teller = Storyteller(usual, setting)
    stories = _told(
        teller, ranked(storylines, likeness, [own for own in moved if own.trend.movement != "fading"]), _MOST_STORIES
    )
    taken = {key for story in stories for key in story.terms}
    gone = [own for own in moved if own.trend.movement == "fading" and own.trend.key not in taken]
    fading = _told(teller, apart(gone), _MOST_FADING)
    since = min((story.messages[0].time or 0 for story in fading), default=period.start)
    return Digest(period, stories + fading, current, [u for u in everything if since <= (u.time or 0) < period.start])


def period_parts(
    talks: Sequence[list[Utterance]], period: Period, members: frozenset[str]
) -> tuple[list[Discussion], Setting]:
    """`talks` are the channels' messages, those of the usual period included."""
    parts = parts_in([utterance for utterance in talk if period.holds(utterance.time)] for talk in talks)
    return parts, Setting(members, Rarity.in_channels(talks), Rarity(part.utterances for part in parts))


def _told(teller: Storyteller, choices: Iterable[Choice], most: int) -> list[Story]:
    """Those that come out with one title are one story."""
    told: dict[str, tuple[Choice, list[Title]]] = {}
    for choice in choices:
        if titles := teller.titles_of(*choice):
            first, titles = told.setdefault(key := titles[0].text.casefold(), (choice, titles))
            if first is not choice and not set(map(id, first.storyline.told)) & set(map(id, choice.storyline.told)):
                whole = Storyline(first.storyline.discussions + choice.storyline.discussions)
                told[key] = Choice(whole, first.trends + choice.trends), titles
        if len(told) == most:
            break
    return [teller.story_of(*choice, titles) for choice, titles in told.values()]
