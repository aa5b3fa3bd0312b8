"""What a digest reads. All of the period is read, but in a very busy channel words are counted on even samples."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.digest.trends import usual_period
from engine.discussions.segmentation import said_by_people
from engine.period import Period
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.conversation import Utterance

_MOST_COUNTED = 4000  # messages of one channel, in the period and again before it
_SLICES = 16


class ChannelTalk(NamedTuple):
    current: list[Utterance]
    counted: list[Utterance]  # of the usual period, and then of this one


class DigestReader:
    def __init__(self, read: ChannelReader, audience: Audience, channels: Sequence[str], period: Period) -> None:
        self._read, self._audience, self._period = read, audience, period
        self._channels = list(filter(audience.reads, channels))

    def talks(self) -> list[ChannelTalk]:
        return list(map(self._talk, self._channels))

    def _talk(self, channel: str) -> ChannelTalk:
        # In slices, so that the rows behind the messages are never all in memory at once.
        bounds = np.linspace(*self._period, _SLICES + 1).tolist()
        slices = (self._read.timeline(self._audience, channel, Period(*own), replies=True) for own in pairwise(bounds))
        current = [message for own in slices for message in said_by_people(own.utterances)]
        usual = self._read.sample(self._audience, channel, usual_period(self._period), _MOST_COUNTED)
        return ChannelTalk(current, said_by_people(usual) + current[:: math.ceil(len(current) / _MOST_COUNTED) or 1])

    def parent_of(self, reply: Utterance) -> Utterance | None:
        """If it is from before the period."""
        if not reply.thread or self._period.holds(posted := float(reply.thread)):
            return None
        found = self._read.timeline(self._audience, reply.origin.channel, Period(posted, posted + 1e-6))
        return next(iter(said_by_people(found.utterances)), None)

    def times_named_before(self, name: str) -> int:
        usual = usual_period(self._period)
        return sum(self._read.count_holding(self._audience, channel, usual, name) for channel in self._channels)
