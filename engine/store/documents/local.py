"""Documents in SQLite."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from engine.progress import Progress, silently
from engine.store.database import Database
from engine.store.documents.document import Document, Documents, FileSummary, rows_of, worked_on
from engine.store.index.packing import Packed, pack
from engine.store.index.utterances import Utterances
from engine.store.privacy.audience import Audience, visible


class LocalDocuments:
    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def replace(
        self,
        file: str,
        documents: Documents,
        *,
        shared: bool,
        progress: Progress = silently,
    ) -> tuple[int, int]:
        """It writes in short transactions, so a running server hardly waits, and an interrupted run can be repeated."""
        # Only checksums are held, since a file may have millions of rows.
        checksums = np.fromiter((document.checksum for document in documents), np.int64, len(documents))
        is_changed = np.isin(checksums, self._held(file)["lot"], invert=True)
        changed = int(is_changed.sum())
        done = len(documents) - changed
        for batch, (lengths, packed) in worked_on(_prepare, compress(documents, is_changed)):
            with self._database.transaction():
                sources = [self._put_source(file, document, shared) for document in batch]
                self._utterances.add(
                    [source for source, length in zip(sources, lengths, strict=True) for _ in range(length)],
                    packed,
                )
            progress(done := done + len(batch), len(documents))
        with self._database.transaction() as connection:
            connection.execute("UPDATE sources SET shared = ?1 WHERE file = ?2 AND shared != ?1", (shared, file))
            held = self._held(file)
            gone = held["id"][np.isin(held["lot"], checksums, invert=True)]
            return changed, sum(self._remove("id = ?", (int(source),)) for source in gone)

    def _held(self, file: str) -> NDArray[np.void]:
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute("SELECT id, lot FROM sources WHERE file = ?", (file,))
            return np.fromiter(rows, [("id", np.int64), ("lot", np.int64)])

    def forget(self, file: str) -> int:
        with self._database.transaction():
            return self._remove("file = ?", (file,))

    def files(self, audience: Audience) -> list[FileSummary]:
        condition, parameters = visible(audience)
        count = f"SELECT file, count(*), max(shared) FROM sources WHERE file IS NOT NULL AND {condition} GROUP BY file"
        return [
            FileSummary(file, documents, bool(shared))
            for file, documents, shared in self._database.rows(count, parameters)
        ]

    def _put_source(self, file: str, document: Document, shared: bool) -> int:
        self._remove("file = ? AND name = ?", (file, document.id))
        add = (
            "INSERT INTO sources (name, file, shared, title, url, time, lot) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id"
        )
        return int(
            self._database.value(
                add,
                (document.id, file, shared, document.title, document.url, document.time, document.checksum),
            )
        )

    def _remove(self, condition: str, parameters: tuple[object, ...]) -> int:
        sources = self._database.rows(f"SELECT id FROM sources WHERE {condition}", parameters)
        for source in sources:
            self._utterances.remove("source = ?", source)
            self._database.rows("DELETE FROM sources WHERE id = ?", source)
        return len(sources)


def _prepare(documents: list[Document]) -> tuple[list[int], Packed]:
    rows = rows_of(documents)
    return [len(own) for own in rows], pack(row for own in rows for row in own)
