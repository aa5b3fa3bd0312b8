"""Cut a conversation into stretches. On a timeline a thread stays whole, however it interleaved by the clock."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from engine.discussions.segmentation import run_starts
from engine.text.conversation import Conversation, Utterance

_SMALLEST_BLOCK = 3  # messages; a thread with one reply is part of the talk around it
Span = tuple[int, int]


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


def on_timeline(utterances: Sequence[Utterance], shifts: list[int]) -> list[int]:
    """Where stretches start, given where the wording alone suggests a shift. A thread's ends are surer."""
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


def joined(spans: list[Span]) -> list[Span]:
    whole: list[Span] = []
    for start, end in sorted(spans):
        whole.append((whole.pop()[0] if whole and whole[-1][1] == start else start, end))
    return whole
