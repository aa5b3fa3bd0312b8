"""What the parts of a running server share."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import ParamSpec, TypeVar

from bot.settings import Settings
from bot.slack.access import Access
from bot.slack.api import Api, Identity
from engine.store.inbox import Inbox
from engine.store.store import Store

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class WorkerPool:
    """Threads for one kind of blocking work, so that no kind waits behind another and the event loop only does I/O."""

    def __init__(self, name: str, threads: int = 1) -> None:
        self._threads = ThreadPoolExecutor(threads, name)

    async def __call__(
        self, work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(work, *args, **kwargs))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


@dataclass
class AppContext:
    settings: Settings
    store: Store
    inbox: Inbox
    api: Api
    me: Identity
    access: Access
    clock: Callable[[], float] = time.time
    receive: WorkerPool = field(default_factory=lambda: WorkerPool("inbox"))
    write: WorkerPool = field(default_factory=lambda: WorkerPool("write"))
    compute: WorkerPool = field(default_factory=lambda: WorkerPool("compute", 2))
    fetch: WorkerPool = field(default_factory=lambda: WorkerPool("fetch", 6))  # waits on the Web or an LLM
    faults: dict[str, str] = field(default_factory=dict)  # by part: what /healthz reports until it works again

    def close(self) -> None:
        for pool in (self.receive, self.write, self.compute, self.fetch):
            pool.close()
