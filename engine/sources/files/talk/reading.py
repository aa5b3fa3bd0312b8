"""Which reader a file of talk needs. Its contents decide, since many programs call everything .txt."""

from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import kind_of, read_bytes, read_lines
from engine.sources.files.chats.json_messages import holds_messages, read_messages
from engine.sources.files.chats.line import read_line
from engine.sources.files.pages import Page
from engine.sources.files.spacing import closed_up, speech_without_spacing
from engine.sources.files.talk import captions, segments
from engine.sources.files.talk.transcript import Transcript

# Whisper's JSON has the whole text before its segments.
_STARTS = {".json": (segments.JSON_START, 2**22), **dict.fromkeys((".tsv", ".csv"), (segments.TABLE_START, 200))}


def is_recorded(path: Path) -> bool:
    """It holds captions, a recogniser's JSON or table, or a chat service's JSON."""
    if holds_messages(path):
        return True
    if kind_of(path) not in _STARTS:
        return kind_of(path) in captions.KINDS
    pattern, size = _STARTS[kind_of(path)]
    try:
        return bool(pattern.match(read_bytes(path, size).decode("ascii", "ignore").replace("\0", "")))
    except NazeError:
        return False  # whichever reader comes next says why


def read_recorded(path: Path, zone: tzinfo) -> Transcript:
    if holds_messages(path):
        return read_messages(path, zone)
    readers = {".json": segments.read_json, ".tsv": segments.read_table, ".csv": segments.read_table}
    return _without_spacing(readers.get(kind_of(path), captions.read_captions)(read_lines(path), str(path)))


def read_logged(page: Page, path: Path, zone: tzinfo) -> Transcript | None:
    """Of a text that a program wrote: captions, LINE's saved talk or a recogniser's log. None for any other."""
    if talk := read_line(page.text, zone, str(path)):
        return talk
    if captions.has_cues(page.text):
        return _without_spacing(captions.read_captions(page.text, str(path)))
    return (log := segments.read_log(page.text)) and _without_spacing(log)


def _without_spacing(talk: Transcript) -> Transcript:
    texts = speech_without_spacing([text for _, text, _ in talk.turns])
    talk.turns = [(_name(who), text, time) for (who, _, time), text in zip(talk.turns, texts, strict=True)]
    return talk


def _name(speaker: str) -> str:
    return closed_up(speaker) if all(len(part) == 1 for part in speaker.split()) else speaker
