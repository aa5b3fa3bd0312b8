"""What every reader of talk returns, and the notation that they share."""

import re
from collections import Counter
from dataclasses import dataclass, field

from engine.text.conversation import Turn

SOUNDS = "notes of sounds and stage directions"
WORDLESS = "turns without words"
_SOUND = re.compile(
    r"[\[［(（〔]\s*(?:音楽|拍手|笑い?|笑い声|一同笑い?|歓声|無音|沈黙|雑音|咳|聞き取り不能|聞き取れず|BGM"
    r"|music|applause|laughter|laughs|silence|inaudible|crosstalk|blank_audio)\s*[\]］)）〕]|^[♪♫～~\s]*[♪♫][～~\s]*$",
    re.IGNORECASE,
)
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


@dataclass
class Transcript:
    turns: list[Turn] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    has_notes: bool = False  # its turns without a speaker are a clerk's, such as a summary
    is_surely_talk: bool = True  # prose and lists have colons too
    is_dated: bool = False  # a chat's log, in which every turn has its date

    def add(self, speaker: str, text: str, time: float | None) -> None:
        words, sounds = _SOUND.subn("", text)
        self.skipped[SOUNDS] += sounds
        if words := words.strip():
            self.turns.append((" ".join(speaker.split()), words, time))
        elif not sounds:
            self.skipped[WORDLESS] += 1


def unwrapped(first: str, second: str) -> str:
    """Two parts of a line that was broken to fit.

    >>> unwrapped("予定は", "Google"), unwrapped("Google", "Calendar")
    ('予定はGoogle', 'Google Calendar')
    """
    is_spaced = first and second and not _UNSPACED.search(first[-1] + second[0])
    return f"{first} {second}" if is_spaced else first + second


def seconds_of(clock: str) -> int:
    """Two parts are minutes and seconds.

    >>> seconds_of("1:04"), seconds_of("01:00:04,500")
    (64, 3604)
    """
    parts = re.findall(r"\d+", re.sub(r"[.,]\d+", "", clock))
    return sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
