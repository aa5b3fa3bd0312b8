"""What a message carries besides its writer's words: code blocks, and the titles of its files.

They are indexed, so that a search finds the message. Only a message that a search matched is read with them, so they
never become a topic or a title.
"""

from collections.abc import Sequence

from engine.text.analysis import Sentence, analyse, analyse_each
from engine.text.sentences import Span, code_spans, sentence_spans

_FIRST_LINES, _LAST_LINES = 40, 20  # of a message's code; a long log has its error at one end


def analyse_message(text: str, attached: int) -> tuple[Sentence, ...]:
    """Its sentences with its asides, in order. The last `attached` characters are the titles of its files."""
    written = text[: len(text) - attached]
    if not attached and "```" not in text:
        return analyse(text)
    distinct: dict[str, Span] = {}
    for block in code_spans(written):
        for start, end in _lines(text, *block):
            distinct.setdefault(text[start:end], (start, end))
    code = list(distinct.values())
    del code[_FIRST_LINES:-_LAST_LINES]
    spans = code + _lines(text, len(written), len(text))
    analysed = zip(spans, analyse_each([text[start:end] for start, end in spans]), strict=True)
    asides = (Sentence(at + start, at + end, words) for (at, _), own in analysed for start, end, words in own)
    return tuple(sorted((*analyse(written), *asides)))


def aside_flags(text: str, attached: int, sentences: Sequence[Sentence]) -> list[bool]:
    """By sentence of `analyse_message`."""
    if not attached and "```" not in text:
        return [False] * len(sentences)
    titles = len(text) - attached
    spans = [*code_spans(text[:titles]), (titles, len(text))]
    return [any(start <= sentence.start < end for start, end in spans) for sentence in sentences]


def _lines(text: str, first: int, last: int) -> list[Span]:
    return [(first + start, first + end) for start, end in sentence_spans(text[first:last])]
