"""When a name is the labelled one, and how much of a reply a member reads."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from evaluation.data import Row

SHOWN = 5  # reasons in an answer, or items in a digest
LONGEST_QUOTE = 300
_SCREENFUL = 1200  # characters of quotes
_LONGEST_TERM = 20
_LONGEST_TITLE = 24


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def same_term(a: str, b: str) -> bool:
    """Equal, or one inside the other and at least a third of its length."""
    short, long = sorted((fold(a), fold(b)), key=len)
    return bool(short) and short in long and 3 * len(short) >= len(long) and len(long) <= _LONGEST_TERM


def is_titled(topic: Row, names: Iterable[str]) -> bool:
    """Its title, or else its first term, is short, and is mostly an accepted name: not any cut that holds one."""
    title = fold(topic.get("title") or "".join(topic["terms"][:1]))
    return 0 < len(title) <= _LONGEST_TITLE and any(
        (name in title and 5 * len(name) >= 2 * len(title)) or (title in name and 3 * len(title) >= 2 * len(name))
        for name in map(fold, names)
    )


def first_screen(quotes: Sequence[Row]) -> Iterator[Row]:
    """The quotes and their contexts, cut where a screenful ends."""
    room = _SCREENFUL
    for said in (said for quote in quotes for said in (quote.get("context"), quote) if said):
        yield said | {"text": said["text"][: max(min(room, LONGEST_QUOTE), 0)]}
        room -= len(said["text"])


def one_line(quote: Row) -> str:
    return f"「{' '.join(quote['text'].split())[:120]}」"
