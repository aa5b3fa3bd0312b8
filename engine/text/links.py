"""The addresses in a text that may be handed on: whole, of a harmless kind, and without a secret."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from engine.text.secrets import MASK, secrets_in
from engine.text.sentences import URL

# A name before an @, or a backslash, makes one host look like another.
_FOLLOWABLE = re.compile(r"https?://[^\s/?#@\\]+(?:[/?#]\S*)?|mailto:[^\s@]+@\S+", re.IGNORECASE)
_BARE = re.compile(URL)
_AFTER_ADDRESS = re.compile(r"\]\(.*|[.,;:!?'*]+$")
_GOES_ON = re.compile(rf"{MASK}|…|(?<=[/=#_-])[ァ-ヶ一-龠]")  # what is before this is only a part of an address


class Link(NamedTuple):
    start: int  # of its label, which may be the address itself
    end: int
    url: str

    def moved(self, by: int) -> "Link":
        return Link(self.start + by, self.end + by, self.url)


def links_in(text: str, known: Sequence[Link] = ()) -> list[Link]:
    """In order. `known` are those that the text's markup gave, and the rest are found as they are written.

    >>> [link.url for link in links_in("手順(https://example.com/a_(b))と https://example.com/?token=●●●●")]
    ['https://example.com/a_(b)']
    """
    bare = (one for one in _bare_links(text) if not any(k.start < one.end and one.start < k.end for k in known))
    return sorted(link for link in (*known, *bare) if _is_safe(link.url))


def located(label: str, text: str, near: int) -> int | None:
    """Where a label is in a text that was reworded around it."""
    if text.startswith(label, near):
        return near
    starts = (found.start() for found in re.finditer(re.escape(label), text))
    return min(starts, key=lambda start: abs(start - near), default=None)


def _bare_links(text: str) -> Iterator[Link]:
    for found in _BARE.finditer(text):
        if _GOES_ON.match(text, found.end()):
            continue
        url = _AFTER_ADDRESS.sub("", found[0])
        while url[-1] in ")]" and url.count(url[-1]) > url.count("(" if url[-1] == ")" else "["):
            url = _AFTER_ADDRESS.sub("", url[:-1])
        yield Link(found.start(), found.start() + len(url), url)


def _is_safe(url: str) -> bool:
    """One address often carries another, encoded, as the place to go next."""
    return bool(_FOLLOWABLE.fullmatch(url)) and url.isprintable() and not any(map(secrets_in, {url, unquote(url)}))
