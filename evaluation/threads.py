"""The corpus's chats as a Slack export, with a thread for each, to compare the same talk in two forms."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path

from evaluation.data import Row

_SPEAKERS = {"realpersonachat": 2, "multipartychat": 3}  # the corpus drops their names, so they take turns
_MEMBERS = 60
_FIRST_CHAT, _BETWEEN_CHATS = 1_600_000_000, 3600  # seconds


def is_chat(document: str) -> bool:
    return document.partition(":")[0] in _SPEAKERS


class ChatThreads:
    """A message's `ts` tells its chat, and after the point its line's offset, so labels on the corpus still apply."""

    def __init__(self, corpus: Mapping[str, str]) -> None:
        self._corpus = corpus
        self._chats = [document for document in corpus if is_chat(document)]

    def line_of(self, message: str) -> tuple[str, int]:
        """The document and offset of a message named `channel/ts`."""
        seconds, offset = map(int, message.rpartition("/")[2].split("."))
        return self._chats[(seconds - _FIRST_CHAT) // _BETWEEN_CHATS], offset

    def write_export(self, path: Path) -> Path:
        days: dict[str, list[Row]] = defaultdict(list)
        for number, document in enumerate(self._chats):
            channel, start = document.partition(":")[0], _FIRST_CHAT + number * _BETWEEN_CHATS
            days[f"{channel}/{datetime.fromtimestamp(start, UTC):%Y-%m-%d}.json"] += self._messages(number, start)
        files = {
            "users.json": [{"id": _member(at), "name": f"member{at}"} for at in range(_MEMBERS)],
            "channels.json": [{"id": f"C{at:08}", "name": name} for at, name in enumerate(_SPEAKERS)],
        }
        with zipfile.ZipFile(path, "w") as export:
            for name, rows in (files | days).items():
                export.writestr(name, json.dumps(rows, ensure_ascii=False))
        return path

    def _messages(self, number: int, start: int) -> Iterator[Row]:
        document = self._chats[number]
        lines, speakers = self._corpus[document].split("\n"), _SPEAKERS[document.partition(":")[0]]
        offsets = accumulate((len(line) + 1 for line in lines), initial=0)
        for turn, (line, offset) in enumerate(zip(lines, offsets, strict=False)):
            yield {
                "type": "message",
                "user": _member((7 * number + turn % speakers) % _MEMBERS),
                "text": line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                "ts": f"{start}.{offset:06}",
                "thread_ts": f"{start}.000000",
            }


def _member(number: int) -> str:
    return f"U{number:08}"
