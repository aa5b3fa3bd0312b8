"""Documents and conversations in JSON Lines."""

import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, name_of, read_text, storable
from engine.sources.files.dates import parse_date
from engine.sources.slack.markup import plain_text
from engine.store.documents.document import Document
from engine.text.conversation import Conversation, Turn, conversation_of

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")  # str.splitlines also splits at U+2028, which JSON allows
_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]+)?")  # an utterance's time may count from the start of the talk
_EPOCH = re.compile(r"[0-9]{9,}(?:\.[0-9]+)?")  # shorter numbers are dates, such as 20240401
_LATEST_TIME = 1e11


def read_documents(path: Path, zone: tzinfo) -> list[Document]:
    documents: dict[str, Document] = {}
    for place, record in _records(path):
        if "utterances" in record and "text" not in record:
            name = _field(record, "id", place) or f"{name_of(path)}:{len(documents) + 1}"
            document = Document.of_turns(name, _turns(record, place, zone), _field(record, "title", place))
        else:
            name, text = _field(record, "id", place, required=True), _field(record, "text", place, required=True)
            title, url = _field(record, "title", place), _field(record, "url", place)
            document = Document(name, text, title, url, _time(record.get("date"), place, zone, _EPOCH))
        if not name:
            raise NazeError(f'{place}: "id" is empty.')
        if documents.setdefault(name, document) != document:
            raise NazeError(f'{place}: the id "{name}" is already used by another document in this file.')
    return list(documents.values())


def read_conversations(path: Path, zone: tzinfo) -> list[Conversation]:
    return [
        conversation_of(_turns(record, place, zone), _field(record, "id", place), _field(record, "title", place))
        for place, record in _records(path)
    ]


def _turns(record: dict[str, Any], place: str, zone: tzinfo) -> list[Turn]:
    said = record.get("utterances")
    if not isinstance(said, list) or not all(isinstance(item, dict) for item in said):
        raise NazeError(f'{place}: "utterances" must be a list of {{"speaker", "text"}} objects.')
    return [
        (
            _field(item, "speaker", place),
            plain_text(_field(item, "text", place, required=True)),
            _time(item.get("ts"), place, zone, _SECONDS),
        )
        for item in said
    ]


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(_LINE.finditer(read_text(path)), 1):
        if not line[1].strip("\x1a \t\u3000\ufeff"):
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line[1].lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too deep or too long")
            raise NazeError(f"{place}: not JSON ({cause}). Each line must be one whole object.") from error
        if not isinstance(record, dict):
            raise NazeError(f"{place}: each line must be one JSON object, not a list or a single value.")
        yield place, record


def _field(record: dict[str, Any], name: str, place: str, *, required: bool = False) -> str:
    value = record.get(name)
    if required and name not in record:
        raise NazeError(f'{place}: "{name}" is missing.')
    if isinstance(value, dict | list | bool):
        raise NazeError(f'{place}: "{name}" must be text.')
    text = "" if value is None else str(value)
    if len(text) > LONGEST_RECORD:
        raise NazeError(f'{place}: "{name}" is longer than {LONGEST_RECORD:,} characters. Split it.')
    return storable(text)


def _time(value: object, place: str, zone: tzinfo, in_seconds: re.Pattern[str]) -> float | None:
    if value is None or not (text := str(value).strip()):
        return None
    try:
        moment = float(text) if in_seconds.fullmatch(text) else parse_date(text, zone)
        if moment > 1000 * _LATEST_TIME:
            raise ValueError(text)
    except (ValueError, OverflowError):
        raise NazeError(f'{place}: cannot read the date "{storable(text)[:40]}". Write it as 2024-04-01.') from None
    return moment / 1000 if moment > _LATEST_TIME else moment  # JavaScript and pandas write milliseconds
