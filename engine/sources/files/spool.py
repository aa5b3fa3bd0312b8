"""Documents that wait to be stored, on disk once they are many."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator

from engine.errors import NazeError
from engine.store.documents.document import Document, in_batches

_IN_MEMORY = 2**22  # bytes


class Spool:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self._count = 0
        try:
            for batch in in_batches(documents):
                self._starts.append(self._file.tell())
                pickle.dump(batch, self._file)
                self._count += len(batch)
            self._file.flush()
        except OSError as error:
            advice = "Set TMPDIR to a folder with room for a copy of the file."
            raise NazeError(f"Cannot write a temporary file: {error.strerror}. {advice}") from error

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Document]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)
