"""How a digest's schedule is written, in Slack and at the terminal."""

from bot.requests.schedules import DAILY, WORKDAYS, Recurrence


def recurrence_text(recurrence: Recurrence) -> str:
    days = {DAILY: "毎日", WORKDAYS: "祝日を除く平日"}.get(recurrence.days) or f"毎週{'・'.join(recurrence.days)}曜"
    if recurrence.days_of_month:
        days = f"毎月{'・'.join(recurrence.days_of_month)}"
        if {"29日", "30日"} & set(recurrence.days_of_month):
            days += "（その日がない月は末日）"
    return f"{days} {time_text(recurrence.minute)}"


def time_text(minute: int) -> str:
    return f"{minute // 60}:{minute % 60:02d}"
