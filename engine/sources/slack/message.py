"""A Slack message record, from an event, history or an export, as naze stores it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from engine.sources.decoding import storable
from engine.store.channels.messages import Message

TS = re.compile(r"[0-9]{1,11}(?:\.[0-9]{1,6})?")
_SPOKEN_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message", "bot_message")
# Only these are entities: a stray raw <C-w> is text.
_ENTITY = re.compile(r"<(?P<target>[@#!][^<>|]+|[a-z][-+.a-z]{1,20}:[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>")
_ESCAPE = re.compile("&(amp|lt|gt);")
_ESCAPED = {"amp": "&", "lt": "<", "gt": ">"}
_MENTION = re.compile(r"@([UW][0-9A-Z]{2,})(?![0-9A-Za-z])")


def plain_text(markup: str) -> str:
    """The text that a reader sees. A mention keeps its id, since names change.

    >>> plain_text("<@U0123ABCD> <#C1|dev> の<https://example.com|資料>、a &lt; b")
    '@U0123ABCD #dev の資料、a < b'
    """
    return _ESCAPE.sub(lambda match: _ESCAPED[match[1]], _ENTITY.sub(_entity_text, markup))


def with_names(text: str, people: Mapping[str, str]) -> str:
    return _MENTION.sub(lambda match: f"@{people.get(match[1], match[1])}", text)


def _entity_text(match: re.Match[str]) -> str:
    target, label = match["target"], match["label"]
    if target.startswith("@"):
        return target
    if target.startswith("#"):
        return f"#{label or 'channel'}"  # never looked up: the name may be private
    if target.startswith("!"):
        return label or f"@{target[1:].partition('^')[0]}"
    return label or target


def read_message(record: Mapping[str, Any], naze: str) -> Message | None:
    """None for what is never evidence: notices, empty posts, and talk to or by the user `naze`."""
    ts, text, user = record.get("ts"), record.get("text"), record.get("user")
    speaker = user or record.get("bot_id") or record.get("username")
    if record.get("subtype") not in _SPOKEN_SUBTYPES or not _is_ts(ts) or not speaker:
        return None
    if not isinstance(text, str) or not text.strip():
        return None
    if naze and (user == naze or f"<@{naze}>" in text or f"<@{naze}|" in text):
        return None
    thread, edit = record.get("thread_ts"), record.get("edited")
    edited = edit.get("ts") if isinstance(edit, dict) else None
    return Message(
        ts=str(ts),
        text=storable(plain_text(text)),
        speaker=storable(str(speaker)),
        thread=str(thread) if _is_ts(thread) and thread != ts else "",
        is_bot=bool(record.get("bot_id")) or record.get("subtype") == "bot_message" or user == "USLACKBOT",
        edited=str(edited) if _is_ts(edited) else "",
        reactions=tuple(_reactions(record.get("reactions"))),
    )


def _reactions(listed: object) -> Iterator[tuple[str, str]]:
    for reaction in listed if isinstance(listed, list) else ():
        if isinstance(reaction, dict) and isinstance(people := reaction.get("users"), list):
            yield from ((storable(str(person)), storable(str(reaction.get("name")))) for person in people)


def display_name(user: Mapping[str, Any]) -> str:
    profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
    return storable(str(profile.get("display_name") or profile.get("real_name") or user.get("name") or user["id"]))


def _is_ts(value: object) -> bool:
    return isinstance(value, str) and TS.fullmatch(value) is not None
