"""CSV, TSV and xlsx files as rows of text, numbered as a spreadsheet numbers them."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, LONGEST_RECORD, kind_of, read_bytes, read_lines, too_large
from engine.sources.files.hidden_cells import Hidden, hidden_cells

if TYPE_CHECKING:
    from _csv import Reader

KINDS = (".csv", ".tsv", ".xlsx")
MOST_CELLS = 20_000_000  # in a sheet, empty ones included
HIDDEN = _SHEETS, _ROWS, _COLUMNS = "hidden sheets", "hidden or filtered-out rows", "hidden columns"
_SAMPLED_ROWS = 60
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


class Worksheet(NamedTuple):
    name: str  # empty unless the workbook has several
    rows: list[tuple[int, list[str]]]  # without empty rows


def read_sheets(path: Path, skipped: Counter[str]) -> list[Worksheet]:
    return _workbook(path, skipped) if kind_of(path) == ".xlsx" else [_delimited(path)]


def _delimited(path: Path) -> Worksheet:
    text = read_lines(path)
    csv.field_size_limit(LONGEST_RECORD)
    declared = re.match(r'"?sep=(.)"?[,;\t]*\n', text)  # Excel's hint
    text = text[declared.end() :] if declared else text
    delimiters = "\t,;" if kind_of(path) == ".tsv" else ",\t;|"
    delimiter = declared[1] if declared else max(delimiters, key=lambda candidate: _regularity(text, candidate))
    reader = _reader(text, delimiter)
    rows, line = [], 1
    try:
        for number, cells in enumerate(reader, 1):
            rows.append((number, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        is_long = "field limit" in str(error)
        cause = (
            f"a cell is longer than {LONGEST_RECORD:,} characters"
            if is_long
            else 'a quotation mark (") is not closed where its cell ends'
        )
        raise NazeError(f"{path}, line {line}: {cause}.") from error
    return _sheet("", rows)


def _reader(text: str, delimiter: str) -> "Reader":
    return csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")


def _regularity(text: str, delimiter: str) -> float:
    """How many of the first rows split into the same number of cells, if that is most of them."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(len(cells) for cells in islice(_reader(text[:200_000], delimiter), _SAMPLED_ROWS) if cells)
    rows = max((count for width, count in widths.items() if width > 1), default=0)
    return rows if 3 * rows >= widths.total() else 0


def _workbook(path: Path, skipped: Counter[str]) -> list[Worksheet]:
    data = io.BytesIO(read_bytes(path))
    try:
        _check_size(archive := zipfile.ZipFile(data), path)
        hidden = hidden_cells(archive)
        data.seek(0)
        workbook = CalamineWorkbook.from_filelike(data)
        shown = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tables = [
            (
                name,
                workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False),
                hidden[name],
            )
            for name in shown
        ]
    except (
        SyntaxError,  # of the XML
        KeyError,
        TypeError,
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OverflowError,
    ) as error:
        raise NazeError(
            f"{path} cannot be read as a workbook ({error}). If it has a password, save a copy without."
        ) from error
    skipped[_SHEETS] += len(workbook.sheet_names) - len(shown)
    sheets = [
        _shown(_sheet(name, [(number, list(map(_cell, row))) for number, row in enumerate(rows, 1)]), unseen, skipped)
        for name, rows, unseen in tables
    ]
    filled = [sheet for sheet in sheets if sheet.rows]
    return filled if len(filled) > 1 else [sheet._replace(name="") for sheet in filled]


def _shown(sheet: Worksheet, hidden: Hidden, skipped: Counter[str]) -> Worksheet:
    """Only hidden rows and columns that hold something are counted."""
    rows = [(number, cells) for number, cells in sheet.rows if number not in hidden.rows]
    skipped[_ROWS] += len(sheet.rows) - len(rows)
    if not hidden.columns:
        return sheet._replace(rows=rows)
    skipped[_COLUMNS] += len(hidden.columns & {at for _, cells in rows for at, cell in enumerate(cells, 1) if cell})
    narrowed = [(n, [cell for at, cell in enumerate(cells, 1) if at not in hidden.columns]) for n, cells in rows]
    return _sheet(sheet.name, narrowed)


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    """A sheet is read as a full grid, so one cell in the far corner would take gigabytes."""
    if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
        raise too_large(str(path))
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            columns, height = set(), 0
            for address in _CELL_ADDRESS.finditer(archive.read(name)):
                columns.add(address[1])
                height = max(height, int(address[2]))
            width = max(
                (sum((letter - 64) * 26**place for place, letter in enumerate(column[::-1])) for column in columns),
                default=0,
            )
            if width * height > MOST_CELLS:
                raise NazeError(
                    f"{path} has a sheet of more than {MOST_CELLS:,} cells. Clear stray cells, or split it."
                )


def _cell(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).replace("_x000D_", "")


def _sheet(name: str, rows: list[tuple[int, list[str]]]) -> Worksheet:
    cleaned = ((number, [re.sub("\r\n?", "\n", cell).strip() for cell in cells]) for number, cells in rows)
    return Worksheet(name, [(number, cells) for number, cells in cleaned if any(cells)])
