"""What a store holds: the talk around the first matches of some words, unranked."""

from typing import NamedTuple

from engine.period import ALWAYS, Period
from engine.store.index.tokens import AnyOf
from engine.store.privacy.audience import Audience
from engine.store.search.query import Reach, Searchable
from engine.text.conversation import Conversation


class Query(NamedTuple):
    anchor: AnyOf  # each utterance that matches brings the talk around it
    limit: int = 10_000
    period: Period = ALWAYS
    before: int = 3
    after: int = 5


class Sample(NamedTuple):
    stretches: list[Conversation]
    unread: int = 0  # matches left out by the limit


def sample(store: Searchable, audience: Audience, query: Query) -> Sample:
    found = store.match(audience, [query.anchor], query.period)
    chosen = found.places[0][: query.limit]
    stretches = store.read(audience, chosen, Reach(query.before, query.after), query.period)
    return Sample(stretches, found.counts[0] - len(chosen))
