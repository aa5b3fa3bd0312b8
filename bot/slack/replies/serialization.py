"""The queue's entries as the inbox keeps them.

They outlive an upgrade, so keys may be added, never changed. `naze forget` finds them by `person` and `channel`.
"""

from dataclasses import fields

from pydantic import BaseModel

from bot.requests.serialization import CommandRecord, from_record, to_record
from bot.slack.replies.entries import Destination, DueDigest, Entry, Invitation, Request
from engine.period import Period

_DIGEST, _GREETING = "post_digest", "greet"


class _EntryRecord(BaseModel, frozen=True):
    key: str
    ask: CommandRecord | None = None
    typed: str = ""
    person: str = ""
    channel: str
    thread: str = ""
    is_new_thread: bool = False
    is_in_thread: bool = False
    ts: str = ""
    is_overheard: bool = False
    is_private: bool = False
    is_dm: bool = False
    response_url: str = ""
    is_pressed: bool = False
    is_about_post: bool = False


def dump_entry(entry: Entry) -> str:
    if isinstance(entry, Request):
        ask, typed = (None, entry.content) if isinstance(entry.content, str) else (to_record(entry.content), "")
        record = _EntryRecord(
            key=entry.key,
            ask=ask,
            typed=typed,
            is_in_thread=entry.is_in_thread,
            ts=entry.ts,
            is_overheard=entry.is_overheard,
            **vars(entry.to),
        )
    elif isinstance(entry, DueDigest):
        schedules = () if entry.schedule is None else (entry.schedule,)
        ask = CommandRecord(job=_DIGEST, channels=entry.covers, period=entry.period, schedules=schedules)
        record = _EntryRecord(key=entry.key, ask=ask, channel=entry.channel)
    else:
        record = _EntryRecord(key=entry.key, ask=CommandRecord(job=_GREETING), channel=entry.channel)
    return record.model_dump_json()


def load_entry(body: str) -> Entry:
    record = _EntryRecord.model_validate_json(body)
    ask = record.ask
    if ask and ask.job == _DIGEST:
        return DueDigest(record.key, record.channel, ask.channels, Period(*ask.period), next(iter(ask.schedules), None))
    if ask and ask.job == _GREETING:
        return Invitation(record.key, record.channel)
    to = Destination(**{field.name: getattr(record, field.name) for field in fields(Destination)})
    return Request(
        record.key, from_record(ask) if ask else record.typed, to, record.is_in_thread, record.ts, record.is_overheard
    )
