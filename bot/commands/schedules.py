"""When a digest is due: 毎日 9:00, 平日 9時, 毎週月曜 10:00."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import count
from typing import NamedTuple

import jpholiday

from engine.period import Period, day_of
from engine.store.channels.schedules import Schedule

DAILY, WORKDAYS = "daily", "workdays"
WEEKDAYS = "月火水木金土日"
MOST_SCHEDULES = 10  # in one channel or DM
_DEFAULT_HOUR = 9
_OVERDUE_AFTER = 3600  # seconds
_RECURRENCE = re.compile(
    rf"(?:(?P<workdays>(?:毎週?)?(?:平日|営業日))|(?P<daily>毎日|毎朝|毎晩|毎夕)"
    rf"|(?:毎週)?の?(?P<weekdays>(?:[{WEEKDAYS}](?:曜日?)?[・、,と]?)+)|(?P<weekly>毎週))?[の、,]?"
    r"(?P<half>毎?朝|午前|昼|午後|夕方|夜)?の?"
    r"(?:(?P<hour>\d{1,2})(?::(?P<minute>\d\d)|時(?:(?P<half_past>半)|(?P<minutes>\d{1,2})分?)?)|(?P<noon>正午))?"
    r"(?:に|で)?(?:設定|投稿|送って|お願い)?(?:して|します|ください)*"
)
_DAYS = re.compile(rf"(?:毎週)?(?:平日|営業日)|毎[日朝晩夕]|毎週の?(?:[{WEEKDAYS}]曜日?[・、,と]?)*|週次")
_HOUR = re.compile(r"(?:朝|午前|昼|午後|夕方|夜)?の?\d{1,2}(?::\d\d|時(?:半|\d{1,2}分?)?)")


class Recurrence(NamedTuple):
    days: str  # DAILY, WORKDAYS, or some of WEEKDAYS
    minute: int

    @classmethod
    def of(cls, schedule: Schedule) -> "Recurrence":
        return cls(schedule.days, schedule.minute)

    def is_on(self, day: date) -> bool:
        if self.days == WORKDAYS:
            return day.weekday() < 5 and not jpholiday.is_holiday(day)
        return self.days == DAILY or WEEKDAYS[day.weekday()] in self.days

    def latest(self, now: float, zone: tzinfo) -> float:
        """The last due time at or before now."""
        return next(due for due in self._dues(now, zone, -1) if due <= now)

    def following(self, now: float, zone: tzinfo) -> float:
        return next(due for due in self._dues(now, zone, 1) if due > now)

    def _dues(self, now: float, zone: tzinfo, step: int) -> Iterator[float]:
        for day in (day_of(now, zone) + timedelta(days) for days in count(0, step)):
            if self.is_on(day):
                yield datetime.combine(day, time(*divmod(self.minute, 60)), zone).timestamp()


def owed_period(schedule: Schedule, now: float, zone: tzinfo) -> Period | None:
    """From its last report to its latest due time, so that all the periods that it missed make one digest."""
    due = Recurrence.of(schedule).latest(now, zone)
    return Period(schedule.reported_until, due) if due > max(schedule.reported_until, schedule.set_at) else None


def is_overdue(schedule: Schedule, now: float, zone: tzinfo) -> bool:
    return owed_period(schedule, now - _OVERDUE_AFTER, zone) is not None


def recurrence_in(sentence: str) -> Recurrence | None:
    """
    >>> recurrence_in("毎週金曜の17時に今週の分を出して")
    Recurrence(days='金', minute=1020)
    """
    days, hours = _DAYS.findall(sentence), _HOUR.findall(sentence)
    if len(days) != 1 or len(hours) > 1 or re.search(r"\d|夕方|夜|昼", _HOUR.sub("", sentence)):
        return None
    return read_recurrence(days[0].replace("週次", "毎週") + "".join(hours))


def read_recurrence(text: str) -> Recurrence | None:
    """
    >>> read_recurrence("毎週月曜・木曜 午後3時半")
    Recurrence(days='月木', minute=930)
    """
    text = re.sub("月曜?日?(?:[-〜~]|から)金曜?日?", "月火水木金", text)
    found = _RECURRENCE.fullmatch(text.replace(" ", "")) or _RECURRENCE.fullmatch("".join(reversed(text.split())))
    if not found or not any(found[name] for name in ("workdays", "daily", "weekdays", "weekly", "hour", "noon")):
        return None
    is_late = found["half"] in ("午後", "夕方", "夜") or found["daily"] in ("毎晩", "毎夕")
    if not found["hour"] and not found["noon"] and (is_late or found["half"] == "昼"):
        return None
    hour = 12 if found["noon"] else int(found["hour"] or _DEFAULT_HOUR)
    hour += 12 if hour < 12 and (is_late or (found["half"] == "昼" and hour < 6)) else 0
    hour = 0 if hour == 12 and found["half"] in ("夜", "午前") else hour
    minute = 30 if found["half_past"] else int(found["minute"] or found["minutes"] or 0)
    if hour > 23 or minute > 59:
        return None
    named = (found["weekdays"] or "").replace("曜日", "") or ("月" if found["weekly"] else "")
    days = WORKDAYS if found["workdays"] else "".join(day for day in WEEKDAYS if day in named) or DAILY
    return Recurrence(DAILY if days == WEEKDAYS else days, hour * 60 + minute)
