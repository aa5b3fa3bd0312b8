"""When a digest is due: 毎日 9:00, 平日 9時, 毎週月曜 10:00."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import takewhile
from typing import NamedTuple

import jpholiday

from bot.requests.keywords import keywords
from bot.requests.times import CLOCK, MINUTES_A_DAY, PART_OF_DAY, WEEKDAYS, Clock, read_clock
from engine.period import Period, day_of
from engine.store.channels.schedules import Schedule

DAILY, WORKDAYS = "daily", "workdays"
MOST_SCHEDULES = 10  # in one channel or DM
_USUAL_TIME = Clock(9 * 60)
_LONGEST_GAP = timedelta(14)  # between two due times; Golden Week has lasted ten days
_OVERDUE_AFTER = 3600  # seconds
_WEEKDAY = rf"[{WEEKDAYS}](?:曜日?)?"
_DAYS = re.compile(
    r"(?P<workdays>(?:毎週?の? ?)?(?:平日|営業日)(?:の? ?毎日)?|毎日 ?\(?平日\)?)|(?P<daily>毎日|日次)"
    rf"|(?:毎週の? ?|週次で? ?|(?<![\d一-龠]))(?P<weekdays>(?:{_WEEKDAY}[・、,と ]*)+)(?!(?!{PART_OF_DAY})[一-龠])"
    r"|(?P<weekly>毎週(?!末)|週次)"
)
_WEEKDAY_RANGE = re.compile(rf"({_WEEKDAY}) ?(?:[-〜~]|から) ?({_WEEKDAY})(?:まで)?")
# What a request for a schedule may hold besides its days and time. Any other word might change them.
_ASKING = re.compile(
    r"^\D*ので|(?:この)?チャンネル|[投送配]信|投稿|送付|設定|登録|変更|通知|共有|定期的?|自動的?|作成|追加|希望|可能|内容|話題|要約|"
    r"サマリー?|DM|私|僕|自分|宛て?|全体|チーム|社内|"
    r"今後|(?:これ|今日|明日)から|ちょうど|[ご頃]ろ|頃|(?:[送届流出作変]|受け取|お願|欲|頼)[ぁ-ん]+|\b(?:at|please)\b"
)
_PARTICLES = re.compile("^[のにはでをと(]+(?![ぁ-ん])|(?<![ぁ-ん])[のにはでをと)]+$")
_TIMELIKE = re.compile(rf"[\d時分半前後週月曜日年]|{PART_OF_DAY}|[す過]ぎ|ときどき|たまに|まえ|まで|から|おき|[A-Za-z]")


class UnreadTime(ValueError):
    """Its argument is the part of a schedule that was not understood."""


class Recurrence(NamedTuple):
    days: str  # DAILY, WORKDAYS, or some of WEEKDAYS
    minute: int

    @classmethod
    def of(cls, schedule: Schedule) -> "Recurrence":
        return cls(schedule.days, schedule.minute)

    def latest(self, now: float, zone: tzinfo) -> float:
        """The last due time at or before now."""
        return max(takewhile(lambda due: due <= now, self._due_times(day_of(now, zone) - _LONGEST_GAP, zone)))

    def following(self, now: float, zone: tzinfo) -> float:
        return next(due for due in self._due_times(day_of(now, zone), zone) if due > now)

    def _due_times(self, day: date, zone: tzinfo) -> Iterator[float]:
        """From this day on, and once a day, though the end of summer time repeats an hour."""
        from apscheduler.triggers.cron import CronTrigger  # slow to import

        names = {DAILY: WEEKDAYS, WORKDAYS: WEEKDAYS[:5]}.get(self.days, self.days)
        weekdays = ",".join(str(WEEKDAYS.index(name)) for name in names)  # APScheduler also counts from Monday
        trigger = CronTrigger(day_of_week=weekdays, hour=self.minute // 60, minute=self.minute % 60, timezone=zone)
        while True:
            due = trigger.get_next_fire_time(None, datetime.combine(day, time(), zone))
            if self.days != WORKDAYS or not jpholiday.is_holiday(due.date()):
                yield due.timestamp()
            day = due.date() + timedelta(1)


def owed_period(schedule: Schedule, now: float, zone: tzinfo) -> Period | None:
    """From its last report to its latest due time, so that all the periods that it missed make one digest."""
    due = Recurrence.of(schedule).latest(now, zone)
    return Period(schedule.reported_until, due) if due > max(schedule.reported_until, schedule.set_at) else None


def is_overdue(schedule: Schedule, now: float, zone: tzinfo) -> bool:
    return owed_period(schedule, now - _OVERDUE_AFTER, zone) is not None


def read_recurrence(text: str, today: date, zone: tzinfo) -> Recurrence | None:
    """None if it names neither days nor a time. Raises UnreadTime, unless every word is accounted for."""
    text = _WEEKDAY_RANGE.sub(_each_weekday, re.sub("毎(?=[朝晩夕夜])", "毎日 ", text))
    clocks, rest = list(CLOCK.finditer(text)), CLOCK.sub(" ", text)
    named = list(_DAYS.finditer(rest))
    if not clocks and not named:
        return None
    kinds = [found for found in named if not found["daily"]] or named  # 平日の毎朝 is 平日
    if len(clocks) > 1 or len(kinds) > 1:
        raise UnreadTime("、".join(found[0].strip() for found in (clocks if clocks[1:] else kinds)))
    days = _days_of(kinds[0]) if kinds else DAILY
    clock = read_clock(clocks[0], today, zone) if clocks else _USUAL_TIME
    if unread := _unread(_DAYS.sub(" ", rest), days, clock or _USUAL_TIME):
        raise UnreadTime(unread if clock else f"{unread} {clocks[0][0]}")
    later, minute = divmod(clock.minute, MINUTES_A_DAY) if clock else (0, 0)
    if not clock or (later and days == WORKDAYS) or (clock.is_overnight and days not in (DAILY, WORKDAYS)):
        raise UnreadTime(clocks[0][0])
    if days not in (DAILY, WORKDAYS):
        days = "".join(day for at, day in enumerate(WEEKDAYS) if WEEKDAYS[(at - later) % 7] in days)
    return Recurrence(DAILY if days == WEEKDAYS else days, minute)


def _each_weekday(ends: re.Match[str]) -> str:
    first, last = (WEEKDAYS.index(end[0]) for end in ends.groups())
    return (WEEKDAYS * 2)[first : first + (last - first) % 7 + 1]


def _days_of(found: re.Match[str]) -> str:
    if found["workdays"] or found["daily"]:
        return WORKDAYS if found["workdays"] else DAILY
    return re.sub("曜日?|[・、,と ]", "", found["weekdays"] or "月")


def _unread(rest: str, days: str, clock: Clock) -> str:
    """A digest covers the time since the last one anyway, and 朝 says nothing new of a time in the morning."""
    covered = "[今昨前]日" if days in (DAILY, WORKDAYS) else "[今先前]週|[1一]週間"
    rest = _ASKING.sub(" ", re.sub(f"(?:{covered})(?:の?分|の|(?= |$))", " ", rest))
    if clock.minute < 12 * 60:
        rest = re.sub("(?<![一-龠])朝(?![一-龠ァ-ー])|午前中?", " ", rest)
    words = [_PARTICLES.sub("", word) for word in re.split("[ 、,。]+", rest)]
    return " ".join(word for word in words if _TIMELIKE.search(word) or keywords(word))
