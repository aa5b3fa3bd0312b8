"""The queue of replies that are owed: each is kept until it is sent, and nobody's flood delays anybody else."""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from enum import Enum, auto

from bot.requests.types import Command, uses_web
from bot.slack.api import FAILURES, error_name, retry_after
from bot.slack.context import AppContext
from bot.slack.replies.entries import Attempt, Entry, Request, dump_entry, load_entry
from engine.errors import NazeError
from engine.period import DAY

log = logging.getLogger(__name__)
MOST_PER_PERSON = 10
MOST_WAITING = 1000
_AT_ONCE = 12  # most of them wait, on Slack or an LLM; the worker pools bound the work
_AT_ONCE_ON_THE_WEB = 2  # places of their own, since these take seconds
_LONGEST_PAUSE = 60
_GIVE_UP_AFTER = DAY
_MOST_INTERRUPTIONS = 3  # a request that was in hand at so many crashes may be their cause


class RetryLater(Exception):
    """A reply should wait. The message says why, and goes to the log."""


class Admission(Enum):
    ACCEPTED = auto()
    REPEAT = auto()
    BUSY = auto()


class ReplyQueue:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._waiting: Counter[str] = Counter()
        self._turns: dict[str, asyncio.Lock] = {}
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._web_places = asyncio.Semaphore(_AT_ONCE_ON_THE_WEB)
        self._tasks: dict[asyncio.Task[None], Entry] = {}
        self._under_way: set[asyncio.Future[None]] = set()  # one for each attempt under way
        self._is_open = asyncio.Event()
        self._respond: Callable[[Entry, Attempt], Awaitable[None]]
        self._left_over = context.inbox.requests()

    def __len__(self) -> int:
        return len(self._tasks)

    def entries(self) -> list[Entry]:
        return list(self._tasks.values())

    def open(self, respond: Callable[[Entry, Attempt], Awaitable[None]]) -> None:
        """`respond` is tried again if it raises RetryLater, or Slack or the store fails."""
        self._respond = respond
        for waiting in self._left_over:
            self._start(load_entry(waiting.body), waiting.received, waiting.attempts, waiting.interruptions)
        self._left_over = []
        self._is_open.set()

    async def accept(self, entry: Entry) -> Admission:
        """Only a member's request is ever refused."""
        context, now, asker = self._context, self._context.clock(), _asker(entry)
        is_busy = isinstance(entry, Request) and (self._waiting[asker] >= MOST_PER_PERSON or len(self) >= MOST_WAITING)
        self._waiting[asker] += 1  # holds its place while it is being written
        try:
            body = None if is_busy else dump_entry(entry)
            if not await context.receive(context.inbox.add_request, entry.key, body, now):
                return Admission.REPEAT
        finally:
            self._release(asker)
        if is_busy:
            return Admission.BUSY
        self._start(entry, now, 0)
        return Admission.ACCEPTED

    async def close(self, patience: float) -> None:
        """Finish what is in hand. The rest stays in the inbox for the next start."""
        self._is_open.clear()
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=patience)
        for task in (tasks := list(self._tasks)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start(self, entry: Entry, received: float, attempts: int, interruptions: int = 0) -> None:
        self._waiting[_asker(entry)] += 1
        attempt = Attempt(entry.key, received, attempts, is_hopeless=interruptions >= _MOST_INTERRUPTIONS)
        self._tasks[task := asyncio.create_task(self._run(entry, attempt))] = entry
        task.add_done_callback(self._tasks.pop)

    def _release(self, asker: str) -> None:
        self._waiting[asker] -= 1
        if not self._waiting[asker]:
            del self._waiting[asker]
            self._turns.pop(asker, None)

    async def _run(self, entry: Entry, attempt: Attempt) -> None:
        try:
            while pause := await self._try(entry, attempt):
                await asyncio.sleep(pause)
                attempt = attempt._replace(earlier=min(attempt.earlier + 1, 30))
        finally:
            self._release(_asker(entry))

    async def _try(self, entry: Entry, attempt: Attempt) -> float:
        """Returns the seconds to wait before another attempt, or 0 if the entry is dealt with."""
        context = self._context
        channel = entry.to.channel if isinstance(entry, Request) else entry.channel
        places = self._web_places if _uses_web(entry) else self._places
        # Each person has at most one request in line for a place, so people take turns.
        async with self._turns.setdefault(_asker(entry), asyncio.Lock()), places:
            await self._is_open.wait()
            self._under_way.add(ended := asyncio.get_running_loop().create_future())
            try:
                if isinstance(entry, Request) and context.clock() - attempt.received > _GIVE_UP_AFTER:
                    attempt = attempt._replace(is_hopeless=True)
                await context.receive(context.inbox.begin_attempt, entry.key)
                await self._respond(entry, attempt)
                await context.receive(context.inbox.finish, entry.key)
            except (*FAILURES, NazeError, RetryLater) as error:
                cause = error if isinstance(error, NazeError | RetryLater) else error_name(error)
                log.warning("Could not reply in %s (%s). It will be tried again", channel, cause)
                with contextlib.suppress(NazeError):
                    await context.receive(context.inbox.postpone, entry.key)
                return max(retry_after(error), min(2.0**attempt.earlier, _LONGEST_PAUSE))
            finally:
                self._under_way.discard(ended)
                ended.set_result(None)
        return 0


def _asker(entry: Entry) -> str:
    """What naze posts unasked takes its turns as one more person."""
    return entry.to.person if isinstance(entry, Request) else "naze"


def _uses_web(entry: Entry) -> bool:
    return isinstance(entry, Request) and isinstance(entry.content, Command) and uses_web(entry.content)
