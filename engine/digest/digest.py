"""A period's news across channels: its main discussions, and what has faded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

from engine.digest.gathering import ChannelTalk, DigestReader
from engine.digest.ranking import RankedStoryline, TrendMessages, apart, ranked
from engine.digest.stories import Story, Storyteller
from engine.digest.storylines import Storyline, pair_inputs, parts_in, shipped_model, storylines_of
from engine.digest.trends import FEWEST_EARLIER, Trend, trends_in
from engine.discussions.key_terms import Rarity, member_names
from engine.discussions.segmentation import Discussion
from engine.discussions.titles import Title, TitleContext
from engine.models.trees import sigmoid
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance

_MOST_STORIES, _MOST_FADING = 5, 2
_DISTINCTIVE = 9.5  # an idf; a commoner word that moves, such as 現状, is no subject


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # the most needed first; then those that faded
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded


class PeriodTalk(NamedTuple):
    period: Period
    talks: list[ChannelTalk]
    members: frozenset[str]
    reader: DigestReader  # for what a story needs from before the period


def gather(store: Store, audience: Audience, channels: Sequence[str], period: Period) -> PeriodTalk:
    reader = DigestReader(store.read, audience, channels, period)
    return PeriodTalk(period, reader.talks(), member_names(store.read.people().values()), reader)


def digest_of(store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo) -> Digest:
    """Both steps."""
    return choose(gather(store, audience, channels, period), zone)


def choose(gathered: PeriodTalk, zone: tzinfo) -> Digest:
    period, talks, members, reader = gathered
    found = (
        TrendMessages(trend, _naming(trend, talk, period))
        for talk in talks
        for trend in trends_in(talk.counted, period, members, zone, len(talks))
        if trend.rarity >= _DISTINCTIVE
    )
    moved = sorted(found, key=lambda own: (-len(own.messages) * min(own.trend.rarity, 14), own.trend.key))
    current = _in_order(message for talk in talks for message in talk.current)
    usual = _in_order(message for talk in talks for message in talk.counted if not period.holds(message.time))
    parts, setting = period_parts(talks, members)
    storylines, likeness = storylines_of(parts, sigmoid(pair_inputs(parts, setting.channel) @ shipped_model().joining))

    teller = Storyteller(reader, setting, has_past=len(usual) >= FEWEST_EARLIER)
    stories = _told(
        teller, ranked(storylines, likeness, [own for own in moved if own.trend.movement != "fading"]), _MOST_STORIES
    )
    taken = {key for story in stories for key in story.terms}
    gone = [own for own in moved if own.trend.movement == "fading" and own.trend.key not in taken]
    fading = _told(teller, apart(gone), _MOST_FADING)
    since = min((story.messages[0].time or 0 for story in fading), default=period.start)
    return Digest(period, stories + fading, current, [message for message in usual if since <= (message.time or 0)])


def period_parts(talks: Sequence[ChannelTalk], members: frozenset[str]) -> tuple[list[Discussion], TitleContext]:
    parts, usual = parts_in(talk.current for talk in talks), Rarity.in_channels(talk.counted for talk in talks)
    return parts, TitleContext(members, usual, Rarity(part.utterances for part in parts))


def _naming(trend: Trend, talk: ChannelTalk, period: Period) -> list[Utterance]:
    """The trend's messages, with those that a sample passed over."""
    counted = [talk.counted[at] for at in trend.messages]
    if trend.movement == "fading" or sum(period.holds(message.time) for message in talk.counted) == len(talk.current):
        return counted
    return _in_order({id(one): one for one in (*counted, *(m for m in talk.current if trend.name in m.text))}.values())


def _in_order(messages: Iterable[Utterance]) -> list[Utterance]:
    return sorted(messages, key=lambda message: message.time or 0)


def _told(teller: Storyteller, choices: Iterable[RankedStoryline], most: int) -> list[Story]:
    """Those that come out with one title are one story."""
    told: dict[str, tuple[RankedStoryline, list[Title]]] = {}
    for choice in choices:
        if titles := teller.titles_of(*choice):
            first, titles = told.setdefault(key := titles[0].text.casefold(), (choice, titles))
            if first is not choice and not set(map(id, first.storyline.told)) & set(map(id, choice.storyline.told)):
                whole = Storyline(first.storyline.discussions + choice.storyline.discussions)
                told[key] = RankedStoryline(whole, first.trends + choice.trends), titles
        if len(told) == most:
            break
    return [teller.story_of(*choice, titles) for choice, titles in told.values()]
