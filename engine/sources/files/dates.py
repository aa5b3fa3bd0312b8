"""Dates as people write them in files."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone, tzinfo

_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_DATE = re.compile(
    r"(?:(?P<year>\d{4})|(?P<era>令和|平成|昭和|[RHS]) ?(?P<reign>\d{1,2}|元))"
    r" ?(?:[-/.年] ?(?P<month>\d{1,2}) ?[-/.月] ?(?P<day>\d{1,2}) ?日?|(?P<month8>\d\d)(?P<day8>\d\d))"
    r"(?: ?\([月火水木金土日]\))?"
    r"(?:[T ]*(?P<half>午前|午後)? ?(?P<hour>\d{1,2})[:時](?P<minute>\d{1,2})?分?(?::?(?P<second>\d{1,2})"
    r"(?:\.\d+)?秒?)?"
    r" ?(?P<half_after>午前|午後|[AP]M)?"
    r" ?(?:(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?)?|JST))?",
    re.IGNORECASE,
)


def parse_date(text: str, zone: tzinfo) -> float:
    """Read a date with the year first; any other order is ambiguous and raises ValueError.

    >>> from datetime import UTC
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
    month, day = int(found["month"] or found["month8"]), int(found["day"] or found["day8"])
    minute, second = int(found["minute"] or 0), int(found["second"] or 0)
    return datetime(year, month, day, hour, minute, second, tzinfo=zone).timestamp()
