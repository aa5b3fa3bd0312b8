"""Where a question may look: the stores, as its readers may see them, in a period."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from engine.period import ALWAYS, Period
from engine.store.privacy.audience import Audience
from engine.store.search.query import Searchable, SourceDown
from engine.store.search.sampling import Query, Sample, sample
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

    def sample(self, query: Query) -> Sample:
        query = query._replace(period=self.period)
        found = [own for _, own in self.from_each(lambda store: sample(store, self.audience, query))]
        return Sample([stretch for own in found for stretch in own.stretches], sum(own.unread for own in found))
