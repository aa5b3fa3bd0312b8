"""What speech recognisers write for programs: Whisper's JSON, TSV and log, and YouTube's JSON."""

import csv
import json
import re
from typing import Any

from engine.errors import NazeError
from engine.period import DAY
from engine.sources.decoding import storable
from engine.sources.files.talk.transcript import Transcript, seconds_of

_LISTS = ("segments", "transcription", "chunks", "events")  # Whisper, whisper.cpp, transformers, YouTube
JSON_START = re.compile(
    rf'\s*(?:\{{.*?"(?:{"|".join(_LISTS)})"\s*:\s*\[\s*\{{[^\]]{{0,20000}}?"(?:start|timestamps?|tStartMs)"'
    r'|\[\s*\{(?=[^{}]*"start"\s*:\s*\d)(?=[^{}]*"text")[^{}]*"(?:end|duration)")',
    re.DOTALL,
)
TABLE_START = re.compile(r'\s*"?start"?([\t,])"?end"?\1(?:"?speaker"?\1)?"?text"?\s*[\r\n]\s*"?[\d.]+"?\1')
_LONGEST_SEGMENT = 600  # seconds
_LOGGED = re.compile(r"^\s*\[\s*(\d[\d:.,]{0,15})s?\s*--?>\s*[\d:.,]+s?\s*\](.*)", re.MULTILINE)
_SPEAKER = re.compile(r"\s*[\[(]?(speaker[ _]?\w+)[\])]?:?\s", re.IGNORECASE)  # WhisperX, whisper.cpp


def read_json(text: str, place: str) -> Transcript:
    try:
        whole = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise NazeError(f"{place}, line {error.lineno}: not JSON ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise NazeError(f"{place} is not JSON: it is too deep or too long.") from error
    segments = whole if isinstance(whole, list) else next((whole[key] for key in _LISTS if key in whole), None)
    if not isinstance(segments, list):
        raise NazeError(f'{place} has no list of "segments" at its top level, as Whisper writes.')
    transcript = Transcript()
    for number, segment in enumerate(segments, 1):
        try:
            _add(transcript, segment.get("speaker"), _words(segment), _start(segment))
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            raise NazeError(f'{place}, segment {number}: expected {{"start": seconds, "text": words}}.') from None
    return transcript


def _words(segment: Any) -> str:
    is_youtube = "tStartMs" in segment
    return storable("".join(part["utf8"] for part in segment.get("segs", ())) if is_youtube else segment["text"])


def _start(segment: Any) -> float | None:
    if (milliseconds := segment.get("tStartMs", segment.get("offsets", {}).get("from"))) is not None:
        return float(milliseconds) / 1000
    start = segment.get("start", segment.get("timestamp", [None])[0])
    return None if start is None else seconds_of(start) if ":" in str(start) else float(start)


def read_table(text: str, place: str) -> Transcript:
    """Whisper's TSV quotes nothing, and whisper.cpp's CSV quotes all of its text."""
    header, *lines = text.strip().split("\n")
    style: dict[str, Any] = (
        {"delimiter": "\t", "quoting": csv.QUOTE_MINIMAL if '"' in header else csv.QUOTE_NONE} if "\t" in header else {}
    )
    rows, said = csv.DictReader([header.strip(), *lines], restval="", **style), []
    try:
        for row in rows:
            if any(str(cell).strip() for cell in row.values()):
                words = ",".join([row["text"], *row.get(None, ())]).rstrip(",")
                said.append((row.get("speaker"), words, float(row["start"]), float(row["end"] or row["start"])))
    except (ValueError, csv.Error):
        raise NazeError(f"{place}, line {rows.line_num}: expected a start and an end, then the words.") from None
    # Both count milliseconds, but people's scripts write seconds.
    per_second = 1000 if any(end - start > _LONGEST_SEGMENT for *_, start, end in said) else 1
    transcript = Transcript()
    for speaker, words, start, _ in said:
        _add(transcript, speaker, words, start / per_second)
    return transcript


def read_log(text: str) -> Transcript | None:
    """What Whisper prints as it works, such as `[00:00.000 --> 00:03.500] words`. None if that is not most of it."""
    logged, lines = _LOGGED.findall(text), sum(bool(line.strip()) for line in text.split("\n"))
    if not logged or len(logged) < min(lines / 2, 10):
        return None
    transcript = Transcript()
    transcript.skipped["other lines of the recogniser's log"] = lines - len(logged)
    for start, words in logged:
        _add(transcript, None, words, seconds_of(start))
    return transcript


def _add(transcript: Transcript, speaker: object, words: str, start: float | None) -> None:
    if speaker is None and (label := _SPEAKER.match(words)):
        speaker, words = label[1], words[label.end() :]
    name = "" if speaker is None else storable(str(speaker))
    transcript.add(name, words, int(start) if start is not None and 0 <= start < DAY else None)
