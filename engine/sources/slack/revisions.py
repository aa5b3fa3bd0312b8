"""What an export says besides its messages: its records of edits and deletions, and what each day lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.sources.slack.export import Export, ExportedChannel
from engine.sources.slack.markup import Node, node_in, string_in
from engine.sources.slack.message import TS, read_message, why_unread
from engine.store.channels.messages import Message
from engine.store.index.utterances import MICROSECONDS, position_of
from engine.store.privacy.listings import Listing
from engine.store.store import Store

_CHANGES = ("message_changed", "message_deleted")
_CONTENT = ("text", "blocks", "attachments")


class Change(NamedTuple):
    target: str
    time: int
    record: Node | None  # the message afterwards, unless it was deleted


class Extent(NamedTuple):
    """Of the whole export."""

    days: list[str]
    last: int
    last_change: int


class ExportedHistory:
    """One channel's messages as they last stood."""

    def __init__(self, export: Export, channel: ExportedChannel, naze: str) -> None:
        self._export, self.channel, self._naze = export, channel, naze
        self.records = self.last_change = 0
        self.days: dict[str, list[int]] = defaultdict(list)
        self.skipped: Counter[str] = Counter()  # filled by `messages`
        self._deleted: set[str] = set()
        self._edits: dict[str, Change] = {}
        self._start: tuple[int, str] | None = None
        self._gone: set[int] = set()
        for path in channel.days:
            for record in export.records(path):
                self._note(record, path.rpartition("/")[2].removesuffix(".json"))
        self._present = {position for day in self.days.values() for position in day}

    def _note(self, record: Node, day: str) -> None:
        self.records += 1
        if change := _change_in(record):
            self.last_change = max(self.last_change, change.time)
            if change.record is None:
                self._deleted.add(change.target)
            elif change.time >= self._edits.get(change.target, change).time:
                self._edits[change.target] = change
        elif ts := _ts_in(record, "ts"):
            self.last_change = max(self.last_change, _edited(record))
            self.days[day].append(position_of(ts))
            if not (record.get("thread_ts") == ts or record.get("pinned_to")):  # these may outlast a purge
                self._start = min(filter(None, (self._start, (position_of(ts), day))))

    def _listing(self, whole: Extent) -> Listing | None:
        if not self.days:
            return None
        first, first_day = self._start or (max(self._present), max(self.days))
        days = {day: self.days.get(day, []) for day in whole.days if day >= first_day}
        return Listing(days, first, whole.last, whole.last_change, self._export.zipped)

    def erase_deleted(self, store: Store, file: str, whole: Extent) -> int:
        """Call before `messages`, and have `is_gone` say which of them to leave out. Returns how many it erased."""
        channel, listing = self.channel.id, self._listing(whole)
        with store.database.transaction():
            self._gone = store.listings.compare(file, channel, listing) if listing else set()
            self._gone.update(map(position_of, self._deleted))
            erased = store.erase.at(channel, self._gone)
            for ts, change in self._edits.items():
                if change.record and not read_message({"user": "-", **change.record}, self._naze):  # it was emptied
                    erased += store.erase.at(channel, [position_of(ts)], edited_before=change.time)
                    if not store.listings.holds(channel, position_of(ts)):  # or it has a later edit
                        store.messages.delete(channel, ts, is_inferred=True)
                elif change.record and (thread := store.listings.thread_of(channel, position_of(ts))):
                    self._edits[ts] = change._replace(
                        record={**change.record, "thread_ts": thread}
                    )  # flat ones lack it
            for ts in self._deleted:
                store.messages.delete(channel, ts)
        return erased

    def messages(self) -> Iterator[tuple[int, list[Message]]]:
        """Day by day, with how many records the day has."""
        seen: set[tuple[str, str, str]] = set()
        for path in self.channel.days:
            records, day = self._export.records(path), []
            for record in records:
                if (final := self._final(record)) is None:
                    self.skipped["records of edits and deletions, which were applied"] += 1
                elif not (message := read_message(final, self._naze)):
                    self.skipped[why_unread(final)] += 1
                elif (key := (message.ts, message.edited, message.thread)) in seen:
                    self.skipped["messages that the export holds twice"] += 1
                else:
                    seen.add(key)
                    day.append(message)
            yield len(records), day

    def is_gone(self, message: Message) -> bool:
        return position_of(message.ts) in self._gone

    def _final(self, record: Node) -> Node | None:
        if change := _change_in(record):  # it stands in for a message from before the export's period
            latest = self._edits.get(change.target)
            is_alone = latest and latest.time == change.time and position_of(change.target) not in self._present
            return latest.record if latest and is_alone else None
        edit = self._edits.get(string_in(record, "ts"))
        if edit and edit.record and edit.time > _edited(record):
            return {**_without_content(record), **edit.record}
        return record


def read_histories(export: Export, naze: str) -> tuple[list[ExportedHistory], Extent]:
    """It reads every day, so a broken one is found before anything is stored."""
    histories = [ExportedHistory(export, channel, naze) for channel in export.channels]
    days = [day for history in histories for day in history.days.items()]
    last = max((max(positions) for _, positions in days), default=0)
    last_change = max([export.last_profile_change * MICROSECONDS, *(history.last_change for history in histories)])
    return histories, Extent(sorted({day for day, _ in days}), last, last_change)


def _change_in(record: Node) -> Change | None:
    """Exports write these as events are written, or flat, with `original_ts` or `original`."""
    inner = node_in(record, "message")
    if record.get("subtype") == "tombstone":  # a deleted parent
        return Change(ts, 0, None) if (ts := _ts_in(record, "ts")) else None
    if record.get("subtype") not in _CHANGES:
        return None
    before = node_in(record, "previous_message") or node_in(record, "original") or node_in(record, "previous")
    target = _ts_in(inner, "ts") or _ts_in(record, "deleted_ts") or _ts_in(record, "original_ts")
    if not (target := target or _ts_in(before, "ts") or _ts_in(record, "ts")):
        return None
    time = _ts_in(node_in(inner, "edited"), "ts") or _ts_in(record, "ts")
    if record["subtype"] == "message_deleted" or inner.get("subtype") == "tombstone":
        return Change(target, position_of(time), None)
    flat = {key: record[key] for key in ("user", "bot_id", *_CONTENT) if key in record}
    after = inner or {**_without_content(before), **flat}
    return Change(target, position_of(time), {**after, "ts": target, "edited": {"ts": time}})


def _edited(record: Node) -> int:
    return position_of(_ts_in(node_in(record, "edited"), "ts"))


def _without_content(record: Node) -> Node:
    return {key: value for key, value in record.items() if key not in _CONTENT}


def _ts_in(node: Node, name: str) -> str:
    return ts if TS.fullmatch(ts := string_in(node, name)) else ""
