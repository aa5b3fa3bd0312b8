"""Which of a channel's talk to chart, in Slack and at the terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from engine.discussions.key_terms import Rarity
from engine.discussions.segmentation import discussions_in, place_of, said_by_people
from engine.flow.flow import FEWEST_UTTERANCES
from engine.period import ALWAYS, Period, day_of
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.conversation import MOST_UTTERANCES, Conversation

_LOOKED_AT = 150  # messages
_USUAL = 600
_WORTH_A_SUMMARY = 4


def usual_talk(read: ChannelReader, audience: Audience, talk: Conversation) -> Rarity:
    """How common words were in its channel, up to its end."""
    if not talk.utterances:
        return Rarity()
    until = Period(ALWAYS.start, max(utterance.time or 0 for utterance in talk.utterances) + 1)
    lately = read.timeline(audience, talk.utterances[0].origin.channel, until, replies=True, bots=False, last=_USUAL)
    return Rarity.in_channels([said_by_people(lately.utterances)])


def talk_to_chart(
    read: ChannelReader, audience: Audience, channel: str, thread: str, period: Period, zone: tzinfo
) -> Conversation:
    """What people said within the period, in the thread or else the channel; given neither, on the latest active day.

    A channel gives at most one message more than a chart takes, so that callers can tell.
    """
    if thread:
        talk = _without_bystanders(read.thread(audience, channel, thread))
    elif period == ALWAYS:
        talk = _latest_active_day(read, audience, channel, zone)
    else:
        talk = _timeline(read, audience, channel, period)
    inside = (u for u in talk.utterances if period.holds(u.time))
    return replace(talk, utterances=tuple(inside))


def latest_discussion(talk: Conversation) -> Conversation:
    """The one that was last added to, passing over those too short to sum up."""
    discussions = [discussion.utterances for discussion in discussions_in(talk.utterances)]
    latest = max(discussions, key=lambda own: (len(own) >= _WORTH_A_SUMMARY, own[-1].time or 0), default=())
    return replace(talk, utterances=latest)


def only_spans(talk: Conversation, spans: Sequence[Period], *, in_thread: bool) -> Conversation:
    """On a timeline, a reply is in the span that its parent is in."""
    places = ((u, u.time if in_thread else float(place_of(u))) for u in talk.utterances)
    return replace(talk, utterances=tuple(u for u, place in places if any(span.holds(place) for span in spans)))


def _without_bystanders(thread: Conversation) -> Conversation:
    """A bot takes part in a thread if it opened it, as an alert does, or if someone spoke to it."""
    typed = " ".join(said.text for said in thread.utterances if not said.is_bot)
    bots = {said.speaker for said in thread.utterances if said.is_bot}
    called = {bot for bot in bots if bot and f"@{bot}" in typed}
    kept = (said for said in thread.utterances if not (said.is_bot and said.thread) or said.speaker in called)
    return replace(thread, utterances=tuple(kept))


def _latest_active_day(read: ChannelReader, audience: Audience, channel: str, zone: tzinfo) -> Conversation:
    """The last day with enough talk for a chart; in a quiet channel, its latest messages."""
    recent = read.timeline(audience, channel, replies=True, bots=False, last=_LOOKED_AT)
    days = Counter(day_of(utterance.time or 0, zone) for utterance in recent.utterances)
    if not (active := [day for day, count in days.items() if count >= FEWEST_UTTERANCES]):
        return recent
    return _timeline(read, audience, channel, Period.of_days(active[-1], active[-1], zone))


def _timeline(read: ChannelReader, audience: Audience, channel: str, period: Period) -> Conversation:
    return read.timeline(audience, channel, period, replies=True, bots=False, last=MOST_UTTERANCES + 1)
