"""Setting, listing and stopping a channel's digest."""

from dataclasses import replace

from bot.commands.types import ListSchedulesCommand, SetScheduleCommand, StopScheduleCommand
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.digest import preview
from bot.views.slack import schedules as view
from bot.views.slack.blocks import Reply
from engine.period import Period
from engine.store.channels.schedules import Schedule
from engine.store.privacy.audience import Audience
from engine.store.store import Store


async def set_schedule(command: SetScheduleCommand, context: HandlerContext) -> Reply:
    app, store, here, now = context.app, context.store, context.to.channel, context.app.clock()
    if not await _may_change(context):
        return view.set_in_a_channel()
    readers = await app.access.of_channel(here)  # of the digests to come, not of this reply
    joined = {member.channel for member in await app.write(store.memberships.all)}
    for channel in command.channels:
        if not readers.audience.reads(channel) or channel not in joined:
            return view.cannot_cover(channel)
    covers, recurrence, zone = command.channels or (here,), command.recurrence, app.settings.zone
    previous = recurrence.latest(now, zone)
    schedule = Schedule(here, covers, recurrence.days, recurrence.minute, context.to.person, previous)
    await app.write(store.schedules.put, schedule)
    length = previous - recurrence.latest(previous - 1, zone)
    sample = await app.compute(preview, covers, Period(now - length, now), replace(context, readers=readers))
    return view.scheduled(schedule, recurrence.following(now, zone), sample, context.formatter)


async def list_schedules(_: ListSchedulesCommand, context: HandlerContext) -> Reply:
    return view.schedules_reply(await context.app.compute(visible_schedules, context.store, context.audience))


async def stop_schedule(command: StopScheduleCommand, context: HandlerContext) -> Reply:
    if not await _may_change(context):
        return view.set_in_a_channel()
    if elsewhere := set(command.channels) - {context.to.channel}:
        return view.stop_it_there(min(elsewhere))
    return view.stopped(await context.app.write(context.store.schedules.stop, context.to.channel))


def visible_schedules(store: Store, audience: Audience) -> list[Schedule]:
    return [
        schedule._replace(covers=tuple(filter(audience.reads, schedule.covers)))
        for schedule in store.schedules.all()
        if audience.reads(schedule.channel)
    ]


async def _may_change(context: HandlerContext) -> bool:
    """Any member of a channel may set or stop its digest."""
    app, to = context.app, context.to
    return not to.channel.startswith("D") and await app.access.has_all(to.channel, to.person, app.me.user)
