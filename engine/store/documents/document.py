"""A document, its lines, and what any store of documents must do. A document is known by its file and its id."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from engine.period import DAY
from engine.progress import Progress
from engine.store.index.packing import UtteranceRow
from engine.store.privacy.audience import Audience
from engine.text.analysis import Sentence, analyse
from engine.text.conversation import Turn
from engine.text.sentences import line_spans

TITLE = -1  # its position
_BATCH_CHARACTERS = 250_000


class Document(NamedTuple):
    id: str
    text: str
    title: str = ""
    url: str = ""
    time: float | None = None
    turns: tuple[Turn, ...] = ()  # of a transcript, whose text is their words

    @classmethod
    def of_turns(cls, name: str, turns: Sequence[Turn], title: str = "") -> "Document":
        date = next((time for _, _, time in turns if time and time >= DAY), None)
        return cls(name, "\n".join(text for _, text, _ in turns), title, "", date, tuple(turns))

    @property
    def checksum(self) -> int:
        """Also its lot when only some matches can be read, so that every store draws the same sample."""
        return hash_of("\0".join(map(str, self if self.turns else self[:-1])))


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
    turns = [(speaker, text + "\n", time) for speaker, text, time in document.turns] or [("", document.text, None)]
    lines = ((line, speaker, time) for speaker, text, time in turns for line in _lines(text))
    return rows + [
        UtteranceRow(number, *line, speaker=speaker, spoken_at=time)
        for number, (line, speaker, time) in enumerate(lines)
    ]


def _lines(text: str) -> list[tuple[str, tuple[Sentence, ...]]]:
    lines: list[tuple[str, tuple[Sentence, ...]]] = []
    for start, end in line_spans(text):
        line = text[start:end]
        if (sentences := analyse(line)) or not lines:
            lines.append((line, sentences))
        else:  # nothing but emoji; kept, so that a quote across lines is verbatim
            lines[-1] = (lines[-1][0] + line, lines[-1][1])
    return lines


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
