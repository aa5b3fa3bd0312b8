"""A digest's schedule and its state, for the operator."""

from bot.requests.schedules import Recurrence, is_overdue
from bot.views.formatting import Formatter
from bot.views.recurrence import recurrence_text
from engine.store.channels.schedules import Obstacle, Schedule

_ADVICE = {
    Obstacle.UNREADABLE: "not all of its readers may read the channels that it covers, as when a guest joins. "
    "It goes on once they may. To end it, type where it is posted: /naze ダイジェスト 停止",
    Obstacle.NOT_JOINED: "naze no longer reads a channel that it covers. In that channel, type: /invite @naze",
    Obstacle.REFUSED: "Slack refused it ({error}). Let naze post there; it keeps trying.",
    Obstacle.FAILED: "making it failed ({error}). See the server's log; naze keeps trying.",
}


def schedule_text(schedule: Schedule, names: dict[str, str], formatter: Formatter) -> str:
    """`names` are those of channels, by id."""
    place, *covers = (f"#{names[one]}" if one in names else one for one in (schedule.channel, *schedule.covers))
    if schedule.is_personal:
        place = f"DM to {formatter.people.get(schedule.owner, schedule.owner)}"
    return f"{place}: {recurrence_text(Recurrence.of(schedule))}, covering {' '.join(covers) or 'their channels'}"


def trouble_text(schedule: Schedule, last_running: float, formatter: Formatter) -> str:
    """Empty if all is well. A digest is not late for the time since the server was `last_running`."""
    if trouble := schedule.trouble:
        return (
            f"Paused since {formatter.moment(trouble.since)}: {_ADVICE[trouble.obstacle].format(error=trouble.error)}"
        )
    if is_overdue(schedule, last_running, formatter.zone):
        return f"Overdue: reported only up to {formatter.moment(schedule.reported_until)}. See the server's log."
    return ""
