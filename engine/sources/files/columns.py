"""A table's rows, and which column holds what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import islice

from engine.errors import NazeError
from engine.sources.files.chats.chatwork import has_tags, without_tags
from engine.sources.files.dates import ORDERS, parse_cell, parse_serial, readings_of
from engine.sources.files.headers import (
    HEADER_WITHIN,
    USUAL,
    answered_column,
    find_header,
    folded,
    free_columns,
    is_usual,
    listed,
)
from engine.sources.files.tables import Worksheet

_NO_DATE = ("", "-", "ー", "―", "不明", "未定", "なし", "n/a", "na")
_ERRORS = ("#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#ERROR!")  # Excel takes "-遅い" for a formula


@dataclass(frozen=True)
class TableOptions:
    text_columns: Sequence[str] = ()
    ignores_dates: bool = False


class Table:
    def __init__(self, sheet: Worksheet, place: str, options: TableOptions) -> None:
        self.place, self._sheet = place, sheet
        head = list(islice(sheet.rows(), 2 * HEADER_WITHIN))
        at, self._header, self.text_columns = find_header(head, options.text_columns, place)
        self.header = self._header.names
        self._start = at + self._header.height
        self._header_rows = [cells for _, cells in head[at : self._start]]
        self._below = [cells for _, cells in head[self._start :]]
        self.skipped = Counter({"rows above the header": at})  # complete once `texts` has ended
        self._columns = {
            role: next((column for column, name in enumerate(self.header) if is_usual(name, role)), None)
            for role in USUAL
            if role != "text" and not (role == "date" and options.ignores_dates)
        }
        if self._columns.get("date", 0) is None:
            self._columns["date"] = answered_column(self._header, self._below)

    @cached_property
    def is_chat(self) -> bool:
        """Its rows are Chatwork's messages, of which one person may have written many."""
        return self._columns["speaker"] is not None and any(has_tags(cell) for cells in self._below for cell in cells)

    def notes(self, *roles: str) -> list[str]:
        """Which columns were used, since the guess may be wrong, and which others seem to hold free text."""
        used = ["text from " + " and ".join(f'"{self.header[column]}"' for column in self.text_columns)]
        used += [f'{role} from "{self.header[at]}"' for role in roles if (at := self._columns.get(role)) is not None]
        taken = {*self.text_columns, *self._columns.values()}
        unread = listed([self.header[at] for at in free_columns(self._header, self._below) if at not in taken])
        others = [f"Not read, though it looks like free text: {unread}. See --text-column."] if unread else []
        return [", ".join(used), *others]

    def texts(self) -> Iterator[tuple[int, list[str], str]]:
        """Each row that has text: its number, its cells and that text."""
        for number, cells in self._rows():
            parts = [cells[column] for column in self.text_columns if cells[column]]
            self.skipped["spreadsheet errors, such as #NAME?"] += sum(part in _ERRORS for part in parts)
            self.skipped["without text"] += not parts
            if text := "\n".join(without_tags(part, self.skipped) for part in parts if part not in _ERRORS).strip():
                yield number, cells, text

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        repeated = 0
        for number, cells in islice(self._sheet.rows(), self._start, None):
            if any(cells[len(self.header) :]):
                raise NazeError(
                    f"{self.place}, row {number}: more cells than the header has. "
                    'Put text that holds a delimiter in "quotes".'
                )
            if cells in self._header_rows:  # on each printed page, or where files were joined
                repeated += 1
            else:
                yield number, cells + [""] * (len(self.header) - len(cells))
        self.skipped["repeated headers"] = repeated

    def cell(self, cells: list[str], role: str) -> str:
        column = self._columns.get(role)
        return "" if column is None or cells[column] in _ERRORS else cells[column]

    def time(self, number: int, cells: list[str], zone: tzinfo) -> float | None:
        if folded(text := self.cell(cells, "date")) in _NO_DATE:
            return None
        zone, problem = self._header.zone or zone, ""
        if (time := parse_serial(text, zone) or parse_cell(text, zone)) is not None:
            return time
        if readings := readings_of(text, zone):
            times = {readings[order] for order in self._date_orders if order in readings}
            if len(times) == 1:
                return times.pop()
            problem = (
                ": no date in its column tells the day from the month" if times else ": others are in another order"
            )
        advice = "Write the year first, as in 2024/4/1, or pass --no-dates."
        raise NazeError(f'{self.place}, row {number}: cannot read the date "{text[:40]}"{problem}. {advice}')

    @cached_property
    def _date_orders(self) -> set[str]:
        """One 5/20/2026 settles its whole column."""
        orders = set(ORDERS)
        for _, cells in self._rows():
            orders = orders & readings_of(self.cell(cells, "date"), UTC).keys() or orders
            if len(orders) == 1:
                break
        return orders & {self._header.date_order} or orders
