"""Remove the spaces that a transcriber or a scanner put between Japanese characters."""

import re
from collections.abc import Sequence

from engine.sources.files.breaks import Break, break_between
from engine.sources.files.talk.layouts import CLOCK

_JAPANESE = "[、-ヿ㐀-鿿！-／：-＠｡-ﾟ]"
_GAP = re.compile(rf"(?<={_JAPANESE})[ \u3000](?={_JAPANESE})")
_BESIDE = re.compile(rf"(?<={_JAPANESE})[ \u3000](?=\S)|(?<=\S)[ \u3000](?={_JAPANESE})")
_SPELLED_OUT = re.compile(r"(?<![^\s])\w(?: \w(?!\S))+")
_LONE_KANA = re.compile(r"(?<!\S)(?:[ぁ-ん]|です|ます|から|ので)(?!\S)")
_TIMED = re.compile(rf".{{0,60}}?{CLOCK}(?:[^:：]{{0,120}}[:：])?\s*")  # such as Zoom's 10:00:05 青木 から 全員 に:
_LONGEST_PIECE = 3  # characters on average, where every word stands apart
_FEWEST_GAPS = 4
_NEAR = 20  # characters


def is_spaced(text: str) -> bool:
    """Its words or its characters all stand apart. A list of names or a heading such as 議 事 録 has no lone kana."""
    gaps = len(_GAP.findall(text))
    if gaps < _FEWEST_GAPS or not _LONE_KANA.search(text):
        return False
    pieces = [piece for piece in text.split() if not piece.isascii()]
    return sum(map(len, pieces)) <= _LONGEST_PIECE * len(pieces) and 2 * gaps >= len(pieces)


def closed_up(text: str) -> str:
    """
    >>> closed_up("会 社 の P C で 1 0 分"), closed_up("Google Meet は 3 段階 です")
    ('会社のPCで10分', 'Google Meetは3段階です')
    """
    return _BESIDE.sub("", _SPELLED_OUT.sub(lambda letters: letters[0].replace(" ", ""), text))


def without_spacing(text: str) -> str:
    """Of a written text, in which only the lines that are spaced throughout change."""
    if not _GAP.search(text):
        return text
    return "\n".join(map(_line_without_spacing, text.split("\n")))


def _line_without_spacing(line: str) -> str:
    start = timed.end() if (timed := _TIMED.match(line)) else 0
    words = line[start:]
    return line[:start] + closed_up(words) if is_spaced(words) or _is_spelled_out(words) else line


def _is_spelled_out(line: str) -> bool:
    """Even a short line is spaced if each of its characters stands alone."""
    return bool(_GAP.search(line) and _LONE_KANA.search(line)) and all(len(piece) == 1 for piece in line.split())


def speech_without_spacing(texts: Sequence[str]) -> list[str]:
    """Of a recording. A space that may end a sentence stays, since some recognisers write no full stops."""
    is_all_spaced = is_spaced("\n".join(texts))
    return [
        closed_up(text) if is_all_spaced or is_spaced(text) else _without_gaps(text, Break.UNFINISHED) for text in texts
    ]


def printed_without_spacing(text: str) -> str:
    """Of a PDF, where a word that was stretched to fill its line or to fit its furigana gets spaces inside it."""
    return "\n".join(line if "\u3000" in line else _without_gaps(line, Break.BOUND) for line in text.split("\n"))


def _without_gaps(text: str, least: Break) -> str:
    """Close each gap that is at least so surely inside a sentence."""

    def closed(gap: re.Match[str]) -> str:
        before, after = text[max(0, gap.start() - _NEAR) : gap.start()], text[gap.end() : gap.end() + _NEAR]
        return "" if break_between(before.lstrip(), after.rstrip()) >= least else gap[0]

    return _GAP.sub(closed, text)
