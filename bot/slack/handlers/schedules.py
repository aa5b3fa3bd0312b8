"""Setting, listing and stopping digests, and asking for each when it is due."""

from dataclasses import replace

from bot.commands.schedules import Recurrence
from bot.commands.types import Ask, Job, Request
from bot.slack.context import AppContext
from bot.slack.handlers.context import Task
from bot.slack.handlers.digest import preview_reply
from bot.slack.replies.queue import ReplyQueue
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.slack import digest as view
from bot.views.slack.blocks import Reply
from engine.period import Period
from engine.store.channels.schedules import Schedule
from engine.store.privacy.audience import Audience
from engine.store.store import Store


def visible_schedules(store: Store, audience: Audience) -> list[Schedule]:
    return [
        schedule._replace(covers=tuple(filter(audience.reads, schedule.covers)))
        for schedule in store.schedules.all()
        if audience.reads(schedule.channel)
    ]


async def change_schedule(context: AppContext, request: Request, task: Task) -> Reply:
    """Any member of a channel may set or stop its digest."""
    store, ask, here, now = context.store, task.ask, request.channel, context.clock()
    if here.startswith("D") or not await context.access.has_all(here, request.person, context.me.user):
        return view.set_in_a_channel()
    if ask.job is Job.STOP_DIGEST:
        if elsewhere := set(ask.channels) - {here}:
            return view.stop_it_there(min(elsewhere))
        return view.stopped(await context.write(store.schedules.stop, here))
    audience = (await context.access.of_channel(here)).audience
    joined = {member.channel for member in await context.write(store.memberships.all)}
    covers = ask.channels or (here,)
    if barred := [channel for channel in ask.channels if not audience.reads(channel) or channel not in joined]:
        return view.cannot_cover(barred[0])
    recurrence, zone = Recurrence(ask.days, ask.minute), context.settings.zone
    previous = recurrence.latest(now, zone)
    schedule = Schedule(here, covers, ask.days, ask.minute, request.person, previous)
    await context.write(store.schedules.put, schedule)
    length = previous - recurrence.latest(previous - 1, zone)
    sample = ask.but(channels=covers, period=Period(now - length, now))
    preview = await context.compute(preview_reply, replace(task, ask=sample, audience=audience))
    return view.scheduled(schedule, recurrence.following(now, zone), preview, task.formatter)


async def ask_for_due_digests(context: AppContext, queue: ReplyQueue, sync: Synchronizer) -> None:
    """After downtime, all the missed periods make one digest."""
    for schedule in await context.write(context.store.schedules.all):
        due = Recurrence(schedule.days, schedule.minute).latest(context.clock(), context.settings.zone)
        key = f"digest {schedule.channel} "
        if due > schedule.reported_until and sync.has_read(*schedule.covers) and not queue.holds(key):
            ask = Ask(job=Job.POST_DIGEST, channels=schedule.covers, period=(schedule.reported_until, due))
            await queue.accept(Request(key=f"{key}{due}", ask=ask, person="", channel=schedule.channel))
