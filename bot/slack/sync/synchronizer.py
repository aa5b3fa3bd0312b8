"""Keep the store in step with Slack: recent history first, then new channels, then everything else."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable

from bot.slack.api import FAILURES, Json, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.sync.channels import name_channels, reconcile_channels
from bot.slack.sync.history import HistoryReader
from bot.slack.sync.names import MemberNames
from engine.errors import NazeError
from engine.period import DAY
from engine.store.channels.memberships import Membership

log = logging.getLogger(__name__)
_RECENT = 3 * DAY
_ROUTINE = 6 * 3600  # seconds between syncs when nothing asks for one
_THOROUGH = 7 * DAY  # between readings of every thread, for edits whose events never came
_LONGEST_PAUSE = 300
_WORRYING_PAUSE = 4  # reached on the third failure in a row
PATIENCE = 20  # seconds that a reply waits for history


class Synchronizer:
    def __init__(self, context: AppContext, on_missed: Callable[[str, Json], Awaitable[None]]) -> None:
        """`on_missed` is offered the messages that were posted while naze was not listening."""
        self._context = context
        self._store = context.store
        self._on_missed = on_missed
        self.history = HistoryReader(context, self._offer_missed)
        self.names = MemberNames(context)
        self.barred: set[str] = set()  # channels that naze is in, and must not keep
        self.fault = ""  # while rounds keep failing
        self._failed: dict[str, Exception] = {}  # the channels that this round has given up on
        self._wanted = asyncio.Event()
        # Whatever was last read before these may have changed unseen.
        self._gap_ended = self._deaf_until = context.clock()
        self._heard_until = float(self._store.facts.get("heard_until"))
        self._doubted: set[tuple[str, str]] = set()
        self._recent_read: dict[str, float] = {}
        self._all_read: dict[str, float] = {}
        self._is_recent_read = asyncio.Event()
        self._patient_until = time.monotonic() + PATIENCE
        self._is_caught_up = False
        self.is_idle = asyncio.Event()

    def want(self, *, after_gap: bool = False, is_brief: bool = False) -> None:
        """Ask for a round soon. A gap in the events has each channel read again; a long one, each thread too."""
        if after_gap:
            self._gap_ended = self._context.clock()
            self._is_caught_up = False
            if not is_brief:
                self._deaf_until = self._gap_ended
                self._is_recent_read.clear()
                self._patient_until = time.monotonic() + PATIENCE
        self.is_idle.clear()
        self._wanted.set()

    def want_message(self, channel: str, ts: str) -> None:
        self._doubted.add((channel, ts))
        self.want()

    def has_read(self, *channels: str) -> bool:
        """Whether the store has caught up with these channels or, given none, with all."""
        return self._is_caught_up and self._failed.keys().isdisjoint(channels or self._failed)

    async def recent_read(self) -> None:
        """After a gap, wait a while for recent history, so that what was deleted meanwhile is not quoted."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._is_recent_read.wait(), self._patient_until - time.monotonic())

    async def run(self) -> None:
        pause = 1.0
        while True:
            self._wanted.clear()
            try:
                await self._round()
                if self._failed:
                    raise next(iter(self._failed.values()))
            except (*FAILURES, NazeError) as error:
                cause = error if isinstance(error, NazeError) else error_name(error)
                fault = f"Could not read the history of {', '.join(self._failed) or 'any channel'} ({cause})."
                log.warning("%s Trying again in %d s", fault, pause)
                self.fault = fault if pause >= _WORRYING_PAUSE else ""
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
                continue
            pause, self.fault = 1.0, ""
            if not self._wanted.is_set():
                self.is_idle.set()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), _ROUTINE)

    async def _round(self) -> None:
        """Gives way as soon as another round is wanted. What is done is remembered, so little is repeated."""
        context = self._context
        if self._failed:
            self._is_caught_up = False
            self._failed.clear()
        members = await self._list_channels()
        await self.names.read_members()
        await self._read_doubted()
        stale = max(self._gap_ended, context.clock() - _ROUTINE)
        recent = context.clock() - _RECENT
        for member in members:
            if self._recent_read.get(member.channel, -1) < stale and member.read_back_to:
                began = context.clock()
                await self._walk(member, oldest=recent, recheck_before=stale)
                if member.channel not in self._failed:
                    self._recent_read[member.channel] = began
        if self._gap_ended <= stale:  # no new gap meanwhile
            self._is_recent_read.set()
        for member in members:
            began = context.clock()
            if not member.is_complete and await self._walk(member, is_backfill=True) and not member.read_back_to:
                self._recent_read[member.channel] = self._all_read[member.channel] = began
            if self._wanted.is_set():
                return
        for member in members:
            began = context.clock()
            if self._all_read.get(member.channel, -1) < stale and await self._walk(member):
                self._all_read[member.channel] = began
            if self._wanted.is_set():
                return
        if self._wanted.is_set():
            return
        self._is_caught_up = True
        for member in members:
            await self._reread_threads(member)

    async def _read_doubted(self) -> None:
        for place in list(self._doubted):
            try:
                await self.history.read_thread(*place)
            except FAILURES as error:
                if is_passing(error):
                    self._failed[place[0]] = error
                    continue
            self._doubted.remove(place)

    async def _reread_threads(self, member: Membership) -> None:
        write, checks = self._context.write, self._store.memberships
        before = max(self._deaf_until, self._context.clock() - _THOROUGH)
        is_due = await write(checks.has_thread_checked_before, member.channel, before)
        if is_due and await self._walk(member, recheck_before=before, gives_way=True):
            # Those left are of threads that are gone, and would call for this walk in every round.
            await write(checks.drop_thread_checks_before, member.channel, before)

    async def _offer_missed(self, channel: str, records: list[Json]) -> None:
        for record in records:
            self.names.hear(record)
            if float(record["ts"]) > max(self._heard_until - 60, self._context.clock() - DAY):
                await self._on_missed(channel, record)

    async def _walk(
        self,
        member: Membership,
        *,
        oldest: float = 0,
        recheck_before: float = 0,
        is_backfill: bool = False,
        gives_way: bool = False,
    ) -> bool:
        """True if it got to the end."""
        context, channel, reached = self._context, member.channel, member.read_back_to
        if channel in self._failed:
            return False
        oldest = max(oldest, self._store.messages.retention.oldest)
        pages = self.history.walk(
            channel, oldest=oldest, before=reached if is_backfill else "", recheck_before=recheck_before
        )
        try:
            async for reached in pages:
                if is_backfill:
                    await context.write(self._store.memberships.advance, channel, reached, is_complete=False)
                if (is_backfill or gives_way) and self._wanted.is_set():
                    return False
        except FAILURES as error:
            if is_passing(error):
                self._failed[channel] = error  # the other channels go on
            else:
                log.warning("Slack will not show the history of %s (%s)", channel, error_name(error))
            return False
        if is_backfill:
            await context.write(
                self._store.memberships.advance,
                channel,
                reached or f"{context.clock():.6f}",
                is_complete=True,
            )
            log.info("Read the history of %s", channel)
        return True

    async def _list_channels(self) -> list[Membership]:
        # Read before asking, or a channel joined meanwhile would look like one that naze has left.
        known = await self._context.write(self._store.memberships.all)
        listed = await self._context.api.own_channels()

        def reconcile() -> list[Membership]:
            kept = name_channels(self._store, listed)
            self.barred = {channel["id"] for channel in listed} - kept
            return reconcile_channels(self._store, known, kept)

        return await self._context.write(reconcile)
