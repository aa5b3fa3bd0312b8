"""The text of a Word file, as it reads with its tracked changes accepted."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, read_bytes, too_large
from engine.sources.files.pages import Page
from engine.sources.files.talk.rows import as_minutes

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a text box's second copy
_HIDDEN, _DELETED, _STRUCK = "runs of hidden text", "tracked deletions", "runs of struck-out text"
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_NOTES = ("commentReference", "footnoteReference", "endnoteReference")


def read_word(path: Path, skipped: Counter[str]) -> Page:
    import docx
    from docx.exceptions import PythonDocxError
    from docx.opc.exceptions import OpcError
    from lxml.etree import LxmlError

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
                raise too_large(str(path))
        document = docx.Document(data)
        reader = _Reader(document.styles.element, skipped)
        text = "".join(reader.text(document.element.body))
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(PythonDocxError, OpcError, LxmlError, LookupError, ValueError, AttributeError, TypeError),
    ) as error:
        advice = "It is damaged, has a password, or is in another format. Save it from Word as .docx."
        raise NazeError(f"{path} cannot be read as a Word file. {advice}") from error
    return Page(next(iter(reader.headings), ""), text.strip(), headings=frozenset(reader.headings + reader.asides))


class _Reader:
    """python-docx's own `text` has hidden runs, and lacks tracked insertions, content controls and text boxes."""

    def __init__(self, styles: Any, skipped: Counter[str]) -> None:
        self._styles = {style.get(_W + "styleId"): style for style in styles.iter(_W + "style")}
        self._skipped = skipped
        self.headings: list[str] = []
        self.asides: list[str] = []

    def text(self, parent: Any, paragraph_style: str = "") -> Iterator[str]:
        for element in parent:
            tag = str(element.tag).removeprefix(_W)
            if tag == "del":
                self._skipped[_DELETED] += 1
            elif tag == "sdt" and _value(element, "sdtPr", "showingPlcHdr") not in (None, *_OFF):
                self._skipped["prompts of fields that were left empty"] += 1
            elif tag in _NOTES:
                self._skipped["comments and footnotes"] += 1
            elif tag == "r" and (cause := self._why_unseen(element, paragraph_style)):
                self._skipped[cause] += element.find(f".//{_W}t") is not None
            elif tag == "t":
                yield element.text or ""
            elif tag in _MARKS:
                yield _MARKS[tag]
            elif tag == "p":
                yield self._paragraph(element)
            elif tag == "tbl":
                yield self._table(element)
            elif tag == "txbxContent":
                yield "\n" + "".join(self.text(element))
            elif tag not in ("pPr", "rPr", "sdtPr", "rt", "moveFrom", _FALLBACK):
                yield from self.text(element, paragraph_style)

    def _table(self, table: Any) -> str:
        every = _parts(table, "tr")
        kept = [row for row in every if _value(row, "trPr", "del") is None]
        self._skipped[_DELETED] += len(every) - len(kept)
        rows = [["".join(self.text(cell)).strip() for cell in _parts(row, "tc")] for row in kept]
        lines, asides = as_minutes(rows) or (["\t".join(cells) for cells in rows], [])
        self.asides += [line.strip() for line in asides]
        return "".join(line.strip() + "\n" for line in lines)

    def _paragraph(self, paragraph: Any) -> str:
        style = _value(paragraph, "pPr", "pStyle") or ""
        text = "".join(self.text(paragraph, style))
        names = [(_value(one, "name") or "").casefold() for one in self._lineage(style)]
        if text.strip() and any(name.startswith(("heading", "title", "subtitle")) for name in names):
            self.headings.append(text.strip())
        runs_on = paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is not None  # its end was deleted
        return text if runs_on else text + "\n"

    def _why_unseen(self, run: Any, paragraph_style: str) -> str | None:
        owners = [run, *self._lineage(_value(run, "rPr", "rStyle")), *self._lineage(paragraph_style)]
        for effect, cause in (("vanish", _HIDDEN), ("strike", _STRUCK), ("dstrike", _STRUCK)):
            setting = next((value for owner in owners if (value := _value(owner, "rPr", effect))), "0")
            if setting not in _OFF:
                return cause
        return None

    def _lineage(self, name: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        styles: list[Any] = []
        while name and (style := self._styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = _value(style, "basedOn")
        return styles


def _parts(parent: Any, tag: str) -> list[Any]:
    """A content control may wrap a row or a cell."""
    return [part for child in parent for part in ([child] if child.tag == _W + tag else _parts(child, tag))]


def _value(element: Any, *path: str) -> str | None:
    """A switch that is present without a value is on."""
    found = element.find("/".join(_W + step for step in path))
    return None if found is None else str(found.get(_W + "val", "1"))
