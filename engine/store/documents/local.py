"""Documents in SQLite."""

from collections.abc import Sequence

from engine.progress import Progress, silently
from engine.store.database import Database
from engine.store.documents.document import Document, FileSummary, in_batches, rows_of
from engine.store.index.packing import Packed, pack
from engine.store.index.parallel import in_parallel
from engine.store.index.utterances import Utterances
from engine.store.privacy.audience import Audience, visible


class LocalDocuments:
    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def replace(
        self,
        file: str,
        documents: Sequence[Document],
        *,
        shared: bool,
        progress: Progress = silently,
    ) -> tuple[int, int]:
        """It writes in short transactions, so a running server hardly waits, and an interrupted run can be repeated."""
        held = dict(self._database.rows("SELECT name, lot FROM sources WHERE file = ?", (file,)))
        changed = [document for document in documents if held.get(document.id) != document.checksum]
        batches, done = in_batches(changed), len(documents) - len(changed)
        for batch, (lengths, packed) in zip(batches, in_parallel(_prepare, batches, len(batches)), strict=True):
            with self._database.transaction():
                sources = [self._put_source(file, document, shared) for document in batch]
                self._utterances.add(
                    [source for source, length in zip(sources, lengths, strict=True) for _ in range(length)],
                    packed,
                )
            progress(done := done + len(batch), len(documents))
        with self._database.transaction() as connection:
            connection.execute("UPDATE sources SET shared = ?1 WHERE file = ?2 AND shared != ?1", (shared, file))
            gone = held.keys() - {document.id for document in documents}
            return len(changed), sum(self._remove("file = ? AND name = ?", (file, name)) for name in gone)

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
    rows = [rows_of(document) for document in documents]
    return [len(own) for own in rows], pack(row for own in rows for row in own)
