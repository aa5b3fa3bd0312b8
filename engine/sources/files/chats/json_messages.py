"""Messages as the APIs of Chatwork and Microsoft Teams give them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any

from engine.errors import NazeError
from engine.sources.decoding import kind_of, read_bytes, read_lines, storable
from engine.sources.files.chats.chatwork import NOTICES, QUOTATIONS, without_tags
from engine.sources.files.dates import parse_cell
from engine.sources.files.hidden_html import drop_hidden
from engine.sources.files.pages import HIDDEN_HTML
from engine.sources.files.talk.transcript import Transcript

_KEYS = (("message_id", "account", "body", "send_time"), ("createdDateTime", "from", "body", "contentType"))
_EVENTS = ("systemEventMessage", "unknownFutureValue", "chatEvent", "typing")  # the second stands for the first
_OPENING = 2**18  # bytes
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # lxml cannot hold these
_BLOCKS = ("p", "div", "br", "li", "tr", "pre", "codeblock", "h1", "h2", "h3", "h4")


def holds_messages(path: Path) -> bool:
    if kind_of(path) != ".json":
        return False
    try:
        opening = read_bytes(path, _OPENING).decode("ascii", "ignore").replace("\0", "")
    except NazeError:
        return False  # whichever reader comes next says why
    return any(all(re.search(rf'"{key}"\s*:', opening) for key in keys) for keys in _KEYS)


def read_messages(path: Path, zone: tzinfo) -> Transcript:
    try:
        records = list(_records(json.loads(read_lines(path), strict=False)))
    except json.JSONDecodeError as error:
        raise NazeError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise NazeError(f"{path} is not JSON: it is too deep or too long.") from error
    transcript = Transcript(is_dated=True)
    for number, record in enumerate(records, 1):
        try:
            speaker, text, sent = (_teams if "createdDateTime" in record else _chatwork)(record, transcript.skipped)
        except (AttributeError, LookupError, TypeError):
            raise NazeError(f"{path}, message {number}: it lacks a sender, a time or a body.") from None
        if (time := parse_cell(str(sent).strip(), zone)) is None:
            date = storable(str(sent))[:40]
            raise NazeError(f'{path}, message {number}: cannot read the date "{date}". Write it as 2026-04-20T09:00.')
        if text is not None:
            transcript.add(storable(speaker), storable(text), time)
    transcript.turns.sort(key=lambda turn: turn[2] or 0)  # Teams gives the newest first
    return transcript


def _records(node: Any) -> Iterator[dict[str, Any]]:
    """Wherever they are: a script may save several pages, and a channel's post holds its replies."""
    if isinstance(node, dict) and "body" in node:
        yield node
        yield from _records(node.get("replies"))
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _records(child)


def _chatwork(record: Any, skipped: Counter[str]) -> tuple[str, str | None, object]:
    body = (record["body"] or "").replace("\r\n", "\n")
    text = without_tags(body, skipped)
    return str(record["account"].get("name") or ""), text if text or not body else None, record["send_time"]


def _teams(record: Any, skipped: Counter[str]) -> tuple[str, str | None, object]:
    sender, body, sent = record.get("from") or {}, record["body"] or {}, record["createdDateTime"]
    if record.get("deletedDateTime") or record.get("messageType") in _EVENTS:
        skipped["deleted messages" if record.get("deletedDateTime") else NOTICES] += 1
        return "", None, sent
    content = storable(body.get("content") or "")
    text = _text_of(content, skipped) if body.get("contentType") == "html" else content
    name = (sender.get("user") or sender.get("application") or {}).get("displayName")
    return str(name or ""), "\n".join(filter(None, (record.get("subject"), text))), sent


def _text_of(html: str, skipped: Counter[str]) -> str:
    from lxml.html import document_fromstring

    tree = document_fromstring(f"<html><body>{html}</body></html>")
    skipped[HIDDEN_HTML] += drop_hidden(tree)
    skipped[QUOTATIONS] += len(tree.xpath("//blockquote[not(ancestor::blockquote)]"))
    for element in list(tree.iter("blockquote", "s", "strike", "del", "style")):
        element.clear(keep_tail=True)
    for element in tree.iter("emoji", "td", "th", *_BLOCKS):
        if element.tag == "emoji":
            element.text = _UNPRINTABLE.sub("", element.get("alt", ""))
        else:
            gap = "\n" if element.tag in _BLOCKS else "\t"
            element.text, element.tail = (gap + _UNPRINTABLE.sub(" ", it or "") for it in (element.text, element.tail))
    lines = tree.text_content().replace("\xa0", " ").split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
