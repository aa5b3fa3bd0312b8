"""Setting, listing and stopping the digests of a channel, or a member's own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.requests.schedules import MOST_SCHEDULES
from bot.requests.types import ListSchedulesCommand, SetScheduleCommand, StopChosenCommand, StopScheduleCommand
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.coverage import destination_of, obstacle_to, own_channels
from bot.slack.handlers.digest import preview
from bot.slack.handlers.scope import joined_channels
from bot.slack.replies.audience import readers_of
from bot.slack.replies.delivery import Delivery
from bot.slack.replies.entries import Destination
from bot.slack.replies.queue import RetryLater
from bot.views.slack import schedules as view
from bot.views.slack.blocks import Reply
from engine.period import Period
from engine.store.channels.schedules import Schedule


async def set_schedule(command: SetScheduleCommand, context: HandlerContext) -> Reply:
    app, to, now = context.app, context.to, context.app.clock()
    if not await _may_change(context):
        return view.set_in_a_channel()
    # A slash command can be typed in a DM with someone else, where naze cannot post.
    here = await Delivery(app).dm_with(to.person) if to.is_in_a_dm else to.channel
    covers, recurrence, zone = (
        command.channels or (() if to.is_in_a_dm else (here,)),
        command.recurrence,
        app.settings.zone,
    )
    previous = recurrence.latest(now, zone)
    schedule = Schedule(here, covers, recurrence.days, recurrence.minute, to.person, previous, set_at=now)
    # The readers of the digests to come, not of this reply.
    posting = replace(context, readers=await readers_of(destination_of(schedule), app.access))
    joined = await joined_channels(posting)
    for channel in command.channels:
        if obstacle_to([channel], posting.readers, joined):
            if not posting.readers.is_confirmed:
                raise RetryLater("Slack did not confirm who would read the digest")
            return view.cannot_cover(channel, is_personal=schedule.is_personal)
    others = [other for other in await _schedules_here(context) if not other.is_like(schedule)]
    if len(others) >= MOST_SCHEDULES:
        return view.too_many()
    length = previous - recurrence.latest(previous - 1, zone)
    channels = covers or own_channels(posting.readers, joined)
    sample = await preview(channels, Period(now - length, now), posting)
    earlier = await app.write(context.store.schedules.put, schedule)
    if earlier and earlier.minute != schedule.minute:
        await _tell_owner(earlier, view.retimed_by_another(earlier, schedule, context.formatter), context)
    return view.scheduled(schedule, earlier, others, sample, context.audience, context.formatter)


async def list_schedules(_: ListSchedulesCommand, context: HandlerContext) -> Reply:
    schedules = await context.app.compute(visible_schedules, context)
    return view.schedules_reply(schedules, context.audience, context.formatter)


async def stop_schedule(command: StopScheduleCommand, context: HandlerContext) -> Reply:
    if not await _may_change(context):
        return view.set_in_a_channel()
    named, schedules = set(command.channels) - {context.to.channel}, await _schedules_here(context)
    meant = [schedule for schedule in schedules if named <= set(filter(context.audience.reads, schedule.covers))]
    if named and not meant:
        return view.stop_it_there(min(named))
    if not meant:
        return view.none_to_stop(is_personal=context.to.is_in_a_dm)
    if len(meant) > 1:
        return view.which_to_stop(meant, context.audience, context.formatter)
    return await _stop(meant, context)


async def stop_chosen(command: StopChosenCommand, context: HandlerContext) -> Reply:
    if not await _may_change(context):
        return view.set_in_a_channel()
    chosen = [schedule for schedule in await _schedules_here(context) if schedule.id in command.schedules]
    return await _stop(chosen, context) if chosen else view.already_stopped()


def visible_schedules(context: HandlerContext) -> list[Schedule]:
    """A member's own come first, and only in what they alone read. Then come those of the channel that they are in."""
    to = context.to
    visible = [
        schedule
        for schedule in context.store.schedules.all()
        if (
            to.is_private and schedule.owner == to.person
            if schedule.is_personal
            else context.audience.reads(schedule.channel)
        )
    ]
    return sorted(visible, key=lambda one: (not one.is_personal, one.channel != to.channel, one.channel))


async def _stop(schedules: Sequence[Schedule], context: HandlerContext) -> Reply:
    for schedule in schedules:
        await context.app.write(context.store.schedules.stop, schedule.id)
        await _tell_owner(schedule, view.stopped_by_another(schedule, context.to.person, context.formatter), context)
    return view.stopped(schedules, context.audience, context.formatter)


async def _tell_owner(schedule: Schedule, notice: Reply, context: HandlerContext) -> None:
    """Of what someone else did to their schedule, unless they have left its channel."""
    app = context.app
    if schedule.owner != context.to.person and await app.access.has_all(schedule.channel, schedule.owner):
        await Delivery(app).notify(Destination(channel=schedule.channel, person=schedule.owner), notice)


async def _schedules_here(context: HandlerContext) -> list[Schedule]:
    to, schedules = context.to, await context.app.write(context.store.schedules.all)
    if to.is_in_a_dm:
        return [schedule for schedule in schedules if schedule.is_personal and schedule.owner == to.person]
    return [schedule for schedule in schedules if schedule.channel == to.channel]


async def _may_change(context: HandlerContext) -> bool:
    """Any member of a channel may set or stop its digests."""
    app, to = context.app, context.to
    return to.is_in_a_dm or await app.access.has_all(to.channel, to.person, app.me.user)
