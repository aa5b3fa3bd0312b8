"""Block Kit pieces. Text goes only into literal elements, so nothing that people wrote can ping or format."""

import html
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bot.requests.serialization import button_value
from bot.requests.types import Command, ScopedCommand

Block = dict[str, Any]

ASK_ACTION, PRIVATE_ACTION, SHARE_ACTION = "ask", "private", "share"
_MOST_BLOCKS = 50
_MOST_CHARACTERS = 12_000  # Slack refuses a message near 13,000
_LONGEST_VALUE = 2000
_LONGEST_URL = 1000
_EMOJI = re.compile(r"(?<![0-9A-Za-z:]):([a-z][-+_a-z0-9]+|\+1):(?![0-9A-Za-z])")


class Picture(NamedTuple):
    png: bytes
    file_name: str
    title: str
    alt_text: str


@dataclass(frozen=True)
class Reply:
    summary: str  # for notifications
    blocks: list[Block] = field(default_factory=list)
    picture: Picture | None = None
    asked: ScopedCommand | None = None  # what a follow-up goes on from
    claims: bool = False  # it says that its first quote answers the question, and is no mere lead
    judge: str | None = None  # "used" or "failed", if an LLM was asked

    @property
    def fallback(self) -> str:
        return html.escape(self.summary[:300], quote=False)

    def followed_by(self, *blocks: Block) -> "Reply":
        return replace(self, blocks=[*self.blocks, *blocks])

    def fitted_blocks(self) -> list[Block]:
        """A reply too long for Slack loses the end of its body, and keeps its buttons and notes."""
        body = list(self.blocks)
        ending: list[Block] = []
        while len(body) > 1 and body[-1]["type"] in ("actions", "context"):
            ending.insert(0, body.pop())
        cut: list[Block] = []
        while body and not _fits(body + cut + ending):
            body, cut = _shortened(body), [note("長くなるため、続きは省略しました。")]
        return body + cut + ending


def _shortened(nodes: list[Block], *, is_all: bool = True) -> list[Block]:
    """Without the last line. If a single line is all there is, it loses its end."""
    *rest, last = nodes
    is_all = is_all and not rest
    if last["type"] in ("rich_text", "rich_text_list") or (is_all and "elements" in last):
        inner = _shortened(last["elements"], is_all=is_all) if last["elements"] else []
        return [*rest, last | {"elements": inner}] if inner else rest
    if is_all and last["type"] == "text" and len(last["text"]) > 1:
        return [last | {"text": last["text"][: len(last["text"]) // 2]}]
    return rest


def _fits(blocks: list[Block]) -> bool:
    return len(blocks) <= _MOST_BLOCKS and len(json.dumps(blocks, ensure_ascii=False)) <= _MOST_CHARACTERS


def text_reply(*parts: Block | str) -> Reply:
    """A reply of one paragraph."""
    return Reply("".join(part for part in parts if isinstance(part, str)), [rich(line(*parts))])


def text(content: str, *styles: str) -> Block:
    return {"type": "text", "text": content} | ({"style": dict.fromkeys(styles, True)} if styles else {})


def with_emoji(content: str) -> list[Block]:
    pieces = _EMOJI.split(content)
    return [{"type": "emoji", "name": piece} if at % 2 else text(piece) for at, piece in enumerate(pieces) if piece]


def link(label: str, url: str, *styles: str) -> Block:
    if not re.fullmatch(r"(?i:https?://|mailto:)\S+", url) or len(url) > _LONGEST_URL:
        return text(label, *styles)
    return text(label, *styles) | {"type": "link", "url": url}


def channel(channel_id: str) -> Block:
    """Slack shows the name only to those who may see it."""
    return {"type": "channel", "channel_id": channel_id}


def line(*parts: Block | str) -> Block:
    return {
        "type": "rich_text_section",
        "elements": [text(part) if isinstance(part, str) else part for part in parts if part],
    }


def quotation(*parts: Block | str) -> Block:
    return line(*parts) | {"type": "rich_text_quote"}


def bullets(*lines: Block) -> Block:
    return {"type": "rich_text_list", "style": "bullet", "elements": list(lines)}


def rich(*elements: Block) -> Block:
    return {"type": "rich_text", "elements": list(elements)}


def note(content: str) -> Block:
    return {"type": "context", "elements": [_plain(content[:2000])]}


def buttons(*choices: tuple[str, str, Command]) -> list[Block]:
    """Each choice is a label, an action, and what it asks for."""
    elements = [
        {"type": "button", "text": _plain(label[:75]), "action_id": f"{action}:{at}", "value": value}
        for at, (label, action, command) in enumerate(choices)
        if (value := button_value(command)) and len(value) <= _LONGEST_VALUE
    ]
    return [{"type": "actions", "elements": elements}] if elements else []


def _plain(content: str) -> Block:
    return {"type": "plain_text", "text": content, "emoji": False}
