"""People's files as documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, kind_of, name_of, read_lines
from engine.sources.files import json_lines, tables
from engine.sources.files.columns import Table, TableOptions
from engine.sources.files.headers import NoTextColumn, is_usual
from engine.sources.files.pages import HIDDEN_HTML, Page, read_html, read_markdown
from engine.sources.files.spool import Spool
from engine.sources.files.talk import captions
from engine.sources.files.talk.reading import is_recorded, read_recorded, read_written
from engine.sources.files.talk.transcript import Transcript
from engine.sources.files.word import read_word
from engine.store.documents.document import Document, Documents

_PAGES = {
    ".txt": lambda text: Page("", text.strip()),
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
}
JSON_LINES = (".jsonl", ".ndjson")
KINDS = (*JSON_LINES, *tables.KINDS, *_PAGES, ".docx", *captions.KINDS)
MINUTES = (".txt", ".md", ".markdown", ".docx")
_LARGEST_PAGE = 10 * LONGEST_RECORD  # characters, markup included


@dataclass
class Contents:
    documents: Documents = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how the file was read
    skipped: Counter[str] = field(default_factory=Counter)


def read_documents(path: Path, zone: tzinfo, options: TableOptions) -> Contents:
    if is_recorded(path):
        contents = _from_talk(path, read_recorded(path))
    elif kind_of(path) in tables.KINDS:
        contents = Contents()
        contents.documents = Spool(_from_tables(path, zone, options, contents))
        return contents
    elif kind_of(path) in JSON_LINES:
        contents = Contents()
        contents.documents = json_lines.read_documents(path, zone, contents.skipped)
        return contents
    elif kind_of(path) in KINDS:
        contents = _from_page(path)
    else:
        raise NazeError(f"{path} holds no table or text that naze reads.")
    with_text = [document for document in contents.documents if document.text.strip()]
    contents.skipped["without text"] += len(contents.documents) - len(with_text)
    contents.documents = with_text
    return contents


def read_page(path: Path, skipped: Counter[str]) -> Page:
    if kind_of(path) == ".docx":
        page = read_word(path, skipped)
    else:
        text = read_lines(path)
        page = _PAGES[kind_of(path)](text) if len(text) <= _LARGEST_PAGE else Page("", text)
    skipped[HIDDEN_HTML] += page.hidden
    return page


def _from_page(path: Path) -> Contents:
    skipped: Counter[str] = Counter()
    page = read_page(path, skipped)
    contents = Contents([_whole(path, Document(name_of(path), page.text, page.title))])
    if kind_of(path) in MINUTES and (talk := read_written(page, path)).is_surely_talk:
        contents = _from_talk(path, talk, page.title)
    contents.skipped += skipped
    return contents


def _from_talk(path: Path, talk: Transcript, title: str = "") -> Contents:
    speakers = {speaker for speaker, _, _ in talk.turns if speaker}
    note = f"read as a transcript (turns: {len(talk.turns):,}, speakers: {len(speakers):,})"
    return Contents([_whole(path, Document.of_turns(name_of(path), talk.turns, title))], [note], talk.skipped)


def _whole(path: Path, document: Document) -> Document:
    if len(document.text) > LONGEST_RECORD:
        raise NazeError(f"{path} is longer than {LONGEST_RECORD:,} characters. Split it.")
    return document


def tables_in(path: Path, options: TableOptions, skipped: Counter[str]) -> list[tuple[str, Table]]:
    """Each sheet that has a text column, with its name. A workbook may also have a cover, or sums."""
    found, refusals = [], []
    for sheet in tables.read_sheets(path, skipped):
        try:
            place = f'{path}, sheet "{sheet.name}"' if sheet.name else str(path)
            found.append((sheet.name, Table(sheet, place, options)))
        except NoTextColumn as refusal:
            refusals.append(refusal)
            skipped[f'sheet with no text column ("{sheet.name}")'] += 1
    if not found:
        hidden = ", ".join(
            f"{cause} ({count:,})" for cause, count in skipped.items() if count and cause in tables.HIDDEN
        )
        problem = refusals[0] if refusals else f"{path} is empty."
        raise NazeError(f"{problem} naze skips what the workbook hides: {hidden}." if hidden else str(problem))
    return found


def _from_tables(path: Path, zone: tzinfo, options: TableOptions, report: Contents) -> Iterator[Document]:
    for sheet, table in tables_in(path, options, report.skipped):
        report.notes += [f"{sheet}: {note}" if sheet else note for note in table.notes("title", "date", "url")]
        # A survey's question often names what its answers are about.
        asked = " ".join(name for column in table.text_columns if not is_usual(name := table.header[column], "text"))
        place = ":".join(filter(None, (name_of(path), sheet)))
        for number, cells, text in table.texts():
            title, url = table.cell(cells, "title") or asked, table.cell(cells, "url")
            yield Document(f"{place}:{number}", text, title, url, table.time(number, cells, zone))
        report.skipped.update(table.skipped)
