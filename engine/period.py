"""A span of time."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

DAY = 86_400.0
_END_OF_TIME = 1e11


class Period(NamedTuple):
    """Epoch seconds, from `start` up to but not including `end`."""

    start: float = -_END_OF_TIME
    end: float = _END_OF_TIME

    @classmethod
    def of_days(cls, first: date | None, last: date | None, zone: tzinfo) -> "Period":
        """Both days are included; a missing one leaves that side open."""
        start = midnight(first, zone) if first else ALWAYS.start
        end = midnight(last + timedelta(days=1), zone) if last and last < date.max else ALWAYS.end
        return cls(start, end)

    def holds(self, moment: float | None) -> bool:
        return self == ALWAYS if moment is None else self.start <= moment < self.end


ALWAYS = Period()


def midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time.min, zone).timestamp()


def clock_of(seconds: float) -> str:
    """A time under a day counts from the start of a recording, or from midnight.

    >>> clock_of(4), clock_of(3725)
    ('00:04', '1:02:05')
    """
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02d}:{rest % 60:02d}" if hours else f"{rest // 60:02d}:{rest % 60:02d}"


def day_of(moment: float, zone: tzinfo) -> date:
    return datetime.fromtimestamp(moment, zone).date()
