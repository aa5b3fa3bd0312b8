"""What a store is asked when naze looks for evidence, and what it gives back."""

from typing import NamedTuple, Protocol

from engine.errors import NazeError
from engine.period import ALWAYS, Period
from engine.store.index.tokens import AnyOf
from engine.store.privacy.audience import Audience
from engine.text.conversation import Conversation


class Query(NamedTuple):
    anchor: AnyOf  # each utterance that matches brings the talk around it
    hints: tuple[AnyOf, ...] = ()  # past the limit, matches near these come first
    limit: int = 300
    period: Period = ALWAYS
    before: int = 3  # lines of a document; chat gets more, since its utterances are short
    after: int = 5


class SearchResult(NamedTuple):
    stretches: list[Conversation]
    unread: int = 0  # matches left out by the limit


class SourceDown(NazeError):
    """A store on another machine cannot be reached, or refuses."""


class Searchable(Protocol):
    name: str

    def find(self, audience: Audience, query: Query) -> SearchResult: ...
