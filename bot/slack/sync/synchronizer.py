"""Keep the store in step with Slack: each channel's latest talk, then the rest, then slow rechecks of threads."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable

from bot.slack.api import FAILURES, Json, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.sync.channels import reconcile_own_channels, review_channel, survey_other_channels
from bot.slack.sync.history import HistoryReader
from bot.slack.sync.names import MemberNames
from bot.slack.sync.progress import ChannelProgress
from engine.errors import NazeError
from engine.period import DAY
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_ROUTINE = 6 * 3600  # seconds between comparisons when nothing asks for one
_THOROUGH = 7 * DAY  # between readings of a thread, for edits whose events never came
_RECHECK_PAUSE = 6  # seconds between those: a fifth of Slack's rate
_LIVELIEST = 20  # threads that are read after a gap though they seem unchanged, since most edits are to new replies
_CLOCK_SKEW = 60
_LONGEST_PAUSE = 300
_WORRYING_PAUSE = 4  # reached on the third failure in a row
_OTHERS = "archived or imported channels"
PATIENCE = 20  # seconds after a gap in which replies wait for history


class Synchronizer:
    def __init__(self, context: AppContext, on_missed: Callable[[str, Json], Awaitable[None]]) -> None:
        """`on_missed` is offered the messages that were posted while naze was not listening."""
        self._context = context
        self._store = context.store
        self._on_missed = on_missed
        self.history = HistoryReader(context, self._offer_missed)
        self.names = MemberNames(context)
        self.barred: set[str] = set()  # channels that naze is in, and must not keep
        self.refused: set[str] = set()  # channels whose history Slack has refused, and not given since
        self.fault = ""  # while rounds keep failing
        self.is_idle = asyncio.Event()
        self._wanted = asyncio.Event()
        self._stepped = asyncio.Condition()
        self._channels: dict[str, ChannelProgress] = {}  # a channel that is not here is in doubt
        self._in_step: set[str] = set()  # read whole since the last gap, whatever has been doubted since
        self._is_listed = False
        self._failed: dict[str, Exception] = {}  # what this round has given up on
        self._preferred: set[str] = set()
        self._doubted: set[tuple[str, str]] = set()
        self._done: set[Callable[[], Awaitable[None]]] = set()  # of the chores that each comparison has once
        self._revisions = self._store.memberships.revisions()
        self._heard_until = float(self._store.facts.get("heard_until"))
        self._deaf_until = self._renewed = context.clock()
        self._patient_until = time.monotonic() + PATIENCE

    def want(self, *, after_gap: bool = False, is_brief: bool = False) -> None:
        """Ask for a round soon. After a gap each channel is compared again, and after a long one it is in doubt."""
        if after_gap:
            self._renew()
            if not is_brief:
                self._channels.clear()
                self._in_step.clear()
                self._done.clear()
                self._deaf_until = self._context.clock()
                self._patient_until = time.monotonic() + PATIENCE
        self._is_listed = False
        self.is_idle.clear()
        self._wanted.set()

    def want_message(self, channel: str, ts: str) -> None:
        self._doubted.add((channel, ts))
        self.want()

    def doubt(self, channel: str) -> None:
        if self._channels.pop(channel, None):
            self._patient_until = time.monotonic() + PATIENCE
        self.want()

    async def review(self, channel: str) -> None:
        """Find out why naze is no longer in it."""
        await review_channel(self._context, channel, is_in_step=channel in self._in_step)

    def prefer(self, channels: Iterable[str]) -> None:
        """Something waits for these."""
        self._preferred.update(channels)

    async def refresh(self) -> None:
        """Notice imports, and that a routine comparison is due."""
        revisions = await self._context.compute(self._store.memberships.revisions)
        for channel, revision in revisions.items():
            if revision > self._revisions.get(channel, 0):
                self._revisions[channel] = revision
                self._done.discard(self._survey)
                self.doubt(channel)
        if self._context.clock() - self._renewed >= _ROUTINE:
            self._renew()
            self.want()

    def has_read(self, *channels: str) -> bool:
        """Whether the store has caught up with these channels or, given none, with all."""
        if not channels and (self._failed or not self._is_listed):
            return False
        return all(
            channel in self._channels and self._channels[channel].is_all_read for channel in channels or self._channels
        )

    def may_quote(self, channel: str) -> bool:
        """Its latest talk has been read since the last gap. Older quotes still need `check_quotes`."""
        return channel in self._channels and self._channels[channel].is_recent_read

    async def wait_for(self, channels: Collection[str]) -> None:
        """For a short while after a gap or an invitation. A first reading takes too long to wait for its end."""

        def is_ready(channel: str) -> bool:
            if not (progress := self._channels.get(channel)):
                return self._is_listed and channel not in self._failed  # naze has left it
            return progress.is_recent_read if progress.is_new else progress.is_all_read

        await self.refresh()
        if len(channels) == 1:
            self.prefer(channels)
        with contextlib.suppress(TimeoutError):
            async with self._stepped, asyncio.timeout(self._patient_until - time.monotonic()):
                await self._stepped.wait_for(lambda: all(map(is_ready, channels)))

    async def check_thread(self, channel: str, ts: str) -> None:
        await self._progress(channel).check_thread(ts)

    def is_checked(self, message: Utterance) -> bool:
        """Of what was posted since the last gap, naze has heard every change."""
        progress = self._channels.get(message.origin.channel)
        return bool(progress and (float(message.ts) >= self._deaf_until + _CLOCK_SKEW or progress.is_checked(message)))

    async def check_quotes(self, channel: str, quotes: Iterable[Utterance]) -> None:
        await self._progress(channel).check_quotes(quote for quote in quotes if quote.origin.channel == channel)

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
                await self._rest(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
                continue
            pause, self.fault = 1.0, ""
            if not self._wanted.is_set():
                self.is_idle.set()
            while not self._wanted.is_set():
                await self._rest(_ROUTINE)

    async def recheck(self) -> None:
        """Read the thread that has gone unread the longest, if that is too long."""
        context, memberships = self._context, self._store.memberships
        if place := await context.write(memberships.longest_unread_thread, context.clock() - _THOROUGH):
            try:
                await self.history.read_thread(*place)
            except FAILURES as error:
                if not is_passing(error):  # the next comparison tries it, and the others get their turn
                    await context.write(memberships.drop_thread, *place)

    def _progress(self, channel: str) -> ChannelProgress:
        if channel not in self._channels:
            raise TimeoutError  # there has just been another gap
        return self._channels[channel]

    def _renew(self) -> None:
        self._renewed = self._context.clock()
        self._done -= {self.history.absences.read_plan, self._survey}
        for progress in self._channels.values():
            progress.renew()

    async def _rest(self, seconds: float) -> None:
        """Until a round is wanted, with slow rechecks meanwhile."""
        until = time.monotonic() + seconds
        while not self._wanted.is_set() and (left := until - time.monotonic()) > 0:
            try:
                async with asyncio.timeout(min(left, _RECHECK_PAUSE)):
                    await self._wanted.wait()
            except TimeoutError:
                if left > _RECHECK_PAUSE:
                    with contextlib.suppress(NazeError):  # the indexer reports a failing store
                        await self.recheck()

    async def _round(self) -> None:
        """Gives way as soon as another round is wanted, which goes on from there."""
        self._failed.clear()
        await self._list_channels()
        await self._once(self.history.absences.read_plan)
        for place in list(self._doubted):
            async with self._trying(place[0]):
                if place[0] in self._channels and not self._channels[place[0]].is_archived:
                    await self.history.read_thread(*place)
                self._doubted.remove(place)
        await self._advance(self._is_urgent)
        await self._once(self.names.read_members)
        async with self._trying(_OTHERS):
            await self._once(self._survey)
        await self._advance(lambda channel: self._channels[channel].is_due)
        with contextlib.suppress(*FAILURES):  # the slow rechecks come to them too
            await self._once(self._read_liveliest)

    async def _once(self, chore: Callable[[], Awaitable[None]]) -> None:
        if chore not in self._done and not self._wanted.is_set():
            await chore()
            if not self._wanted.is_set():
                self._done.add(chore)

    def _is_urgent(self, channel: str) -> bool:
        """A first reading never is, past its latest talk: it could keep the other channels out of answers for hours."""
        progress = self._channels[channel]
        return not progress.is_recent_read or (
            channel in self._preferred and not progress.is_new and not progress.is_all_read
        )

    async def _advance(self, is_behind: Callable[[str], bool]) -> None:
        """Step by step, since what is most urgent can change at any time."""

        def urgency(channel: str) -> tuple[bool, bool, bool]:
            progress = self._channels[channel]
            return not progress.is_all_read, channel in self._preferred, not progress.is_new

        while not self._wanted.is_set():
            behind = [channel for channel in self._channels if is_behind(channel) and channel not in self._failed]
            if not behind:
                return
            async with self._trying(channel := max(behind, key=urgency)):
                await self._channels[channel].step()
            if self.has_read(channel):
                self._preferred.discard(channel)
                self.refused.discard(channel)
                self._in_step.add(channel)
            await self._tell_waiters()

    @contextlib.asynccontextmanager
    async def _trying(self, subject: str) -> AsyncIterator[None]:
        """One failing channel stops no other."""
        try:
            yield
        except FAILURES as error:
            self._failed[subject] = error
            if not is_passing(error) and subject in self._channels and not self.has_read(subject):
                self.refused.add(subject)

    async def _tell_waiters(self) -> None:
        async with self._stepped:
            self._stepped.notify_all()

    async def _survey(self) -> None:
        await survey_other_channels(self._context)
        await self._context.write(self.history.absences.age_archived)
        await self._track()

    async def _read_liveliest(self) -> None:
        for channel, ts in await self._context.write(self._store.memberships.liveliest_threads, _LIVELIEST):
            if self.has_read(channel) and not self._wanted.is_set():
                await self.check_thread(channel, ts)

    async def _offer_missed(self, channel: str, records: list[Json]) -> None:
        for record in records:
            self.names.hear(record)
            if float(record["ts"]) > max(self._heard_until - _CLOCK_SKEW, self._context.clock() - DAY):
                await self._on_missed(channel, record)

    async def _list_channels(self) -> None:
        self.barred, departed = await reconcile_own_channels(self._context)
        for channel in departed:
            self._channels.pop(channel, None)
            async with self._trying(channel):
                await self.review(channel)
        await self._track()

    async def _track(self) -> None:
        """Follow the store's channels. One whose fate Slack has not told stays in doubt."""
        members = await self._context.write(self._store.memberships.all)
        tracked = {}
        for member in members:
            progress = self._channels.get(member.channel)
            if progress and progress.is_archived == member.is_archived:
                tracked[member.channel] = progress
            elif member.channel not in self._failed:
                tracked[member.channel] = ChannelProgress(self._context, self.history, member)
                if not member.is_complete:
                    self._patient_until = time.monotonic() + PATIENCE
        self._channels, self._is_listed = tracked, not self._wanted.is_set()
        await self._tell_waiters()
