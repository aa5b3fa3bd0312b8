"""The one place that cuts talk into discussions: threads, and runs of a timeline on one subject.

A run ends after a pause, unless the talk picks up its own words again. Search takes these discussions as they are.
A digest cuts long runs further with `cut_at_pauses`, and a flow adds its topic shifts with `segment_starts`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.discussions.skimming import skimmed
from engine.models import clear_on_reload
from engine.period import DAY
from engine.text.background import background
from engine.text.conversation import Conversation, Utterance
from engine.text.terms import STOP_WORDS
from engine.text.words import NOUNS

_PAUSE = 30 * 60  # seconds; anything sooner is taken for a reply
_SILENCE = 2 * DAY  # and anything later for a new start
_LONG_PAUSE = 3 * 3600
_LONGEST_RUN = 60  # messages
_LOOKED_BACK = 6  # messages
_TELLING = 0.75  # a word's weight

_SMALLEST_BLOCK = 3  # messages; a thread with one reply is part of the talk around it


class Discussion(NamedTuple):
    utterances: tuple[Utterance, ...]  # in order; a thread's parent first, if it was among the messages
    is_thread: bool


def said_by_people(messages: Sequence[Utterance]) -> list[Utterance]:
    return [skimmed(own) for message in messages if not message.is_bot and (own := message.in_own_words()).sentences]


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


def run_starts(timeline: Sequence[Utterance]) -> list[int]:
    """`timeline` is consecutive messages of one channel, without replies."""
    starts = [0] if timeline else []
    named = cache(lambda at: telling_words(timeline[at]))
    for at in range(1, len(timeline)):
        pause = (timeline[at].time or 0) - (timeline[at - 1].time or 0)
        earlier = range(max(starts[-1], at - _LOOKED_BACK), at)
        if pause > _SILENCE or (pause > _PAUSE and not _continues(timeline, at, earlier, named)):
            starts.append(at)
    return starts


def cut_at_pauses(discussion: Discussion) -> list[Discussion]:
    """A run that rambles on, cut at its long pauses. A thread stays whole."""
    if discussion.is_thread:
        return [discussion]
    run = discussion.utterances
    pauses = np.diff([utterance.time or 0 for utterance in run])
    cuts = set(np.flatnonzero(pauses > _LONG_PAUSE).tolist())
    if len(run) > _LONGEST_RUN:  # Talk that never lets up is cut at each pause that is the longest around.
        around = sliding_window_view(np.pad(pauses, _LONGEST_RUN // 2, "symmetric")[:-1], _LONGEST_RUN)
        longest = np.flatnonzero(pauses == around.max(axis=1)).tolist()
        cuts.update(at for before, at in pairwise([-_LONGEST_RUN, *longest]) if at - before > 1)
    bounds = [0, *(at + 1 for at in sorted(cuts)), len(run)]
    return [Discussion(run[start:end], is_thread=False) for start, end in pairwise(bounds)]


def segment_starts(utterances: Sequence[Utterance], shifts: Sequence[int]) -> list[int]:
    """Where discussions start in talk that is ordered `as_slack_shows`, given where its wording suggests a shift.

    On a timeline a thread stays whole, since its ends are surer than any shift.
    """
    if not is_timeline(utterances):
        return [0, *shifts]
    starts, inside, loose, at = {0}, set[int](), [], 0
    for _, own in groupby(utterances, place_of):
        end = at + len(list(own))
        if end - at >= _SMALLEST_BLOCK:
            starts |= {at, end}
            inside.update(range(at - 1, end + 2))
        else:
            loose.append(at)
        at = end
    runs = (loose[run] for run in run_starts([utterances[at] for at in loose]))
    return sorted({*starts, *runs, *(shift for shift in shifts if shift not in inside)} - {len(utterances)})


def telling_words(utterance: Utterance) -> set[str]:
    return {
        word.key
        for sentence in utterance.sentences
        for word in sentence.words
        if word.pos in NOUNS and _is_telling(word.key)
    }


def _continues(timeline: Sequence[Utterance], at: int, earlier: range, named: Callable[[int], set[str]]) -> bool:
    """It answers someone, names nothing of its own, or names something that was just named."""
    text = timeline[at].text
    if text.startswith((">", "＞")) or any(f"@{timeline[other].speaker}" in text for other in earlier):
        return True
    return not named(at) or any(named(at) & named(other) for other in reversed(earlier))


@lru_cache(maxsize=1 << 16)
def _is_telling(key: str) -> bool:
    return key not in STOP_WORDS and background().weight(key) > _TELLING


clear_on_reload(_is_telling.cache_clear)


def place_of(utterance: Utterance) -> str:
    """The ts at which Slack shows it in the channel: a reply is under its parent."""
    return utterance.thread or utterance.ts


def as_slack_shows(conversation: Conversation) -> Conversation:
    """Each thread's replies follow their parent."""
    return replace(
        conversation, utterances=tuple(sorted(conversation.utterances, key=lambda u: float(place_of(u) or 0)))
    )


def is_timeline(utterances: Sequence[Utterance]) -> bool:
    return len(set(map(place_of, utterances))) > 1
