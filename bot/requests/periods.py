"""Periods as members type them: 今週, 直近3日, 4/1〜4/10, 昨年度, 5/8から, 先週の金曜以降.

PERIOD matches the simple ones. SPAN finds the whole of whatever looks like a period, and `read_span` reads all of
that or none of it.
"""

import re
from datetime import date, timedelta, tzinfo

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.times import MONTHS, NUMBER, PART_OF_DAY, WEEKDAYS, in_figures
from bot.requests.types import Command
from engine.period import Period
from engine.search.question import UNDATED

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

COUNTED_BACK = "直近|過去|ここ|この"
_POINT = (
    rf"(?:{UNDATED}|先?週末|{PERIOD}|[{WEEKDAYS}]曜日?|今朝|[今昨][夜晩]|午前中?|午後|明日|再?来[週月年]度?|前[週月日]"
    rf"|(?:(?:{COUNTED_BACK}|令和|平成|昭和|R) ?)?(?:(?:{NUMBER}|数|半|ひと)(?:年度|(?:日|週|{MONTHS}|[月年時])間?)"
    r"|\d+分間?)|\d\d?:\d\d)"
)
_PART = (
    rf"末|の?(?:[上中下初]旬|[前後]半|初め|はじめ|半ば|終わり|最[初後終]の?週|第{NUMBER}週|明け)|以[前内]"
    rf"|(?:の?(?:{PART_OF_DAY}|[頭末春夏秋冬])|[前中半])(?!(?![何以頃])[一-龠])|\([{WEEKDAYS}]\)"
)
_JOINT = r" ?(?:から|[〜~]) ?|以[降後来]|まで"
# Only the member knows when these were.
VAGUE = re.compile(
    r"先日|この[前間]|こないだ|しばらく|前回|当時|昔|以前|(?:休み|休暇|[有産育]休|有給|出張|不在|留守)(?:中|の間)"
    r"|(?:休んで|いな)[ぁ-ん]{1,3}間"
)
SPAN = re.compile(rf"(?>{_POINT}(?:[のと]?{_POINT}|{_PART}|{_JOINT})*)")
_SYNONYMS = {
    rf"\([{WEEKDAYS}](?:曜日?)?\)| ": "",
    MONTHS: "か月",
    "^(今週|先週)の週末": r"\1末",
    "(?<=[日週月年度末])中$|以内$": "",
    "ひと月": "1か月",
    "半月": "15日間",
    "半年": "6か月",
    r"(?<=\d)\.(?=\d)": "/",
    "^最近の?(?=.)|^(?:直近|過去)の": "直近",
    "^最近$": "1週間",
    "今朝|けさ|(?:今|いま|現在)(?=まで|$)": "今日",
    "(?:の?(?:分|間|話題?|まとめ))+$|くらい|ぐらい|ほど": "",
    "^(?:直近|過去|ここ|この)?(?:24時間?)$": "1日前から",
    "^(?:直近|過去|ここ|この)?(?:48時間?)$": "2日前から",
}
_LENGTH = r"\d{1,3}(?:日|週|か月|年)間?"
_RANGE = re.compile(r"(.+?)(?:から|より|以降|以後|以来|[〜~]|-(?=\D|$))(?:(.+?)(?:まで)?)?")
_WEEKDAY = re.compile(rf"(?:(今週|先週|先々週)の?)?([{WEEKDAYS}])曜日?")
_MONTH_OF_YEAR = re.compile(r"((?:\D+|(?:令和|平成)\d+|\d{4}(?=年[度の]))年度?)の?((\d\d?)月(?:\d\d?日)?)")
_DAY_OF_MONTH = re.compile(r"(?:(今月|先月|先々月)の?)?(\d{1,2})日")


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


def read_span(text: str, today: date, zone: tzinfo) -> Period | None:
    """None if it is no period at all. A date that does not exist, or an end before the start, raises ValueError."""
    text = in_figures(text)
    for pattern, plain in _SYNONYMS.items():
        text = re.sub(pattern, plain, text)
    days = _days(f"直近{text}" if re.fullmatch(_LENGTH, text) else text, today)
    if not days and (ends := _RANGE.fullmatch(text)) and (start := _days(ends[1], today)):
        end = _days(ends[2] or "今日", today, after=start[0])
        days = (start[0], end[1]) if end else None
    return period_of(*days, zone) if days else None


def _whole_span(text: str, today: date, zone: tzinfo, meant: type[Command]) -> Period:
    """Raises ParseError, which names the text."""
    try:
        period = read_span(text, today, zone)
    except (ValueError, OverflowError) as error:
        raise ParseError(ParseProblem.PERIOD, text, meant) from error
    if not period:
        raise ParseError(ParseProblem.UNREAD_PERIOD, text, meant)
    return period


def span_in(text: str, today: date, zone: tzinfo, meant: type[Command]) -> Period | None:
    """None if it names no period. Raises ParseError if it names one that cannot be read, or two."""
    # 連休明けなので says why a member asks, and not of when.
    named = [found[0] for found in SPAN.finditer(text) if not re.match("明け(?:で|な|だ)", text[found.end() - 2 :])]
    periods = {_whole_span(span, today, zone, meant) for span in named}
    if len(periods) > 1:
        raise ParseError(ParseProblem.UNREAD_PERIOD, "、".join(named), meant)
    return next(iter(periods), None)


def _days(text: str, today: date, after: date | None = None) -> tuple[date, date] | None:
    """A bare 金曜 or 8日 is the latest so far or, at the end of a range, the first one `after` its start."""
    if re.fullmatch(PERIOD, text):
        return days_of(text, today)
    if text in ("週末", "この週末", "先週末"):
        saturday = today - timedelta(today.weekday() + 2 if text == "先週末" else (today.weekday() - 5) % 7)
        return saturday, saturday + timedelta(1)
    if text == "今週末":
        return (sunday := days_of("今週", today)[1]) - timedelta(1), sunday
    if (named := _MONTH_OF_YEAR.fullmatch(text)) and re.fullmatch(PERIOD, named[1]):
        first = days_of(named[1], today)[0]
        return _days(f"{first.year + (int(named[3]) < first.month)}年{named[2]}", today)
    if re.fullmatch(f"{_LENGTH}前", text):
        day = today - timedelta(days_in(text))
    elif named := _WEEKDAY.fullmatch(text):
        first = days_of(named[1], today)[0] if named[1] else after or today - timedelta(6)
        day = first + timedelta((WEEKDAYS.index(named[2]) - first.weekday()) % 7)
    elif (named := _DAY_OF_MONTH.fullmatch(text)) and named[1]:
        day = days_of(named[1], today)[0].replace(day=int(named[2]))
    elif named:
        nearest = (after + timedelta(step) if after else today - timedelta(step) for step in range(62))
        if not (found := [day for day in nearest if day.day == int(named[2])]):
            raise ValueError(text)
        day = found[0]
    else:
        return None
    return day, day
