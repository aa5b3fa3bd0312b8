"""What a store does for a search: list the utterances that hold some words, then read the talk around a few."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from engine.arrays import Flags, Ints
from engine.errors import NazeError
from engine.period import ALWAYS, Period
from engine.store.index.tokens import AnyOf
from engine.store.privacy.audience import Audience
from engine.text.conversation import Conversation

LOT, THREAD, POSITION, SOURCE, SIZE = range(5)
"""The columns of a place. LOT is a hash of the source, by which every store orders alike; SIZE is its utterances."""
NO_PLACES: Ints = np.empty((0, 5), np.int64)
NEAR = 4  # lines; a store that cannot list every match prefers those this near another wanted word
_MOST_LINES = 60_000_000  # a larger position is a message's time


class Matches(NamedTuple):
    places: list[Ints]  # for each thing wanted
    counts: list[int]  # OpenSearch lists only the best 10,000
    utterances: int  # that the audience may read
    channels: dict[int, str]  # their names, by SOURCE


class Reach(NamedTuple):
    """In lines of a document."""

    before: int = 3
    after: int = 5
    in_chat: int = 3  # messages for each line, since they are short
    breadth: int = 1  # times the usual number of matches


class SourceDown(NazeError):
    """A store on another machine cannot be reached, or refuses."""


class Searchable(Protocol):
    @property
    def name(self) -> str: ...

    def match(
        self, audience: Audience, wanted: Sequence[AnyOf], period: Period = ALWAYS, minor: Container[int] = ()
    ) -> Matches:
        """`minor` has the numbers of those wanted that are only paraphrases. A store may list fewer of them."""

    def read(self, audience: Audience, places: Ints, reach: Reach, period: Period = ALWAYS) -> list[Conversation]: ...


def is_message(places: Ints) -> Flags:
    return places[:, POSITION] > _MOST_LINES


def joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges of positions in order, joined where they touch."""
    found: list[tuple[int, int]] = []
    for first, last in spans:
        found.append((found.pop()[0] if found and first <= found[-1][1] + 1 else first, last))
    return found
