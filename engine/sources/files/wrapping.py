"""Join the lines that were broken to fit a page.

A file of one answer a line also has lines without a full stop. What tells a page from it is a margin: many lines of
one width, which mostly break off where no sentence could end.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from engine.sources.files.breaks import Break, break_between, has_stop
from engine.sources.files.paging import without_page_marks
from engine.sources.files.talk.layouts import CLOCK
from engine.sources.files.talk.transcript import unwrapped

PAGE_MARKS = "page numbers, headers and footers"
_NARROWEST, _WIDEST = 20, 260  # columns, of which a Japanese character takes two
_PRINTED_MARGIN = 60  # columns; a narrower line of a PDF may well be a slide's or a table's
_FULL = 0.88  # of the margin, since proportional letters and punctuation make lines differ
_MOST_MARGINS, _SAMPLED = 3, 200
_BULLET = (
    r"[・･•●○◯〇◎■□◆◇▼▽▲△▶►★☆※＊→⇒✓①-⑳]|[-*+–#>＞]+\s|[（(]?(?:\d{1,2}|[a-zア-オ])[）)]|\d{1,2}[.．](?!\d)"
    r"|\d{1,2}(?:[.-]\d{1,2})*\s\s*\D|第\s*[\d一二三四五六七八九十]+\s*[章節条項](?:\s|$)|[QAＱＡ問答]\d*[.．:：\s]"
)
_LABEL = rf"[【\[［]|[^\s、。:：]{{1,12}}(?:\s[^\s、。:：]{{1,12}})?\s?[:：](?![\d/])|[\[(（]?{CLOCK}[\])）]?(?:\s|$)"
_OWN_LINE = re.compile(
    rf"{_BULLET}|{_LABEL}|[^、。]{{1,40}}\s{CLOCK}$|[（(][^（()）]{{1,12}}[）)](?:\s|$)|[-=_─━―]{{3}}|.*\t"
)
_NAME_ABOVE = re.compile(rf"^[^、。]{{1,40}}\s{CLOCK}$|^{CLOCK}\s.*[:：]$")  # a speaker, whose words are below
_LEADERS = re.compile(r"[.…・·]{4}|\t|[-=_─━―]{4}")  # a table of contents, a table or a rule


def unwrap(text: str, skipped: Counter[str], headings: Collection[str] = (), *, is_printed: bool = False) -> str:
    """Text that has no margin comes back as it was. A form feed ends a page, and a PDF's text `is_printed`.

    >>> unwrap("経費精算が面倒なのは、紙の領収\\n書を貼るからだ。\\n承認も遅い。", Counter())
    '経費精算が面倒なのは、紙の領収書を貼るからだ。\\n承認も遅い。'
    """
    if text.isascii() and text.islower():  # with no capitals, nothing tells where a sentence starts
        return text
    lines, marks = without_page_marks(text)
    filled = [at for at, line in enumerate(lines) if line.strip()]
    following = {
        at: below
        for at, below in pairwise(filled)
        if _may_run_on(lines[at], lines[below]) and lines[at] not in headings and lines[below] not in headings
    }
    margins = _margins(lines, filled, following, is_printed)
    if not (margins or is_printed or "\f" in text):
        return text
    skipped[PAGE_MARKS] += marks
    is_double_spaced = 2 * sum(below > at + 1 for at, below in following.items()) > len(following)
    paragraphs: list[list[str]] = []
    taken = 0
    for at, line in enumerate(lines):
        if at >= taken:
            paragraphs.append([line.rstrip()])
        below = following.get(at)
        if below and _runs_on(line, lines[below], margins, is_apart=below > at + 1 and not is_double_spaced):
            paragraphs[-1].append(lines[below].strip())
            taken = below + 1
    return "\n".join(map(_joined, paragraphs)).strip()


def _joined(lines: list[str]) -> str:
    gaps = [_gap(first, second) for first, second in pairwise(lines)]
    return "".join(line + gap for line, gap in zip(lines, [*gaps, ""], strict=True))


def _gap(first: str, second: str) -> str:
    """Words in Latin letters are spaced, unless a hyphen or a number runs across the break."""
    is_one_word = re.fullmatch(r"\w[-/]\w|.\d\d", first[-2:] + second[0])
    return "" if is_one_word else unwrapped(first[-1], second[0])[1:-1]


def _width(line: str) -> int:
    """In UTF-8, a wide character takes three bytes and a narrow one takes one."""
    return (len(line := line.rstrip()) + len(line.encode())) // 2


def _may_run_on(line: str, below: str) -> bool:
    if not _NARROWEST // 2 <= _width(line) <= _WIDEST or has_stop(line.rstrip()) or _LEADERS.search(line.strip()):
        return False
    return not (_NAME_ABOVE.search(line.strip()) or below[0] == "\t" or _OWN_LINE.match(below.strip()[:_WIDEST]))


def _margins(lines: list[str], filled: list[int], following: dict[int, int], is_printed: bool) -> list[int]:
    """The widths at which lines were broken. A page may have columns beside its full width."""
    closed: set[int] = set()  # the lines from which the text runs on to a full stop
    for at in reversed(filled):
        if has_stop(lines[at].rstrip()) or following.get(at) in closed:
            closed.add(at)
    every = sorted(_width(lines[at]) for at in filled)
    waiting = {at: width for at in following if (width := _width(lines[at])) >= _NARROWEST}
    margins: list[int] = []
    while waiting and len(margins) < _MOST_MARGINS:
        widths = sorted(waiting.values())
        margin = max(set(widths), key=lambda one: one * (bisect_right(widths, one) - bisect_left(widths, _FULL * one)))
        full = [at for at, width in waiting.items() if _FULL * margin <= width <= margin]
        sample = full[:: len(full) // _SAMPLED + 1]
        breaks = Counter(break_between(lines[at].strip(), lines[following[at]].strip()) for at in sample)
        is_widest = 5 * (len(every) - bisect_right(every, margin / _FULL)) <= len(full)
        has_stops = 2 * sum(at in closed for at in sample) >= len(sample)
        is_common = is_printed or 8 * len(full) >= len(filled)
        if not _is_margin(breaks, is_widest and has_stops and is_common, is_printed and margin >= _PRINTED_MARGIN):
            break
        margins.append(margin)
        waiting = {at: width for at, width in waiting.items() if not _FULL * margin <= width <= margin}
    return margins


def _is_margin(breaks: Counter[Break], is_plausible: bool, is_printed: bool) -> bool:
    """It `is_plausible` if many lines reach it, hardly any is longer, and the broken lines run on to full stops."""
    inside = breaks[Break.BOUND] + breaks[Break.UNFINISHED]
    if not is_plausible:
        return inside >= 3 and 2 * inside >= breaks.total() and 4 * breaks[Break.BOUND] >= breaks.total()
    if is_printed and not breaks[Break.FINISHED]:
        return True
    return inside >= breaks[Break.FINISHED] and 3 * inside >= breaks.total() and inside + breaks[Break.BOUND] >= 2


def _runs_on(line: str, below: str, margins: list[int], *, is_apart: bool) -> bool:
    width = _width(line)
    if not margins or 2 * width < min(margins):
        return False
    is_full = any(_FULL * margin <= width <= margin / _FULL for margin in margins)
    opens_paragraph = _indent(below) > _indent(line) and not _OWN_LINE.match(line.strip())  # a bullet's lines hang
    if is_full and not opens_paragraph and not is_apart:
        return True
    least = Break.UNCLEAR if is_full and not opens_paragraph else Break.UNFINISHED
    return break_between(line.strip(), below.strip()) >= least


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
