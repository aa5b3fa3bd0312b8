"""Make the store agree with one channel's history: what was missed, edited, deleted or purged."""

import math
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from itertools import groupby

from slack_sdk.errors import SlackApiError

from bot.requests.follow_ups import overheard_request
from bot.slack.api import Json, error_name, next_cursor
from bot.slack.context import AppContext
from bot.slack.sync.absence import SURELY_SHOWN, Absences
from engine.period import DAY
from engine.sources.decoding import storable
from engine.sources.slack.message import read_message
from engine.store.channels.memberships import Held
from engine.store.privacy.presence import Presence


@dataclass
class Reading:
    """What Slack has shown of a span of the timeline, or of a thread."""

    shown: set[str] = field(default_factory=set)  # the messages that are evidence
    signatures: dict[str, str] = field(default_factory=dict)  # of those with replies, evidence or not
    shown_from: float = math.inf
    threads_due: list[str] = field(default_factory=list)


class HistoryReader:
    def __init__(self, context: AppContext, on_read: Callable[[str, list[Json]], Awaitable[None]]) -> None:
        """`on_read` sees records before they count as read, so a crash cannot hide them from it."""
        self._on_read = on_read
        self._context = context
        self._store = context.store
        self.absences = Absences(context)

    async def walk(self, channel: str, reading: Reading, after: float = 0, before: float = 0) -> AsyncIterator[None]:
        """Read a span of the timeline, yielding between pages. Zero leaves an end open.

        Slack pages from either end, so nothing counts as missing until the whole span has been read.
        What is past the retention period is read but not stored, since it may have young replies.
        """
        context, memberships = self._context, self._store.memberships
        oldest, latest = _ts(after), _ts(before)
        # Listed before asking: only what was stored by then must be in Slack's answer.
        held = await context.write(memberships.timeline, channel, oldest, latest)
        replies = await context.write(memberships.replies, channel, oldest, latest)
        if oldest and not latest:  # with both ends, the newest tend to come first
            latest = _ts(context.clock() + DAY)
        span = {"channel": channel, "oldest": oldest or None, "latest": latest or None}
        async for page in context.api.pages("conversations.history", **span):
            if page.get("is_limited"):
                self.absences.is_free = True
            await self._take(channel, page["messages"], reading)
            if next_cursor(page):
                yield
            elif page.get("has_more"):
                held, replies = [], []  # cut short, with no way on
        await context.write(self._conclude, channel, reading, held, replies)

    async def read_thread(self, channel: str, ts: str, signature: str = "") -> None:
        """`signature` is what the timeline showed of it."""
        context, began, reading = self._context, self._context.clock(), Reading()
        held = await context.write(self._store.memberships.thread, channel, ts)
        try:
            records = await context.api.listed("conversations.replies", "messages", channel=channel, ts=ts)
        except SlackApiError as error:
            if error_name(error) != "thread_not_found":
                raise
            records = []
        if records and (parent := records[0].get("thread_ts", ts)) != ts:  # given a reply, Slack returns only that
            return await self.read_thread(channel, parent)
        await self._take(channel, records, reading)

        def conclude() -> None:
            missing = [message for message in held if message.ts not in reading.shown]
            with self._store.database.transaction():
                self._note_missing(channel, missing, reading.shown_from, by_thread=not records)
                if ts in reading.signatures:
                    self._store.memberships.note_thread(channel, ts, signature or reading.signatures[ts], began)
                else:
                    self._store.memberships.drop_thread(channel, ts)

        await context.write(conclude)

    async def _take(self, channel: str, records: list[Json], reading: Reading) -> None:
        await self._on_read(channel, records)
        await self._context.write(self._put, channel, records, reading)

    def _put(self, channel: str, records: list[Json], reading: Reading) -> None:
        store = self._store
        messages = [message for record in records if (message := read_message(record, self._context.me.user))]
        reading.shown.update(message.ts for message in messages)
        for record in records:
            if record.get("reply_count"):
                reading.signatures[record["ts"]] = f"{record['reply_count']} {record.get('latest_reply', '')}"
            if record.get("subtype") != "tombstone":  # a purge leaves one for a parent whose replies are younger
                reading.shown_from = min(reading.shown_from, float(record["ts"]))
        with store.database.transaction():
            # If naze was removed while Slack was answering, nothing would erase these again.
            if store.memberships.includes(channel):
                store.messages.put(channel, messages, from_history=True)
                requests = _answered_requests(records, self._context.me.user)
                for message in messages:
                    if message.ts in requests:
                        store.messages.hold_as_request(channel, message)

    def _conclude(self, channel: str, reading: Reading, held: list[Held], replies: list[Held]) -> None:
        """Deal with what the timeline lacked, and list the threads that only a call of their own can settle."""
        memberships, hidden_before = self._store.memberships, self._context.clock() - SURELY_SHOWN
        known, floor = memberships.signatures(channel), self._store.messages.retention.oldest
        due = {ts for ts, own in reading.signatures.items() if known.get(ts) != own and _latest_reply(own) > floor}
        missing = [message for message in held if message.ts not in reading.shown]
        threads = defaultdict(list)
        for reply in replies:
            if reply.presence is not Presence.DELETED and reply.ts not in reading.shown:
                threads[reply.thread].append(reply)
        with self._store.database.transaction():
            for parent, own in threads.items():
                latest = max(float(reply.ts) for reply in own)
                if parent in reading.signatures:
                    # A reply that came and went since the last reading leaves the signature as it was.
                    is_gone = latest > _latest_reply(reading.signatures[parent])
                    is_due = is_gone or any(reply.presence is not Presence.IN_SLACK for reply in own)
                else:  # the replies may outlive a parent that is out of sight
                    is_due = float(parent) < min(hidden_before, reading.shown_from) and latest > hidden_before
                    if not is_due:
                        missing += own
                        memberships.drop_thread(channel, parent)
                if is_due:
                    due.add(parent)
            self._note_missing(channel, missing, reading.shown_from)
        reading.threads_due = sorted(due, key=float, reverse=True)

    def _note_missing(self, channel: str, missing: list[Held], shown_from: float, *, by_thread: bool = False) -> None:
        if missing and self._store.memberships.includes(channel):
            self.absences.note(channel, missing, shown_from, by_thread=by_thread)


def _answered_requests(records: list[Json], naze: str) -> set[str]:
    """The replies that read as follow-ups and stand between two of naze's, with only their writer's in between."""
    replies = [record for record in records if record.get("thread_ts") not in (None, record["ts"])]
    turns = [list(own) for _, own in groupby(replies, lambda record: record.get("user"))]
    return {
        record["ts"]
        for before, own, after in zip(turns, turns[1:], turns[2:], strict=False)
        if before[0].get("user") == after[0].get("user") == naze and before[0]["thread_ts"] == after[0]["thread_ts"]
        for record in own
        if overheard_request(storable(record.get("text") or ""))
    }


def _latest_reply(signature: str) -> float:
    return float(signature.partition(" ")[2] or math.inf)


def _ts(moment: float) -> str:
    return f"{moment:.6f}" if moment > 0 else ""
