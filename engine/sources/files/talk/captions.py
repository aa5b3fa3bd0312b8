"""Timed cues: WebVTT, SRT and SBV."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.errors import NazeError
from engine.sources.files.talk.speakers import is_name, is_person
from engine.sources.files.talk.transcript import WORDLESS, Transcript, unwrapped

KINDS = (".vtt", ".srt", ".sbv")
_TIME = r"((?:\d{1,4}:)?[0-5]?\d:[0-5]?\d)(?:[.,](\d{1,3})\d*)?"
_TIMES = re.compile(rf"{_TIME}(?:\s*--?>\s*|(?<=\.\d\d\d),){_TIME}(?:\s+(?:[A-Za-z]\w*:\S+\s*)+)?")
_CLOCK = r"-?\d+[:：][\d:：.,]+"
_BROKEN_TIMES = re.compile(rf"{_CLOCK}\s*-->\s*(?:[\d-]\S*)?(?:\s+[!-~]+)*|\S*\s*-->\s*{_CLOCK}(?:\s+[!-~]+)*")
_ASIDE = re.compile(r"NOTE(?:\s|$)|STYLE$|REGION$|WEBVTT")
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{30,}(?:/[\d-]+)?")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_WORD_TIME = r"<\d[\d:]+\.\d+>"
# Only the tags that captions have, since programs leave a spoken < unescaped.
_MARKUP = re.compile(
    rf"<rt>[^<]*|</?(?:[cibuv]|lang|ruby|rt|font|span)(?:[.\s][^<>]*)?>|{_WORD_TIME}|\{{\\[^{{}}]*\}}|[\u200b\u200e\u200f]",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w+;")  # html.unescape alone would also read the &copy of a URL's query
_NEW_VOICE = re.compile(r"(?:>>+|＞＞|≫|[-‐–](?![\d-]))\s*")
_LABEL = re.compile(r"[\[(（【](.{1,40}?)[\])）】]\s*[:：]?\s*(.*)|([^:：]{1,60}?)\s*(?::(?![/\d])|：)\s*(.*)")


class _Cue(NamedTuple):
    start: float
    lines: list[str]


def has_cues(text: str) -> bool:
    """Whatever the file is called."""
    opening = [line.strip() for line in text.lstrip()[:2000].split("\n") if line.strip()][:6]
    return any(line.startswith("WEBVTT") for line in opening[:1]) or any(
        _TIMES.fullmatch(line) and ("-->" in line or "," in line) for line in opening
    )


def read_captions(text: str, place: str) -> Transcript:
    import webvtt

    transcript = Transcript()
    captions = webvtt.from_string(_well_formed(text, place, transcript.skipped)).captions
    cues = [_Cue(caption.start_in_seconds, caption.lines) for caption in captions]
    cues = list(_without_highlights(cues, transcript.skipped))
    cues = list(_without_repeats(cues, transcript.skipped)) if _is_rolling(cues) else cues
    has_name_lines = _has_name_lines(cues)
    labels = _speakers_in(cues)
    for start, lines in cues:
        parts = [(_plain(lines[0]), lines[1:])] if has_name_lines and len(lines) > 1 else _voices(lines)
        said = [turn for voice, own in parts for turn in _turns(voice, own, labels)]
        transcript.skipped[WORDLESS] += not said
        for speaker, words in said:
            transcript.add(speaker, words, start)
    return transcript


def _well_formed(text: str, place: str, skipped: Counter[str]) -> str:
    """As WebVTT. A parser would silently drop a cue with a faulty time, an arrow, or an empty line before its words."""
    lines = ["", *(line.strip().lstrip("\ufeff") for line in text.split("\n")), ""]
    written, has_words, is_aside = ["WEBVTT"], False, False
    filled = [(number, line) for number, line in enumerate(lines) if line]
    for (number, line), (_, following) in pairwise([*filled, (0, "")]):
        is_apart = not lines[number - 1]
        is_aside = bool(_ASIDE.match(line)) if is_apart else is_aside
        if times := _TIMES.fullmatch(line):
            written += ["", f"{times[1]}.{times[2] or 0} --> {times[3]}.{times[4] or 0}"]
            has_words = is_aside = False
        elif is_aside:
            continue
        elif _BROKEN_TIMES.fullmatch(line):
            raise NazeError(f"{place}, line {number}: times must look like 00:01:02.000 --> 00:01:05.000.")
        elif (
            _TIMES.fullmatch(following)
            and lines[number + 1]
            and ((is_apart and has_words) or len(written) == 1 or _IDENTIFIER.fullmatch(line))
        ):
            continue  # the next cue's identifier
        elif _TIMES.fullmatch(following) and is_apart and has_words and _IDENTIFIER.fullmatch(line):
            continue  # the same, in a double-spaced file
        elif len(written) > 1:
            written.append(line.replace("-->", "--&gt;").replace("[br]", " "))
            has_words = True
        elif not _IDENTIFIER.fullmatch(line) and not re.match(r"(?:Kind|Language):", line):
            skipped["lines before the first cue"] += 1
    if len(written) == 1 and skipped:
        raise NazeError(f"{place} has no cue. Each begins with times such as 00:01:02.000 --> 00:01:05.000.")
    return "\n".join(written)


def _plain(line: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", line)).replace("\xa0", " ").strip()


def _overlap(before: list[str], lines: list[str]) -> int:
    """How many lines are still on the screen above a new one."""
    old, new = [_plain(line) for line in before[-3:]], [_plain(line) for line in lines[:4]]
    return next((count for count in range(len(new) - 1, 0, -1) if old[-count:] == new[:count]), 0)


def _without_highlights(cues: list[_Cue], skipped: Counter[str]) -> Iterator[_Cue]:
    """Whisper's --highlight_words repeats a cue for each of its words, with that word underlined."""
    for _, run in groupby(cues, lambda cue: list(map(_plain, cue.lines))):
        same = list(run)
        underlines = {tuple(cue.lines) for cue in same if "<u>" in "".join(cue.lines)}
        kept = same[:1] if len(underlines) > 1 else same
        skipped["repeats that highlight another word"] += len(same) - len(kept)
        yield from kept


def _is_rolling(cues: list[_Cue]) -> bool:
    """YouTube's captions scroll, so each line is in two or three cues. Elsewhere, a repeat was said twice."""
    repeats = sum(bool(_overlap(before.lines, cue.lines)) for before, cue in pairwise(cues))
    is_timed = any(re.search(_WORD_TIME + "<c>", line) for cue in cues[:10] for line in cue.lines)
    return is_timed or (repeats > 1 and 4 * repeats >= len(cues))


def _without_repeats(cues: list[_Cue], skipped: Counter[str]) -> Iterator[_Cue]:
    for before, cue in pairwise([_Cue(0, []), *cues]):
        is_held = cue.lines == [_MARKUP.sub("", line) for line in before.lines[-len(cue.lines) :]]
        repeats = len(cue.lines) if is_held else _overlap(before.lines, cue.lines)
        skipped["repeats of scrolling lines"] += repeats
        if cue.lines[repeats:]:
            yield _Cue(cue.start, cue.lines[repeats:])


def _has_name_lines(cues: list[_Cue]) -> bool:
    """In Teams' older Word files, a cue's first line is its speaker."""
    firsts = Counter(cue.lines[0] for cue in cues if len(cue.lines) > 1)
    named = sum(
        count
        for line, count in firsts.items()
        if not re.search("[<:：(（\\[【]", line) and is_name(line) and (count > 1 or is_person(line))
    )
    return named > 1 and named >= 0.8 * len(cues) and any(map(is_person, firsts))


def _labelled(line: str) -> tuple[str, str]:
    label = _LABEL.fullmatch(line)
    return (label[1] or label[3], label[2] or label[4] or "") if label else ("", line)


def _speakers_in(cues: list[_Cue]) -> set[str]:
    """Zoom writes `Name: ` in nearly every cue. Where few have a label, it may be speech, as in 理由：."""
    lines = [_plain(line) for cue in cues if not _VOICE.search("".join(cue.lines)) for line in cue.lines]
    found = Counter(name for line in lines if is_name(name := _labelled(_unmarked(line))[0]))
    return {name for name in found if 2 * found.total() > len(cues) or is_person(name)}


def _unmarked(line: str) -> str:
    return line[mark.end() :] if (mark := _NEW_VOICE.match(line)) else line


def _voices(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Teams marks each speaker as <v Name>."""
    parts = ["", *_VOICE.split("\n".join(lines))]
    return [(_plain(voice), words.split("\n")) for voice, words in zip(parts[::2], parts[1::2], strict=True)]


def _turns(voice: str, lines: list[str], labels: set[str]) -> list[tuple[str, str]]:
    turns: list[tuple[str, list[str]]] = []
    for line in filter(None, map(_plain, lines)):
        name, words = _labelled(unmarked := _unmarked(line))
        if name in labels and not voice:
            turns.append((name, [words]))
        elif not turns or (unmarked != line and any(turns[-1][1])):
            turns.append((voice, [unmarked]))
        else:
            turns[-1][1].append(unmarked)
    return [(speaker, reduce(unwrapped, own)) for speaker, own in turns]
