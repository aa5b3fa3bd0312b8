"""The scored cases, which are ids and offsets, and the folder that holds the text they point to."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Messages = dict[str, Row]  # by `channel/ts`, which is how naze names a message

CASES = Path(__file__).parent / "cases"
WORKSPACES = ("dd2030", "haskell-jp", "vim-jp")
_TALK = (None, "thread_broadcast")  # the subtypes that a person wrote


class EvaluationError(Exception):
    """A task cannot be scored, for a reason that the operator can mend."""


def read_rows(path: Path) -> list[Row]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines() if line.strip()]


def read_cases(name: str) -> list[Row]:
    return read_rows(CASES / f"{name}.jsonl")


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def excerpt(text: str, span: Sequence[int]) -> str:
    """The words at `[start, end, checksum]`. Other user ids in a copy of an export shift them, so they are sought."""
    start, end, expected = span
    for at in (start, *range(len(text))):
        if checksum(words := text[at : at + end - start]) == expected:
            return words
    raise EvaluationError(f"The message 「{text[:40]}」 lacks the words that were labelled at {start}–{end}.")


def talk(messages: Messages) -> dict[str, str]:
    """What people wrote, without notices and bots' posts."""
    return {place: message["text"] for place, message in messages.items() if message.get("subtype") in _TALK}


class Data:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._messages: dict[str, Messages] = {}

    def path(self, name: str) -> Path:
        if not (path := self._folder / name).exists():
            raise EvaluationError(f"{path} is missing. docs/evaluation.md says what each task needs.")
        return path

    def rows(self, name: str) -> list[Row]:
        return read_rows(self.path(name))

    def export(self, workspace: str) -> Path:
        return self.path(f"slack/{workspace}-export.zip")

    def messages(self, workspace: str) -> Messages:
        if workspace not in self._messages:
            with zipfile.ZipFile(self.export(workspace)) as export:
                self._messages[workspace] = _ById(
                    (f"{day.split('/')[0]}/{message['ts']}", message)
                    for day in export.namelist()
                    if "/" in day and day.endswith(".json")
                    for message in json.loads(export.read(day))
                )
        return self._messages[workspace]

    def by_id(self, name: str) -> dict[str, Row]:
        return _ById((row["id"], row) for row in self.rows(name))

    @cached_property
    def corpus(self) -> dict[str, str]:
        files = sorted(self.path("corpus").glob("*.jsonl.gz"))
        return _ById((document["id"], document["text"]) for file in files for document in read_rows(file))

    @cached_property
    def survey_answers(self) -> dict[str, Row]:
        return _ById(
            (answer["id"], answer) for survey in self.rows("why/surveys.jsonl") for answer in survey["answers"]
        )


class _ById(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        raise EvaluationError(f"The data lacks {key}. docs/training.md says how to build it.")
