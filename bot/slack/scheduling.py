"""Queue each scheduled digest when it is due."""

from bot.commands.schedules import Recurrence
from bot.slack.context import AppContext
from bot.slack.replies.entries import DueDigest
from bot.slack.replies.queue import ReplyQueue
from bot.slack.sync.synchronizer import Synchronizer
from engine.period import Period


async def queue_due_digests(context: AppContext, queue: ReplyQueue, sync: Synchronizer) -> None:
    """After downtime, all the missed periods make one digest."""
    for schedule in await context.write(context.store.schedules.all):
        due = Recurrence(schedule.days, schedule.minute).latest(context.clock(), context.settings.zone)
        key = f"digest {schedule.channel} "
        if due > schedule.reported_until and sync.has_read(*schedule.covers) and not queue.holds(key):
            period = Period(schedule.reported_until, due)
            await queue.accept(DueDigest(f"{key}{due}", schedule.channel, schedule.covers, period))
