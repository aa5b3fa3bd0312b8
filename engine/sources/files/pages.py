"""The readable text of HTML and Markdown."""

import re
import warnings
from itertools import pairwise
from typing import Any, NamedTuple

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_ASIDES = ("rt", "rp", "nav", "footer")  # furigana, and the menus that trafilatura keeps on a short page
_INLINE = ("b", "strong", "i", "em", "u", "mark", "font", "ruby", "rb", "span")


class Page(NamedTuple):
    title: str
    text: str


def read_html(html: str) -> Page:
    """The main text, without menus and footers."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # of its downloader, which naze does not use
        import trafilatura  # takes half a second, which only this needs

    html = re.sub(r"\A\s*<\?xml[^>]*>", "", html)
    tree = trafilatura.load_html(html if "<html" in html[:2000].casefold() else f"<html><body>{html}</body></html>")
    if tree is None:
        return Page("", "")
    title = tree.findtext(".//title") or tree.xpath("string(.//h1)")
    _simplify(tree)
    return Page(" ".join(str(title).split()), trafilatura.extract(tree, favor_recall=True, fast=True) or "")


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
    """As it is rendered, without code blocks."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").enable("table").parse(_FRONT_MATTER.sub("", markdown))
    title, lines = "", []
    for before, token in pairwise(tokens):
        if token.type == "inline":
            pieces = (
                "\n" if child.type.endswith("break") else child.content
                for child in token.children or ()
                if child.type not in ("image", "html_inline")
            )
            # CommonMark leaves ** unread between a Japanese bracket and a letter.
            lines.append(re.sub(r"\*\*(.+?)\*\*", r"\1", "".join(pieces)))
            title = title or (lines[-1] if before.type == "heading_open" else "")
    blocks = [read_html(token.content).text for token in tokens if token.type == "html_block"]
    return Page(title, "\n".join(lines + blocks))
