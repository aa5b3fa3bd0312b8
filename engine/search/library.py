"""Where a question may look: the stores, as its readers may see them, in a period."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from engine.period import ALWAYS, Period
from engine.store.privacy.audience import Audience
from engine.store.search.query import Searchable, SourceDown
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Library:
    stores: Sequence[Searchable]
    audience: Audience
    vocabulary: Vocabulary = NO_VOCABULARY
    period: Period = ALWAYS
    unavailable: list[str] = field(default_factory=list)  # sources found to be down, which are not asked again

    def from_each(self, ask: Callable[[Searchable], _Result]) -> Iterator[tuple[Searchable, _Result]]:
        for store in self.stores:
            try:
                if store.name not in self.unavailable:
                    yield store, ask(store)
            except SourceDown:
                self.unavailable.append(store.name)
