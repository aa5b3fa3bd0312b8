"""Where one run of a timeline ends and the next begins: after a pause, unless the talk picks up its own words again."""

from collections.abc import Sequence
from functools import lru_cache

from engine.models import clear_on_reload
from engine.period import DAY
from engine.text.background import background
from engine.text.conversation import Utterance
from engine.text.terms import STOP_WORDS
from engine.text.words import NOUNS, Word

_PAUSE = 30 * 60  # seconds; anything sooner is taken for a reply
_SILENCE = 2 * DAY  # and anything later for a new start
_LOOKED_BACK = 6  # messages
_TELLING = 0.75  # a word's weight


def run_starts(timeline: Sequence[Utterance]) -> list[int]:
    """`timeline` is consecutive messages of one channel, without replies."""
    starts = [0] if timeline else []
    for at in range(1, len(timeline)):
        pause = (timeline[at].time or 0) - (timeline[at - 1].time or 0)
        earlier = timeline[max(starts[-1], at - _LOOKED_BACK) : at]
        if pause > _SILENCE or (pause > _PAUSE and not _continues(timeline[at], earlier)):
            starts.append(at)
    return starts


def telling_words(utterance: Utterance) -> set[str]:
    return {word.key for sentence in utterance.sentences for word in sentence.words if _is_telling(word)}


def _continues(message: Utterance, earlier: Sequence[Utterance]) -> bool:
    """It answers someone, names nothing of its own, or names something that was just named."""
    if message.text.startswith((">", "＞")) or any(f"@{other.speaker}" in message.text for other in earlier):
        return True
    named = telling_words(message)
    return not named or any(named & telling_words(other) for other in reversed(earlier))


@lru_cache(maxsize=1 << 16)
def _is_telling(word: Word) -> bool:
    return word.pos in NOUNS and word.key not in STOP_WORDS and background().weight(word.key) > _TELLING


clear_on_reload(_is_telling.cache_clear)
