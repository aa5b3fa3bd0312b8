"""Which messages each export listed, day by day, so that what one of them lacks is known for deleted.

A message never appears in the past. So if it was posted before an export was made, and that export has its day but
not it, it was deleted, whichever export is imported first.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

from engine.store.database import Database
from engine.store.index.utterances import ts_of

_SOURCE = "(SELECT id FROM sources WHERE channel = ?)"
_ZIPPING = 60  # seconds by which two zip files' dates must differ


@dataclass(frozen=True)
class Listing:
    """One channel in one export. Times are positions."""

    days: dict[str, list[int]]  # a day is empty if only other channels have it
    first: int  # what came before may have been purged or hidden, which is no deletion
    last: int  # in any channel: the export may end here
    last_change: int  # the export was made after this edit of a message or a profile
    zipped: float  # the date inside the zip file, or 0

    @cached_property
    def positions(self) -> frozenset[int]:
        return frozenset(position for day in self.days.values() for position in day)

    def lacks(self, other: "Listing") -> Iterator[int]:
        """The other's messages that had been deleted when this export was made."""
        first = 0 if min(self.days) == min(other.days) else self.first
        last = other.last if max(self.days) == max(other.days) and self._is_later(other) else 0
        for day in self.days.keys() & other.days.keys():
            for position in other.days[day]:
                if first <= position <= max(last, self.last) and position not in self.positions:
                    yield position

    def outdates(self, other: "Listing") -> bool:
        """It lacks all that the other lacks."""
        is_wider = (
            self.days.keys() >= other.days.keys() and self.last >= other.last and min(self.days) == min(other.days)
        )
        return is_wider and not other._is_later(self) and not any(other.lacks(self))

    def _is_later(self, other: "Listing") -> bool:
        return 0 < other.zipped < self.zipped - _ZIPPING or self.last_change > max(other.last, other.last_change)


class Listings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def compare(self, file: str, channel: str, listing: Listing) -> set[int]:
        """Remember the listing. Returns what it lacks of earlier imports, and what they lack of it."""
        with self._database.transaction() as connection:
            gone = set(self._held_between(channel, listing))
            earlier = self._database.rows(f"SELECT rowid, listing FROM listings WHERE source = {_SOURCE}", (channel,))
            for row, packed in earlier:
                other = Listing(**json.loads(zlib.decompress(packed)))
                gone.update(listing.lacks(other), other.lacks(listing))
                if listing.outdates(other):
                    connection.execute("DELETE FROM listings WHERE rowid = ?", (row,))
            packed = zlib.compress(json.dumps(asdict(listing)).encode())
            connection.execute(f"INSERT INTO listings VALUES ({_SOURCE}, ?, ?)", (channel, file, packed))
            return gone

    def holds(self, channel: str, position: int) -> bool:
        find = f"SELECT 1 FROM utterances WHERE source = {_SOURCE} AND position = ?"
        return bool(self._database.value(find, (channel, position)))

    def thread_of(self, channel: str, position: int) -> str:
        find = f"SELECT thread FROM utterances WHERE source = {_SOURCE} AND position = ?"
        return ts_of(self._database.value(find, (channel, position)) or 0)

    def _held_between(self, channel: str, listing: Listing) -> Iterator[int]:
        """The first release kept no listings, so only the gaps inside a day tell what its imports hold too much."""
        find = (
            f"SELECT position FROM utterances WHERE source = {_SOURCE} AND position BETWEEN ? AND ?"
            " AND EXISTS (SELECT 1 FROM exports WHERE channel = ?1 AND position BETWEEN first AND last)"
        )
        for day in filter(None, listing.days.values()):
            held = self._database.rows(find, (channel, max(listing.first, min(day)), max(day)))
            yield from (position for (position,) in held if position not in listing.positions)
