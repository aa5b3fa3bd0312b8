"""A document, its lines, and what any store of documents must do. A document is known by its file and its id."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from engine.progress import Progress
from engine.store.index.packing import UtteranceRow
from engine.store.privacy.audience import Audience
from engine.text.analysis import Sentence, analyse
from engine.text.sentences import line_spans

TITLE = -1  # its position
_BATCH_CHARACTERS = 250_000


class Document(NamedTuple):
    id: str
    text: str
    title: str = ""
    url: str = ""
    time: float | None = None

    @property
    def checksum(self) -> int:
        """Also its lot when only some matches can be read, so that every store draws the same sample."""
        return hash_of("\0".join(map(str, self)))


class FileSummary(NamedTuple):
    file: str
    documents: int
    is_shared: bool


class DocumentStore(Protocol):
    def replace(
        self, file: str, documents: Sequence[Document], *, shared: bool, progress: Progress = ...
    ) -> tuple[int, int]:
        """Make these the file's documents. Returns how many were new or changed, and how many were removed."""

    def forget(self, file: str) -> int: ...

    def files(self, audience: Audience) -> list[FileSummary]: ...


def is_table(file: str | None) -> bool:
    """Each of its documents is a row."""
    return file is not None and file.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".xlsx"))


def hash_of(text: str) -> int:
    """Of 53 bits, which JSON carries exactly."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest()) >> 3


def rows_of(document: Document) -> list[UtteranceRow]:
    rows = [UtteranceRow(TITLE, document.title, title)] if (title := analyse(document.title)) else []
    lines: list[tuple[str, tuple[Sentence, ...]]] = []
    for start, end in line_spans(document.text):
        line = document.text[start:end]
        if (sentences := analyse(line)) or not lines:
            lines.append((line, sentences))
        else:  # nothing but emoji; kept, so that a quote across lines is verbatim
            lines[-1] = (lines[-1][0] + line, lines[-1][1])
    return rows + [UtteranceRow(number, *line) for number, line in enumerate(lines)]


def in_batches(documents: Sequence[Document]) -> list[list[Document]]:
    batches: list[list[Document]] = []
    room = 0
    for document in documents:
        if room <= 0:
            batches.append([])
            room = _BATCH_CHARACTERS
        batches[-1].append(document)
        room -= len(document.text) + 100
    return batches
