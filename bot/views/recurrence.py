"""How a digest's schedule is written, in Slack and at the terminal."""

from bot.requests.schedules import DAILY, WORKDAYS, Recurrence


def recurrence_text(recurrence: Recurrence) -> str:
    days = {DAILY: "毎日", WORKDAYS: "祝日を除く平日"}.get(recurrence.days) or f"毎週{'・'.join(recurrence.days)}曜"
    return f"{days} {time_text(recurrence.minute)}"


def time_text(minute: int) -> str:
    return f"{minute // 60}:{minute % 60:02d}"
