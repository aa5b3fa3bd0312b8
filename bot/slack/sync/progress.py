"""One channel's comparison with Slack since the last gap, in small steps, so that a more urgent one can cut in."""

import logging
import math
from collections.abc import AsyncIterator, Iterable
from itertools import filterfalse

from bot.slack.context import AppContext
from bot.slack.sync.history import HistoryReader, Reading
from engine.period import DAY
from engine.store.channels.memberships import Membership
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_RECENT, _FEWEST_RECENT = 3 * DAY, 100  # a channel's latest talk is the longer of these days and these messages
_NEARBY = 6 * 3600  # seconds on each side of a quote, from which its title or context may come


class ChannelProgress:
    def __init__(self, context: AppContext, history: HistoryReader, member: Membership) -> None:
        self._context = context
        self._history = history
        self._channel = member.channel
        self.is_new = not member.is_complete
        self.is_recent_read = self.is_all_read = member.is_archived  # then there is nothing to compare it with
        self.is_archived = member.is_archived
        self._is_wanted = True
        self._steps: AsyncIterator[None] | None = None
        self._spans: list[tuple[float, float]] = []  # of the timeline, read whole
        self._threads: set[str] = set()

    @property
    def is_due(self) -> bool:
        return not self.is_archived and (self._is_wanted or self._steps is not None)

    def renew(self) -> None:
        """Compare it again. With no gap, what was read stays good meanwhile."""
        self._is_wanted = True

    async def step(self) -> None:
        """About one call. After a failure it starts over, without the threads that it has read."""
        if not self._steps:
            self._steps, self._is_wanted = self._compare(), False
        try:
            await anext(self._steps)
        except StopAsyncIteration:
            self._steps = None
        except Exception:
            self._steps, self._is_wanted = None, True
            raise

    async def check_thread(self, ts: str) -> None:
        if not self.is_archived and ts not in self._threads:
            await self._read_thread(ts)

    def is_checked(self, message: Utterance) -> bool:
        """Only its own thread shows that a reply was edited."""
        if message.thread:
            return self.is_archived or message.thread in self._threads
        return any(after < float(message.ts) < before for after, before in self._spans) or self.is_all_read

    async def check_quotes(self, quotes: Iterable[Utterance]) -> None:
        for quote in filterfalse(self.is_checked, quotes):
            if quote.thread:
                await self._read_thread(quote.thread)
            else:
                span = float(quote.ts) - _NEARBY, float(quote.ts) + _NEARBY
                async for _ in self._history.walk(self._channel, Reading(), *span):
                    pass
                self._spans.append(span)

    async def _compare(self) -> AsyncIterator[None]:
        """The latest talk and then the rest. A thread is read only if its replies have changed in number or time."""
        context, channel = self._context, self._channel
        counted = await context.write(context.store.memberships.counted_back, channel, _FEWEST_RECENT)
        since = min(context.clock() - _RECENT, float(counted or math.inf) - 1)
        async for _ in self._history.walk(channel, recent := Reading(), after=max(since, 0)):
            yield
        self._spans.append((since, math.inf))
        self.is_recent_read |= self.is_new  # its threads may take hours, and replies say that they are being read
        for ts in recent.threads_due:
            yield
            await self._read_thread(ts, recent.signatures.get(ts, ""))
        self.is_recent_read = True
        yield
        # Up to the oldest message shown: only here does it turn out whether those missing before it were purged.
        until = recent.shown_from if math.isfinite(recent.shown_from) else 0
        async for _ in self._history.walk(channel, rest := Reading(), before=until):
            yield
        for ts in rest.threads_due:
            yield
            await self._read_thread(ts, rest.signatures.get(ts, ""))
        if self.is_new:
            await context.write(context.store.memberships.complete, channel)
            log.info("Read the history of %s", channel)
        self.is_all_read, self.is_new, self._spans = True, False, []

    async def _read_thread(self, ts: str, signature: str = "") -> None:
        await self._history.read_thread(self._channel, ts, signature)
        self._threads.add(ts)
