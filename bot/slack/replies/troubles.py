"""Note what keeps a scheduled digest from being posted, and tell its owner once."""

import asyncio
import logging

from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.replies.delivery import Delivery, Posted, Refused
from bot.slack.replies.entries import Destination
from bot.views.slack import schedules as view
from engine.store.channels.schedules import Obstacle, Schedule, Trouble

log = logging.getLogger(__name__)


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
