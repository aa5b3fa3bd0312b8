"""Find a table's header among its first rows, and the columns that hold its text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product, zip_longest
from statistics import median

from engine.errors import NazeError
from engine.sources.files.dates import is_date
from engine.sources.files.surveys import Header, survey_header

HEADER_WITHIN = 30  # rows
_SHOWN = 60  # characters of a name
USUAL = {
    "text": "本文 コメント 自由記述 自由記述欄 自由回答 回答 回答内容 内容 感想 ご感想 意見 ご意見 レビュー "
    "口コミ 発言 発言内容 発話 メッセージ テキスト "
    "text body comment comments content review message utterance answer response feedback",
    "title": "タイトル 件名 題名 見出し 対象 商品名 製品名 トピック title subject topic",
    "url": "url リンク link",
    "date": "日付 日時 年月日 回答日 回答日時 投稿日 投稿日時 作成日 作成日時 記入日 受付日 タイムスタンプ "
    "開始時刻 date datetime timestamp createdat ts",
    "speaker": "話者 話者名 発言者 発話者 名前 氏名 投稿者 投稿者名 送信者 送信者名 アカウント名 "
    "speaker name user author sender accountname",
}
# When a form was answered, best first. Other tables use these names for other things, so the cells must agree.
_ANSWERED = (
    "タイムスタンプ timestamp 開始時刻 開始日 開始日時 回答開始日時 starttime startdate datecreated "
    "完了時刻 記録された日付 記録日 送信日時 回答完了日時 completiontime recordeddate submittedat submitdate "
    "submissiondate sendtime"
)
_DATE_LIKE = re.compile(r"4\d{4}(?:\.\d+)?$|\d{4}[-/]\d")  # Excel's serial, or an unknown form that will be refused
_TEXT_LIKE = re.compile("自由記述|自由回答|自由に|意見|感想|コメント|本文|理由|要望|comment|feedback")
_NOT_TEXT = re.compile(
    "(?:数|日|日時|id|者|番号|有無|count)$"
    "|選んで|選択して|お選び|複数(?:回答|選択)|selectall|selectedchoice"
    r"|^(?:feedback|フィードバック|points|点数)-.{6}|\[(?:feedback|フィードバック|score|スコア)\]$"  # a quiz's marking
)
_FREELY = re.compile(r"^(?!.*\]$).*(?:自由|意見|感想|コメント|本文|comment|feedback)")  # a grid's row is in brackets
_PERSONAL = re.compile(
    "(?:あなたの|your)?(?:お?名前|ご?氏名|ご?所属|部署|メールアドレス|(?:full|first|last)?name|e-?mail)"
)
_NO_ANSWER = re.compile(r"(?:特に|とくに)?(?:なし|無し|ない(?:です)?|ありません)。?|none|n/?a|-", re.IGNORECASE)
_PROSE = re.compile(r"[ぁ-ん].*[ぁ-ん]|\w+ \w+ \w+ \w+")


class NoTextColumn(NazeError):
    pass


def folded(name: str) -> str:
    return re.sub(r"[\s_*※:\ufeff\u200b]", "", unicodedata.normalize("NFKC", name).casefold())


def is_usual(name: str, role: str) -> bool:
    return _bare(name) in USUAL[role].split()


def answered_column(header: Header, below: list[list[str]]) -> int | None:
    """The column that dates a form's answers."""
    names = [{_bare(one) for one in (name, *header.codes[at : at + 1])} for at, name in enumerate(header.names)]
    for wanted, at in product(_ANSWERED.split(), range(len(names))):
        if wanted in names[at]:
            cells = _cells(below, at)
            if 2 * sum(is_date(cell) or bool(_DATE_LIKE.match(cell)) for cell in cells) > len(cells):
                return at
    return None


def free_columns(header: Header, below: list[list[str]]) -> list[int]:
    """All that may hold free text."""
    return sorted({*header.open_ended, *_by_name(header), *_prose_columns(header, below)})


def _prose_columns(header: Header, below: list[list[str]]) -> list[int]:
    """Choices repeat or are listed with semicolons, and names are short."""

    def is_prose(cells: list[str]) -> bool:
        answers = [cell for cell in cells if not _NO_ANSWER.fullmatch(cell)]
        sentences = {cell for cell in answers if len(cell) >= 10 and _PROSE.search(cell[:200])}
        return 2 * sum(not re.search(r";(?! )", cell) for cell in sentences) > len(answers)

    named = [at for at, name in enumerate(header.names) if name and not _NOT_TEXT.search(folded(name))]
    return [at for at in named if is_prose(_cells(below, at))]


def _free_text_of_a_form(header: Header, below: list[list[str]]) -> list[int]:
    """A name is typed too, and a question that asks for 理由 may offer choices. So the answers have their say."""
    named, prose = _by_name(header), _prose_columns(header, below)
    if typed := [at for at in header.open_ended if at in prose or not _PERSONAL.match(folded(header.names[at]))]:
        return typed
    asked_freely = [at for at in named if at in prose or _FREELY.search(folded(header.names[at]))]
    return asked_freely or prose or named


def find_header(head: list[tuple[int, list[str]]], wanted: Sequence[str], place: str) -> tuple[int, Header, list[int]]:
    """Where it begins in `head`, the header, and its text columns."""
    if not head:
        raise NoTextColumn(f"{place} is empty.")
    rows = [cells for _, cells in head]
    for at, header, columns in _candidates(rows):
        if wanted and (columns := _named(header, wanted)):
            return at, header, columns
        if not wanted and len(columns) == 1:
            return at, header, columns
        if not wanted and columns:
            raise NazeError(
                f"{place}: the text could be in {listed([header.names[column] for column in columns])}. "
                "Choose with --text-column; repeat it to take several."
            )
    problem = f"has no column {listed(wanted)}" if wanted else "has no column with a usual name for text, such as 本文"
    raise NoTextColumn(
        f"{place} {problem}. Row {head[at][0]} has {listed(header.names)}. "
        "Name one with --text-column, or add a header row."
    )


def _candidates(rows: list[list[str]]) -> Iterator[tuple[int, Header, list[int]]]:
    """Possible headers, the likeliest first, each with what may be its text. The last is the one to show in an error.

    A title or notes may stand above the header; they fill fewer cells than the table does.
    """
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = median(filled[len(filled) // 2 :])
    possible = [at for at in range(min(len(rows), HEADER_WITHIN)) if filled[at] >= min(2, usual)]
    for at in range(min(len(rows), HEADER_WITHIN)):
        survey = survey_header(rows[at : at + 3])
        header = survey or _with_tier_above(rows, at)
        below = rows[at + header.height :]
        is_form = at in possible and not any(map(is_date, rows[at])) and answered_column(header, below[:3]) is not None
        if survey or is_form:
            yield at, header, _free_text_of_a_form(header, below)
            return
    for at in possible:
        header = _with_tier_above(rows, at)
        yield at, header, _by_name(header) if any(is_usual(name, "text") for name in rows[at]) else []
    first = next(at for at in possible if sum(map(bool, _with_tier_above(rows, at).names)) >= usual)
    header = _with_tier_above(rows, first)
    yield first, header, _by_name(header) if filled[first] > 1 else []


def _with_tier_above(rows: list[list[str]], at: int) -> Header:
    """In a header of two tiers, a cell that is merged across both has its name in the upper one."""
    above = rows[at - 1] if at and sum(map(bool, rows[at - 1])) > 1 else []
    if any(cell.isdigit() or is_date(cell) for cell in (*above, *rows[at])):
        above = []
    return Header([name or upper for name, upper in zip_longest(rows[at], above, fillvalue="")])


def _by_name(header: Header) -> list[int]:
    return [at for at, name in enumerate(header.names) if is_usual(name, "text") or _is_text_like(name)]


def _named(header: Header, wanted: Sequence[str]) -> list[int]:
    """Empty unless it has them all. Errors show only the start of a long question, so that will do."""
    columns: set[int] = set()
    for one in map(folded, wanted):
        exact = [at for names in (header.names, header.codes) for at, name in enumerate(names) if folded(name) == one]
        begun = [at for at, name in enumerate(header.names) if len(name) > _SHOWN and folded(name[:_SHOWN]) == one]
        if not (exact or begun):
            return []
        columns.update(exact or begun)
    return sorted(columns)


def _bare(name: str) -> str:
    return re.sub(r"\(.*\)$", "", folded(name))


def _is_text_like(name: str) -> bool:
    return bool(_TEXT_LIKE.search(folded(name))) and not _NOT_TEXT.search(folded(name))


def _cells(rows: list[list[str]], column: int) -> list[str]:
    return [cell for cells in rows for cell in cells[column : column + 1] if cell]


def listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{" ".join(name[:_SHOWN].split())}"' for name in names[:40] if name)
