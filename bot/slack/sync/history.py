"""Make the store agree with one channel's history: what was missed, edited or deleted."""

from collections.abc import AsyncIterator, Awaitable, Callable

from slack_sdk.errors import SlackApiError

from bot.slack.api import Json, error_name, next_cursor
from bot.slack.context import AppContext
from engine.period import DAY
from engine.sources.slack.message import read_message
from engine.store.channels.memberships import ThreadCheck
from engine.store.index.utterances import position_of

_SURELY_SHOWN = 89 * DAY  # the free plan hides older history, so there absence proves nothing
_PAGE = 999


class HistoryReader:
    def __init__(self, context: AppContext, on_read: Callable[[str, list[Json]], Awaitable[None]]) -> None:
        """`on_read` sees records before they count as read, so a crash cannot hide them from it."""
        self._on_read = on_read
        self._context = context
        self._store = context.store

    async def walk(self, channel: str, *, oldest: float, before: str, recheck_before: float) -> AsyncIterator[str]:
        """Reconcile page by page, newest first, yielding the oldest ts reached.

        A thread is read if its replies have changed in number, or it was last read before `recheck_before`.
        Pages are asked for by time, which unlike a cursor never expires.
        """
        context, floor = self._context, f"{oldest:.6f}"
        cursor = None
        while True:
            # Listed before asking: only what was stored by then must be in Slack's answer.
            held = await context.write(self._store.memberships.stored, channel, "", floor, before, 2 * _PAGE)
            page = await context.api.call(
                "conversations.history",
                channel=channel,
                oldest=floor if oldest else None,
                latest=before or None,
                cursor=cursor,
                limit=_PAGE,
            )
            records = page["messages"]
            is_last = not page.get("has_more") and not next_cursor(page)
            if not records and not is_last and (cursor := next_cursor(page)):
                continue
            reached = min((record["ts"] for record in records), key=position_of, default=before)
            shown_from = f"{max(oldest, context.clock() - _SURELY_SHOWN):.6f}"
            covered = min(
                filter(None, (reached if records else "", shown_from if is_last else "")),
                key=position_of,
                default=shown_from,
            )
            await self._on_read(channel, records)
            parents = {record["ts"]: record for record in records if record.get("reply_count")}
            await context.write(
                self._apply, channel, records, [ts for ts in held if position_of(ts) >= position_of(covered)]
            )
            orphaned = await context.write(self._store.memberships.threads, channel, covered, before)
            for parent in dict.fromkeys([*parents, *orphaned]):
                signature = _signature(parents.get(parent, {}))
                check = await context.write(self._store.memberships.thread_check, channel, parent)
                if check.signature != signature or check.checked < recheck_before:
                    await self.read_thread(channel, parent, signature)
            yield reached
            if is_last or reached == before:
                return
            before, cursor = reached, None

    async def read_thread(self, channel: str, ts: str, signature: str = "") -> None:
        context, began = self._context, self._context.clock()
        held = await context.write(self._store.memberships.stored, channel, ts, "", "")
        try:
            records = await context.api.listed("conversations.replies", "messages", channel=channel, ts=ts)
        except SlackApiError as error:
            if error_name(error) != "thread_not_found":
                raise
            records, held = [], held if float(ts) > began - _SURELY_SHOWN else []
        if records and (parent := records[0].get("thread_ts", ts)) != ts:  # given a reply, Slack returns only that
            return await self.read_thread(channel, parent)
        await self._on_read(channel, records)
        await context.write(self._apply, channel, records, held)
        await context.write(self._store.memberships.note_thread_check, channel, ts, ThreadCheck(signature, began))

    def _apply(self, channel: str, records: list[Json], held: list[str]) -> None:
        messages = {
            message.ts: message for record in records if (message := read_message(record, self._context.me.user))
        }
        with self._store.database.transaction():
            if not self._store.memberships.includes(channel):
                return  # naze was removed while Slack was answering, and nothing would erase these again
            self._store.messages.put(channel, messages.values(), from_history=True)
            for ts in set(held) - set(messages):
                self._store.messages.delete(channel, ts, is_inferred=True)


def _signature(parent: Json) -> str:
    return f"{parent.get('reply_count', 0)} {parent.get('latest_reply', '')}"
