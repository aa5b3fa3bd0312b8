"""The talk around one thing's mentions, or around a fair sample of them. The paper's counts need that."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.period import ALWAYS, Period
from engine.store.index.tokens import AnyOf
from engine.store.privacy.audience import Audience
from engine.store.search.query import NEAR, Reach, Searchable, is_message
from engine.text.conversation import Conversation

_TYPICAL_PAUSE = 60_000_000  # microseconds; stands in for one utterance, where positions are times
_NEAREST_SHARE = 5 / 6


class Query(NamedTuple):
    anchor: AnyOf  # each utterance that matches brings the talk around it
    hints: tuple[AnyOf, ...] = ()  # past the limit, matches near these come first
    limit: int = 300
    period: Period = ALWAYS
    before: int = 3
    after: int = 5


class Sample(NamedTuple):
    stretches: list[Conversation]
    unread: int = 0  # matches left out by the limit


def sample(store: Searchable, audience: Audience, query: Query) -> Sample:
    found = store.match(audience, (query.anchor, *query.hints), query.period)
    chosen = _choose(found.places[0], found.places[1:], query.limit)
    stretches = store.read(audience, chosen, Reach(query.before, query.after), query.period)
    return Sample(stretches, found.counts[0] - len(chosen))


def _choose(matches: Ints, hints: Sequence[Ints], limit: int) -> Ints:
    """Mostly the matches nearest to the hints, then an even sample of the others.

    Among equals, newer messages come first, and documents by lot.
    """
    if len(matches) <= limit:
        return matches
    is_chat = is_message(matches)
    nearness = np.zeros(len(matches))
    for hint in hints:
        distance = _distances(matches, hint) / np.where(is_chat, _TYPICAL_PAUSE, 1)
        is_near = distance <= NEAR
        nearness += np.where(is_near, 1 / (1 + distance), 0) / math.log(3 + is_near.sum())  # a rare hint says more
    order = np.lexsort((matches[:, 2], matches[:, 0], -matches[:, 2] * is_chat, -nearness))
    near = min(int(limit * _NEAREST_SHARE), int(np.count_nonzero(nearness)))
    others, room = order[near:], limit - near
    return matches[np.append(order[:near], others[np.arange(room) * len(others) // room])]


def _distances(matches: Ints, others: Ints) -> Floats:
    """From each match to the nearest of the others in the same thread."""
    both = np.vstack([matches[:, :3], others[:, :3]])
    order = np.lexsort(both.T[::-1])
    both, is_other, index = both[order], order >= len(matches), np.arange(len(order))
    nearest = np.full(len(order), np.inf)
    for side in (
        np.maximum.accumulate(np.where(is_other, index, 0)),
        np.minimum.accumulate(np.where(is_other, index, len(order) - 1)[::-1])[::-1],
    ):
        is_neighbour = is_other[side] & (both[side, :2] == both[:, :2]).all(axis=1)
        nearest = np.minimum(nearest, np.where(is_neighbour, np.abs(both[side, 2] - both[:, 2]), np.inf))
    distances = np.empty(len(order))
    distances[order] = nearest
    return distances[: len(matches)]
