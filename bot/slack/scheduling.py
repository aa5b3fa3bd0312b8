"""Scheduled digests: queue each when it is due, watch whether it is still allowed, and tell its owner if not."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.requests.schedules import owed_period
from bot.requests.types import DueDigestCommand
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.replies.delivery import Delivery, Posted, Refused
from bot.slack.replies.entries import Destination, DueDigest, destination_of
from bot.slack.replies.queue import ReplyQueue, RetryLater
from bot.slack.scope import Scope, scope_of
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.slack import schedules as view
from engine.period import Period
from engine.store.channels.schedules import Obstacle, Schedule, Trouble

log = logging.getLogger(__name__)
_FIRST_PAUSE, _LONGEST_PAUSE = 60, 900  # seconds between tries; the longest is also that between checks of access


class Obstructed(Exception):
    """A scheduled digest is not allowed as things stand."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


def as_due(command: DueDigestCommand, scope: Scope, sync: Synchronizer) -> DueDigestCommand:
    """With the channels that it can cover, worked out anew each time. Raises Obstructed, or RetryLater."""
    covers = command.channels
    if not scope.readers.is_confirmed and covers != (scope.to.channel,):
        raise RetryLater("Slack did not confirm who reads the digest")  # better late than with channels missing
    if obstacle := scope.obstacle_to(channels := covers or scope.own_channels):
        raise Obstructed(obstacle)
    readable = _not_refused([channel for channel in channels if channel in scope.joined], sync)
    return replace(command, channels=readable, lost=tuple(channel for channel in channels if channel not in readable))


def _not_refused(channels: Sequence[str], sync: Synchronizer) -> tuple[str, ...]:
    """If Slack refuses them all, the digest waits for them."""
    return tuple(channel for channel in channels if channel not in sync.refused) or tuple(channels)


class Troubles:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._schedules = context.store.schedules
        self._delivery = Delivery(context)
        self._lock = asyncio.Lock()

    async def note(self, schedule: Schedule, obstacle: Obstacle | None, error: str = "") -> None:
        """None says that the way is clear again."""
        if obstacle != (schedule.trouble and schedule.trouble.obstacle):
            log.warning("A digest in %s %s", schedule.channel, f"waits ({obstacle})" if obstacle else "goes on")
        async with self._lock:
            await self._context.write(
                self._schedules.note_obstacle, schedule.id, obstacle, error, self._context.clock()
            )

    async def postpone(self, schedule: Schedule, obstacle: Obstacle, error: str = "") -> None:
        """A try at posting it came to nothing."""
        await self._context.write(self._schedules.count_failure, schedule.id)
        await self.note(schedule, obstacle, error)
        await self.tell_owners()

    async def tell_owners(self) -> None:
        """Whoever cannot be reached just now is told at a later call."""
        async with self._lock:
            for schedule in await self._context.write(self._schedules.all):
                if not schedule.trouble or schedule.trouble.is_owner_told:
                    continue
                try:
                    await self._tell(schedule, schedule.trouble)
                except (*FAILURES, Refused) as error:
                    cause = error if isinstance(error, Refused) else error_name(error)
                    log.warning("Could not tell %s that a digest waits (%s)", schedule.owner, cause)
                    if not isinstance(error, Refused) and is_passing(error):
                        return
                await self._context.write(self._schedules.mark_owner_told, schedule.id)

    async def _tell(self, schedule: Schedule, trouble: Trouble) -> None:
        dm = await self._delivery.dm_with(schedule.owner)
        to = Destination(channel=dm, person=schedule.owner, is_private=True, is_dm=True)
        key = f"trouble {schedule.id} {trouble.obstacle} {trouble.since}"
        try:
            posted = await self._delivery.already_posted(key, to, trouble.since)
        except FAILURES as error:
            if is_passing(error):
                raise
            posted = Posted()  # a notice twice is better than none
        await self._delivery.send(key, to, view.paused(schedule, trouble), posted)


class _Check(NamedTuple):
    time: float
    access: tuple[int, frozenset[str]]  # differs after an event about access, or once naze joins or leaves a channel


class DigestScheduler:
    def __init__(self, context: AppContext, queue: ReplyQueue, sync: Synchronizer, troubles: Troubles) -> None:
        self._context = context
        self._queue = queue
        self._sync = sync
        self._troubles = troubles
        self._checks: dict[int, _Check] = {}  # the last of each schedule; after a restart all are checked at once
        self._lock = asyncio.Lock()

    async def tick(self) -> None:
        context, store = self._context, self._context.store
        async with self._lock:
            await self._sync.refresh()
            # Before the schedules are read, or one that is reported in between would seem to be still owed.
            queued = [entry for entry in self._queue.entries() if isinstance(entry, DueDigest)]
            joined = frozenset(member.channel for member in await context.write(store.memberships.all))
            for schedule in await context.write(store.schedules.all):
                check = _Check(context.clock(), (context.access.changes, joined))
                owed = owed_period(schedule, check.time, context.settings.zone)
                if not any(due.is_of(schedule) for due in queued) and self._needs(check, schedule, owed):
                    self._checks[schedule.id] = check
                    await self._advance(schedule, owed)
            await self._troubles.tell_owners()

    def _needs(self, check: _Check, schedule: Schedule, owed: Period | None) -> bool:
        last, trouble = self._checks.get(schedule.id), schedule.trouble
        if not last or (owed and not trouble):
            return True
        if trouble and not trouble.obstacle.is_of_access:
            return bool(check.time - last.time >= min(_FIRST_PAUSE * 2 ** (schedule.failures - 1), _LONGEST_PAUSE))
        return check.access != last.access or check.time - last.time >= _LONGEST_PAUSE

    async def _advance(self, schedule: Schedule, owed: Period | None) -> None:
        context, channels = self._context, schedule.covers
        if schedule.is_personal and owed and await context.access.is_deactivated(schedule.owner):
            log.info("Stopped a digest of %s, whose account is deactivated", schedule.owner)
            return await context.write(context.store.schedules.stop, schedule.id)
        is_held = bool(schedule.trouble and schedule.trouble.obstacle.is_of_access)
        if is_held or (channels != (schedule.channel,) and (channels or owed)):
            scope = await scope_of(destination_of(schedule), context)
            if scope.readers.is_confirmed:
                channels = channels or scope.own_channels
                if (obstacle := scope.obstacle_to(channels)) or is_held:
                    await self._troubles.note(schedule, obstacle)
                is_held, channels = bool(obstacle), tuple(channel for channel in channels if channel in scope.joined)
        if not owed or is_held:
            return
        if not self._sync.has_read(*_not_refused(channels, self._sync)):
            self._sync.prefer(channels)
        else:
            key = f"digest {schedule.channel} {schedule.id} {owed.end} {schedule.failures}"
            await self._queue.accept(DueDigest(key, schedule.channel, schedule.covers, owed, schedule.id))
