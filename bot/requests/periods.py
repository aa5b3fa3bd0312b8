"""Periods as members type them: 今週, 先月, 直近3日, 4/1〜4/10, 昨年度."""

import re
from datetime import date, timedelta, tzinfo

from engine.period import Period

_DAY = r"(?:\d{4}[-/年])?\d{1,2}[-/月]\d{1,2}日?"
_DAYS_AGO = {"今日": 0, "きょう": 0, "本日": 0, "昨日": 1, "きのう": 1, "一昨日": 2, "おととい": 2}
_WEEKS_AGO = {"今週": 0, "先週": 1, "先々週": 2}
_MONTHS_AGO = {"今月": 0, "先月": 1, "先々月": 2}
_YEARS_AGO = {"今年": 0, "去年": 1, "昨年": 1, "前年": 1, "本年": 0, "一昨年": 2, "おととし": 2}
_ERAS = {"令和": 2018, "平成": 1988}  # the year before the first
_YEAR = rf"(?:\d{{4}}年|(?:{'|'.join(_ERAS)})(?:\d\d?|元)年|{'|'.join(_YEARS_AGO)})"
_UNIT_DAYS = {"日": 1, "週": 7, "月": 30, "年": 365}
PERIOD = (
    rf"(?:{_DAY}(?: ?(?:[-〜~]|から) ?(?:{_DAY}|\d{{1,2}}日)(?:まで)?)?|(?:\d{{4}}年)?\d{{1,2}}月|{_YEAR}度?"
    r"|(?:直近|過去|ここ|この) ?\d{1,3} ?(?:日間?|週間?|[かヶカケ]月間?|年間?)"
    rf"|{'|'.join([*_DAYS_AGO, *_WEEKS_AGO, *_MONTHS_AGO])})"
)


def read_period(text: str, today: date, zone: tzinfo) -> Period:
    """`text` matches PERIOD. A date that does not exist raises ValueError."""
    return period_of(*days_of(text, today), zone)


def period_of(first: date, last: date, zone: tzinfo) -> Period:
    if first > last or first.year <= 1900 or last.year >= 3000:
        raise ValueError(first, last)
    return Period.of_days(first, last, zone)


def days_in(length: str) -> int:
    """
    >>> days_in("直近2週間")
    14
    """
    return int(re.sub(r"\D", "", length)) * next(days for name, days in _UNIT_DAYS.items() if name in length)


def days_of(text: str, today: date) -> tuple[date, date]:
    """The first and last day of what matches PERIOD."""
    if text in _DAYS_AGO:
        return (day := today - timedelta(_DAYS_AGO[text])), day
    if text in _WEEKS_AGO:
        return (monday := today - timedelta(today.weekday() + 7 * _WEEKS_AGO[text])), monday + timedelta(6)
    if text in _MONTHS_AGO:
        year, month = divmod(today.year * 12 + today.month - 1 - _MONTHS_AGO[text], 12)
        return _month(year, month + 1)
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if re.fullmatch(f"{_YEAR}度?", text):
        return _year(text, numbers[0] if numbers else 1, today)
    if not text[0].isdigit():
        return today - timedelta(days_in(text) - 1), today
    if text.endswith("月"):
        return _month(numbers[0] if len(numbers) == 2 else today.year - (numbers[0] > today.month), numbers[-1])
    text = re.sub(r"(\d+[月/])(\d+日? ?(?:[-〜~]|から) ?)(\d+日)", r"\1\2\1\3", text)  # 4月1日〜10日
    start, *end = ([int(number) for number in re.findall(r"\d+", day)] for day in re.findall(_DAY, text))
    # Without a year, the start is the latest such day so far, and the end is the next such day after it.
    first = date(*start) if len(start) == 3 else date(today.year - (start > [today.month, today.day]), *start)
    if not end:
        return first, first
    return first, date(*end[0]) if len(end[0]) == 3 else date(first.year + (end[0] < start[-2:]), *end[0])


def _year(text: str, number: int, today: date) -> tuple[date, date]:
    """A 年度 runs from April to March."""
    first_month = 4 if text.endswith("度") else 1
    ago = _YEARS_AGO.get(text.removesuffix("度"))
    year = number + _ERAS.get(text[:2], 0) if ago is None else today.year - (today.month < first_month) - ago
    return date(year, first_month, 1), date(year + 1, first_month, 1) - timedelta(1)


def _month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
