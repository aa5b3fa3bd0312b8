"""Dates as people write them in files."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
ORDERS = ("mdy", "dmy", "ymd")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_ZONES = dict(JST=9, KST=9, EST=-5, EDT=-4, CDT=-5, MST=-7, MDT=-6, PST=-8, PDT=-7, CET=1, CEST=2, EET=2, EEST=3)  # noqa: C408
_EPOCH = re.compile(r"([0-9]{10})(?:\.([0-9]+)|((?:[0-9]{3}){0,3})(?:\.0+)?)")  # in seconds, or down to nanoseconds
_SERIAL = re.compile(r"[2-7][0-9],?[0-9]{3}(?:\.[0-9]+)?")  # from 1954 to 2119, so that a year or a count is not one
_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?!\d),?(.*)")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_SPELLED = [
    re.compile(
        rf"(?:[a-z]{{3,9}},? )?{start}[ ,-]+(?P<year>\d{{4}}|\d\d)(?![\d:]),?(?: at)?(?P<time>.*)", re.IGNORECASE
    )
    for start in (rf"{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?", rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -]{_MONTH}")
]
_DATE = re.compile(
    r"(?:(?P<year>\d{4})|(?P<era>令和|平成|昭和|[RHS]) ?(?P<reign>\d{1,2}|元))"
    r" ?(?:[-/.年] ?(?P<month>\d{1,2}) ?[-/.月] ?(?P<day>\d{1,2}) ?日?|(?P<month8>\d\d)(?P<day8>\d\d))"
    r"(?: ?\([月火水木金土日]\))?"
    r"(?:[T ]*(?P<half>午前|午後)? ?(?P<hour>\d{1,2})[:時](?P<minute>\d{1,2})?分?(?::?(?P<second>\d{1,2})"
    r"(?:\.\d+)?秒?)?"
    r" ?(?P<half_after>午前|午後|[AP]M)?"
    rf" ?(?:(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?|(?P<zone>{'|'.join(_ZONES)})))?",
    re.IGNORECASE,
)


def parse_date(text: str, zone: tzinfo) -> float:
    """Read a date with the year first; any other order is ambiguous and raises ValueError.

    >>> parse_date("2024年4月1日", UTC) == parse_date("2024/4/1 9:00 +09:00", UTC) == 1711929600
    True
    """
    found = _DATE.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if not found:
        raise ValueError(text)
    year = int(found["year"] or _ERAS[found["era"].upper()] + int(found["reign"].replace("元", "1")))
    if not 1000 <= year < 3000:  # 9999/12/31 and 0001-01-01 are placeholders
        raise ValueError(text)
    hour = int(found["hour"] or 0)
    if half := found["half"] or found["half_after"]:
        hour = hour % 12 + (12 if half.upper() in ("午後", "PM") else 0)
    if found["utc"] or found["sign"]:
        offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        zone = timezone(-offset if found["sign"] == "-" else offset)
    elif found["zone"]:
        zone = timezone(timedelta(hours=_ZONES[found["zone"].upper()]))
    month, day = int(found["month"] or found["month8"]), int(found["day"] or found["day8"])
    minute, second = int(found["minute"] or 0), int(found["second"] or 0)
    return datetime(year, month, day, hour, minute, second, tzinfo=zone).timestamp()


def parse_cell(text: str, zone: tzinfo) -> float | None:
    """A date that can be read in one way only: with the year first, a month's name, or counted from 1970."""
    if epoch := _EPOCH.fullmatch(text):
        return float(f"{epoch[1]}.{epoch[2] or epoch[3]}")
    for pattern in _SPELLED:
        if found := pattern.fullmatch(text):
            month = _MONTHS.index(found["month"].casefold()) + 1
            text = f"{_full(found['year'])}/{month}/{found['day']} {found['time'].strip()}"
    with suppress(ValueError, OverflowError):
        return parse_date(text, zone)
    return None


def parse_serial(text: str, zone: tzinfo) -> float | None:
    """A spreadsheet's count of days, which a date shows once its cell has lost its format.

    >>> parse_serial("46125.5", UTC) == parse_date("2026/4/13 12:00", UTC)
    True
    """
    if not _SERIAL.fullmatch(text := unicodedata.normalize("NFKC", text)):
        return None
    seconds = round(float(text.replace(",", "")) * 86400)
    return (datetime(1899, 12, 30, tzinfo=zone) + timedelta(seconds=seconds)).timestamp()


def readings_of(text: str, zone: tzinfo) -> dict[str, float]:
    """Of a date that does not begin with a full year, in each order that makes sense of it.

    >>> list(readings_of("5/20/2026", UTC)), list(readings_of("4/6/26", UTC)), list(readings_of("26/4/6", UTC))
    (['mdy'], ['mdy', 'dmy'], ['ymd'])
    """
    readings = {}
    if found := _NUMBERS.fullmatch(unicodedata.normalize("NFKC", text)):
        for order in ORDERS:
            year, month, day = (found[order.index(part) + 1] for part in "ymd")
            if len(year) > 1 and len(day) < 3:
                with suppress(ValueError, OverflowError):
                    readings[order] = parse_date(f"{_full(year)}/{month}/{day} {found[4].strip()}", zone)
    return readings


def is_date(text: str) -> bool:
    return parse_cell(text, UTC) is not None or bool(readings_of(text, UTC))


def _full(year: str) -> int:
    """Two digits, as strptime reads them."""
    return int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
