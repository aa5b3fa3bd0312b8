"""The readable text of HTML and Markdown."""

import re
from itertools import pairwise
from typing import NamedTuple

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")


class Page(NamedTuple):
    title: str
    text: str


def read_html(html: str) -> Page:
    """The main text, without menus and footers."""
    import trafilatura  # takes half a second, which only this needs

    html = re.sub(r"\A\s*<\?xml[^>]*>", "", html)
    tree = trafilatura.load_html(html if "<html" in html[:2000].casefold() else f"<html><body>{html}</body></html>")
    if tree is None:
        return Page("", "")
    title = tree.findtext(".//title") or tree.xpath("string(.//h1)")
    for reading in tree.xpath("//rt | //rp"):  # furigana
        reading.drop_tree()
    return Page(" ".join(str(title).split()), trafilatura.extract(tree, favor_recall=True, fast=True) or "")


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
