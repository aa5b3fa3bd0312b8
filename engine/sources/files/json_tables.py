"""A JSON list of objects as a table, read an object at a time. The list may lie inside an object."""

from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, open_text, storable

_MOST_KEYS = 16_384
_ADVICE = 'Give a list of objects, as in [{"text": "…"}], or name the file .jsonl if each line is an object.'


def json_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The keys are row 0, so that a row's number is its place in the list."""
    events = _parsed(path, "parse")
    prefix = next((at for at, event, _ in events if event == "start_map" and at.rpartition(".")[2] == "item"), None)
    if prefix is None:
        raise NazeError(f"{path} holds no list of objects. {_ADVICE}")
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
            cause = str(error).partition("\n")[0].rstrip(". ")[:80]
            raise NazeError(f"{path} is not JSON ({cause}). {_ADVICE}") from error


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(storable(item) for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else storable(str(value))
