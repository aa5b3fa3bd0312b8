"""Apply events to the store, from the inbox that kept them through the acknowledgement."""

import asyncio
import contextlib
import json
import logging

from bot.slack.api import FAILURES, Json, error_name
from bot.slack.context import AppContext
from bot.slack.sync.channels import lose_channel
from bot.slack.sync.synchronizer import Synchronizer
from engine.errors import NazeError
from engine.sources.slack.message import read_message

log = logging.getLogger(__name__)
MOST_WAITING = 50_000
_BATCH = 200
_PAUSE = 2  # seconds before trying a failed write again
_WAIT_FOR_NEW = 3  # seconds
_DELETIONS = ("channel_deleted", "group_deleted")
_DEPARTURES = ("channel_left", "group_left", "channel_archive", "channel_unarchive")  # only Slack knows what is left
LEAVING = (*_DELETIONS, *_DEPARTURES)
_CHANNEL_CHANGES = (*LEAVING, "channel_id_changed")


class Indexer:
    def __init__(self, context: AppContext, sync: Synchronizer) -> None:
        self._context = context
        self._store = context.store
        self._sync = sync
        self._applied, self._accepted = context.inbox.event_range()
        self._last_retraction = self._accepted
        self._progress = asyncio.Condition()
        self._has_events = asyncio.Event()

    @property
    def waiting(self) -> int:
        return self._accepted - self._applied

    async def accept(self, event: Json) -> None:
        """Returns once the event would survive a crash. If it raises, Slack gets no acknowledgement and retries."""
        try:
            if self.waiting >= MOST_WAITING:
                raise NazeError(f"More than {MOST_WAITING:,} events are waiting to be stored.")
            number = await self._context.receive(self._context.inbox.add_event, json.dumps(event))
        except NazeError as error:
            self._fail(error)
            raise
        self._applied = self._applied if self.waiting else number - 1
        self._accepted = max(self._accepted, number)
        if event["type"] in _CHANNEL_CHANGES or event.get("subtype") in ("message_changed", "message_deleted"):
            self._last_retraction = max(self._last_retraction, number)
        self._has_events.set()

    async def settled(self) -> None:
        """Wait until the store shows everything accepted so far."""
        await self._reached(self._accepted)

    async def settled_enough(self) -> None:
        """For a reply. While an erasure or an import holds the store, it waits only for what takes text away."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_FOR_NEW):
                await self.settled()
        await self._reached(self._last_retraction)

    async def _reached(self, number: int) -> None:
        async with self._progress:
            await self._progress.wait_for(lambda: self._applied >= number)

    async def run(self) -> None:
        context = self._context
        while True:
            self._has_events.clear()
            try:
                if "store" in context.faults:
                    await context.receive(context.inbox.prove_writable)
                if batch := await context.receive(context.inbox.events, _BATCH):
                    await self._apply_batch([json.loads(body) for _, body in batch if body])
                    await context.receive(context.inbox.drop_events, batch[-1][0])
            except NazeError as error:
                self._fail(error)
                await asyncio.sleep(_PAUSE)
                continue
            if context.faults.pop("store", None):
                log.info("The store can be written again. Reading what was missed")
                self._sync.want(after_gap=True)
            if batch:
                async with self._progress:
                    self._applied = batch[-1][0]
                    self._progress.notify_all()
            else:
                await self._has_events.wait()

    def _fail(self, error: NazeError) -> None:
        if "store" not in self._context.faults:
            log.error("%s If the disk is full, free some space: naze then catches up by itself", error)
        self._context.faults["store"] = str(error)
        self._has_events.set()

    async def _apply_batch(self, events: list[Json]) -> None:
        context = self._context
        for channel in {event["channel"] for event in events if event["type"] in _DEPARTURES}:
            await self._review(channel)
        joined = {member.channel for member in await context.write(self._store.memberships.all)}
        # A channel's name decides whether it is excluded, and only Slack knows whether naze is still in it.
        for channel in {event["channel"] for event in events if event["type"] == "message"} - joined:
            if await self._join(channel):
                joined.add(channel)
        doubted: list[tuple[str, str]] = []
        await context.write(self._apply_all, events, joined, doubted)
        for channel, ts in doubted:
            self._sync.want_message(channel, ts)
        if any(event["type"] in _CHANNEL_CHANGES for event in events):
            self._sync.want()

    async def _review(self, channel: str) -> None:
        self._sync.doubt(channel)  # until Slack says what became of it, now or in a later round
        try:
            await self._sync.review(channel)
        except FAILURES as error:
            log.warning("Could not look up %s (%s), so it is left out for now", channel, error_name(error))

    async def _join(self, channel: str) -> bool:
        context = self._context
        try:
            info = await context.access.channel_info(channel)
        except FAILURES as error:
            log.warning("Could not look up %s (%s), so its history will be read later", channel, error_name(error))
            self._sync.want()
            return False
        if info.get("is_im") or info.get("is_mpim") or not info.get("is_member", True):
            return False
        if not await context.write(self._store.messages.name_channel, channel, info["name"]):
            return False
        await context.write(self._store.memberships.add, channel)
        self._sync.want()
        return True

    def _apply_all(self, events: list[Json], joined: set[str], doubted: list[tuple[str, str]]) -> None:
        with self._store.database.transaction():
            for event in events:
                try:
                    self._apply(event, joined, doubted)
                except (KeyError, TypeError, ValueError, AttributeError):
                    log.exception("Skipped an event of an unexpected shape")

    def _apply(self, event: Json, joined: set[str], doubted: list[tuple[str, str]]) -> None:
        kind, messages = event["type"], self._store.messages
        if kind in _DEPARTURES:
            return
        if kind in _DELETIONS:
            lose_channel(self._store, event["channel"], is_deleted=True)
            joined.discard(event["channel"])
        elif kind == "channel_id_changed":
            messages.change_channel_id(event["old_channel_id"], event["new_channel_id"])
            self._store.forget.complete_ledger()
        elif kind in ("reaction_added", "reaction_removed"):
            if (item := event["item"]).get("channel") in joined:
                messages.react(
                    item["channel"],
                    item["ts"],
                    event["user"],
                    event["reaction"],
                    is_added=kind == "reaction_added",
                )
        elif event.get("subtype") == "message_deleted":
            messages.delete(event["channel"], event["deleted_ts"])
        elif event["channel"] in joined:
            self._apply_message(event, doubted)

    def _apply_message(self, event: Json, doubted: list[tuple[str, str]]) -> None:
        messages, channel = self._store.messages, event["channel"]
        record = event.get("message", event) if event.get("subtype") == "message_changed" else event
        if message := read_message(record, self._context.me.user):
            if not messages.put(channel, [message]) and messages.is_presumed_deleted(channel, message.ts):
                doubted.append((channel, message.ts))  # it is back, or this event is late: only Slack knows which
        elif record is not event:
            # Deleting a parent leaves a tombstone. An edit may also empty a message, or turn it into a question.
            messages.delete(channel, record["ts"], is_inferred=record.get("subtype") != "tombstone")
