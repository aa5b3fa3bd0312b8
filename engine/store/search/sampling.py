"""Which matches to read when there are too many. Every store chooses alike, so their answers agree."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Flags, Floats, Ints

_TYPICAL_PAUSE = 60_000_000  # microseconds; stands in for one utterance, where positions are times
NEAR = 4  # utterances
_NEAREST_SHARE = 5 / 6


def choose(matches: Ints, hints: Sequence[Ints], limit: int) -> Ints:
    """Mostly the matches nearest to the hints, then an even sample of the others.

    A match is a row that begins with its source's lot, its thread and its position. Among equals, newer
    messages come first, and documents by lot.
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


def is_message(matches: Ints) -> Flags:
    return matches[:, 2] > _TYPICAL_PAUSE  # no document has that many lines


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


def joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges of positions in order, joined where they touch."""
    found: list[tuple[int, int]] = []
    for first, last in spans:
        found.append((found.pop()[0] if found and first <= found[-1][1] + 1 else first, last))
    return found
