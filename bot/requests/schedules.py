"""When a digest is due: 毎日 9:00, 平日 9時, 毎週月曜 10:00, 毎月1日."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import takewhile
from typing import NamedTuple

import jpholiday

from bot.requests.keywords import keywords
from bot.requests.times import (
    CLOCK,
    MINUTES_A_DAY,
    MONTHS,
    PART_OF_DAY,
    WEEKDAYS,
    Clock,
    in_usual_spelling,
    may_be_afternoon,
    read_clock,
)
from engine.period import Period, day_of
from engine.store.channels.schedules import Schedule

DAILY, WORKDAYS = "daily", "workdays"
MONTHLY = "monthly:"  # and then its days, as in monthly:1日・末日・第2月曜・最終金曜
MOST_SCHEDULES = 10  # in one channel or DM
_USUAL_TIME = Clock(9 * 60)
_LONGEST_GAP = timedelta(36)  # between two due times; one 第1月曜 can be five weeks after the last
_OVERDUE_AFTER = 3600  # seconds
_WEEKDAY = rf"[{WEEKDAYS}](?:曜日?)?"
_NTH_WEEKDAY = rf"(?:第[1-4]|最終)[{WEEKDAYS}]曜"
_DAY_OF_MONTH = re.compile(rf"{_NTH_WEEKDAY}|(?<![\d第])(?:3[01]|[12]\d|0?[1-9])日(?![間分前後目])|末日")
_SYNONYMS: dict[str, str | Callable[[re.Match[str]], str]] = {
    "毎(?=[朝晩夕夜])": "毎日 ",
    "朝(?:イチ|いち(?:ばん)?|一番?)": "朝",
    "ウ[ィイ]ークデ[ーイ]|開庁日|(?:土日|週末)[・、と]?祝日?(?:以外|[をは]除[くきい]て?)": "平日",
    "(?:土日|週末)(?:以外|[をは]除[くきい]て?)": "月〜金 ",
    "(?:土日祝?|週末|休日)も(?:含めて?)?": "毎日 ",
    "(?<=[曜日])(?:ごと|だけ|のみ)(?![ぁ-ん]{2})": " ",
    "週明け": "月曜",
    "1日に?[1一][回度]": "毎日 ",
    r"(?<![\d毎隔])([週月])(?:に?[1一][回度]|[1一](?![\d時日:])|イチ|いち|次|ごと)で?": r"毎\1 ",
    r"(?<![\d先今来々])毎?月の?(?:末日?|最終日|最後の日)|(?<=[と、・])末日?": "毎月末日",
    r"(?<![\d先今来々])毎?月の?(?:初[め日]?|はじめ|頭)": "毎月1日",
    "第([一二三四])": lambda found: f"第{'一二三四'.index(found[1]) + 1}",
    "(?<=曜)日(?![曜中])": "",
}
_DAYS = re.compile(
    rf"(?P<monthly>(?:毎月[の、, ]*(?:(?:{_DAY_OF_MONTH.pattern})[・、,と ]*)*)+)"
    r"|(?P<workdays>(?:毎週?の? ?)?(?:平日|営業日)(?:の? ?毎日)?|毎日 ?\(?平日\)?)|(?P<daily>毎日|日次)"
    rf"|(?:毎週[の、, ]*|(?<![\d一-龠]))(?P<weekdays>(?:{_WEEKDAY}[・、,と ]*)+)(?!(?!{PART_OF_DAY})[一-龠])"
    r"|(?P<weekly>毎週(?!末))"
)
_WEEKDAY_RANGE = re.compile(rf"({_WEEKDAY}) ?(?:[-〜~]|から) ?({_WEEKDAY})(?:まで)?")
# What a request for a schedule may hold besides its days and time. Any other word might change them.
_ASKING = re.compile(
    r"^\D*ので|(?:この)?チャンネル|[投送配]信|投稿|送付|設定|登録|変更|通知|共有|定期的?|自動的?|作成|追加|希望|可能|内容|話題|要約|"
    r"サマリー?|DM|私|僕|自分|宛て?|全体|チーム|社内|"
    r"今後|(?:これ|今日|明日)から|ちょうど|[ご頃]ろ|頃|(?:[送届流出作変]|受け取|お願|欲|頼)[ぁ-ん]+|毎回|\bplease\b"
)
_PARTICLES = re.compile("^[のにはでをと(]+(?![ぁ-ん])|(?<![ぁ-ん])[のにはでをと)]+$")
_TIMELIKE = re.compile(
    rf"[\d時分半前後週月曜日年]|{PART_OF_DAY}|[す過]ぎ|ときどき|たまに|まえ|まで|から|おき|[A-Za-z]"
    "|以外|なく|なし|のぞ|ぬき|やめ"
)


class UnreadTime(ValueError):
    """Its argument is the part of a schedule that was not understood."""


class Recurrence(NamedTuple):
    days: str  # DAILY, WORKDAYS, some of WEEKDAYS, or MONTHLY with its days
    minute: int

    @classmethod
    def of(cls, schedule: Schedule) -> "Recurrence":
        return cls(schedule.days, schedule.minute)

    @property
    def days_of_month(self) -> list[str]:
        return self.days.removeprefix(MONTHLY).split("・") if self.days.startswith(MONTHLY) else []

    def latest(self, now: float, zone: tzinfo) -> float:
        """The last due time at or before now."""
        return max(takewhile(lambda due: due <= now, self._due_times(day_of(now, zone) - _LONGEST_GAP, zone)))

    def following(self, now: float, zone: tzinfo) -> float:
        return next(due for due in self._due_times(day_of(now, zone), zone) if due > now)

    def _due_times(self, day: date, zone: tzinfo) -> Iterator[float]:
        """From this day on, and once a day, though the end of summer time repeats an hour."""
        from apscheduler.triggers.cron import CronTrigger  # slow to import

        names = {DAILY: WEEKDAYS, WORKDAYS: WEEKDAYS[:5]}.get(DAILY if self.days_of_month else self.days, self.days)
        weekdays = ",".join(str(WEEKDAYS.index(name)) for name in names)  # APScheduler also counts from Monday
        trigger = CronTrigger(day_of_week=weekdays, hour=self.minute // 60, minute=self.minute % 60, timezone=zone)
        while True:
            due = trigger.get_next_fire_time(None, datetime.combine(day, time(), zone))
            if not self._skips(due.date()):
                yield due.timestamp()
            day = due.date() + timedelta(1)

    def _skips(self, day: date) -> bool:
        if self.days_of_month:
            return _names_of(day).isdisjoint(self.days_of_month)
        return self.days == WORKDAYS and bool(jpholiday.is_holiday(day))


def _names_of(day: date) -> set[str]:
    """The last day of a short month also stands for the days that it lacks, so that no month is skipped."""
    weekday, left = f"{WEEKDAYS[day.weekday()]}曜", monthrange(day.year, day.month)[1] - day.day
    names = {f"{day.day}日", f"第{(day.day + 6) // 7}{weekday}"}
    if left < 7:
        names.add(f"最終{weekday}")
    return names if left else names | {"末日", *(f"{lacking}日" for lacking in range(day.day, 31))}


def owed_period(schedule: Schedule, now: float, zone: tzinfo) -> Period | None:
    """From its last report to its latest due time, so that all the periods that it missed make one digest."""
    if now <= (since := max(schedule.reported_until, schedule.set_at)):
        return None
    due = Recurrence.of(schedule).latest(now, zone)
    return Period(schedule.reported_until, due) if due > since else None


def is_overdue(schedule: Schedule, now: float, zone: tzinfo) -> bool:
    return owed_period(schedule, now - _OVERDUE_AFTER, zone) is not None


def read_recurrence(text: str, today: date, zone: tzinfo, *, earlier: Recurrence | None = None) -> Recurrence | None:
    """None if it names neither days nor a time. Raises UnreadTime, unless every word is accounted for.

    A text that corrects an `earlier` schedule keeps its days or its time, if it names none.
    """
    text = in_usual_spelling(text)
    for pattern, plain in _SYNONYMS.items():
        text = re.sub(pattern, plain, text)
    text = _WEEKDAY_RANGE.sub(_each_weekday, text)
    if earlier:
        text = re.sub("同じ時[間刻]", " ", text)
    if re.search(f"毎月|{_NTH_WEEKDAY}", text) or (earlier and earlier.days_of_month):
        text = _DAY_OF_MONTH.sub(r"毎月\g<0>", text)
    clocks, rest = list(CLOCK.finditer(text)), CLOCK.sub(" ", text)
    named = list(_DAYS.finditer(rest))
    if not clocks and not named:
        if re.search("[隔毎曜]", text):  # 隔週月曜
            raise UnreadTime(text)
        return None
    # 平日の毎朝 is 平日, 月末に毎月 is 月末, and 日曜に毎週 is 日曜.
    kinds = [found for found in named if not found["daily"] or "毎月" in text] or named[:1]
    if any(_DAY_OF_MONTH.search(found[0]) for found in kinds):
        kinds = [found for found in kinds if found[0].strip("の、, ") != "毎月"]
    if any(found["weekdays"] for found in kinds):
        kinds = [found for found in kinds if not found["weekly"]]
    if len(clocks) > 1 or len(kinds) > 1:
        raise UnreadTime("、".join(found[0].strip() for found in (clocks if clocks[1:] else kinds)))
    days = _days_of(kinds[0]) if kinds else earlier.days if earlier else DAILY
    clock = read_clock(clocks[0], today, zone) if clocks else Clock(earlier.minute) if earlier else _USUAL_TIME
    if earlier and clocks and earlier.minute >= 12 * 60 and may_be_afternoon(clocks[0], digital=True):
        raise UnreadTime(clocks[0][0])
    if unread := _unread(_DAYS.sub(" ", rest), days, clock or _USUAL_TIME):
        raise UnreadTime(unread if clock else f"{unread} {clocks[0][0]}")
    later, minute = divmod(clock.minute, MINUTES_A_DAY) if clock else (0, 0)
    is_weekly = days[0] in WEEKDAYS
    if (
        not clock
        or (later and days != DAILY and not is_weekly)
        or (clock.is_overnight and days not in (DAILY, WORKDAYS))
    ):
        raise UnreadTime(clocks[0][0])
    if is_weekly:
        days = "".join(day for at, day in enumerate(WEEKDAYS) if WEEKDAYS[(at - later) % 7] in days)
    return Recurrence(DAILY if days == WEEKDAYS else days, minute)


def _each_weekday(ends: re.Match[str]) -> str:
    first, last = (WEEKDAYS.index(end[0]) for end in ends.groups())
    return (WEEKDAYS * 2)[first : first + (last - first) % 7 + 1]


def _days_of(found: re.Match[str]) -> str:
    if found["monthly"]:
        days = {"末日" if day == "31日" else day.lstrip("0") for day in _DAY_OF_MONTH.findall(found[0])} or {"1日"}
        return MONTHLY + "・".join(sorted(days, key=lambda day: (len(day) if day[0].isdigit() else 4, day)))
    if found["workdays"] or found["daily"]:
        return WORKDAYS if found["workdays"] else DAILY
    return re.sub("曜日?|[・、,と ]", "", found["weekdays"] or "月")


def _unread(rest: str, days: str, clock: Clock) -> str:
    """A digest covers the time since the last one anyway, and 朝 says nothing new of a time in the morning."""
    covered = "[今昨前]日" if days in (DAILY, WORKDAYS) else "[今先前]週|[1一]週間"
    if days.startswith(MONTHLY):
        covered = {"1日": "[先前]月|1か月", "末日": "[今当]月|1か月"}.get(days.removeprefix(MONTHLY), "1か月")
        rest = re.sub(MONTHS, "か月", rest)
    rest = _ASKING.sub(" ", re.sub(f"(?:{covered})(?:の?分|の|(?= |$))", " ", rest))
    if clock.minute < 12 * 60:
        rest = re.sub("(?<![一-龠])朝(?![一-龠ァ-ー])|午前中?", " ", rest)
    words = [_PARTICLES.sub("", word) for word in re.split("[ 、,。]+", rest)]
    return " ".join(word for word in words if _TIMELIKE.search(word) or keywords(word))
