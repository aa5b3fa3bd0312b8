"""What waits in the queue for a reply, where that reply goes, and how the inbox keeps it.

Entries outlive an upgrade, so keys may be added, never changed. `naze forget` finds them by `person` and `channel`.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

from pydantic import BaseModel

from bot.requests.serialization import CommandRecord, from_record, to_record
from bot.requests.types import Command
from engine.period import Period
from engine.store.channels.schedules import Schedule

_DIGEST, _GREETING = "post_digest", "greet"  # their jobs in the inbox


@dataclass(frozen=True, kw_only=True)
class Destination:
    """None of this comes from a command, which can be forged."""

    channel: str
    thread: str = ""
    is_new_thread: bool = False  # the message that was pressed has no replies yet
    person: str = ""  # who reads a private reply, and hears of a failure
    is_private: bool = False  # only the person reads the reply
    is_dm: bool = False
    response_url: str = ""
    is_pressed: bool = False  # it answers a button or a shortcut
    is_about_post: bool = False  # it answers a button on a post that the whole channel reads

    @property
    def is_ephemeral(self) -> bool:
        return self.is_private and not self.is_dm

    @property
    def is_in_a_dm(self) -> bool:
        """With naze or, for a slash command, with anyone."""
        return self.channel.startswith("D")


def destination_of(schedule: Schedule) -> Destination:
    is_dm = schedule.is_personal
    return Destination(channel=schedule.channel, person=schedule.owner, is_private=is_dm, is_dm=is_dm)


@dataclass(frozen=True)
class Request:
    """What a member asked."""

    key: str  # the same for every delivery of the same request
    content: Command | str  # typed text is parsed after the acknowledgement, since that needs MeCab
    to: Destination
    is_in_thread: bool = False  # it was asked inside the thread that the reply goes to
    ts: str = ""  # of its message, if it is one
    is_overheard: bool = False  # it reads like a request, but does not mention naze


def message_key(channel: str, ts: str) -> str:
    return f"message {channel} {ts}"


@dataclass(frozen=True)
class DueDigest:
    """A scheduled digest whose time has come."""

    key: str
    channel: str
    covers: tuple[str, ...]
    period: Period
    schedule: int | None  # its id; naze 0.1.0 had one schedule a channel, and wrote none

    def is_of(self, schedule: Schedule) -> bool:
        return schedule.channel == self.channel if self.schedule is None else schedule.id == self.schedule


@dataclass(frozen=True)
class Invitation:
    """naze was added to a channel, and owes it a greeting."""

    key: str
    channel: str


Entry = Request | DueDigest | Invitation


class Attempt(NamedTuple):
    """One try at replying to an entry."""

    key: str
    received: float
    earlier: int  # tries before this one
    posted_since: float = 0  # a reply may be in Slack from this time on, though no try is known
    is_hopeless: bool = False  # it has waited too long or been cut short too often, so only an apology is owed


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
