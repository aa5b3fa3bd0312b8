"""Which of a channel's talk to chart when nobody says."""

from collections import Counter
from dataclasses import replace
from datetime import tzinfo

from engine.period import Period, day_of
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.conversation import MOST_UTTERANCES, Conversation
from engine.topics.flow import FEWEST_UTTERANCES

_LOOKED_AT = 150  # messages


def without_bots(conversation: Conversation) -> Conversation:
    return replace(conversation, utterances=tuple(u for u in conversation.utterances if not u.is_bot))


def latest_active_day(read: ChannelReader, audience: Audience, channel: str, zone: tzinfo) -> Conversation:
    """The last day with enough talk for a chart; in a quiet channel, its latest messages."""
    recent = without_bots(read.timeline(audience, channel, replies=True, last=_LOOKED_AT))
    days = Counter(day_of(utterance.time or 0, zone) for utterance in recent.utterances)
    if not (active := [day for day, count in days.items() if count >= FEWEST_UTTERANCES]):
        return recent
    return read.timeline(
        audience,
        channel,
        Period.of_days(active[-1], active[-1], zone),
        replies=True,
        last=MOST_UTTERANCES + 1,
    )
