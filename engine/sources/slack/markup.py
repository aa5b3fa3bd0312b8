"""The text of a message's parts, as a reader sees it: mrkdwn, Block Kit and attachments."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from engine.text.mrkdwn import quoted, with_emoji, without_markup

Node = Mapping[str, Any]

# Only these are entities: a stray raw <C-w> is text.
_ENTITY = re.compile(r"<(?P<target>[@#!][^<>|]+|[a-z][-+.a-z]{1,20}:[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>")
_ESCAPE = re.compile("&(amp|lt|gt);")
_ESCAPED = {"amp": "&", "lt": "<", "gt": ">"}
_MENTION = re.compile(r"@([UW][0-9A-Z]{2,})(?![0-9A-Za-z])")
_WORDED_BLOCKS = ("rich_text", "section", "header", "context", "markdown", "table")
_NO_FALLBACK = "[no preview available]"  # Slack's own words


def without_entities(markup: str) -> str:
    """A mention keeps its id, since names change.

    >>> without_entities("<@U0123ABCD> <#C1|dev> の<https://example.com|資料>、a &lt; b")
    '@U0123ABCD #dev の資料、a < b'
    """
    text = _ENTITY.sub(lambda found: _entity_text(found["target"], found["label"]), markup)
    return _ESCAPE.sub(lambda found: _ESCAPED[found[1]], text)


def plain_text(markup: str) -> str:
    return without_markup(without_entities(markup))


def with_names(text: str, people: Mapping[str, str]) -> str:
    return _MENTION.sub(lambda match: f"@{people.get(match[1], match[1])}", text)


def body_text(message: Node) -> str:
    """Of a message or an attachment. Where there are blocks, Slack shows those, and `text` only notifies."""
    markup = string_in(message, "text")
    if blocks := [block for block in nodes_in(message, "blocks") if block.get("type") in _WORDED_BLOCKS]:
        labels = {found["target"]: found["label"] for found in _ENTITY.finditer(markup)}
        return _lines(*(_block_text(block, labels) for block in blocks))
    return plain_text(markup)


def attachment_text(attachment: Node) -> str:
    """Of an app's own attachment. Slack shows `fallback` only where it can show nothing else."""
    fields = (string_in(field, name) for field in nodes_in(attachment, "fields") for name in ("title", "value"))
    opening = (string_in(attachment, name) for name in ("pretext", "title"))
    shown = _lines(*map(plain_text, opening), body_text(attachment), *map(plain_text, fields))
    return shown or plain_text(string_in(attachment, "fallback").removeprefix(_NO_FALLBACK))


def nodes_in(node: Node, name: str) -> list[Node]:
    """The objects listed under a key. Exports are files, so nothing about their shape can be trusted."""
    return _nodes(node.get(name))


def node_in(node: Node, name: str) -> Node:
    return value if isinstance(value := node.get(name), dict) else {}


def string_in(node: Node, name: str) -> str:
    return value if isinstance(value := node.get(name), str) else ""


def _nodes(listed: object) -> list[Node]:
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def _lines(*parts: str) -> str:
    return "\n".join(part.strip("\n") for part in parts if part.strip()).strip()


def _entity_text(target: str, label: str | None) -> str:
    if target.startswith("@"):
        return target
    if target.startswith("#"):
        return f"#{label or 'channel'}"  # never looked up: the name may be private
    if target.startswith("!"):
        return label or f"@{target[1:].partition('^')[0]}"
    return label or target


def _block_text(block: Node, labels: Mapping[str, str | None]) -> str:
    if block["type"] == "rich_text":
        return _lines(*(line for part in nodes_in(block, "elements") for line in _rich_lines(part, labels)))
    if block["type"] == "markdown":
        return without_markup(string_in(block, "text").replace("**", "*").replace("~~", "~"))
    if block["type"] == "table":
        rows = block["rows"] if isinstance(block.get("rows"), list) else []
        return _lines(*(" | ".join(_cell_text(cell, labels) for cell in _nodes(row)) for row in rows))
    texts = [node_in(block, "text"), *nodes_in(block, "fields"), *nodes_in(block, "elements")]
    return _lines(*map(_object_text, texts))


def _cell_text(cell: Node, labels: Mapping[str, str | None]) -> str:
    return _block_text(cell, labels) if cell.get("type") == "rich_text" else string_in(cell, "text")


def _object_text(text_object: Node) -> str:
    text = string_in(text_object, "text")
    return with_emoji(without_entities(text)) if text_object.get("type") == "plain_text" else plain_text(text)


def _rich_lines(part: Node, labels: Mapping[str, str | None]) -> Iterator[str]:
    kind = part.get("type")
    if kind == "rich_text_list":
        offset = part["offset"] if isinstance(part.get("offset"), int) else 0
        for number, item in enumerate(nodes_in(part, "elements"), offset + 1):
            if text := _run_text(item, labels).strip():
                line = f"{number}. {text}" if part.get("style") == "ordered" else f"• {text}"
                yield quoted(line) if part.get("border") else line
    elif (text := _run_text(part, labels)).strip():
        yield (
            f"```{text}```" if kind == "rich_text_preformatted" else quoted(text) if kind == "rich_text_quote" else text
        )


def _run_text(part: Node, labels: Mapping[str, str | None]) -> str:
    pieces = []
    for element in nodes_in(part, "elements"):
        style, text = node_in(element, "style"), _element_text(element, labels)
        if not style.get("strike"):
            pieces.append(f"`{text}`" if style.get("code") else text)
    return "".join(pieces)


def _element_text(element: Node, labels: Mapping[str, str | None]) -> str:
    match element.get("type"):
        case "emoji":
            return _emoji_text(element)
        case "user":
            target = f"@{string_in(element, 'user_id')}"
        case "channel":
            target = f"#{string_in(element, 'channel_id')}"
        case "usergroup":
            target = f"!subteam^{string_in(element, 'usergroup_id')}"
        case "broadcast":
            target = f"!{string_in(element, 'range')}"
        case _:
            return next(filter(None, (string_in(element, name) for name in ("text", "fallback", "url", "value"))), "")
    return _entity_text(target, labels.get(target))


def _emoji_text(element: Node) -> str:
    try:  # its name may be in the writer's language
        return "".join(chr(int(point, 16)) for point in string_in(element, "unicode").split("-"))
    except (ValueError, OverflowError):  # a workspace's own has no code points
        tone = f":skin-tone-{element['skin_tone']}:" if element.get("skin_tone") in range(2, 7) else ""
        return with_emoji(f":{string_in(element, 'name')}:{tone}")
