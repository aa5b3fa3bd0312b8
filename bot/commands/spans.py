"""The time that a digest catches up on, however it is put: 5/8から, 2週間, 先週の金曜以降, 3日前から昨日まで.

Only a digest reads these. In a question they are part of what is asked: なぜ4月から値上げしたの.
"""

import re
from datetime import date, timedelta, tzinfo

from bot.commands.periods import PERIOD, days_in, days_of, period_of
from bot.commands.schedules import WEEKDAYS
from engine.period import Period

_DIGITS = "一二三四五六七八九"
_NUMERAL = re.compile(rf"(?:([{_DIGITS}])?(十)([{_DIGITS}])?|([{_DIGITS}]))(?=[日週月年]|[かヶヵカケ箇]月)")
_SYNONYMS = {
    rf"\([{WEEKDAYS}](?:曜日?)?\)| ": "",
    "[ヶヵカケ箇]月": "か月",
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
_DAY_OF_MONTH = re.compile(r"(?:(今月|先月|先々月)の?)?(\d{1,2})日")


def read_span(text: str, today: date, zone: tzinfo) -> Period | None:
    """None if it is no period at all. A date that does not exist, or an end before the start, raises ValueError."""
    text = _NUMERAL.sub(_in_figures, text)
    for pattern, plain in _SYNONYMS.items():
        text = re.sub(pattern, plain, text)
    days = _days(f"直近{text}" if re.fullmatch(_LENGTH, text) else text, today)
    if not days and (ends := _RANGE.fullmatch(text)) and (start := _days(ends[1], today)):
        end = _days(ends[2] or "今日", today, after=start[0])
        days = (start[0], end[1]) if end else None
    return period_of(*days, zone) if days else None


def _in_figures(numeral: re.Match[str]) -> str:
    tens, ones = (_DIGITS.index(digit) + 1 if digit else 0 for digit in (numeral[1], numeral[3] or numeral[4]))
    return str(10 * (tens or 1) + ones if numeral[2] else ones)


def _days(text: str, today: date, after: date | None = None) -> tuple[date, date] | None:
    """A bare 金曜 or 8日 is the latest so far or, at the end of a range, the first one `after` its start."""
    if re.fullmatch(PERIOD, text):
        return days_of(text, today)
    if text in ("週末", "この週末", "先週末"):
        saturday = today - timedelta(today.weekday() + 2 if text == "先週末" else (today.weekday() - 5) % 7)
        return saturday, saturday + timedelta(1)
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
