"""Features of a ⟨term, utterance⟩ pair beyond the window sums.

Most references in Japanese talk are それ or nothing at all. A term therefore fades when other things are
named, more than when time passes: it is carried through replies that name nothing.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.saliency.history import MentionHistory

_LONGEST_SEEN = 40  # words in an utterance; longer ones are rare in the training dialogues


def _title(history: MentionHistory) -> Floats:
    return history.mentions.in_title[history.term].astype(float)


def _rivals(history: MentionHistory) -> Floats:
    """How many things have been named since this one last was."""
    things = np.cumsum(history.mentions.is_thing)
    last_named = np.searchsorted(history.mentions.utterance, history.utterance, side="right") - 1
    return np.asarray(np.log1p(things[last_named] - things[history.latest], dtype=float))


def _pointed_at(history: MentionHistory) -> Floats:
    """The utterance says それ, and the term was among the last named."""
    is_later = history.mentions.utterance[history.latest] < history.utterance
    return np.where(is_later & history.mentions.does("points_back")[history.utterance], np.exp(-_rivals(history)), 0.0)


def _brevity(history: MentionHistory) -> Floats:
    """A short reply leaves the subject where it was."""
    return -np.log1p(np.minimum(history.mentions.sizes[history.utterance], _LONGEST_SEEN), dtype=float)


def _current(history: MentionHistory) -> Floats:
    return np.where(history.mentions.utterance[history.latest] == history.utterance, 1.0, 0.0)


def _words_since(history: MentionHistory) -> Floats:
    spoken = np.cumsum(history.mentions.sizes)
    return np.asarray(
        np.log1p(spoken[history.utterance] - spoken[history.mentions.utterance[history.latest]], dtype=float)
    )


def _asked_about(history: MentionHistory) -> Floats:
    """A question invites an answer about what it names."""
    return _current(history) * history.mentions.does("asks")[history.utterance]


def _request(history: MentionHistory) -> Floats:
    """What follows a request is mostly a bare yes."""
    return history.mentions.does("requests")[history.utterance].astype(float)


CUES: dict[str, Callable[[MentionHistory], Floats]] = {
    "title": _title,
    "rivals": _rivals,
    "pointed_at": _pointed_at,
    "brevity": _brevity,
    "current": _current,
    "words_since": _words_since,
    "asked_about": _asked_about,
    "request": _request,
}
