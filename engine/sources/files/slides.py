"""The text of a PowerPoint file, as its audience sees it."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, read_bytes, too_large
from engine.sources.files.breaks import Break, break_between
from engine.sources.files.pages import Page
from engine.sources.files.talk.rows import as_minutes

KINDS = (".pptx", ".pptm")
_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_ON_EVERY_SLIDE = ("dt", "ftr", "hdr", "sldNum")
_ON = ("1", "true")


def read_slides(path: Path, skipped: Counter[str]) -> Page:
    import pptx
    from lxml.etree import LxmlError
    from pptx.exc import PythonPptxError

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
                raise too_large(str(path))
        deck = pptx.Presentation(data)
        reader = _Reader(deck.slide_width, deck.slide_height, skipped)
        lines = [line for slide in deck.slides for line in reader.slide(slide)]
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(PythonPptxError, LxmlError, LookupError, ValueError, AttributeError, TypeError),
    ) as error:
        advice = "It is damaged, has a password, or is in another format. Save it from PowerPoint as .pptx."
        raise NazeError(f"{path} cannot be read as a PowerPoint file. {advice}") from error
    return Page(next(iter(reader.titles), ""), "\n".join(lines), headings=frozenset(reader.titles + reader.asides))


class _Reader:
    def __init__(self, width: int | None, height: int | None, skipped: Counter[str]) -> None:
        self._width, self._height, self._skipped = width, height, skipped
        self.titles: list[str] = []
        self.asides: list[str] = []

    def slide(self, slide: Any) -> Iterator[str]:
        """Its title, and then its shapes from the top down."""
        if slide.element.get("show") in ("0", "false"):
            self._skipped["hidden slides"] += 1
            return
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        self._skipped["speaker's notes"] += bool(notes is not None and notes.text.strip())
        title = slide.shapes.title
        for shape in sorted(slide.shapes, key=lambda shape: (shape != title, shape.top or 0, shape.left or 0)):
            if self._is_off_the_slide(shape):
                self._skipped["shapes that are hidden or off the slide"] += 1
            elif shape != title:
                yield from self._shape(shape)
            elif words := " ".join(" ".join(self._shape(shape)).split()):
                self.titles.append(words)
                yield words

    def _is_off_the_slide(self, shape: Any) -> bool:
        spans = ((shape.left, shape.width, self._width), (shape.top, shape.height, self._height))
        return any(None not in (at, size, room) and (at >= room or at + size < 0) for at, size, room in spans)

    def _shape(self, shape: Any) -> Iterator[str]:
        from lxml import etree

        element = shape.element
        if element.xpath("string(*/p:cNvPr/@hidden)") in _ON:
            self._skipped["shapes that are hidden or off the slide"] += 1
        elif element.xpath("string(*/p:nvPr/p:ph/@type)") in _ON_EVERY_SLIDE:
            return
        elif hasattr(shape, "shapes"):
            for member in shape.shapes:
                yield from self._shape(member)
        elif (table := element.find(f".//{_A}tbl")) is not None:
            rows = [["\n".join(self._lines(cell)) for cell in row.iter(f"{_A}tc")] for row in table.iter(f"{_A}tr")]
            lines, asides = as_minutes(rows) or (["\t".join(cells) for cells in rows], [])
            self.asides += [line.strip() for line in asides]
            yield from filter(None, map(str.strip, lines))
        elif (links := element.find(".//{*}relIds")) is not None:  # SmartArt keeps its words in another part
            words = shape.part.related_part(links.get(_DIAGRAM)).blob
            yield from self._lines(etree.fromstring(words, etree.XMLParser(resolve_entities=False)))
        else:
            yield from self._lines(element)

    def _lines(self, element: Any) -> Iterator[str]:
        """People break a slide's lines by hand, so a break in the middle of a sentence is closed."""
        for paragraph in element.iter(f"{_A}p"):
            written = "".join("\n" if run.tag == f"{_A}br" else self._shown(run) for run in paragraph)
            if lines := [line for raw in written.split("\n") if (line := raw.strip())]:
                yield lines[0] + "".join(_gap(first, second) + second for first, second in pairwise(lines))

    def _shown(self, run: Any) -> str:
        text, style = run.findtext(f"{_A}t") or "", run.find(f"{_A}rPr")
        if style is None or not text:
            return text
        if style.get("strike", "noStrike") != "noStrike":
            self._skipped["runs of struck-out text"] += 1
            return ""
        is_unfilled = any(
            style.find(path) is not None for path in (f"{_A}noFill", f"{_A}solidFill/*/{_A}alpha[@val='0']")
        )
        if is_unfilled and style.find(f"{_A}ln/{_A}solidFill") is None:
            self._skipped["runs of hidden text"] += 1
            return ""
        return text


def _gap(first: str, second: str) -> str:
    if break_between(first, second) < Break.UNFINISHED:
        return "\n"
    return " " if (first[-1] + second[0]).isascii() else ""
