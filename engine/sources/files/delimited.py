"""CSV and TSV, read a row at a time as Excel reads them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, kind_of, lines_in, open_text

_SAMPLED_ROWS, _SAMPLED_CHARACTERS = 60, 200_000
_UNCLOSED = 'a quotation mark (") is not closed where its cell ends'


def delimited_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(LONGEST_RECORD)
    delimiter, is_declared = _delimiter_of(path)
    line = 2 if is_declared else 1
    written: list[str] = []  # the lines of the row at hand

    def lines() -> Iterator[str]:
        for text in islice(lines_in(path), is_declared, None):
            written.append(text)
            yield text

    try:
        for number, cells in enumerate(_rows(lines(), delimiter), 1):
            # A stray mark within a line is harmless. One that takes in further lines would swallow rows.
            if not all(_is_quoted(cell, "".join(written)) for cell in cells if "\n" in cell):
                raise NazeError(f"{path}, line {line}: {_UNCLOSED}.")
            yield number, cells
            line += len(written)
            written.clear()
    except csv.Error as error:
        otherwise = f", or {_UNCLOSED}" if len(written) > 1 else ""
        raise NazeError(
            f"{path}, line {line}: a cell is longer than {LONGEST_RECORD:,} characters{otherwise}."
        ) from error


def _delimiter_of(path: Path) -> tuple[str, bool]:
    """And whether the first line declares it, as Excel allows."""
    with open_text(path) as text:
        sample = text.read(_SAMPLED_CHARACTERS)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', sample):
        return declared[1], True
    delimiters = "\t,;" if kind_of(path) == ".tsv" else ",\t;|"
    return max(delimiters, key=lambda candidate: _regularity(sample, candidate)), False


def _rows(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=delimiter != "\t")


def _is_quoted(cell: str, row: str) -> bool:
    """Spaces after the closing mark are read into the cell."""
    return any('"' + text.replace('"', '""') + '"' in row for text in (cell, cell.rstrip(" \t\u3000")))


def _regularity(sample: str, delimiter: str) -> float:
    """How many of the first rows split into the same number of cells, if that is most of them."""
    widths: Counter[int] = Counter()
    reader = _rows(io.StringIO(sample), delimiter, strict=True)
    for _ in range(_SAMPLED_ROWS):
        with suppress(csv.Error):  # a row with a stray mark has no say
            if cells := next(reader, None):
                widths[len(cells)] += 1
    rows = max((count for width, count in widths.items() if width > 1), default=0)
    return rows if 3 * rows >= widths.total() else 0
