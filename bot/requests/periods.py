"""Periods as members type them: 今週, 直近3日, 4/1〜4/10, 昨年度, 5/8から, 先週の金曜以降.

A period is one point, or two with から or と between them. A point is a row of steps, each of which narrows the one
before: 先週 → 金曜 → 夕方. `read_span` reads all of a text or none of it. SPAN finds the whole of whatever looks like a
period in a sentence, and PERIOD matches the simple ones.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.times import (
    CLOCK,
    MONTHS,
    NUMBER,
    PART_OF_DAY,
    WEEKDAYS,
    hours_of,
    in_usual_spelling,
    may_be_afternoon,
    read_clock,
)
from bot.requests.types import Command
from engine.period import ALWAYS, Period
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
_LAST = "(?:この[前間]|こないだ|先日|前)の"
_POINT = (
    rf"(?:(?:{_LAST}|この)?(?:週末|土日|[{WEEKDAYS}]曜日?)|前の[週月]|第{NUMBER}週|ゆうべ|おとつい|\d\d?[〜~]\d\d?月|(?:{COUNTED_BACK})\d、\d日"
    rf"|(?<![一-龠])(?:{PART_OF_DAY})(?=から|以降)|ここ(?:最近|んとこ)"
    rf"|{UNDATED}|先週末|{PERIOD}|今朝|[今昨][夜晩]|午前中?|午後|明日|再?来[週月年]度?|前[週月日]"
    rf"|(?:(?:{COUNTED_BACK}|令和|平成|昭和|R) ?)?(?:(?:{NUMBER}|数|半|ひと)(?:年度|(?:日|週|{MONTHS}|[月年時])間?)"
    r"|\d+分間?)|\d\d?:\d\d)"
)
_PART = (
    rf"末|の?(?:[上中下初]旬|[前後]半|初め|はじめ|半ば|終わり|最[初後終]の?週|第{NUMBER}週|明け)|以[前内外]|前後"
    r"|の(?:今[ご頃]ろ?|昼休み|[一-龠]{2}[前後](?![一-龠](?<![何以])))|あたま|に?入って(?=から)"
    r"|(?:ほど|[くぐ]らい)前|の?ここまで"
    rf"|(?:の?(?:{PART_OF_DAY}|[頭末春夏秋冬])|[前中半])(?!(?![何以頃])[一-龠])|\([{WEEKDAYS}]\)"
)
_JOINT = r" ?(?:から|[〜~]) ?|以[降後来]|まで"
# Only the member knows when these were.
VAGUE = re.compile(
    r"先日|この[前間]|こないだ|しばらく|前回|当時|昔|以前|(?:休み|休暇|[有産育]休|有給|出張|不在|留守)(?:中|の間)"
    r"|(?:休んで|いな)[ぁ-ん]{1,3}間|寝て[ぁ-ん]{1,2}間|(?:昼休み|始め|[春夏秋冬]先?)(?:から|以降|[ご頃]ろ?|のあと)"
    r"|[ァ-ー一-龠]{2,}(?:後に|してから)|\w+ \w+ ago|(?<=on )[A-Z][a-z]+ \d+"
)
SPAN = re.compile(rf"(?>{_POINT}(?:[のと]?{_POINT}|{_PART}|{_JOINT})*)")
AS_A_REASON = "明け(?:で|な|だ(?!と))"  # 連休明けなので says why a member asks, and not of when
ADJACENT = re.compile(
    "(?<![こ時日間月年])(?:その|さらに|もう(?:一|1|ひと)つ)?(?:(前)の?|次の|翌)([日週月])(?!曜)|その(前)"
)
_LENGTH = r"\d{1,3}(?:日|週|か月|年)間?"
_SYNONYMS = {
    rf"\([{WEEKDAYS}](?:曜日?)?\)|(?<!\d) | (?!\d)": "",
    MONTHS: "か月",
    "ひと月": "1か月",
    "半月": "15日間",
    "半年": "6か月",
    r"(?:の?(?:(?<!\d)分|ぶん|話題?|まとめ)|の間)+$|くらい|ぐらい|ほど": "",
    "(?<=[日週月年度末])中$|以内$|(?<=今日)1日$|(?<=昨日)1日$|(?<=週)の?1週間$": "",
    r"(?<![\d.])(\d{4})[-/.](\d\d?)[-/.](\d\d?)日?": r"\1年\2月\3日",
    r"(?<![\d:])(\d\d?)[/.](\d\d?)日?": r"\1月\2日",
    r"(?<![\d:月])(\d\d?)-(\d\d?)(?![\d:月時])日?": r"\1月\2日",
    r"(?<![\d月:])(\d\d?)[〜~](?=\d\d?(月(?!\d)|時))": r"\1\2〜",
    r"(?:(?<=月)|(?<=日[-〜~]))(\d\d?)(?=$|[-〜~]|から|まで)": r"\1日",
    r"(?<![\d月])\d[、,](?=\d(?:日|週|か月))": "",
    "^(?:ここ)?最近$|^ここ[んの]とこ(?:ろ)?$|^(?:ここ|この)数日間?$": "1週間",
    "^最近の?(?=.)|^(?:直近|過去|さっき)の": "直近",
    "お?昼(?=から|以降)": "12時",
    "お?昼(?=まで)": "13時",
    "今朝": "今日の午前",
    "昨[夜晩]": "昨日の夜",
    "今[夜晩]": "今日の夜",
    "(?<=週)末": "の土日",
    "(?:^この|(?<![今先々]))週の(?=土日)|^この(?=土日)": "",
    "(?<=[週月年度])の?(?:ここ|これ|今)まで$": "から",
    "(?:今|いま|現在)(?=まで|$)": "今日",
    # Where something begins is plain, though how long its beginning lasts is not.
    "^(?=(?:週明け|月初|年明け|年初|年度初))": "今",
    "(?<=[週月年度])(?:に?入って|に?なって|が始まって|の?(?:頭|あたま|初め?|はじめ|最初)|明け)(?=から|以降)": "",
}
_RANGE = re.compile(r"(.+?)(?:から|より|以降|以後|以来|[-〜~])(?:(.+?)(?:まで)?)?")
_ONE_DAY = timedelta(1)


class _Span(NamedTuple):
    start: datetime  # on the team's clocks
    end: datetime
    unit: str  # 年, 月, 週 or 日 if it is one whole such unit, which a further step can narrow


class _Setting(NamedTuple):
    today: date
    zone: tzinfo
    now: datetime | None = None
    within: _Span | None = None  # what the steps so far have named
    after: datetime | None = None  # the start of the range that this point ends


def read_span(text: str, today: date, zone: tzinfo, *, now: float | None = None) -> Period | None:
    """None if it cannot be placed. A date that does not exist, or an end before the start, raises ValueError.

    Hours are counted back from `now`. Without it, only whole days of them can be.
    """
    text = in_usual_spelling(text)
    for pattern, plain in _SYNONYMS.items():
        text = re.sub(pattern, plain, text)
    moment = None if now is None else datetime.fromtimestamp(now, zone).replace(tzinfo=None)
    if not (span := _span(text, _Setting(today, zone, moment))):
        return None
    if span.start >= span.end or span.start.year <= 1900 or span.end.year >= 3000:
        raise ValueError(text)
    if span.start.date() > today:  # nothing has been said then, so something else was meant
        return None
    return Period(span.start.replace(tzinfo=zone).timestamp(), span.end.replace(tzinfo=zone).timestamp())


def whole_span(text: str, today: date, zone: tzinfo, meant: type[Command], *, now: float | None = None) -> Period:
    """For words that are known to name a period. Raises ParseError, which names them."""
    try:
        period = read_span(text, today, zone, now=now)
    except (ValueError, OverflowError) as error:
        raise ParseError(ParseProblem.PERIOD, text, meant) from error
    if not period:
        raise ParseError(ParseProblem.UNREAD_PERIOD, text, meant)
    return period


def span_in(text: str, today: date, zone: tzinfo, meant: type[Command], *, now: float | None = None) -> Period | None:
    """None if it names no period. Raises ParseError if it names one that cannot be read, or two."""
    with suppress(ValueError, OverflowError):  # the text may be all period, in a spelling that SPAN does not seek
        if period := read_span(text, today, zone, now=now):
            return period
    spans = (found for found in SPAN.finditer(text) if not re.match(AS_A_REASON, text[found.end() - 2 :]))
    named = [as_written(text, *found.span()) for found in spans]
    periods = {whole_span(span, today, zone, meant, now=now) for span in named}
    if len(periods) > 1:
        raise ParseError(ParseProblem.UNREAD_PERIOD, "、".join(named), meant)
    return next(iter(periods), None)


def as_written(text: str, start: int, end: int) -> str:
    """A span, with the particle that makes 20日 a date and not twenty days."""
    is_date = re.fullmatch(r"\d\d?日", text[start:end]) and re.match("[には何]|の(?![分間])", text[end:])
    return text[start:end] + "の" * bool(is_date)


def next_to(period: Period, text: str, zone: tzinfo) -> Period | None:
    """The one that その前の週 or 翌日 means, after an answer about `period`."""
    if period == ALWAYS or not (found := ADJACENT.search(text)):
        return None
    start, end = (datetime.fromtimestamp(edge, zone).replace(tzinfo=None) for edge in period)
    step = -1 if found[1] or found[3] else 1
    if found[2] == "月":
        start, end, _ = _months(start.year, start.month + step)
    else:
        length = timedelta(_UNIT_DAYS[found[2]]) if found[2] else end - start
        start, end = (start - length, start) if step < 0 else (end, end + length)
    return Period(start.replace(tzinfo=zone).timestamp(), end.replace(tzinfo=zone).timestamp())


def _span(text: str, setting: _Setting) -> _Span | None:
    tonight = _days(setting.today).end
    if back := re.fullmatch(rf"(?:{COUNTED_BACK})?(?:({_LENGTH})|(\d{{1,3}})時間)", text):
        if back[1]:
            return _Span(tonight - _length(back[1]), tonight, "")
        hours = int(back[2])
        if not setting.now and hours % 24:
            return None
        return _Span((setting.now or tonight - _ONE_DAY) - timedelta(hours=hours), tonight, "")
    if ends := _RANGE.fullmatch(text):
        return _range(ends[1], ends[2] or "今日", setting)
    if "と" in text:
        one, other = text.split("と", 1)
        first = _point(one, setting)
        second = first and _point(other, setting._replace(after=first.start))
        return _Span(first.start, second.end, "") if first and second and first.end == second.start < tonight else None
    span = _point(text.removesuffix("まで"), setting)
    if span and text.endswith("まで"):  # Only 今日の昼まで and the like say where they start.
        start = _days(span.start.date()).start
        return _Span(start, span.end, "") if start < span.end and span.end - span.start < _ONE_DAY else None
    return span if span and span.start != span.end else None


def _range(first: str, last: str, setting: _Setting) -> _Span | None:
    if not (start := _point(first, setting)):
        return None
    if re.fullmatch(_LENGTH, last) and not last.endswith("日"):  # 4/1から1週間
        return _Span(start.start, start.start + _length(last), "")
    end = _point(last, setting._replace(after=start.start))
    if end and end.start.date() > setting.today + timedelta(_UNIT_DAYS["年"] // 2):
        raise ValueError(last)  # 5/20から5/10 is a slip, and does not run into next year
    return end and _Span(start.start, end.end, "")


def _point(text: str, setting: _Setting) -> _Span | None:
    if last := re.match(_LAST, text):  # この前の土日 is one that is over
        text = text[last.end() :]
        if not re.match(f"土日|[{WEEKDAYS}]曜", text):
            return None
        setting = setting._replace(today=setting.today - timedelta(2 if text.startswith("土日") else 1))
    while text:
        found, step = next(((found, step) for pattern, step in _STEPS if (found := pattern.match(text))), (None, None))
        if not found or not step or not (span := step(found, setting)):
            return None
        text, setting = text[found.end() :].lstrip("の "), setting._replace(within=span)
    return setting.within


def _length(text: str) -> timedelta:
    return timedelta(int(re.sub(r"\D", "", text)) * next(days for name, days in _UNIT_DAYS.items() if name in text))


def _days(first: date, count: int = 1) -> _Span:
    start = datetime.combine(first, time())
    return _Span(start, start + timedelta(count), {1: "日", 7: "週"}.get(count, ""))


def _months(year: int, month: int, count: int = 1) -> _Span:
    """`month` may be out of range, and then counts on into another year."""
    start, end = (_days(date(year + (at - 1) // 12, (at - 1) % 12 + 1, 1)).start for at in (month, month + count))
    return _Span(start, end, {1: "月", 12: "年"}.get(count, ""))


def _named(found: re.Match[str], setting: _Setting) -> _Span | None:
    name, today = found[0], setting.today
    if setting.within:
        return None
    if name in _DAYS_AGO:
        return _days(today - timedelta(_DAYS_AGO[name]))
    if name in _WEEKS_AGO:
        return _days(today - timedelta(today.weekday() + 7 * _WEEKS_AGO[name]), 7)
    if name in _MONTHS_AGO:
        return _months(today.year, today.month - _MONTHS_AGO[name])
    first_month = 4 if name.endswith("度") else 1
    if (ago := _YEARS_AGO.get(name.removesuffix("度"))) is not None:
        return _months(today.year - (today.month < first_month) - ago, first_month, 12)
    return _months(int(re.sub(r"\D", "", name) or 1) + _ERAS.get(name[:2], 0), first_month, 12)


def _ago(found: re.Match[str], setting: _Setting) -> _Span | None:
    """3日前 is a day. 2週間前 is only an edge of a range, since it does not mean that one day."""
    if setting.within:
        return None
    day = _days(setting.today - _length(found[0]))
    return day if "日" in found[0] else _Span(day.start, day.end if setting.after else day.start, "")


def _day_where(fits: Callable[[date], bool], unit: str, setting: _Setting) -> date | None:
    """The day in the `unit` just named, or else the first since a range's start, or else the latest so far."""
    if within := setting.within:
        if within.unit != unit:
            return None
        origin, steps = within.start.date(), range((within.end - within.start).days)
    else:
        origin, steps = (setting.after.date(), range(366)) if setting.after else (setting.today, range(0, -366, -1))
    if not (day := next(filter(fits, (origin + timedelta(step) for step in steps)), None)):
        raise ValueError("no such day")
    return day


def _month_or_date(found: re.Match[str], setting: _Setting) -> _Span | None:
    named = int(found[1]), int(found[2] or 1)
    day = _day_where(lambda day: (day.month, day.day) == named, "年", setting)
    return (_days(day) if found[2] else _months(day.year, day.month)) if day else None


def _day_of_month(found: re.Match[str], setting: _Setting) -> _Span | None:
    day = _day_where(lambda day: day.day == int(found[1]), "月", setting)
    return _days(day) if day else None


def _weekday(found: re.Match[str], setting: _Setting) -> _Span | None:
    unit = "日" if setting.within and setting.within.unit == "日" else "週"  # 4月20日月曜
    day = _day_where(lambda day: WEEKDAYS[day.weekday()] == found[0][0], unit, setting)
    return _days(day, 2 if found[0] == "土日" else 1) if day else None


def _portion(found: re.Match[str], setting: _Setting) -> _Span | None:
    if not (whole := setting.within):
        return None
    start = whole.start
    if "旬" in found[0]:
        cuts = [start + timedelta(10), start + timedelta(20)] if whole.unit == "月" else []
    else:
        middles = {
            "週": start + timedelta(3),
            "月": start + timedelta(15),
            "年": _months(start.year, start.month, 6).end,
        }
        cuts = [middles[whole.unit]] if whole.unit in middles else []
    edges, at = [start, *cuts, whole.end], {"中": 1, "後": 1, "下": 2}.get(found[0][0], 0)
    return _Span(edges[at], edges[at + 1], "") if cuts else None


def _time_of_day(found: re.Match[str], setting: _Setting) -> _Span | None:
    """A time is an instant, and a part of the day has every hour that it can mean."""
    if found.re is not CLOCK:
        hours = hours_of(found[0])
        start, end = timedelta(hours=hours.start), timedelta(hours=hours.stop)
    elif (clock := read_clock(found, setting.today, setting.zone)) and not may_be_afternoon(found):
        start = end = timedelta(clock.is_overnight, minutes=clock.minute)
    else:
        return None
    if setting.within:
        day = setting.within.start
        return _Span(day + start, day + end, "") if setting.within.unit == "日" else None
    day = _days(setting.after.date() if setting.after else setting.today).start
    if setting.after and day + end <= setting.after:  # 昨日の夜から朝まで
        if found.re is CLOCK and not (found["part"] or found["half"]):  # 13時から10時 may end at 22:00
            return None
        day += _ONE_DAY
    elif not setting.after and setting.now and day + start > setting.now:
        day -= _ONE_DAY
    return _Span(day + start, day + end, "")


_STEPS: list[tuple[re.Pattern[str], Callable[[re.Match[str], _Setting], _Span | None]]] = [
    (re.compile(f"{_YEAR}度?|{'|'.join([*_DAYS_AGO, *_WEEKS_AGO, *_MONTHS_AGO])}"), _named),
    (re.compile(f"{_LENGTH}前(?!半)"), _ago),
    (re.compile(r"(\d\d?)月(?:の?(\d\d?)日)?"), _month_or_date),
    (re.compile(r"(\d\d?)日"), _day_of_month),
    (re.compile(f"土日|[{WEEKDAYS}]曜日?"), _weekday),
    (re.compile("[上初中下]旬|[前後]半"), _portion),
    (CLOCK, _time_of_day),
    (re.compile(PART_OF_DAY), _time_of_day),
]
