"""Writing documents. A document is known by its file and its id."""

import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from engine.store.database import Database
from engine.store.utterances import TITLE, Row, Utterances
from engine.text.analysis import Sentence, analyse
from engine.text.sentences import line_spans


class Document(NamedTuple):
    id: str
    text: str
    title: str = ""
    url: str = ""
    time: float | None = None

    @property
    def checksum(self) -> bytes:
        return hashlib.blake2b(json.dumps(self).encode(), digest_size=16).digest()


def rows_of(document: Document) -> list[Row]:
    rows = [Row(TITLE, document.title, title)] if (title := analyse(document.title)) else []
    lines: list[tuple[str, tuple[Sentence, ...]]] = []
    for start, end in line_spans(document.text):
        line = document.text[start:end]
        if (sentences := analyse(line)) or not lines:
            lines.append((line, sentences))
        else:  # nothing but emoji; kept, so that a quote across lines is verbatim
            lines[-1] = (lines[-1][0] + line, lines[-1][1])
    return rows + [Row(number, *line) for number, line in enumerate(lines)]


class Documents:
    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def put(self, file: str, documents: Iterable[Document], *, shared: bool) -> int:
        """Store what is new or changed, and return how many that was."""
        held = "SELECT checksum FROM sources WHERE file = ? AND name = ?"
        # Analysed before the write lock is taken, so that a running server waits as little as possible.
        changed = [(d, rows_of(d)) for d in documents if self._database.value(held, (file, d.id)) != d.checksum]
        with self._database.transaction():
            for document, rows in changed:
                self._remove("file = ? AND name = ?", (file, document.id))
                source = self._database.value(
                    "INSERT INTO sources (name, file, shared, title, url, time, checksum)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    (document.id, file, shared, document.title, document.url, document.time, document.checksum),
                )
                self._utterances.add(source, rows)
        return len(changed)

    def settle(self, file: str, ids: Iterable[str], *, shared: bool) -> int:
        """Finish a file's import: drop the documents that it no longer has, and return how many."""
        with self._database.transaction() as connection:
            connection.execute("UPDATE sources SET shared = ? WHERE file = ?", (shared, file))
            gone = "file = ? AND name NOT IN (SELECT value FROM json_each(?))"
            return self._remove(gone, (file, json.dumps(list(ids))))

    def _remove(self, condition: str, parameters: tuple[object, ...]) -> int:
        sources = self._database.rows(f"SELECT id FROM sources WHERE {condition}", parameters)
        for source in sources:
            self._utterances.remove("source = ?", source)
            self._database.rows("DELETE FROM sources WHERE id = ?", source)
        return len(sources)
