"""A channel's messages as discussions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.discussions.runs import run_starts
from engine.text.conversation import Utterance


class Discussion(NamedTuple):
    utterances: tuple[Utterance, ...]  # in order; a thread's parent first, if it was among the messages
    is_thread: bool


def said_by_people(messages: Sequence[Utterance]) -> list[Utterance]:
    return [own for message in messages if not message.is_bot and (own := message.in_own_words()).sentences]


def discussions_in(messages: Sequence[Utterance]) -> list[Discussion]:
    """`messages` are one channel's, in order. Each lands in one discussion, and those are in order of opening."""
    replies: dict[str, list[Utterance]] = defaultdict(list)
    for message in messages:
        if message.thread:
            replies[message.thread].append(message)
    timeline = [message for message in messages if not message.thread]
    parents = {message.ts: (message,) for message in timeline if message.ts in replies}
    rest = [message for message in timeline if message.ts not in parents]
    threads = [Discussion((*parents.get(ts, ()), *own), is_thread=True) for ts, own in replies.items()]
    runs = [Discussion(tuple(rest[a:b]), is_thread=False) for a, b in pairwise([*run_starts(rest), len(rest)])]
    return sorted(threads + runs, key=lambda discussion: discussion.utterances[0].time or 0)
