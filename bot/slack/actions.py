"""The commands that act on Slack or on schedules, and read nobody's words."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.llm import jobs_with_llm
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.schedules import MOST_SCHEDULES, Recurrence, UnreadTime, read_recurrence
from bot.requests.types import (
    ChangeScheduleCommand,
    Command,
    DigestCommand,
    GreetCommand,
    HomeCommand,
    ListSchedulesCommand,
    SetScheduleCommand,
    StopChosenCommand,
    StopScheduleCommand,
)
from bot.slack.context import AppContext
from bot.slack.replies.delivery import Delivery
from bot.slack.replies.entries import Destination, destination_of
from bot.slack.replies.queue import RetryLater
from bot.slack.scope import scope_of
from bot.stores import document_stores
from bot.views.formatting import Formatter
from bot.views.slack import misreadings, notices
from bot.views.slack import schedules as view
from bot.views.slack.blocks import Block, Reply
from bot.views.slack.home import home_blocks
from engine.period import Period, day_of
from engine.store.channels.schedules import Schedule
from engine.store.privacy.audience import Audience
from engine.store.search.query import SourceDown


class NewSchedule(NamedTuple):
    """One that is allowed, and is set once its preview is ready."""

    schedule: Schedule
    preview: DigestCommand
    replaces: Schedule | None = None  # one with other days, which it corrects


@dataclass(frozen=True)
class Actions:
    app: AppContext
    to: Destination
    audience: Audience
    formatter: Formatter

    async def carry_out(self, command: Command) -> Reply | NewSchedule | None:
        match command:
            case GreetCommand():
                return await self._greet()
            case HomeCommand():
                blocks = await self.app.compute(self._home)
                await self.app.api.poster.views_publish(user_id=self.to.person, view={"type": "home", "blocks": blocks})
                return None
            case ListSchedulesCommand():
                return view.schedules_reply(await self.app.compute(self._visible), self.audience, self.formatter)
            case _ if not await self._may_change_schedules():
                return view.set_in_a_channel()
            case SetScheduleCommand():
                return await self._plan(command)
            case ChangeScheduleCommand():
                return await self._change(command)
            case StopScheduleCommand():
                return await self._stop_named(command)
            case StopChosenCommand():
                chosen = [schedule for schedule in await self._here() if schedule.id in command.schedules]
                return await self._stop(chosen) if chosen else view.already_stopped()
        raise TypeError(f"Nothing carries out a {type(command).__name__}.")

    async def set(self, new: NewSchedule, preview: Reply) -> Reply:
        schedule, store = new.schedule, self.app.store

        def put() -> Schedule | None:
            with store.database.transaction():
                like = store.schedules.put(schedule)
                if new.replaces:
                    store.schedules.stop(new.replaces.id)
                return like

        like = await self.app.write(put)
        for changed in filter(None, (new.replaces, like)):
            if Recurrence.of(changed) != Recurrence.of(schedule):
                await self._tell_owner(changed, view.retimed_by_another(changed, schedule, self.formatter))
        here = await self._here()
        others = [other for other in here if not other.is_like(schedule)]
        schedule = schedule._replace(id=next((one.id for one in here if one.is_like(schedule)), 0))
        return view.scheduled(schedule, new.replaces or like, others, preview, self.audience, self.formatter)

    async def _greet(self) -> Reply:
        channel = self.to.channel
        name = (await self.app.access.channel_info(channel))["name"]
        is_kept = await self.app.write(self.app.store.messages.name_channel, channel, name)
        return notices.greeting() if is_kept else notices.not_reading(channel)

    def _home(self) -> list[Block]:
        store, settings, documents = self.app.store, self.app.settings, 0
        for source in document_stores(store, settings):
            with contextlib.suppress(SourceDown):
                documents += sum(holding.documents for holding in source.files(self.audience))
        channels, jobs = store.inventory.channels(self.audience), set(jobs_with_llm(settings))
        sent = {"uses_llm": bool(jobs - {"requests"}), "sends_requests": "requests" in jobs}
        return home_blocks(channels, documents, self._visible(), self.audience, self.formatter, **sent)

    async def _change(self, command: ChangeScheduleCommand) -> Reply | NewSchedule:
        """The one that was just set, or else the only one here."""
        meant = [one for one in await self._here() if command.schedule in (0, one.id)]
        if len(meant) != 1:
            return view.which_to_change(meant, self.audience, self.formatter) if meant else view.none_to_change()
        [earlier], zone = meant, self.app.settings.zone
        try:
            today, was = day_of(self.app.clock(), zone), Recurrence.of(earlier)
            recurrence = await self.app.compute(read_recurrence, command.words, today, zone, earlier=was)
            if not recurrence:
                raise UnreadTime(command.words)
        except UnreadTime as error:
            return misreadings.not_understood(ParseError(ParseProblem.SCHEDULE, str(error), DigestCommand))
        covers = () if earlier.covers == (earlier.channel,) else earlier.covers
        replaces = earlier if recurrence.days != earlier.days else None
        return await self._plan(SetScheduleCommand(recurrence=recurrence, channels=covers), replaces)

    async def _plan(self, command: SetScheduleCommand, replaces: Schedule | None = None) -> Reply | NewSchedule:
        app, to, now, recurrence = self.app, self.to, self.app.clock(), command.recurrence
        # A slash command can be typed in a DM with someone else, where naze cannot post.
        here = await Delivery(app).dm_with(to.person) if to.is_in_a_dm else to.channel
        covers = command.channels or (() if to.is_in_a_dm else (here,))
        previous = recurrence.latest(now, app.settings.zone)
        schedule = Schedule(here, covers, recurrence.days, recurrence.minute, to.person, previous, set_at=now)
        scope = await scope_of(destination_of(schedule), app)  # of the digests to come, not of this reply
        for channel in command.channels:
            if scope.obstacle_to([channel]):
                if not scope.readers.is_confirmed:
                    raise RetryLater("Slack did not confirm who would read the digest")
                return view.cannot_cover(channel, is_personal=schedule.is_personal)
        if not replaces and sum(not other.is_like(schedule) for other in await self._here()) >= MOST_SCHEDULES:
            return view.too_many()
        length = previous - recurrence.latest(previous - 1, app.settings.zone)
        return NewSchedule(schedule, DigestCommand(channels=covers, period=Period(now - length, now)), replaces)

    async def _stop_named(self, command: StopScheduleCommand) -> Reply:
        named = set(command.channels) - {self.to.channel}
        meant = [one for one in await self._here() if named <= set(filter(self.audience.reads, one.covers))]
        if not meant:
            return view.stop_it_there(min(named)) if named else view.none_to_stop(is_personal=self.to.is_in_a_dm)
        return view.which_to_stop(meant, self.audience, self.formatter) if len(meant) > 1 else await self._stop(meant)

    async def _stop(self, schedules: Sequence[Schedule]) -> Reply:
        for schedule in schedules:
            await self.app.write(self.app.store.schedules.stop, schedule.id)
            await self._tell_owner(schedule, view.stopped_by_another(schedule, self.to.person, self.formatter))
        return view.stopped(schedules, self.audience, self.formatter)

    def _visible(self) -> list[Schedule]:
        """A member's own come first, and only in what they alone read. Then come those of their channel."""

        def is_visible(schedule: Schedule) -> bool:
            if schedule.is_personal:
                return self.to.is_private and schedule.owner == self.to.person
            return self.audience.reads(schedule.channel)

        visible = filter(is_visible, self.app.store.schedules.all())
        return sorted(visible, key=lambda one: (not one.is_personal, one.channel != self.to.channel, one.channel))

    async def _here(self) -> list[Schedule]:
        schedules = await self.app.write(self.app.store.schedules.all)
        if self.to.is_in_a_dm:
            return [schedule for schedule in schedules if schedule.is_personal and schedule.owner == self.to.person]
        return [schedule for schedule in schedules if schedule.channel == self.to.channel]

    async def _tell_owner(self, schedule: Schedule, notice: Reply) -> None:
        """Of what someone else did to their schedule, unless they have left its channel."""
        if schedule.owner != self.to.person and await self.app.access.has_all(schedule.channel, schedule.owner):
            await Delivery(self.app).notify(Destination(channel=schedule.channel, person=schedule.owner), notice)

    async def _may_change_schedules(self) -> bool:
        """Any member of a channel may set or stop its digests."""
        return self.to.is_in_a_dm or await self.app.access.has_all(self.to.channel, self.to.person, self.app.me.user)
