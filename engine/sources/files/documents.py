"""People's files as documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.period import day_of
from engine.sources.decoding import LONGEST_RECORD, kind_of, name_of, read_lines
from engine.sources.files import json_lines, slides, tables
from engine.sources.files.chats.chatwork import without_tags
from engine.sources.files.columns import Table, TableOptions
from engine.sources.files.headers import NoTextColumn, is_usual
from engine.sources.files.pages import HIDDEN_HTML, Page, read_html, read_markdown
from engine.sources.files.pdf import read_pdf
from engine.sources.files.radicals import without_radicals
from engine.sources.files.spacing import printed_without_spacing, without_spacing
from engine.sources.files.spool import Spool
from engine.sources.files.talk import captions
from engine.sources.files.talk.minutes import read_minutes
from engine.sources.files.talk.reading import is_recorded, read_logged, read_recorded
from engine.sources.files.talk.transcript import Transcript
from engine.sources.files.word import read_word
from engine.sources.files.wrapping import unwrap
from engine.store.documents.document import Document, Documents
from engine.text.conversation import Turn

_PAGES = {
    ".txt": lambda text: Page("", text.strip()),
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
}
JSON_LINES = (".jsonl", ".ndjson")
KINDS = (*JSON_LINES, *tables.KINDS, *_PAGES, ".docx", ".pdf", *slides.KINDS, *captions.KINDS)
MINUTES = (".txt", ".md", ".markdown", ".docx", ".pdf")
_LARGEST_PAGE = 10 * LONGEST_RECORD  # characters, markup included


@dataclass
class Contents:
    documents: Documents = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how the file was read
    skipped: Counter[str] = field(default_factory=Counter)


def read_documents(path: Path, zone: tzinfo, options: TableOptions) -> Contents:
    """A file that gives no document is refused."""
    contents = Contents()
    if is_recorded(path):
        contents = _from_talk(path, read_recorded(path, zone), zone)
    elif kind_of(path) in tables.KINDS:
        contents.documents = Spool(_from_tables(path, zone, options, contents))
    elif kind_of(path) in JSON_LINES:
        contents.documents = json_lines.read_documents(path, zone, contents.skipped)
    elif kind_of(path) in KINDS:
        contents = _from_page(path, zone)
    else:
        raise NazeError(f"{path} holds no table or text that naze reads.")
    if not len(contents.documents):
        causes = "".join(f" Skipped {count:,}: {cause}." for cause, count in (+contents.skipped).items())
        raise NazeError(f"{path} holds no text that naze can read.{causes} {_what_to_give(kind_of(path))}")
    return contents


def _what_to_give(kind: str) -> str:
    if kind == ".json":
        return 'Give a list of objects whose text is not nested, as in [{"text": "…"}], or a .csv file.'
    if kind in tables.KINDS:
        return "Put the text in rows below the header, or name its column with --text-column."
    if kind in (".docx", ".pdf", *slides.KINDS):
        return "If its words are pictures, run OCR on it and import the result."
    if kind in (".html", ".htm"):
        return "If scripts draw the page, print it to a PDF from a browser and import that."
    return "Give a file that has words in it. To remove what it held before, use naze forget --import."


def read_page(path: Path, zone: tzinfo, skipped: Counter[str]) -> tuple[Page, Transcript | None]:
    """Its text, and the same as talk if files of its kind can be minutes."""
    page, kind = _as_written(path, skipped), kind_of(path)
    skipped[HIDDEN_HTML] += page.hidden
    if kind in MINUTES and (talk := read_logged(page, path, zone)):
        return page, talk
    _check_length(path, page.text)
    if kind not in MINUTES:
        return page, None
    text = without_spacing(without_radicals(page.text))
    if kind == ".pdf":
        text = printed_without_spacing(text)
    elif kind == ".txt":
        text = without_tags(text, skipped, is_log=True)
    page = page._replace(text=unwrap(text, skipped, page.headings, is_printed=kind == ".pdf"))
    return page, read_minutes(page.text, page.headings)


def _as_written(path: Path, skipped: Counter[str]) -> Page:
    if kind_of(path) == ".docx":
        return read_word(path, skipped)
    if kind_of(path) in slides.KINDS:
        return slides.read_slides(path, skipped)
    if kind_of(path) == ".pdf":
        return Page("", read_pdf(path, skipped))
    if len(text := read_lines(path)) > _LARGEST_PAGE:
        _check_length(path, text)
    return _PAGES[kind_of(path)](text)


def _from_page(path: Path, zone: tzinfo) -> Contents:
    skipped: Counter[str] = Counter()
    page, talk = read_page(path, zone, skipped)
    if talk and talk.is_surely_talk:
        contents = _from_talk(path, talk, zone, page.title)
    else:
        contents = Contents([Document(name_of(path), page.text, page.title)] if page.text.strip() else [])
    contents.skipped += skipped
    return contents


def _from_talk(path: Path, talk: Transcript, zone: tzinfo, title: str = "") -> Contents:
    """A document has one date, so a chat's log becomes a document for each day."""
    speakers = {speaker for speaker, _, _ in talk.turns if speaker}
    note = f"read as a transcript (turns: {len(talk.turns):,}, speakers: {len(speakers):,})"
    parts: dict[str, list[Turn]] = defaultdict(list)
    for turn in talk.turns:
        parts[f"{name_of(path)}:{day_of(turn[2] or 0, zone)}" if talk.is_dated else name_of(path)].append(turn)
    documents = [Document.of_turns(name, turns, title) for name, turns in parts.items()]
    for document in documents:
        _check_length(path, document.text)
    return Contents(documents, [note], talk.skipped)


def _check_length(path: Path, text: str) -> None:
    if len(text) > LONGEST_RECORD:
        raise NazeError(f"{path} is longer than {LONGEST_RECORD:,} characters. Split it.")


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
        roles = ("title", "date", "url", "speaker") if table.is_chat else ("title", "date", "url")
        report.notes += [f"{sheet}: {note}" if sheet else note for note in table.notes(*roles)]
        # A survey's question often names what its answers are about.
        asked = " ".join(name for column in table.text_columns if not is_usual(name := table.header[column], "text"))
        place = ":".join(filter(None, (name_of(path), sheet)))
        for number, cells, text in table.texts():
            title, url = table.cell(cells, "title") or asked, table.cell(cells, "url")
            time = table.time(number, cells, zone)
            turns = ((" ".join(table.cell(cells, "speaker").split()), text, time),) if table.is_chat else ()
            yield Document(f"{place}:{number}", text, title, url, time, turns)
        report.skipped.update(table.skipped)
