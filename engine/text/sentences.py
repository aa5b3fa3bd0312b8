"""Where the sentences of a text begin and end."""

import re
from collections.abc import Iterator

from engine.text.pasted import pasted_answer

Span = tuple[int, int]

URL = r"https?://[!#-;=?-_a-~]+"
INLINE_CODE = r"`[^`\n]{1,200}`"
LONGEST_SENTENCE = 280  # so that any sentence can be quoted whole
_LONGEST_URL = 120
_LONGEST_LINE = 600

_LANDMARK = re.compile(
    r"(?=[`\n\rh。｡！？!?．])(?:"  # one test for most characters, in place of six
    rf"(?P<gap>```[\s\S]*?```|[\n\r])|(?P<url>{URL})|{INLINE_CODE}"
    # A stop before a closing bracket, or inside code such as a!=b, ends nothing.
    r"|[。！？!?]+(?=[」』）)])|[!?]+(?=[=.~&|(\[<])|(?P<stop>[。｡！？!?]+|．(?![0-9０-９．])))"
)


def sentence_spans(text: str) -> Iterator[Span]:
    """The sentences' offsets. Code blocks, very long URLs and a pasted answer of naze's lie between sentences."""
    first, last = pasted_answer(text) or (len(text), len(text))
    yield from _spans(text, 0, first)
    if last < len(text):
        yield from _spans(text, last, len(text))


def code_spans(text: str) -> list[Span]:
    """The insides of the code blocks that `sentence_spans` passes over."""
    if "```" not in text:
        return []
    first, last = pasted_answer(text) or (len(text), len(text))
    marks = (*_LANDMARK.finditer(text, 0, first), *_LANDMARK.finditer(text, last))
    return [(mark.start() + 3, mark.end() - 3) for mark in marks if mark[0].startswith("```")]


def _spans(text: str, start: int, end: int) -> Iterator[Span]:
    for mark in _LANDMARK.finditer(text, start, end):
        if mark.lastgroup == "stop":
            yield from _pieces(text, start, mark.end())
            start = mark.end()
        elif mark.lastgroup == "gap" or (mark.lastgroup == "url" and len(mark.group()) > _LONGEST_URL):
            yield from _pieces(text, start, mark.start())
            start = mark.end()
    yield from _pieces(text, start, end)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Trim the span, and cut a long one after commas or spaces if it has any."""
    while start < end:
        cut = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            pause = max(text.rfind(mark, start + LONGEST_SENTENCE // 2, limit) for mark in "、，, 　")
            cut = pause + 1 if pause > 0 else limit
        piece = text[start:cut]
        if trimmed := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(trimmed)
        start = cut


def lines_of(text: str) -> list[tuple[str, list[Span]]]:
    """A document's utterances, each with its sentences' offsets in it. Together they are the text.

    They are its lines, with very long ones cut between sentences.
    """
    lines, spans = [], list[Span]()
    start = end = 0
    for first, last in sentence_spans(text):
        gap = text[end:first]
        if end and ("\n" in gap or "\r" in gap or last - start > _LONGEST_LINE):
            lines.append((text[start:first], spans))
            start, spans = first, []
        spans.append((first - start, last - start))
        end = last
    return [*lines, (text[start:], spans)]
