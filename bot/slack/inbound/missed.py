"""Find the questions that were sent by DM during a gap, which Slack gives up on after five minutes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Final

from bot.slack.api import FAILURES, Json, error_name, is_passing
from bot.slack.context import AppContext
from engine.errors import NazeError
from engine.period import DAY

log = logging.getLogger(__name__)
_FACT: Final = "dms_read_until"
_PAUSE = 30


class MissedDms:
    def __init__(self, context: AppContext, offer: Callable[[str, Json], Awaitable[None]]) -> None:
        """`offer` may be given a message that has been answered, which the inbox knows."""
        self._context = context
        self._offer = offer
        self._wanted = asyncio.Event()

    def want(self) -> None:
        self._wanted.set()

    async def run(self, may_start: Callable[[], bool]) -> None:
        """`may_start` lets the channels go first: they share Slack's rate limit with this."""
        while await self._wanted.wait():
            while not may_start():
                await asyncio.sleep(0.5)
            self._wanted.clear()
            try:
                await self._read_all()
            except (*FAILURES, NazeError) as error:
                log.warning("Could not look for missed DMs (%s)", error_name(error))
                if is_passing(error):
                    await asyncio.sleep(_PAUSE)
                    self._wanted.set()

    async def _read_all(self) -> None:
        context, began = self._context, self._context.clock()
        # With a new store, nothing tells which earlier questions were answered.
        if read_until := await context.write(context.store.facts.get, _FACT):
            since = max(float(read_until), began - DAY)
            for dm in await context.api.listed("users.conversations", "channels", types="im"):
                try:
                    await self._read(dm["id"], since)
                except FAILURES as error:
                    if is_passing(error):
                        raise
        await context.write(context.store.facts.set, _FACT, str(began))

    async def _read(self, dm: str, since: float) -> None:
        """A question may be in the thread of an earlier message, however old, so all are looked at."""
        api = self._context.api
        records = await api.listed("conversations.history", "messages", channel=dm)
        for parent in [record for record in records if float(record.get("latest_reply", 0)) >= since]:
            records += await api.listed("conversations.replies", "messages", channel=dm, ts=parent["ts"])
        for record in sorted(records, key=lambda record: float(record["ts"])):
            if float(record["ts"]) >= since:
                await self._offer(dm, record)
