"""Files of talk as conversations: JSON Lines, a table of speaker and text, minutes, or captions."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import kind_of, name_of
from engine.sources.files import json_lines, tables
from engine.sources.files.columns import Table, TableOptions
from engine.sources.files.documents import JSON_LINES, MINUTES, read_page, tables_in
from engine.sources.files.talk.reading import is_recorded, read_recorded
from engine.text.conversation import Conversation, Turn, conversation_of

_KINDS = ".jsonl, .csv, .tsv, .xlsx, .txt, .md, .docx, .pdf, .vtt, .srt, .sbv or Whisper's .json"
_log = logging.getLogger(__name__)


def read_conversations(path: Path, zone: tzinfo, options: TableOptions) -> list[Conversation]:
    kind = kind_of(path)
    skipped: Counter[str] = Counter()
    if path.is_dir() or not path.exists():
        raise NazeError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}. Name a {_KINDS} file.")
    if is_recorded(path):
        talk = read_recorded(path, zone)
    elif kind in MINUTES and (written := read_page(path, zone, skipped)[1]):
        talk = written
    elif kind in JSON_LINES:
        return json_lines.read_conversations(path, zone)
    elif kind in tables.KINDS:
        found = tables_in(path, options, skipped)
        _tell(path, skipped)
        return [conversation_of(list(_rows(table, zone)), sheet or name_of(path)) for sheet, table in found]
    else:
        raise NazeError(f"naze flow cannot read {path}. It takes {_KINDS}.")
    turns = [turn for turn in talk.turns if turn[0] or not talk.has_notes]
    skipped["lines outside anyone's turn"] = len(talk.turns) - len(turns)
    _tell(path, skipped + talk.skipped)
    return [conversation_of(turns, name_of(path))]


def _tell(place: Path | str, skipped: Counter[str]) -> None:
    for cause, count in (+skipped).items():
        _log.warning("%s: Skipped %d: %s", place, count, cause)


def _rows(table: Table, zone: tzinfo) -> Iterator[Turn]:
    for note in table.notes("speaker", "date"):
        _log.warning("%s: %s", table.place, note)
    for number, cells, text in table.texts():
        yield table.cell(cells, "speaker"), text, table.time(number, cells, zone)
    _tell(table.place, table.skipped)
