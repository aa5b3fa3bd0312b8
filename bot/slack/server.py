"""`naze serve`: start the parts, report on their health, and stop them in order."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from typing import Any

from aiohttp import web
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.settings import Settings
from bot.slack import maintenance
from bot.slack.access import Access
from bot.slack.api import Api, Json, new_session
from bot.slack.context import AppContext
from bot.slack.inbound.indexer import Indexer
from bot.slack.inbound.listeners import Listeners
from bot.slack.inbound.missed import MissedDms
from bot.slack.inbound.transports import connect, listening, slack_route
from bot.slack.pipeline import Pipeline
from bot.slack.replies.queue import MOST_WAITING, ReplyQueue
from bot.slack.scheduling import DigestScheduler, Troubles
from bot.slack.sockets import Socket
from bot.slack.sync.synchronizer import Synchronizer
from bot.stores import open_store
from engine.errors import NazeError
from engine.store.inbox import Inbox
from engine.store.privacy.audience import OPERATOR
from engine.why.answer import warm_up

log = logging.getLogger(__name__)
_PATIENCE = 20  # seconds for the work in hand at shutdown
_TICK = 10  # seconds
_LONG_QUEUE = 5000  # events


class Server:
    def __init__(self, context: AppContext) -> None:
        self.context = context
        self.queue = ReplyQueue(context)
        self.sync = Synchronizer(context, self._offer)
        self.indexer = Indexer(context, self.sync)
        self._troubles = Troubles(context)
        self._digests = DigestScheduler(context, self.queue, self.sync, self._troubles)
        self._listeners = Listeners(context, self.queue, self.indexer, self.sync)
        self._dms = MissedDms(context, self._listeners.offer_dm)
        self._app = self._listeners.app()
        self._socket: Socket | None = None
        self._loops: list[asyncio.Task[None]] = []
        self.port = 0

    async def _offer(self, channel: str, record: Json) -> None:
        await self._listeners.offer(channel, record)

    @contextlib.asynccontextmanager
    async def running(self, host: str, port: int, *, over_http: bool) -> AsyncIterator[None]:
        settings = self.context.settings
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._stop_work)
            if not over_http:
                self._socket = Socket(self.context.api)
                stack.push_async_callback(self._socket.close)
            routes = [web.get("/healthz", self._health), *([slack_route(self._app, settings)] if over_http else [])]
            self.port = await stack.enter_async_context(listening(host, port, routes))
            self.queue.open(Pipeline(self.context, self.indexer, self.sync, self._troubles).run)
            self._loops = [asyncio.create_task(self.indexer.run())]
            if self._socket:
                await connect(self._app, self._socket, self._catch_up)
            # Only now, so that nothing falls between the history and the first event.
            self._catch_up()
            self._loops.append(asyncio.create_task(self.sync.run()))
            self._loops.append(asyncio.create_task(self._dms.run(self.sync.has_read)))
            stack.callback(self._schedule().shutdown, wait=False)
            log.info(
                "Listening %s; /healthz is on %s:%d",
                "over HTTP" if over_http else "in Socket Mode",
                host,
                self.port,
            )
            yield

    async def until(self, stop: asyncio.Event) -> None:
        """The loops never end by themselves. If one does, the process should exit and be restarted."""
        ended, _ = await asyncio.wait(
            [*self._loops, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED
        )
        if not stop.is_set():
            log.error("A background task ended", exc_info=ended.pop().exception())
            raise NazeError("naze stopped because of the error above. Nothing is lost: start it again.")
        log.info("Finishing the work in hand")

    async def tick(self) -> None:
        """Digests wait for the history, so that one after downtime is complete."""
        if not await self._faults():
            with contextlib.suppress(NazeError):  # the indexer reports a failing store
                if self.sync.has_read():
                    await self.context.write(self.context.store.facts.set, "heard_until", str(self.context.clock()))
                await self._digests.tick()

    async def check_slack(self) -> None:
        was_failing = "slack" in self.context.faults
        await maintenance.check_slack(self.context)
        if was_failing and "slack" not in self.context.faults:
            self._catch_up()

    def _catch_up(self, is_brief: bool = False) -> None:
        self.sync.want(after_gap=True, is_brief=is_brief)
        if not is_brief:
            self._dms.want()

    def _schedule(self) -> Any:
        scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        scheduler.add_job(self.tick, "interval", seconds=_TICK)
        scheduler.add_job(self.sync.names.read_newcomers, "interval", seconds=_TICK)
        scheduler.add_job(self.check_slack, "interval", seconds=30)
        scheduler.add_job(maintenance.clean_up, "interval", [self.context], hours=1, next_run_time=datetime.now(UTC))
        scheduler.start()
        return scheduler

    async def _faults(self) -> list[str]:
        faults = list(self.context.faults.values())
        if self._socket and not await self._socket.is_connected():
            faults.append("The socket to Slack is closed.")
        if self.indexer.waiting > _LONG_QUEUE or len(self.queue) >= MOST_WAITING:
            faults.append("The queue is too long.")
        return faults

    async def _health(self, _: web.Request) -> web.Response:
        faults = await self._faults() + ([self.sync.fault] if self.sync.fault else [])
        if any(pool.is_stuck for pool in self.context.pools):
            faults.append("Some work is stuck. If this lasts, restart naze.")
        state = {"ok": not faults, "faults": faults, "caught_up": self.sync.has_read()}
        queue = {"events": self.indexer.waiting, "requests": len(self.queue)}
        return web.json_response(state | {"queue": queue}, status=503 if faults else 200)

    async def _stop_work(self) -> None:
        await self.queue.close(_PATIENCE)
        if self._loops and "store" not in self.context.faults:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(5):
                    await self.indexer.settled()
        for loop in self._loops:
            loop.cancel()
        await asyncio.gather(*self._loops, return_exceptions=True)


@contextlib.asynccontextmanager
async def serving(
    settings: Settings,
    host: str,
    port: int,
    *,
    over_http: bool = False,
    clock: Callable[[], float] = time.time,
) -> AsyncIterator[Server]:
    async with new_session() as session, contextlib.AsyncExitStack() as stack:
        api = Api(settings, session)
        me = await api.identify()
        store = stack.enter_context(open_store(settings))
        if store.facts.get("team") not in ("", me.team):
            raise NazeError(
                f"The store in {settings.data} belongs to another workspace. Set NAZE_DATA to another folder."
            )
        store.facts.set("team", me.team)
        store.facts.set("bot_user", me.user)
        store.facts.set("workspace_url", me.url.rstrip("/") + "/")
        store.facts.set("heard_until", store.facts.get("heard_until") or str(clock()))
        store.erase.apply_rules()
        inbox = Inbox(settings.data)
        stack.callback(inbox.database.close)

        async def held() -> list[str]:
            return [origin.channel for origin in await context.compute(store.read.channels, OPERATOR)]

        context = AppContext(settings, store, inbox, api, me, Access(api, me.team, held), clock)
        stack.callback(context.close)
        await context.compute(warm_up)
        server = Server(context)
        async with server.running(host, port, over_http=over_http):
            yield server
