"""Turn text into sentences of words, keeping whole what MeCab would tear apart."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from engine.text.mecab import tag
from engine.text.sentences import URL, Span, sentence_spans
from engine.text.words import LATIN, Pos, Word, Words

ANALYSER_VERSION = 3
"""Raise it with any change to what `analyse` returns. Stores then rebuild, and the weights need refitting."""

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"
_RUN = f"[0-9{_LETTER}]+"
_SPECIAL = re.compile(
    rf"(?=[@0-9{_LETTER}])(?:(?P<link>{URL})"
    rf"|(?P<mention>(?<![0-9{_LETTER}])@(?:[0-9A-Za-z][-_.0-9A-Za-z]*|[^\s@、。,!?]{{1,12}}(?=\s)))"
    rf"|{_RUN}(?:[-_.'&]{_RUN}|(?<=\d),\d{{3}})*(?:\+\+|#(?![0-9{_LETTER}]))?)"
)
_MAY_BE_SPECIAL = re.compile(f"[`@0-9{_LETTER}]")
_EMOJI = re.compile(r"(?<![0-9A-Za-z]):(?:[a-z0-9_+'-]{1,60}|[ぁ-んァ-ヶー一-龠]{1,12}):(?![0-9A-Za-z])")
# Spaces that only set a Latin word off from Japanese, as in 「Vim が」, are not word breaks.
_PADDING = re.compile(r"(?<=\t) (?!\t)|(?<!\t) (?=\t)")
_QUANTITY = re.compile(r"[-_.,\d]+(?:[a-z]{1,2}|[KMGT]B)?")
_LAUGH = re.compile("w+|W{2,}")
_PART = re.compile(rf"[{_LETTER}]{{2,}}|\d+(?:\.\d+)+")
_JOINT = re.compile(r"(?<!\d)[-_.]|[-_.](?!\d)")
_BROADCASTS = ("@channel", "@here", "@everyone")  # things that people discuss, unlike a mention
_AT_ONCE = 500  # sentences
_STAND_IN = "Q"  # MeCab reads it as one unknown noun
_LINKED_NAME = re.compile(r"[a-z][-_.a-z]{2,24}\d?")
_MENTION = Word("", "<mention>", "", Pos.MENTION)


class Sentence(NamedTuple):
    start: int  # offsets into the original text, which is what naze quotes
    end: int
    words: Words


def analyse(text: str) -> tuple[Sentence, ...]:
    return analyse_each([text])[0]


def analyse_each(texts: Sequence[str]) -> list[tuple[Sentence, ...]]:
    return analyse_split([(text, list(sentence_spans(text))) for text in texts])


def analyse_split(texts: Sequence[tuple[str, Sequence[Span]]]) -> list[tuple[Sentence, ...]]:
    """For texts whose sentences have been found already."""
    said = [text[start:end] for text, own in texts for start, end in own]
    distinct = dict.fromkeys(said)  # talk repeats its greetings and thanks
    words = map(dict(zip(distinct, words_of_each(distinct), strict=True)).__getitem__, said)
    return [tuple([Sentence(start, end, found) for start, end in own if (found := next(words))]) for _, own in texts]


def words_of(sentence: str) -> Words:
    """Split one sentence or phrase.

    >>> [word.surface for word in words_of("ｖｉｍ-lsp と C# は便利")]
    ['vim-lsp', 'と', 'C#', 'は', '便利']
    """
    return next(words_of_each([sentence]))


def words_of_each(sentences: Iterable[str]) -> Iterator[Words]:
    prepared = map(_for_mecab, sentences)
    while batch := list(islice(prepared, _AT_ONCE)):
        for (_, held), words in zip(batch, tag(text for text, _ in batch), strict=True):
            waiting = iter(held)
            yield tuple([next(waiting) if word.surface == _STAND_IN else word for word in words]) if held else words


def _for_mecab(sentence: str) -> tuple[str, list[Word]]:
    """With a stand-in for each word that it would tear apart; and those words."""
    text = unicodedata.normalize("NFKC", sentence)
    text = " ".join(without_emoji(text).split())
    held: list[Word] = []
    if not _MAY_BE_SPECIAL.search(text):
        return text.replace(" ", "\u3000"), held

    def hold(match: re.Match[str]) -> str:
        if match.group() in _BROADCASTS:
            held.append(_latin(match.group(), is_code=True))
        elif match.lastgroup:
            held.append(_link(match.group()) if match.lastgroup == "link" else _MENTION)
        else:
            held.append(_latin(match.group(), is_code=text.count("`", 0, match.start()) % 2 == 1))
        return f"\t{_STAND_IN}\t"

    masked = _SPECIAL.sub(hold, text).replace("`", "")
    return _PADDING.sub("", masked).replace(" ", "\u3000"), held


def without_emoji(text: str) -> str:
    return _EMOJI.sub(" ", text) if ":" in text else text


def _link(url: str) -> Word:
    """People often name a thing only by linking to it, so a link keeps its site's and its project's name."""
    host, *path = re.split("[?#]", url.casefold())[0].split("/")[2:]
    names = [*host.split(".")[:-1][-1:], *path[1:2]]
    return Word("", "/".join(name for name in names if _LINKED_NAME.fullmatch(name)), "", Pos.LINK)


@lru_cache(maxsize=1 << 14)
def _latin(surface: str, is_code: bool) -> Word:
    if _LAUGH.fullmatch(surface):
        pos = Pos.SYMBOL
    elif _QUANTITY.fullmatch(surface):
        pos = Pos.NUMBER
    else:
        pos = Pos.CODE if is_code else Pos.NAME
    return Word(surface, surface.casefold().replace(",", ""), surface, pos)


@lru_cache(maxsize=1 << 14)
def name_parts(key: str) -> tuple[str, ...]:
    """The shorter names inside a Latin one, by which people also search.

    >>> name_parts("reflect.valueof"), name_parts("go1.14"), name_parts("google")
    (('reflect', 'valueof'), ('go', '1.14'), ())
    """
    return tuple(part for part in _PART.findall(key) if part != key)


def run_together(key: str) -> str:
    """A Latin name without its punctuation, as people also write it. A version keeps its points.

    >>> run_together("node.js"), run_together("e-learning"), run_together("go-1.14")
    ('nodejs', 'elearning', 'go1.14')
    """
    return _JOINT.sub("", key)


def names_inside(word: Word) -> tuple[str, ...]:
    if word.pos is Pos.LINK:
        return tuple(part for name in word.key.split("/") if name for part in (name, *name_parts(name)))
    return name_parts(word.key) if word.pos in LATIN else ()
