"""Documents and conversations in JSON Lines."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Container, Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, lines_in, name_of, storable
from engine.sources.files.dates import parse_date, parse_serial
from engine.sources.files.spool import Spool
from engine.sources.slack.markup import plain_text
from engine.store.documents.document import Document
from engine.text.conversation import Conversation, Turn, conversation_of

_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]+)?")  # an utterance's time may count from the start of the talk
_EPOCH = re.compile(r"[0-9]{9,}(?:\.[0-9]+)?")  # shorter numbers are dates, such as 20240401
_LATEST_TIME = 1e11


def read_documents(path: Path, zone: tzinfo, skipped: Counter[str]) -> Spool:
    """Only a hash of each id is held. If any repeats, the file is read again to compare those documents."""
    hashes, file = array("q"), name_of(path)

    def documents(doubtful: Container[int]) -> Iterator[Document]:
        seen: dict[str, int] = {}
        skipped.clear()
        for number, (place, record) in enumerate(_records(path), 1):
            document = _document(record, place, zone, f"{file}:{number}")
            hashes.append(hash(document.id))
            if hashes[-1] in doubtful:
                if seen.get(document.id) == document.checksum:
                    skipped["repeated lines"] += 1
                    continue
                if seen.setdefault(document.id, document.checksum) != document.checksum:
                    raise NazeError(
                        f'{place}: the id "{document.id}" is already used by another document in this file.'
                    )
            if document.text.strip():
                yield document
            else:
                skipped["without text"] += 1

    spool = Spool(documents(()))
    ordered = np.sort(hashes)
    repeated = set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
    return Spool(documents(repeated)) if repeated else spool


def _document(record: dict[str, Any], place: str, zone: tzinfo, unnamed: str) -> Document:
    if "utterances" in record and "text" not in record:
        name = _field(record, "id", place) or unnamed
        return Document.of_turns(name, _turns(record, place, zone), _field(record, "title", place))
    name, text = _field(record, "id", place, required=True), _field(record, "text", place, required=True)
    if not name:
        raise NazeError(f'{place}: "id" is empty.')
    title, url = _field(record, "title", place), _field(record, "url", place)
    return Document(name, text, title, url, _time(record.get("date"), place, zone, _EPOCH))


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
    for number, line in enumerate(lines_in(path), 1):
        if not line.strip("\n\x1a \t\u3000\ufeff"):
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line.rstrip("\n").lstrip("\ufeff"), strict=False)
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
        moment = float(text) if in_seconds.fullmatch(text) else parse_serial(text, zone) or parse_date(text, zone)
        if moment > 1000 * _LATEST_TIME:
            raise ValueError(text)
    except (ValueError, OverflowError):
        raise NazeError(f'{place}: cannot read the date "{storable(text)[:40]}". Write it as 2024-04-01.') from None
    return moment / 1000 if moment > _LATEST_TIME else moment  # JavaScript and pandas write milliseconds
