"""What printing adds to each page: its number, and a running header or footer."""

import re
from collections import Counter
from itertools import pairwise

from engine.sources.files.breaks import has_stop

_NUMBER = re.compile(
    r"[-－―‐–—]\s*\d{1,4}\s*[-－―‐–—]|(?:page|p\.?)\s*\d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?"
    r"|\d{1,4}(?:\s*[/／]\s*\d{1,4})?\s*(?:ページ|頁)",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"[(（]?(\d{1,4})[)）]?(?:\s*[/／]\s*\d{1,4})?")  # it may be a table's cell, or a date
_SAYS = re.compile(r"[。がはを]|[:：]\s*[^\d\s]|[ぁ-ん?？]$")  # a header only names, unlike 結論：不採用
_EDGE = 2  # lines at the top and at the bottom of a page
_LONGEST_HEADER = 60  # characters


def without_page_marks(text: str) -> tuple[list[str], int]:
    """Its lines, and how many were left out. A page ends at a form feed or at its number."""
    pages = [page.split("\n") for page in text.split("\f")]
    pages = [part for page in pages for part in _split_at_numbers(page, is_whole=len(pages) > 1)]
    edges = [_edges(page) for page in pages]
    repeats = Counter(key for edge in edges for key in set(edge.values()))
    least = max(2, (len(pages) - 1) // 2)  # odd and even pages may differ
    lines: list[str] = []
    for page, edge in zip(pages, edges, strict=True):
        title = min(edge, default=0) if page is pages[0] else -1  # a header often repeats the title
        own = [line for at, line in enumerate(page) if at == title or at not in edge or repeats[edge[at]] < least]
        filled = [at for at, line in enumerate(own) if line.strip()]
        lines += own[filled[0] : filled[-1] + 1] if filled else []
    before, after = (sum(bool(line.strip()) for line in one) for one in (re.split("[\n\f]", text), lines))
    return lines, before - after


def _split_at_numbers(lines: list[str], *, is_whole: bool) -> list[list[str]]:
    filled = [(at, line.strip()) for at, line in enumerate(lines) if line.strip()]
    numbers = {at for at, line in filled if _NUMBER.fullmatch(line)}
    bare = [(n, at, int(found[1])) for n, (at, line) in enumerate(filled) if (found := _BARE_NUMBER.fullmatch(line))]
    if is_whole:
        numbers.update(at for n, at, _ in bare if n in (0, len(filled) - 1))
    else:
        numbers.update(at for n, at, _ in bare if 0 < n < len(filled) - 1 and _interrupts(filled[n - 1][1], len(bare)))
        for (n, at, number), (next_n, next_at, next_number) in pairwise(bare):
            if next_number == number + 1 and next_n - n > _EDGE:
                numbers.update((at, next_at))
    return [lines[start + 1 : end] for start, end in pairwise([-1, *sorted(numbers), len(lines)])]


def _interrupts(before: str, bare_numbers: int) -> bool:
    """The only number of a text of two pages is in no series, but it may stand in the middle of a sentence."""
    return bare_numbers == 1 and len(before) > 15 and not has_stop(before)


def _edges(page: list[str]) -> dict[int, str]:
    """The lines that could be a header or a footer, each without the numbers that would differ from page to page."""
    filled = [at for at, line in enumerate(page) if line.strip()]
    outer = {*filled[:1], *filled[-1:]} if len(filled) <= 2 * _EDGE else {*filled[:_EDGE], *filled[-_EDGE:]}
    return {
        at: re.sub(r"(?:^|(?<=\s))[-\d/\s]+$", "", line)
        for at in outer
        if len(line := page[at].strip()) <= _LONGEST_HEADER and not _SAYS.search(line) and re.search(r"[^\W\d]", line)
    }
