"""The first step of a digest: the period's storylines and news, narrowed to those that either chooser may tell."""

from collections.abc import Collection, Iterable, Sequence
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

from engine.digest.gathering import ChannelTalk, DigestReader
from engine.digest.news import NewsItem, likeliest_news
from engine.digest.ranking import RankedStoryline, TrendMessages, ranked
from engine.digest.stories import Storyteller
from engine.digest.storylines import joining_weights, pair_inputs, parts_in, storylines_of
from engine.digest.trends import FEWEST_EARLIER, Trend, trends_in
from engine.discussions.key_terms import Rarity, member_names
from engine.discussions.outcomes import decision_in
from engine.discussions.segmentation import Discussion
from engine.discussions.titles import TitleContext
from engine.models.trees import sigmoid
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance

PAGE, _LONGEST_PAGE = 5, 10  # stories
_MESSAGES_A_STORY = 40  # in a digest of several channels
_MOST_RANKED, _MOST_NEWS = 60, 12
_DISTINCTIVE = 9.5  # an idf; a commoner word that moves, such as 現状, is no subject


class Candidates(NamedTuple):
    period: Period
    messages: list[Utterance]  # all of the period's
    usual: list[Utterance]  # from before it
    storylines: list[RankedStoryline]  # the most needed first
    fading: list[TrendMessages]
    news: list[NewsItem]
    most: int  # stories to tell
    teller: Storyteller


def gather(
    store: Store,
    audience: Audience,
    channels: Sequence[str],
    period: Period,
    zone: tzinfo,
    *,
    told: Collection[str] = (),
    decisions: bool = False,
) -> Candidates:
    """With the `marks` of the stories already `told`, it is for the next page, which has stories alone."""
    reader = DigestReader(store.read, audience, channels, period)
    talks, members = reader.talks(), member_names(store.read.people().values())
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
    storylines, likeness = storylines_of(parts, sigmoid(pair_inputs(parts, setting.channel) @ joining_weights()))
    choices = ranked(storylines, likeness, [own for own in moved if own.trend.movement != "fading"], decisions)
    untold = (own for own in choices if set(told).isdisjoint(own.storyline.starts))
    best = list(islice(untold, _MOST_RANKED))
    if decisions:
        best.sort(key=lambda own: not decision_in(own.storyline.messages))
    return Candidates(
        period=period,
        messages=current,
        usual=usual,
        storylines=best,
        fading=[] if told or decisions else [own for own in moved if own.trend.movement == "fading"],
        news=[] if told else likeliest_news([talk.current for talk in talks], _MOST_NEWS),
        most=PAGE if told else _first_page(talks),
        teller=Storyteller(reader, setting, has_past=len(usual) >= FEWEST_EARLIER, seeks_decisions=decisions),
    )


def period_parts(talks: Sequence[ChannelTalk], members: frozenset[str]) -> tuple[list[Discussion], TitleContext]:
    parts, usual = parts_in(talk.current for talk in talks), Rarity.in_channels(talk.counted for talk in talks)
    return parts, TitleContext(members, usual, Rarity(part.utterances for part in parts))


def _first_page(talks: Sequence[ChannelTalk]) -> int:
    """A digest of several channels grows with them, and with their messages."""
    sizes = [len(talk.current) for talk in talks if talk.current]
    return PAGE if len(sizes) < 2 else min(max(PAGE, len(sizes) + sum(sizes) // _MESSAGES_A_STORY), _LONGEST_PAGE)


def _naming(trend: Trend, talk: ChannelTalk, period: Period) -> list[Utterance]:
    """The trend's messages, with those that a sample passed over."""
    counted = [talk.counted[at] for at in trend.messages]
    if trend.movement == "fading" or sum(period.holds(message.time) for message in talk.counted) == len(talk.current):
        return counted
    return _in_order({id(one): one for one in (*counted, *(m for m in talk.current if trend.name in m.text))}.values())


def _in_order(messages: Iterable[Utterance]) -> list[Utterance]:
    return sorted(messages, key=lambda message: message.time or 0)
