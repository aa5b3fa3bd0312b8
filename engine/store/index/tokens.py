"""The keys under which an utterance is indexed, and by which it is searched for."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from engine.text.analysis import Sentence, names_inside
from engine.text.vocabulary import Vocabulary
from engine.text.words import GRAMMAR, Word

AnyOf = tuple[tuple[str, ...], ...]
"""Matches an utterance that holds all the keys of one of the groups."""

_SEPARATOR = re.compile(r"[^-_.+#&0-9a-z\x80-\U0010ffff]")


def stored_groups(wanted: AnyOf, vocabulary: Vocabulary) -> list[tuple[str, ...]]:
    """The groups of index tokens that match, counting the team's compounds and synonyms."""
    spelled = (choice for group in wanted for choice in product(*map(vocabulary.stored_as, group)))
    groups = (tuple(token(key) for keys in choice for key in keys) for choice in spelled)
    return [group for group in dict.fromkeys(groups) if group]


def token(key: str) -> str:
    """The key as one token of the index."""
    return _SEPARATOR.sub("_", key)


@lru_cache(maxsize=1 << 16)
def _tokens(word: Word) -> tuple[str, ...]:
    own = () if word.pos in GRAMMAR else (word.key,)
    return tuple(map(token, (*own, *names_inside(word))))


def index_tokens(sentences: Iterable[Sentence]) -> str:
    """Deleting from the index needs these exact tokens again: a change here needs a migration."""
    tokens: list[str] = []
    for sentence in sentences:
        for word in sentence.words:
            tokens += _tokens(word)
    return " ".join(tokens)
