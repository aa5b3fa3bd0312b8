"""What a message carries besides its writer's words: code blocks, its files' titles, and the names in its addresses.

They are indexed, so that a search finds the message. Only a message that a search matched is read with them, so they
never become a topic or a title.
"""

import re
from collections.abc import Iterator, Sequence

from engine.text.analysis import Sentence, analyse, analyse_each, names_inside
from engine.text.links import Link, links_in
from engine.text.sentences import LONGEST_SENTENCE, Span, code_spans, sentence_spans
from engine.text.words import Pos, Word

_FIRST_LINES, _LAST_LINES = 40, 20  # of a message's code; a long log has its error at one end
_MOST_ADDRESSES, _MOST_NAMES = 8, 4  # in a message, and in an address
_NAME = re.compile(r"(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z]))(?:[-_.][A-Za-z]+|[A-Z][a-z]{2,})*+\d?")  # and no random id
_OF_ANY_SITE = frozenset(
    "www docs document spreadsheets presentation edit view drive file files folders share status watch issues pull "
    "commit blob tree main master src wiki article articles entry post posts blog news page pages index.html".split()
)
_IN_ADDRESS = "address"  # the `base` of a word that holds such names


def analyse_message(text: str, attached: int, links: Sequence[Link]) -> tuple[Sentence, ...]:
    """Its sentences with its asides, in order. The last `attached` characters are the titles of its files."""
    written = text[: len(text) - attached]
    own = analyse(written)
    pasted = _pasted(text, written) if attached or "```" in text else []
    asides = [*pasted, *_in_addresses(written, links, own)]
    return tuple(sorted((*own, *asides), key=lambda sentence: sentence.start)) if asides else own


def aside_flags(text: str, attached: int, links: Sequence[Link], sentences: Sequence[Sentence]) -> list[bool]:
    """By sentence of `analyse_message`."""
    if not (attached or links or "://" in text or "```" in text):
        return [False] * len(sentences)
    titles = len(text) - attached
    spans = [*code_spans(text[:titles]), (titles, len(text))]
    return [
        (words[0].pos is Pos.LINK and words[0].base == _IN_ADDRESS) or any(a <= start < b for a, b in spans)
        for start, _, words in sentences
    ]


def with_addresses_merged(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """The names in an address become a part of the sentence that links to it, so that a match quotes that sentence."""
    merged: list[Sentence] = []
    for sentence in sentences:
        if not merged or merged[-1].start != sentence.start:
            merged.append(sentence)
            continue
        words, names = list(merged[-1].words), sentence.words[0]
        if (at := next((at for at, word in enumerate(words) if word.pos is Pos.LINK), None)) is None:
            words.append(names._replace(base=""))
        else:
            words[at] = words[at]._replace(key=f"{words[at].key}/{names.key}")
        merged[-1] = merged[-1]._replace(words=tuple(words))
    return tuple(merged)


def _pasted(text: str, written: str) -> list[Sentence]:
    distinct: dict[str, Span] = {}
    for block in code_spans(written):
        for start, end in _lines(text, *block):
            distinct.setdefault(text[start:end], (start, end))
    code = list(distinct.values())
    del code[_FIRST_LINES:-_LAST_LINES]
    spans = code + _lines(text, len(written), len(text))
    analysed = zip(spans, analyse_each([text[start:end] for start, end in spans]), strict=True)
    return [Sentence(at + start, at + end, words) for (at, _), own in analysed for start, end, words in own]


def _in_addresses(text: str, links: Sequence[Link], own: Sequence[Sentence]) -> Iterator[Sentence]:
    """The names that the text does not give. Each has the span of the sentence that holds its link, if one does."""
    if not links and "://" not in text:
        return
    code = code_spans(text)
    known = {name for sentence in own for word in sentence.words for name in (word.key, *names_inside(word))}
    for start, end, url in links_in(text, links)[:_MOST_ADDRESSES]:
        host, *path = re.split("[?#]", url)[0].split("/")[2:] or [""]
        found = (part.casefold() for part in (*host.split(".")[-2:-1], *path) if _NAME.fullmatch(part))
        names = [name for name in dict.fromkeys(found) if name not in known and name not in _OF_ANY_SITE]
        is_own = start < len(text) and not any(first <= start < last for first, last in code)
        if names and is_own and not host.endswith("slack.com"):
            alone = start, min(end, start + LONGEST_SENTENCE)
            span = next((sentence[:2] for sentence in own if sentence.start <= start < sentence.end), alone)
            known.update(names)
            yield Sentence(*span, (Word("", "/".join(names[:_MOST_NAMES]), _IN_ADDRESS, Pos.LINK),))


def _lines(text: str, first: int, last: int) -> list[Span]:
    return [(first + start, first + end) for start, end in sentence_spans(text[first:last])]
