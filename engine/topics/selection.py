"""Which of a channel's talk to chart, in Slack and at the terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from engine.period import ALWAYS, Period, day_of
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.conversation import MOST_UTTERANCES, Conversation
from engine.topics.flow import FEWEST_UTTERANCES

_LOOKED_AT = 150  # messages


def without_bots(conversation: Conversation) -> Conversation:
    return replace(conversation, utterances=tuple(u for u in conversation.utterances if not u.is_bot))


def talk_to_chart(
    read: ChannelReader, audience: Audience, channel: str, thread: str, periods: Sequence[Period], zone: tzinfo
) -> Conversation:
    """What was said within the periods, in the thread or else the channel; given neither, on the latest active day.

    It includes bots. A channel gives at most one message more than a chart takes, so that callers can tell.
    """
    whole = Period(min(period.start for period in periods), max(period.end for period in periods))
    if thread:
        talk = read.thread(audience, channel, thread)
    elif whole == ALWAYS:
        talk = _latest_active_day(read, audience, channel, zone)
    else:
        talk = _timeline(read, audience, channel, whole)
    inside = (u for u in talk.utterances if any(period.holds(u.time) for period in periods))
    return replace(talk, utterances=tuple(inside))


def _latest_active_day(read: ChannelReader, audience: Audience, channel: str, zone: tzinfo) -> Conversation:
    """The last day with enough talk for a chart; in a quiet channel, its latest messages."""
    recent = without_bots(read.timeline(audience, channel, replies=True, last=_LOOKED_AT))
    days = Counter(day_of(utterance.time or 0, zone) for utterance in recent.utterances)
    if not (active := [day for day, count in days.items() if count >= FEWEST_UTTERANCES]):
        return recent
    return _timeline(read, audience, channel, Period.of_days(active[-1], active[-1], zone))


def _timeline(read: ChannelReader, audience: Audience, channel: str, period: Period) -> Conversation:
    return read.timeline(audience, channel, period, replies=True, last=MOST_UTTERANCES + 1)
