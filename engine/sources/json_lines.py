"""Documents and conversations in JSON Lines."""

import json
import math
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.sources.dates import parse_date
from engine.sources.decoding import LONGEST_RECORD, read_text, storable
from engine.sources.slack_message import TS, plain_text
from engine.store.documents import Document
from engine.text.conversation import Conversation, conversation_of

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")  # str.splitlines also splits at U+2028, which JSON allows
_LATEST_TIME = 1e11


def read_documents(path: Path, zone: tzinfo) -> list[Document]:
    documents: dict[str, Document] = {}
    for place, record in _records(path):
        name, text = _field(record, "id", place, required=True), _field(record, "text", place, required=True)
        if len(text) > LONGEST_RECORD:
            raise NazeError(f"{place}: the text is longer than {LONGEST_RECORD:,} characters. Split it.")
        title, url = _field(record, "title", place), _field(record, "url", place)
        document = Document(name, text, title, url, _time(record.get("date"), place, zone))
        if documents.setdefault(name, document) != document:
            raise NazeError(f'{place}: the id "{name}" is already used by another document in this file.')
    return list(documents.values())


def read_conversations(path: Path, zone: tzinfo) -> list[Conversation]:
    conversations = []
    for place, record in _records(path):
        said = record.get("utterances")
        if not isinstance(said, list) or not all(isinstance(item, dict) for item in said):
            raise NazeError(f'{place}: "utterances" must be a list of {{"speaker", "text"}} objects.')
        turns = [
            (
                _field(item, "speaker", place),
                plain_text(_field(item, "text", place, required=True)),
                _time(item.get("ts"), place, zone),
            )
            for item in said
        ]
        conversations.append(conversation_of(turns, _field(record, "id", place), _field(record, "title", place)))
    return conversations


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
    if value is None and required:
        raise NazeError(f'{place}: "{name}" is missing.')
    if isinstance(value, dict | list | bool):
        raise NazeError(f'{place}: "{name}" must be text.')
    return "" if value is None else storable(str(value))


def _time(value: object, place: str, zone: tzinfo) -> float | None:
    if value is None or value == "":
        return None
    text = str(value)
    try:
        is_epoch = TS.fullmatch(text) and not re.fullmatch(r"\d{4}|\d{8}", text)
        moment = float(text) if is_epoch or isinstance(value, float) else parse_date(text, zone)
        if not math.isfinite(moment) or abs(moment) > _LATEST_TIME:
            raise ValueError(text)
    except (ValueError, OverflowError):
        raise NazeError(f'{place}: cannot read the date "{storable(text)[:40]}". Write it as 2024-04-01.') from None
    return moment
