"""What a reply carries unseen: which request it answers, and the command or schedule that a follow-up goes on from."""

import hashlib
import re

from bot.requests.serialization import read_recalled, recallable
from bot.requests.types import ScopedCommand
from bot.slack.api import Json
from bot.views.slack.blocks import Reply
from bot.views.slack.schedules import ScheduleReply
from engine.sources.slack.markup import node_in, string_in

_EVENT = "naze_reply"


def metadata_of(key: str, reply: Reply) -> Json:
    """Whoever reads the reply can read this, so it holds no more of the question than the reply shows."""
    asked = {"command": value} if reply.asked and (value := recallable(reply.asked)) else {}
    asked |= {"schedule": str(reply.schedule)} if isinstance(reply, ScheduleReply) else {}
    return {"event_type": _EVENT, "event_payload": {"request": _hashed(key), **asked}}


def answers(record: Json, key: str) -> bool:
    return _field(record, "request") == _hashed(key)


def command_in(record: Json) -> ScopedCommand | None:
    return read_recalled(_field(record, "command"))


def schedule_in(record: Json) -> int:
    """0 unless the reply set one."""
    return int(value) if re.fullmatch("[0-9]{1,18}", value := _field(record, "schedule")) else 0


def _field(record: Json, name: str) -> str:
    metadata = node_in(record, "metadata")
    return string_in(node_in(metadata, "event_payload"), name) if metadata.get("event_type") == _EVENT else ""


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:24]
