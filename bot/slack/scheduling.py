"""Queue each scheduled digest when it is due, and watch whether it is still allowed."""

import asyncio
import logging
from typing import NamedTuple

from bot.requests.schedules import owed_period
from bot.slack.context import AppContext
from bot.slack.handlers.coverage import destination_of, obstacle_to, own_channels
from bot.slack.replies.audience import readers_of
from bot.slack.replies.entries import DueDigest
from bot.slack.replies.queue import ReplyQueue
from bot.slack.replies.troubles import Troubles
from bot.slack.sync.synchronizer import Synchronizer
from engine.period import Period
from engine.store.channels.memberships import Membership
from engine.store.channels.schedules import Schedule

log = logging.getLogger(__name__)
_FIRST_PAUSE, _LONGEST_PAUSE = 60, 900  # seconds between tries; the longest is also that between checks of access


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
            joined = {member.channel: member for member in await context.write(store.memberships.all)}
            for schedule in await context.write(store.schedules.all):
                check = _Check(context.clock(), (context.access.changes, frozenset(joined)))
                owed = owed_period(schedule, check.time, context.settings.zone)
                if not any(due.is_of(schedule) for due in queued) and self._needs(check, schedule, owed):
                    self._checks[schedule.id] = check
                    await self._advance(schedule, owed, joined)
            await self._troubles.tell_owners()

    def _needs(self, check: _Check, schedule: Schedule, owed: Period | None) -> bool:
        last, trouble = self._checks.get(schedule.id), schedule.trouble
        if not last or (owed and not trouble):
            return True
        if trouble and not trouble.obstacle.is_of_access:
            return bool(check.time - last.time >= min(_FIRST_PAUSE * 2 ** (schedule.failures - 1), _LONGEST_PAUSE))
        return check.access != last.access or check.time - last.time >= _LONGEST_PAUSE

    async def _advance(self, schedule: Schedule, owed: Period | None, joined: dict[str, Membership]) -> None:
        context, channels = self._context, schedule.covers
        if schedule.is_personal and owed and await context.access.is_deactivated(schedule.owner):
            log.info("Stopped a digest of %s, whose account is deactivated", schedule.owner)
            return await context.write(context.store.schedules.stop, schedule.id)
        is_held = bool(schedule.trouble and schedule.trouble.obstacle.is_of_access)
        if is_held or (channels != (schedule.channel,) and (channels or owed)):
            readers = await readers_of(destination_of(schedule), context.access)
            if readers.is_confirmed:
                channels = channels or own_channels(readers, joined)
                if (obstacle := obstacle_to(channels, readers, joined)) or is_held:
                    await self._troubles.note(schedule, obstacle)
                is_held = bool(obstacle)
        if not owed or is_held:
            return
        if not self._sync.has_read(*channels):
            self._sync.prefer(channels)
        else:
            key = f"digest {schedule.channel} {schedule.id} {owed.end} {schedule.failures}"
            await self._queue.accept(DueDigest(key, schedule.channel, schedule.covers, owed, schedule.id))
