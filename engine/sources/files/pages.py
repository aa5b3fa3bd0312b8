"""The readable text of HTML and Markdown."""

import re
import warnings
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.sources.files.hidden_html import drop_hidden
from engine.sources.files.talk.rows import as_minutes

if TYPE_CHECKING:
    from markdown_it.token import Token

HIDDEN_HTML = "hidden parts of its HTML"
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_ASIDES = ("rt", "rp", "nav", "footer")  # furigana, and the menus that trafilatura keeps on a short page
_INLINE = ("b", "strong", "i", "em", "u", "mark", "font", "ruby", "rb", "span")
_TAG_OR_TEXT = re.compile(
    r"""<!--.*?(?:-->|\Z)|<style\b.*?(?:</style>|\Z)|<[/!a-z](?:"[^"<]*"|'[^'<]*'|[^<>"'])*>|([^<]+)""",
    re.DOTALL | re.IGNORECASE,
)
_NUMBER = re.compile("\ue000([0-9]{1,9})\ue001")


class Page(NamedTuple):
    title: str
    text: str
    hidden: int = 0  # parts that were left out
    headings: frozenset[str] = frozenset()


def read_html(html: str) -> Page:
    """The main text, without menus, footers and what is hidden."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # of its downloader, which naze does not use
        import trafilatura  # takes half a second, which only this needs

    html = re.sub(r"\A\s*<\?xml[^>]*>", "", html)
    tree = trafilatura.load_html(html if "<html" in html[:2000].casefold() else f"<html><body>{html}</body></html>")
    if tree is None:
        return Page("", "")
    hidden = drop_hidden(tree)
    title = tree.findtext(".//title") or tree.xpath("string(.//h1)")
    _simplify(tree)
    return Page(" ".join(str(title).split()), trafilatura.extract(tree, favor_recall=True, fast=True) or "", hidden)


def _simplify(tree: Any) -> None:
    """On a short page, trafilatura would break the line at every tag."""
    from lxml.etree import strip_elements, strip_tags

    for footnote_mark in tree.xpath("//sup[@class='reference']"):
        footnote_mark.tag = "rt"
    for link in tree.xpath("//*[self::p or text()[normalize-space()]]/a"):  # links with no words beside them are a menu
        link.tag = "span"
    strip_elements(tree, *_ASIDES, with_tail=False)
    strip_tags(tree, *_INLINE)


def read_markdown(markdown: str) -> Page:
    """As it is rendered, without code blocks and what its HTML hides."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").enable("table").parse(_FRONT_MATTER.sub("", markdown))
    hidden = _blank_hidden(tokens)
    headings: list[str] = []
    lines: list[str] = []
    asides: list[str] = []
    row_starts: list[int] = []  # in `lines`, which has one for each cell
    for before, token in pairwise(tokens):
        if token.type == "tr_open":
            row_starts.append(len(lines))
        elif token.type == "table_close":
            if minutes := as_minutes([lines[start:end] for start, end in pairwise([*row_starts, len(lines)])]):
                lines[row_starts[0] :] = minutes.every
                asides += minutes.headings
            row_starts = []
        elif token.type == "inline":
            pieces = (
                "\n" if child.type.endswith("break") else child.content
                for child in token.children or ()
                if child.type not in ("image", "html_inline")
            )
            # CommonMark leaves ** unread between a Japanese bracket and a letter.
            lines.append(re.sub(r"\*\*(.+?)\*\*", r"\1", "".join(pieces)))
            headings += [lines[-1]] if before.type == "heading_open" else []
    blocks = [read_html(token.content).text for token in tokens if token.type == "html_block" and token.content]
    return Page(next(filter(None, headings), ""), "\n".join(lines + blocks), hidden, frozenset(headings + asides))


def _blank_hidden(tokens: list["Token"]) -> int:
    """A tag can hide Markdown far below it, so the whole file is laid out as HTML, with a number for each text."""
    pieces = [piece for token in tokens for piece in (token, *(token.children or ()))]
    if not any(piece.type.startswith("html_") for piece in pieces):
        return 0
    from lxml.html import document_fromstring

    texts: list[str] = []

    def numbered(text: str) -> str:
        texts.append(text)
        return f"\ue000{len(texts) - 1}\ue001"

    for piece in pieces:
        if piece.type == "html_block":
            piece.content = _TAG_OR_TEXT.sub(lambda m: numbered(m[1]) if m[1] and m[1].strip() else m[0], piece.content)
        elif piece.type in ("text", "code_inline") and piece.content:
            piece.content = numbered(piece.content)
    layout = "".join(
        f"<{'/' * (piece.nesting < 0)}{piece.tag}>" if piece.nesting else piece.content
        for piece in pieces
        if piece.nesting or piece.type in ("text", "code_inline", "html_block", "html_inline")
    )
    tree = document_fromstring(f"<html><body>{layout}</body></html>")
    hidden = drop_hidden(tree)
    shown = {number: texts[int(number)] for number in _NUMBER.findall(tree.text_content()) if int(number) < len(texts)}
    for piece in pieces:
        piece.content = _NUMBER.sub(lambda number: shown.get(number[1], ""), piece.content)
    return hidden
