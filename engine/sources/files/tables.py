"""CSV, TSV, JSON and xlsx files as rows of text, numbered as a spreadsheet numbers them."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, kind_of, read_bytes, too_large
from engine.sources.files.delimited import delimited_rows
from engine.sources.files.hidden_cells import Hidden, hidden_cells
from engine.sources.files.json_tables import json_lists, json_rows
from engine.store.documents.document import TABLE_KINDS

KINDS = TABLE_KINDS
MOST_CELLS = 20_000_000  # in a sheet, empty ones included
HIDDEN = _SHEETS, _ROWS, _COLUMNS = "hidden sheets", "hidden or filtered-out rows", "hidden columns"
_Row = tuple[int, list[str]]
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


class Worksheet(NamedTuple):
    name: str  # empty unless the workbook has several
    rows: Callable[[], Iterator[_Row]]  # from the top each time, without empty rows


def read_sheets(path: Path, skipped: Counter[str]) -> list[Worksheet]:
    """Only a workbook is held in memory."""
    if (kind := kind_of(path)) in (".xlsx", ".xlsm"):
        return _workbook(path, skipped)
    if kind != ".json":
        return [Worksheet("", lambda: _cleaned(delimited_rows(path)))]
    lists = json_lists(path)
    return [Worksheet(name if len(lists) > 1 else "", partial(_json, path, at)) for at, name in lists.items()]


def _json(path: Path, prefix: str) -> Iterator[_Row]:
    return _cleaned(json_rows(path, prefix))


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
    sheets = {
        name: _shown(list(_cleaned(_as_text(rows, unseen.errors))), unseen, skipped) for name, rows, unseen in tables
    }
    filled = {name: rows for name, rows in sheets.items() if rows}
    return [Worksheet(name if len(filled) > 1 else "", rows.__iter__) for name, rows in filled.items()]


def _as_text(rows: Iterable[Iterable[object]], errors: dict[str, str]) -> Iterator[_Row]:
    shown = {
        (int(at[2]), _column(at[1])): error for name, error in errors.items() if (at := _ADDRESS.match(name or ""))
    }
    for number, row in enumerate(rows, 1):
        yield number, [_cell(value) or shown.get((number, column), "") for column, value in enumerate(row, 1)]


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _shown(every: list[_Row], hidden: Hidden, skipped: Counter[str]) -> list[_Row]:
    """Only hidden rows and columns that hold something are counted."""
    rows = [(number, cells) for number, cells in every if number not in hidden.rows]
    skipped[_ROWS] += len(every) - len(rows)
    if not hidden.columns:
        return rows
    skipped[_COLUMNS] += len(hidden.columns & {at for _, cells in rows for at, cell in enumerate(cells, 1) if cell})
    narrowed = [(n, [cell for at, cell in enumerate(cells, 1) if at not in hidden.columns]) for n, cells in rows]
    return list(_cleaned(narrowed))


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
            width = max((_column(letters.decode()) for letters in columns), default=0)
            if width * height > MOST_CELLS:
                raise NazeError(
                    f"{path} has a sheet of more than {MOST_CELLS:,} cells. Clear stray cells, or split it."
                )


def _cell(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).replace("_x000D_", "")


def _cleaned(rows: Iterable[_Row]) -> Iterator[_Row]:
    for number, written in rows:
        if any(cells := [cell.replace("\r\n", "\n").replace("\r", "\n").strip() for cell in written]):
            yield number, cells
