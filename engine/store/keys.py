"""The keys under which an utterance is indexed, and by which it is searched for."""

import re
from collections.abc import Iterable
from functools import lru_cache

from engine.text.analysis import Sentence, name_parts
from engine.text.words import GRAMMAR, LATIN, Word

AnyOf = tuple[tuple[str, ...], ...]
"""Matches an utterance that holds all the keys of one of the groups."""

_SEPARATOR = re.compile(r"[^-_.+#&0-9a-z\x80-\U0010ffff]")


def token(key: str) -> str:
    """The key as one token of the index."""
    return _SEPARATOR.sub("_", key)


@lru_cache(maxsize=1 << 16)
def _tokens(word: Word) -> tuple[str, ...]:
    if word.pos in GRAMMAR:
        return ()
    return tuple(map(token, (word.key, *(name_parts(word.key) if word.pos in LATIN else ()))))


def index_tokens(sentences: Iterable[Sentence]) -> str:
    """Deleting from the index needs these exact tokens again: a change here needs a migration."""
    tokens: list[str] = []
    for sentence in sentences:
        for word in sentence.words:
            tokens += _tokens(word)
    return " ".join(tokens)
