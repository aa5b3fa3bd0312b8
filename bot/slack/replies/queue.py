"""The queue of requests: each is kept until it is answered, and nobody's flood delays anybody else."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from enum import Enum, auto

from bot.commands.types import Request
from bot.slack.api import FAILURES, error_name, retry_after
from bot.slack.context import AppContext
from engine.errors import NazeError
from engine.period import DAY

log = logging.getLogger(__name__)
MOST_PER_PERSON = 10
MOST_WAITING = 1000
_AT_ONCE = 4
_AT_ONCE_ON_THE_WEB = 2  # places of their own, since these take seconds
_LONGEST_PAUSE = 60
_GIVE_UP_AFTER = DAY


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
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._under_way: set[asyncio.Future[None]] = set()  # one for each attempt under way
        self._is_open = asyncio.Event()
        self._answer: Callable[[Request, float, int], Awaitable[None]]
        self._left_over = context.inbox.requests()

    def __len__(self) -> int:
        return len(self._tasks)

    def holds(self, key_prefix: str) -> bool:
        return any(key.startswith(key_prefix) for key in self._tasks)

    def open(self, answer: Callable[[Request, float, int], Awaitable[None]]) -> None:
        """`answer` gets the request, when it came, and its attempts so far. If it raises, it is tried again."""
        self._answer = answer
        for waiting in self._left_over:
            self._start(Request.model_validate_json(waiting.body), waiting.received, waiting.attempts)
        self._left_over = []
        self._is_open.set()

    async def accept(self, request: Request) -> Admission:
        context, now = self._context, self._context.clock()
        is_busy = bool(request.person) and (
            self._waiting[request.person] >= MOST_PER_PERSON or len(self) >= MOST_WAITING
        )
        self._waiting[request.person] += 1  # holds its place while it is being written
        try:
            body = None if is_busy else request.model_dump_json()
            if not await context.receive(context.inbox.add_request, request.key, body, now):
                return Admission.REPEAT
        finally:
            self._release(request.person)
        if is_busy:
            return Admission.BUSY
        self._start(request, now, 0)
        return Admission.ACCEPTED

    async def close(self, patience: float) -> None:
        """Finish what is in hand. The rest stays in the inbox for the next start."""
        self._is_open.clear()
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=patience)
        for task in (tasks := list(self._tasks.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start(self, request: Request, received: float, attempts: int) -> None:
        self._waiting[request.person] += 1
        self._tasks[request.key] = asyncio.create_task(self._run(request, received, attempts))

    def _release(self, person: str) -> None:
        self._waiting[person] -= 1
        if not self._waiting[person]:
            del self._waiting[person]
            self._turns.pop(person, None)

    async def _run(self, request: Request, received: float, attempts: int) -> None:
        try:
            while pause := await self._attempt(request, received, attempts):
                await asyncio.sleep(pause)
                attempts = min(attempts + 1, 30)
        finally:
            del self._tasks[request.key]
            self._release(request.person)

    async def _attempt(self, request: Request, received: float, attempts: int) -> float:
        """Returns the seconds to wait before another, or 0 if the request is dealt with."""
        context = self._context
        places = self._web_places if request.ask and request.ask.web else self._places
        # Each person has at most one request in line for a place, so people take turns.
        async with self._turns.setdefault(request.person, asyncio.Lock()), places:
            await self._is_open.wait()
            self._under_way.add(attempt := asyncio.get_running_loop().create_future())
            try:
                if request.person and context.clock() - received > _GIVE_UP_AFTER:
                    log.warning("Gave up on a request in %s after a day", request.channel)
                else:
                    await context.receive(context.inbox.count_attempt, request.key)
                    await self._answer(request, received, attempts)
                await context.receive(context.inbox.finish, request.key)
            except (*FAILURES, NazeError) as error:
                cause = error if isinstance(error, NazeError) else error_name(error)
                log.warning("Could not reply in %s (%s). It will be tried again", request.channel, cause)
                return max(retry_after(error), min(2.0**attempts, _LONGEST_PAUSE))
            finally:
                self._under_way.discard(attempt)
                attempt.set_result(None)
        return 0
