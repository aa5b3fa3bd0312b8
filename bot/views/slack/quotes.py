"""A quote in Block Kit, with its links and its source."""

import re
import unicodedata
from collections.abc import Callable
from urllib.parse import unquote

from bot.views.formatting import Formatter
from bot.views.slack.blocks import Block, line, link, quotation, rich, text, with_emoji
from engine.discussions.outcomes import Status
from engine.search.leads import Lead
from engine.text.clipping import clip
from engine.text.conversation import Quote, Said

_LONGEST_CONTEXT = 60
_MOST_PIECES = 20  # of text and emoji, between two links
_MOST_LINKS, _ROOM_FOR_LINKS = 8, 1000  # in a quote; the second is in characters, since they count toward a reply's
_ADDRESS = re.compile(r"(?:https?://)?(?:[-\w+.]+@)?(?:[-\w]+\.)+(?:[^\W\d_]{2,}|\d+\.\d+\.\d+)[!-~]*|https?://\S+")
_FILE_NAME = re.compile(r"[^/:@]*\.(?:pdf|docx?|xls[xm]?|pptx?|csv|txt|png|jpe?g|gif|mp[34]|js|json|ya?ml)\W*")
_STATUSES = {"decided": "決定", "solved": "解決", "open": "返答待ち"}


def quote_block(
    formatter: Formatter, said: Said, context: Said | None = None, *, width: int = 300, lead: str = ""
) -> Block:
    formatter.shown.append(Quote(said, context))
    parts: list[Block | str] = [text(f"{lead} ", "bold")] if lead else []
    if context:
        other = context.utterance.speaker
        who = f"{clip(formatter.speaker(context.utterance), 20)}: " if other != said.utterance.speaker else ""
        earlier = _linked(formatter, context, _LONGEST_CONTEXT, lambda words: [text(words, "italic")], "italic")
        parts += [text(who, "italic") if who else "", *earlier, "\n↳ "]
    parts += _linked(formatter, said, width, lambda words: with_emoji(words)[:_MOST_PIECES])
    return quotation(*parts, "\n", link(formatter.source(said.utterance), said.utterance.url))


def lead_block(formatter: Formatter, lead: Lead, discussion: str, response: Said | None = None) -> Block:
    """The messages read in the order that they were said, but the formatter records the better one first."""
    blocks = {quote: quote_block(formatter, *quote) for quote in lead.quotes}
    answered = [quote_block(formatter, response, width=160, lead="返答")] if response else []
    return rich(*([line(discussion)] if discussion else []), *(blocks[quote] for quote in lead.as_said), *answered)


def outcome_lead(status: Status | None, otherwise: str) -> str:
    return _STATUSES[status] if status else otherwise


def _linked(
    formatter: Formatter, said: Said, width: int, plain: Callable[[str], list[Block]], *styles: str
) -> list[Block]:
    """Clipping shortens a label, and never its address."""
    whole = formatter.quote(said.text, said.utterance)
    shown, parts, done, room = clip(whole, width), list[Block](), 0, _ROOM_FOR_LINKS
    for start, end, url in formatter.links(said)[:_MOST_LINKS]:
        if start >= len(shown) - (shown != whole) or len(url) > room:
            continue
        label, room = shown[start:end], room - len(url)
        parts += plain(shown[done:start]) if start > done else []
        if _names_another(label, url):
            parts += [*plain(f"{label}（リンク先: "), link(_shortened(url), url, *styles), *plain("）")]
        else:
            parts.append(link(label, url, *styles))
        done = end
    return parts + (plain(shown[done:]) if shown[done:] else [])


def _names_another(label: str, url: str) -> bool:
    """Whether the label reads as an address that the link does not lead to. Members trust what naze posts."""
    visible = "".join(c for c in unicodedata.normalize("NFKC", label.replace("…", " ")) if c.isprintable())
    host, path = _host_and_path(url)
    named = (_host_and_path(one) for one in _ADDRESS.findall(visible) if not _FILE_NAME.fullmatch(one.lower()))
    return any(own != host or not unquote(path).startswith(unquote(rest).rstrip("/")) for own, rest in named)


def _host_and_path(address: str) -> tuple[str, str]:
    rest = re.sub(r"^(?:https?://|mailto:)?(?:www\.)?", "", address, flags=re.IGNORECASE)
    host = re.split("[/?#]", rest)[0]
    return host.lower(), rest[len(host) :]


def _shortened(url: str) -> str:
    host, path = _host_and_path(url)
    return host + clip(path, 20)
