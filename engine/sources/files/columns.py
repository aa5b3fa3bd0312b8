"""Find a table's header row, and which column holds what."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from statistics import median

from engine.errors import NazeError
from engine.sources.files.dates import parse_date
from engine.sources.files.tables import Worksheet

_HEADER_WITHIN = 30  # rows
_USUAL = {
    "text": "本文 コメント 自由記述 自由記述欄 自由回答 回答 回答内容 内容 感想 ご感想 意見 ご意見 レビュー "
    "口コミ 発言 発言内容 発話 メッセージ テキスト "
    "text body comment comments content review message utterance answer response feedback",
    "title": "タイトル 件名 題名 見出し 対象 商品名 製品名 title subject",
    "url": "url リンク link",
    "date": "日付 日時 年月日 回答日 回答日時 投稿日 投稿日時 作成日 作成日時 記入日 受付日 タイムスタンプ "
    "開始時刻 date datetime timestamp createdat ts",
    "speaker": "話者 話者名 発言者 発話者 名前 氏名 投稿者 speaker name user author",
}
_TEXT_LIKE = re.compile("自由記述|自由回答|自由に|意見|感想|コメント|本文|理由|要望|comment|feedback")
_NOT_TEXT = re.compile("(?:数|日|日時|id|者|番号|有無|count)$")
_NO_DATE = ("", "-", "ー", "―", "不明", "なし", "n/a", "na")


class NoTextColumn(NazeError):
    pass


@dataclass(frozen=True)
class TableOptions:
    text_columns: Sequence[str] = ()
    ignores_dates: bool = False


def _folded(name: str) -> str:
    return re.sub(r"[\s_*※:\ufeff\u200b]", "", unicodedata.normalize("NFKC", name).casefold())


def is_usual(name: str, role: str) -> bool:
    return re.sub(r"\(.*\)$", "", _folded(name)) in _USUAL[role].split()


class Table:
    def __init__(self, sheet: Worksheet, place: str, options: TableOptions) -> None:
        self.place, self._options = place, options
        at, self.text_columns = self._find_header(sheet)
        self.header = sheet.rows[at][1]
        self._rows = sheet.rows[at + 1 :]
        self._columns = {
            role: next((column for column, name in enumerate(self.header) if is_usual(name, role)), None)
            for role in _USUAL
            if role != "text" and not (role == "date" and options.ignores_dates)
        }

    def used(self, *roles: str) -> str:
        others = [
            f'{role} from "{self.header[column]}"' for role in roles if (column := self._columns.get(role)) is not None
        ]
        return ", ".join(
            ["text from " + " and ".join(f'"{self.header[column]}"' for column in self.text_columns), *others]
        )

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, cells in self._rows:
            if any(cells[len(self.header) :]):
                raise NazeError(
                    f"{self.place}, row {number}: more cells than the header has. "
                    'Put text that holds a delimiter in "quotes".'
                )
            if cells[: len(self.header)] != self.header:  # repeated on each printed page
                yield number, cells + [""] * (len(self.header) - len(cells))

    def text(self, cells: list[str]) -> str:
        return "\n".join(cells[column] for column in self.text_columns if cells[column])

    def cell(self, cells: list[str], role: str) -> str:
        column = self._columns.get(role)
        return "" if column is None else cells[column]

    def time(self, number: int, cells: list[str], zone: tzinfo) -> float | None:
        if _folded(text := self.cell(cells, "date")) in _NO_DATE:
            return None
        try:
            return float(text) if re.fullmatch(r"\d{10}(\.\d+)?", text) else parse_date(text, zone)
        except (ValueError, OverflowError):
            advice = "Write the year first, as in 2024/4/1, or pass --no-dates."
            raise NazeError(f'{self.place}, row {number}: cannot read the date "{text[:40]}". {advice}') from None

    def _find_header(self, sheet: Worksheet) -> tuple[int, list[int]]:
        """A title or notes may stand above the header; they fill fewer cells than the table does."""
        if not sheet.rows:
            raise NoTextColumn(f"{self.place} is empty.")
        filled = [sum(map(bool, cells)) for _, cells in sheet.rows[: 2 * _HEADER_WITHIN]]
        usual = median(filled[len(filled) // 2 :])
        possible = [at for at in range(min(len(filled), _HEADER_WITHIN)) if filled[at] >= min(2, usual)]
        wanted = [_folded(name) for name in self._options.text_columns]
        for at in possible:
            names = [_folded(name) for name in sheet.rows[at][1]]
            if wanted and set(wanted) <= set(names):
                return at, [column for column, name in enumerate(names) if name in wanted]
            if not wanted and any(is_usual(name, "text") for name in names):
                return at, [self._only_text_column(sheet.rows[at][1])]
        first = next(at for at in possible if filled[at] >= usual)
        if not wanted and any(_is_text_like(name) for name in sheet.rows[first][1]) and filled[first] > 1:
            return first, [self._only_text_column(sheet.rows[first][1])]
        number, cells = sheet.rows[first]
        problem = (
            f"has no column {_listed(self._options.text_columns)}"
            if wanted
            else "has no column with a usual name for text, such as 本文"
        )
        raise NoTextColumn(
            f"{self.place} {problem}. Row {number} has {_listed(cells)}. "
            "Name one with --text-column, or add a header row."
        )

    def _only_text_column(self, header: list[str]) -> int:
        columns = [column for column, name in enumerate(header) if is_usual(name, "text") or _is_text_like(name)]
        if len(columns) > 1:
            candidates = _listed([header[column] for column in columns])
            raise NazeError(
                f"{self.place}: the text could be in {candidates}. "
                "Choose with --text-column; repeat it to take several."
            )
        return columns[0]


def _is_text_like(name: str) -> bool:
    return bool(_TEXT_LIKE.search(_folded(name))) and not _NOT_TEXT.search(_folded(name))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{" ".join(name.split())[:60]}"' for name in names[:20] if name)
