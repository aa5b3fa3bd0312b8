"""Which reader a file of talk needs. Its contents decide, since many programs call everything .txt."""

from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import kind_of, read_bytes, read_lines
from engine.sources.files.pages import Page
from engine.sources.files.talk import captions, segments
from engine.sources.files.talk.minutes import read_minutes
from engine.sources.files.talk.transcript import Transcript

# Whisper's JSON has the whole text before its segments.
_STARTS = {".json": (segments.JSON_START, 2**22), **dict.fromkeys((".tsv", ".csv"), (segments.TABLE_START, 200))}


def is_recorded(path: Path) -> bool:
    """It holds captions, or a recogniser's JSON or table."""
    if kind_of(path) not in _STARTS:
        return kind_of(path) in captions.KINDS
    pattern, size = _STARTS[kind_of(path)]
    try:
        return bool(pattern.match(read_bytes(path, size).decode("ascii", "ignore").replace("\0", "")))
    except NazeError:
        return False  # whichever reader comes next says why


def read_recorded(path: Path) -> Transcript:
    readers = {".json": segments.read_json, ".tsv": segments.read_table, ".csv": segments.read_table}
    return readers.get(kind_of(path), captions.read_captions)(read_lines(path), str(path))


def read_written(page: Page, path: Path) -> Transcript:
    """Of a text, Markdown or Word file."""
    if captions.has_cues(page.text):
        return captions.read_captions(page.text, str(path))
    return segments.read_log(page.text) or read_minutes(page.text, page.headings)
