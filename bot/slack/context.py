"""What the parts of a running server share."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.settings import Settings
from bot.slack.access import Access
from bot.slack.api import Api, Identity
from bot.slack.workers import WorkerPool
from engine.store.inbox import Inbox
from engine.store.store import Store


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
    compute: WorkerPool = field(default_factory=lambda: WorkerPool("compute", 2, may_abandon=True))
    # These wait on the Web or an LLM.
    fetch: WorkerPool = field(default_factory=lambda: WorkerPool("fetch", 6, may_abandon=True))
    faults: dict[str, str] = field(default_factory=dict)  # by part: what /healthz reports until it works again

    @property
    def pools(self) -> tuple[WorkerPool, ...]:
        return self.receive, self.write, self.compute, self.fetch

    def close(self) -> None:
        for pool in self.pools:
            pool.close()
