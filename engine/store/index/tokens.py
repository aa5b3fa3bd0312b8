"""The keys under which an utterance is indexed, and by which it is searched for."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from engine.text.analysis import ANALYSER_VERSION, Sentence, names_inside, run_together
from engine.text.sounds import own_sounds
from engine.text.vocabulary import Vocabulary
from engine.text.words import GRAMMAR, LATIN, Word

_TOKENS_VERSION = 4  # raise it with any change to what `index_tokens` returns, or to the asides of a message
CACHE_VERSION = f"{ANALYSER_VERSION}.{_TOKENS_VERSION}"
"""What a store's analysis and index were made by. Deleting from the index needs the very tokens that were put in."""

AnyOf = tuple[tuple[str, ...], ...]
"""Matches an utterance that holds all the keys of one of the groups."""

_SEPARATOR = re.compile(r"(?![-_.+#&0-9a-z])[\x00-\x7f]")


def is_newer(version: str) -> bool:
    """Whether a later naze made a cache. Two versions that each rebuilt it to suit themselves would never finish."""
    return bool(version) and [*map(int, version.split("."))] > [*map(int, CACHE_VERSION.split("."))]


def stored_groups(wanted: AnyOf, vocabulary: Vocabulary) -> list[tuple[str, ...]]:
    """The groups of index tokens that match, counting the team's compounds and synonyms."""
    spelled = (choice for group in wanted for choice in product(*map(vocabulary.stored_as, group)))
    groups = (tuple(token(key) for keys in choice for key in keys) for choice in spelled)
    return [group for group in dict.fromkeys(groups) if group]


def token(key: str) -> str:
    """The key as one token of the index."""
    return _SEPARATOR.sub("_", key)


@lru_cache(maxsize=1 << 16)
def tokens_of(word: Word) -> tuple[str, ...]:
    own = () if word.pos in GRAMMAR else (word.key,)
    joined = (name,) if word.pos in LATIN and (name := run_together(word.key)) != word.key else ()
    return tuple(map(token, (*own, *joined, *names_inside(word), *own_sounds(word))))


def index_tokens(sentences: Iterable[Sentence]) -> str:
    tokens: list[str] = []
    for sentence in sentences:
        for word in sentence.words:
            tokens += tokens_of(word)
    return " ".join(tokens)
