"""The text of a message's parts, as a reader sees it: mrkdwn, Block Kit and attachments."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from engine.sources.decoding import storable
from engine.text.links import Link, located
from engine.text.mrkdwn import quoted, with_emoji, without_markup

Node = Mapping[str, Any]
_WriteLink = Callable[[str, str], str]  # from a label and its address

# Only these are entities: a stray raw <C-w> is text.
_ENTITY = re.compile(r"<(?P<target>[@#!][^<>|]+|[a-z][-+.a-z]{1,20}:[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>")
_ESCAPE = re.compile("&(amp|lt|gt);")
_ESCAPED = {"amp": "&", "lt": "<", "gt": ">"}
_MENTION = re.compile(r"@([UW][0-9A-Z]{2,})(?![0-9A-Za-z])")
_WORDED_BLOCKS = ("rich_text", "section", "header", "context", "markdown", "table")
_NO_FALLBACK = "[no preview available]"  # Slack's own words
_FIRST_MARK, _MOST_LINKS = 0x10FE00, 255  # for private use: this one closes a label, and the next ones open each
_MARKED = re.compile("([\U0010fe01-\U0010feff])([^\U0010fe00-\U0010feff]*)\U0010fe00")


class Linked(NamedTuple):
    text: str
    links: tuple[Link, ...] = ()


def _label(label: str, url: str) -> str:
    return label


class _Wording(NamedTuple):
    labels: Mapping[str, str | None]  # of mentions and channels, which blocks name only by id
    link: _WriteLink


def without_entities(markup: str, link: _WriteLink = _label) -> str:
    """A mention keeps its id, since names change.

    >>> without_entities("<@U0123ABCD> <#C1|dev> の<https://example.com|資料>、a &lt; b")
    '@U0123ABCD #dev の資料、a < b'
    """
    return unescaped(_ENTITY.sub(lambda found: _entity_text(found["target"], found["label"], link), markup))


def unescaped(markup: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED[found[1]], markup)


def plain_text(markup: str, link: _WriteLink = _label) -> str:
    return without_markup(without_entities(markup, link))


def with_names(text: str, people: Mapping[str, str]) -> str:
    return _MENTION.sub(lambda match: f"@{people.get(match[1], match[1])}", text)


def body_of(message: Node) -> Linked:
    """Of a message or an attachment. Where there are blocks, Slack shows those, and `text` only notifies."""
    return _linked(partial(_body_text, message))


def attachment_of(attachment: Node) -> Linked:
    """Of an app's own attachment. Slack shows `fallback` only where it can show nothing else."""
    return _linked(partial(_attachment_text, attachment))


def joined(parts: Iterable[Linked]) -> Linked:
    """Each on a new line."""
    text, links = "", list[Link]()
    for part in parts:
        if part.text:
            text += "\n" if text else ""
            links += (link.moved(len(text)) for link in part.links)
            text += part.text
    return Linked(text, tuple(links))


def nodes_in(node: Node, name: str) -> list[Node]:
    """The objects listed under a key. Exports are files, so nothing about their shape can be trusted."""
    return _nodes(node.get(name))


def node_in(node: Node, name: str) -> Node:
    return value if isinstance(value := node.get(name), dict) else {}


def string_in(node: Node, name: str) -> str:
    return value if isinstance(value := node.get(name), str) else ""


def _linked(write: Callable[[_WriteLink], str]) -> Linked:
    """The text is written with marks around the labels, to learn where they end up.

    A mark can change how the styles beside it are read, so the text itself is then written without them.
    """
    urls: list[str] = []

    def marked(label: str, url: str) -> str:
        if len(urls) == _MOST_LINKS:
            return label
        urls.append(url)
        return f"{chr(_FIRST_MARK + len(urls))}{label}{chr(_FIRST_MARK)}"

    draft = write(marked)
    text, links = write(_label) if urls else draft, list[Link]()
    for count, found in enumerate(_MARKED.finditer(draft)):
        label, number = found[2].strip(), ord(found[1]) - _FIRST_MARK
        start = located(label, text, found.start() - 2 * count) if label and number <= len(urls) else None
        if start is not None and start >= (links[-1].end if links else 0):
            links.append(Link(start, start + len(label), storable(urls[number - 1])))
    return Linked(storable(text), tuple(links))


def _body_text(message: Node, link: _WriteLink) -> str:
    markup = string_in(message, "text")
    if blocks := [block for block in nodes_in(message, "blocks") if block.get("type") in _WORDED_BLOCKS]:
        wording = _Wording({found["target"]: found["label"] for found in _ENTITY.finditer(markup)}, link)
        return _lines(*(_block_text(block, wording) for block in blocks))
    return plain_text(markup, link)


def _attachment_text(attachment: Node, link: _WriteLink) -> str:
    pretext, title = (plain_text(string_in(attachment, name), link) for name in ("pretext", "title"))
    if title and (url := string_in(attachment, "title_link")):
        title = link(title, url)
    fields = (string_in(field, name) for field in nodes_in(attachment, "fields") for name in ("title", "value"))
    shown = _lines(pretext, title, _body_text(attachment, link), *(plain_text(field, link) for field in fields))
    return shown or plain_text(string_in(attachment, "fallback").removeprefix(_NO_FALLBACK), link)


def _nodes(listed: object) -> list[Node]:
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def _lines(*parts: str) -> str:
    return "\n".join(part.strip("\n") for part in parts if part.strip()).strip()


def _entity_text(target: str, label: str | None, link: _WriteLink) -> str:
    if target.startswith("@"):
        return target
    if target.startswith("#"):
        return f"#{label or 'channel'}"  # never looked up: the name may be private
    if target.startswith("!"):
        return label or f"@{target[1:].partition('^')[0]}"
    return link(label or target, unescaped(target))


def _block_text(block: Node, wording: _Wording) -> str:
    if block["type"] == "rich_text":
        return _lines(*(line for part in nodes_in(block, "elements") for line in _rich_lines(part, wording)))
    if block["type"] == "markdown":
        return without_markup(string_in(block, "text").replace("**", "*").replace("~~", "~"))
    if block["type"] == "table":
        rows = block["rows"] if isinstance(block.get("rows"), list) else []
        return _lines(*(" | ".join(_cell_text(cell, wording) for cell in _nodes(row)) for row in rows))
    texts = [node_in(block, "text"), *nodes_in(block, "fields"), *nodes_in(block, "elements")]
    return _lines(*(_object_text(text, wording.link) for text in texts))


def _cell_text(cell: Node, wording: _Wording) -> str:
    return _block_text(cell, wording) if cell.get("type") == "rich_text" else string_in(cell, "text")


def _object_text(text_object: Node, link: _WriteLink) -> str:
    text = string_in(text_object, "text")
    return with_emoji(without_entities(text)) if text_object.get("type") == "plain_text" else plain_text(text, link)


def _rich_lines(part: Node, wording: _Wording) -> Iterator[str]:
    kind = part.get("type")
    if kind == "rich_text_list":
        offset = part["offset"] if isinstance(part.get("offset"), int) else 0
        for number, item in enumerate(nodes_in(part, "elements"), offset + 1):
            if text := _run_text(item, wording).strip():
                line = f"{number}. {text}" if part.get("style") == "ordered" else f"• {text}"
                yield quoted(line) if part.get("border") else line
    elif (text := _run_text(part, wording)).strip():
        yield (
            f"```{text}```" if kind == "rich_text_preformatted" else quoted(text) if kind == "rich_text_quote" else text
        )


def _run_text(part: Node, wording: _Wording) -> str:
    pieces = []
    for element in nodes_in(part, "elements"):
        style, text = node_in(element, "style"), _element_text(element, wording)
        if not style.get("strike"):
            pieces.append(f"`{text}`" if style.get("code") else text)
    return "".join(pieces)


def _element_text(element: Node, wording: _Wording) -> str:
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
            text = next(filter(None, (string_in(element, name) for name in ("text", "fallback", "url", "value"))), "")
            return wording.link(text, url) if (url := string_in(element, "url")) else text
    return _entity_text(target, wording.labels.get(target), wording.link)


def _emoji_text(element: Node) -> str:
    try:  # its name may be in the writer's language
        return "".join(chr(int(point, 16)) for point in string_in(element, "unicode").split("-"))
    except (ValueError, OverflowError):  # a workspace's own has no code points
        tone = f":skin-tone-{element['skin_tone']}:" if element.get("skin_tone") in range(2, 7) else ""
        return with_emoji(f":{string_in(element, 'name')}:{tone}")
