"""What a reply carries unseen: which request it answers, and the command, from which a follow-up goes on."""

import hashlib

from bot.requests.serialization import read_recalled, recallable
from bot.requests.types import ScopedCommand
from bot.slack.api import Json
from engine.sources.slack.markup import node_in, string_in

_EVENT = "naze_reply"


def metadata_of(key: str, command: ScopedCommand | None) -> Json:
    """Whoever reads the reply can read this, so it holds no more of the question than the reply shows."""
    asked = {"command": value} if command and (value := recallable(command)) else {}
    return {"event_type": _EVENT, "event_payload": {"request": _hashed(key), **asked}}


def answers(record: Json, key: str) -> bool:
    return _field(record, "request") == _hashed(key)


def command_in(record: Json) -> ScopedCommand | None:
    return read_recalled(_field(record, "command"))


def _field(record: Json, name: str) -> str:
    metadata = node_in(record, "metadata")
    return string_in(node_in(metadata, "event_payload"), name) if metadata.get("event_type") == _EVENT else ""


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:24]
