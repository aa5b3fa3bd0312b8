"""Times of day as members type them (9:00, 十八時, 午後3時半, 5:00 PM), and the spelling of dates and times."""

import re
import unicodedata
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

_DIGITS = "〇一二三四五六七八九"
_POWERS = {"十": 10, "百": 100, "千": 1000}
NUMBER = rf"[\d零{_DIGITS}十百千]{{1,8}}"
MONTHS = "[かヶヵカケ箇]月"
_COUNTED = re.compile(rf"{NUMBER}(?=[時分日週月年:]|{MONTHS})(?!(?<=一)時的)")

WEEKDAYS = "月火水木金土日"
MINUTES_A_DAY = 24 * 60
# The hours that each part of the day can hold. Those from 24 are after midnight.
_HOURS = {
    "午前中?|ごぜん": range(12),
    "午後|ごご": range(12, 24),
    "未明|早朝|明け方": range(9),
    "朝|あさ": range(1, 12),
    "お?昼間?|ひる|日中": range(10, 18),
    "夕[方刻]?|ゆうがた": range(15, 20),
    "深夜|真?夜中": range(21, 29),
    "夜間?|晩|よる": range(17, 28),
}
PART_OF_DAY = "|".join(_HOURS)
_HALVES = {"a": "午前", "p": "午後"}
_HALF = r"(?<![a-z])[ap]\.?m(?![a-z])\.?"
_FIXED_ZONES = {"jst": 9, "日本時間": 9, "日本標準時": 9, "東京時間": 9, "asia/tokyo": 9, "utc": 0, "gmt": 0}
_ZONE = rf"(?<![a-z])(?:{'|'.join(_FIXED_ZONES)})(?![a-z]| ?[-+−]\d)"
CLOCK = re.compile(
    rf"(?:(?P<zone>{_ZONE})[ のでは]*)?(?:(?P<part>{PART_OF_DAY}|{_HALF})[ の]*)?"
    rf"(?:(?P<noon>正午|noon)|(?<![\d:.])(?P<hour>{NUMBER})"
    rf"(?::(?P<minute>\d\d)(?![\d:])|時(?!間) ?(?:(?P<half_past>半)"
    rf"|(?P<minutes>{NUMBER}(?=分)|(?<=時)\d\d?(?![\d:つ]|{MONTHS}|(?!頃)[一-龠]))分?)?"
    rf"|(?= ?{_HALF})))(?: ?(?P<half>{_HALF}))?(?: ?\(?(?P<zone_after>{_ZONE})\)?)?",
    re.IGNORECASE,
)

_KANA_DAYS = ("げつ", "か", "すい", "もく", "きん", "ど", "にち")
_READINGS = {
    "おと[とつ]い": "一昨日", "おととし": "一昨年", "きのう": "昨日", "きょう(?![みりだゆ])": "今日", "けさ": "今朝",
    "ゆうべ": "昨夜", "せんしゅう": "先週", "こんしゅう": "今週", "せんげつ": "先月", "こんげつ": "今月",
    "まいにち": "毎日", "まいしゅう": "毎週", "まいつき": "毎月", "(?:まい|毎)あさ": "毎朝", "へいじつ": "平日",
    "かくしゅう": "隔週", "げつまつ": "月末", "いがい": "以外", r"(?<=\d)じ(?![かゃ])": "時",
    **{f"{day}ようび?": f"{name}曜" for day, name in zip(_KANA_DAYS, WEEKDAYS, strict=True)},
}  # fmt: skip
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ"))}
_ENGLISH_DAYS = "mon tues? wed(?:nes)? thu(?:rs?)? fri sat(?:ur)? sun".split()
_ENGLISH_MONTHS = "january february march april may june july august september october november december".split()
_ENGLISH_NUMBERS = "one two three four five six seven eight nine ten".split()
_ENGLISH = {
    **{word: str(number) for number, word in enumerate(_ENGLISH_NUMBERS, 1)},
    **{word: f"{number}月" for number, word in enumerate(_ENGLISH_MONTHS, 1)},
    **{f"{day}(?:days?)?": f"{name}曜" for day, name in zip(_ENGLISH_DAYS, WEEKDAYS, strict=True)},
    **{
        rf"(?:past|last) (\d+) {unit}s?": rf"直近\1{name}"
        for unit, name in {"hour": "時間", "day": "日", "week": "週間", "month": "か月"}.items()
    },
    "today": "今日", "yesterday": "昨日", "this morning": "今朝", "last night": "昨夜", "weekend": "週末",
    "this week": "今週", "last week": "先週", "this month": "今月", "last month": "先月",
    "this year": "今年", "last year": "去年", "last(?= .曜| 週末)": "この前の", "since (.+)": r"\1から",
    "(?:every |each )?(?:week|work|business )days?": "平日", "(?:every|each) ?day|daily": "毎日",
    "(?:every|each) week|weekly": "毎週", "(?:every|each) month|monthly": "毎月", "(?:every|each) morning": "毎朝",
    "(?:every|each)(?= .曜)": "毎週", "morning": "朝", r"the (\d+)(?:st|nd|rd|th)(?! .曜)": r"\1日",
    r"at (\d\d?)(?![\d:.]| ?[ap]\.?m)": r"\1時", "and": "と", "at|on|in|of|over|the": " ",
}  # fmt: skip
_SPELLINGS = [
    *((re.compile(f"{kana}|{kana.translate(_KATAKANA)}"), usual) for kana, usual in _READINGS.items()),
    *((re.compile(f"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE), usual) for words, usual in _ENGLISH.items()),
]


def in_usual_spelling(text: str) -> str:
    """Dates and times in kana, in English or with kanji numerals, as the grammar reads them.

    >>> in_usual_spelling("ﾏｲｱｻ九時"), in_usual_spelling("since Monday")
    ('毎朝9時', '月曜から')
    """
    text = unicodedata.normalize("NFKC", text)
    for pattern, usual in _SPELLINGS:
        text = pattern.sub(usual, text)
    return in_figures(text).strip()


def hours_of(part_of_day: str) -> range:
    return next(held for names, held in _HOURS.items() if re.fullmatch(names, part_of_day))


def in_figures(text: str) -> str:
    """Only what counts time is changed.

    >>> in_figures("二〇二五年の一覧を二十一時十五分に")
    '2025年の一覧を21時15分に'
    """
    return _COUNTED.sub(lambda found: found[0] if found[0].isascii() else str(_value(found[0])), text)


def _value(numeral: str) -> int:
    total = digits = 0
    for character in numeral.replace("零", "〇"):
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = 10 * digits + (_DIGITS.index(character) if character in _DIGITS else int(character))
    return total + digits


class Clock(NamedTuple):
    minute: int  # from midnight in the team's zone, so another zone can put it before 0 or past the day's end
    is_overnight: bool = False  # 金曜の深夜1時 is Friday to some, and Saturday to others


def read_clock(found: re.Match[str], today: date, zone: tzinfo) -> Clock | None:
    """`found` is a match of CLOCK. None if there is no such time, or its zone cannot be applied exactly."""
    hour = 12 if found["noon"] else _number(found["hour"])
    minute = 30 if found["half_past"] else _number(found["minute"] or found["minutes"] or "0")
    parts = [_HALVES.get(part[0].lower(), part) for part in (found["part"], found["half"]) if part]
    hours = {hour % 12 + later for later in (0, 12, 24)} if parts and hour <= 12 else {hour}
    for part in parts:
        hours &= set(hours_of(part))
    shift = _minutes_ahead(zone, found["zone"] or found["zone_after"], today)
    if not hours or hour > 23 or minute > 59 or shift is None or (found["zone"] and found["zone_after"]):
        return None
    return Clock(min(hours) % 24 * 60 + minute + shift, min(hours) >= 24)


def may_be_afternoon(found: re.Match[str], *, digital: bool = False) -> bool:
    """Whether a match of CLOCK, such as 5時, is as likely to mean 17:00. With `digital`, so is 5:30, but not 05:30."""
    is_exact = found["minute"] and (not digital or found["hour"].startswith("0"))
    is_bare = not (found["noon"] or found["part"] or found["half"] or is_exact)
    return is_bare and 1 <= _number(found["hour"]) <= 7


def _number(numeral: str) -> int:
    return int(in_figures(f"{numeral}分")[:-1])


def _minutes_ahead(zone: tzinfo, named: str | None, today: date) -> int | None:
    """None where the team has summer time, since no one time of its day would then be right all year."""
    if not named:
        return 0
    offsets = {datetime(today.year, month, 1, tzinfo=zone).utcoffset() or timedelta() for month in range(1, 13)}
    return offsets.pop() // timedelta(minutes=1) - 60 * _FIXED_ZONES[named.lower()] if len(offsets) == 1 else None
