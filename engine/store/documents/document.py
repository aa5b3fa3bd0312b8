"""A document, its lines, and what any store of documents must do. A document is known by its file and its id."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import NamedTuple, Protocol, TypeVar

from engine.period import DAY
from engine.progress import Progress
from engine.store.index.packing import UtteranceRow
from engine.store.index.parallel import FEWEST_BATCHES, in_parallel
from engine.store.privacy.audience import Audience
from engine.text.analysis import Sentence, analyse_each, analyse_split
from engine.text.conversation import Turn
from engine.text.sentences import Span, lines_of

TITLE = -1  # its position
TABLE_KINDS = (".csv", ".tsv", ".xlsx", ".xlsm", ".json")
_BATCH_CHARACTERS = 400_000
_Line = tuple[str, list[Span]]
_Result = TypeVar("_Result")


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


class Documents(Protocol):
    """They can be gone through more than once, but need not fit in memory."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Document]: ...


class FileSummary(NamedTuple):
    file: str
    documents: int
    is_shared: bool


class DocumentStore(Protocol):
    def replace(self, file: str, documents: Documents, *, shared: bool, progress: Progress = ...) -> tuple[int, int]:
        """Make these the file's documents. Returns how many were new or changed, and how many were removed."""

    def forget(self, file: str) -> int: ...

    def files(self, audience: Audience) -> list[FileSummary]: ...


def is_table(file: str | None) -> bool:
    """Each of its documents is a row."""
    return file is not None and file.lower().removesuffix(".gz").endswith((*TABLE_KINDS, ".zip"))


def hash_of(text: str) -> int:
    """Of 53 bits, which JSON carries exactly."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest()) >> 3


def rows_of(documents: Sequence[Document]) -> list[list[UtteranceRow]]:
    """By document. They are analysed together, which is quicker."""
    turns = [_turns(document) for document in documents]
    analysed = iter(analyse_split([line for own in turns for lines, _, _ in own for line in lines]))
    found = []
    for document, own, title in zip(documents, turns, analyse_each([one.title for one in documents]), strict=True):
        said = ((line, speaker, time) for lines, speaker, time in own for line in _worded(lines, analysed))
        rows = [UtteranceRow(at, *line, speaker=who, spoken_at=time) for at, (line, who, time) in enumerate(said)]
        found.append([UtteranceRow(TITLE, document.title, title), *rows] if title else rows)
    return found


def _turns(document: Document) -> list[tuple[list[_Line], str, float | None]]:
    """Each with its lines. A document that is no transcript is one turn."""
    turns = [(speaker, text + "\n", time) for speaker, text, time in document.turns] or [("", document.text, None)]
    return [(lines_of(text), speaker, time) for speaker, text, time in turns]


def _worded(texts: list[_Line], analysed: Iterator[tuple[Sentence, ...]]) -> list[tuple[str, tuple[Sentence, ...]]]:
    lines: list[tuple[str, tuple[Sentence, ...]]] = []
    for (line, _), sentences in zip(texts, analysed, strict=False):
        if sentences or not lines:
            lines.append((line, sentences))
        else:  # nothing but emoji; kept, so that a quote across lines is verbatim
            lines[-1] = (lines[-1][0] + line, lines[-1][1])
    return lines


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, room = [], _BATCH_CHARACTERS
    for document in documents:
        batch.append(document)
        if (room := room - len(document.text) - 100) <= 0:
            yield batch
            batch, room = [], _BATCH_CHARACTERS
    if batch:
        yield batch


def worked_on(
    work: Callable[[list[Document]], _Result], documents: Iterable[Document]
) -> Iterator[tuple[list[Document], _Result]]:
    """Each batch with its result."""
    batches = in_batches(documents)
    first = list(islice(batches, FEWEST_BATCHES))  # enough to tell whether other processes would help
    own, sent = tee(chain(first, batches))
    return zip(own, in_parallel(work, sent, len(first)), strict=True)
