"""A JSON list of objects as a table, read as a stream. Lists inside an object are like a workbook's sheets."""

import re
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, open_text, storable

_MOST_KEYS, _MOST_LISTS = 16_384, 100
_ADVICE = 'Give a list of objects, as in [{"text": "…"}], or name the file .jsonl if each line is an object.'


def json_lists(path: Path) -> dict[str, str]:
    """The name of each outermost list of objects, by ijson's prefix for its entries."""
    lists: dict[str, str] = {}
    for at, event, _ in _parsed(path, "parse"):
        name, _, last = at.rpartition(".")
        if event == "start_map" and last == "item" and not any(at.startswith(f"{outer}.") for outer in lists):
            lists[at] = storable(name)
            if not name:  # the whole file
                break
            if len(lists) > _MOST_LISTS:
                raise NazeError(f"{path} holds more than {_MOST_LISTS} lists. {_ADVICE}")
    if not lists:
        raise NazeError(
            f"{path} holds no list of objects. {_ADVICE} For a transcript, save it as verbose_json or .srt."
        )
    return lists


def json_rows(path: Path, prefix: str) -> Iterator[tuple[int, list[str]]]:
    """The keys are row 0, so that a row's number is its place in the list."""
    keys: dict[str, None] = {}
    for number, record in enumerate(_parsed(path, "items", prefix), 1):
        if not isinstance(record, dict):
            raise NazeError(f"{path}: entry {number} is not an object. {_ADVICE}")
        keys.update(dict.fromkeys(record))
        if len(keys) > _MOST_KEYS:
            raise NazeError(f"{path} has more than {_MOST_KEYS:,} different keys. {_ADVICE}")
    yield 0, list(map(storable, keys))
    for number, record in enumerate(_parsed(path, "items", prefix), 1):
        cells = [_cell(record.get(key)) for key in keys]
        if any(len(cell) > LONGEST_RECORD for cell in cells):
            raise NazeError(f"{path}: entry {number} has a text longer than {LONGEST_RECORD:,} characters. Split it.")
        yield number, cells


def _parsed(path: Path, method: str, *arguments: str) -> Iterator[Any]:
    import ijson

    with open_text(path) as text:
        try:
            yield from getattr(ijson, method)(SimpleNamespace(read=lambda size: text.read(size).encode()), *arguments)
        except (ijson.JSONError, ArithmeticError) as error:
            cause = re.split(r"\n|\\n", str(error))[0].removeprefix("b'").rstrip(". ")[:80]  # ijson may give bytes
            raise NazeError(f"{path} is not JSON ({cause}). {_ADVICE}") from error


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(storable(item) for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else storable(str(value))
