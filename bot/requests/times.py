"""Times of day as members type them (9:00, 十八時, 午後3時半, 5:00 PM, 9:00 UTC), and the numerals in times."""

import re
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
    rf"(?::(?P<minute>\d\d)(?![\d:])|時(?!間) ?(?:(?P<half_past>半)|(?P<minutes>{NUMBER}(?=分)|\d\d?(?![\d時:]))分?)?"
    rf"|(?= ?{_HALF})))(?: ?(?P<half>{_HALF}))?(?: ?\(?(?P<zone_after>{_ZONE})\)?)?",
    re.IGNORECASE,
)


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
        hours &= set(next(held for names, held in _HOURS.items() if re.fullmatch(names, part)))
    shift = _minutes_ahead(zone, found["zone"] or found["zone_after"], today)
    if not hours or hour > 23 or minute > 59 or shift is None or (found["zone"] and found["zone_after"]):
        return None
    return Clock(min(hours) % 24 * 60 + minute + shift, min(hours) >= 24)


def _number(numeral: str) -> int:
    return int(in_figures(f"{numeral}分")[:-1])


def _minutes_ahead(zone: tzinfo, named: str | None, today: date) -> int | None:
    """None where the team has summer time, since no one time of its day would then be right all year."""
    if not named:
        return 0
    offsets = {datetime(today.year, month, 1, tzinfo=zone).utcoffset() or timedelta() for month in range(1, 13)}
    return offsets.pop() // timedelta(minutes=1) - 60 * _FIXED_ZONES[named.lower()] if len(offsets) == 1 else None
