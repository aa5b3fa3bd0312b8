"""The channels that naze is in, and how far it has checked them against Slack's history."""

from typing import NamedTuple

from engine.store.database import Database
from engine.store.index.utterances import in_thread, position_of, ts_of

_SOURCE = "(SELECT id FROM sources WHERE channel = ?)"


class Membership(NamedTuple):
    channel: str
    name: str
    read_back_to: str  # a ts; empty before the first page
    is_complete: bool


class ThreadCheck(NamedTuple):
    signature: str
    checked: float


class Memberships:
    """Bookkeeping for the history sync. Nothing here returns text."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Membership]:
        rows = self._database.rows(
            "SELECT channel, name, read_back_to, is_complete FROM memberships JOIN sources ON id = source ORDER BY name"
        )
        return [Membership(channel, name, ts_of(reached), bool(complete)) for channel, name, reached, complete in rows]

    def includes(self, channel: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM memberships WHERE source = {_SOURCE}", (channel,)))

    def add(self, channel: str) -> None:
        self._database.rows(
            "INSERT OR IGNORE INTO memberships (source) SELECT id FROM sources WHERE channel = ?", (channel,)
        )

    def advance(self, channel: str, read_back_to: str, *, is_complete: bool) -> None:
        update = f"UPDATE memberships SET read_back_to = ?, is_complete = ? WHERE source = {_SOURCE}"
        self._database.rows(update, (position_of(read_back_to), is_complete, channel))

    def stored(self, channel: str, thread: str, oldest: str, before: str, most: int = -1) -> list[str]:
        """The ts of the newest messages held for a thread, or for the timeline, in a range."""
        rows = self._database.rows(
            f"SELECT position FROM utterances WHERE source = {_SOURCE} AND {in_thread(position_of(thread))}"
            " AND position >= ? AND position < ? ORDER BY position DESC LIMIT ?",
            (channel, position_of(thread), position_of(oldest), position_of(before) or 2**62, most),
        )
        return [ts_of(position) for (position,) in rows]

    def holds(self, channel: str, ts: str) -> bool:
        return bool(
            self._database.value(
                f"SELECT 1 FROM utterances WHERE source = {_SOURCE} AND position = ?",
                (channel, position_of(ts)),
            )
        )

    def threads(self, channel: str, oldest: str, before: str) -> list[str]:
        """The parents of the replies held, in a range."""
        rows = self._database.rows(
            f"SELECT DISTINCT thread FROM utterances WHERE source = {_SOURCE} AND thread != 0 AND thread >= ? "
            "AND thread < ?",
            (channel, position_of(oldest), position_of(before) or 2**62),
        )
        return [ts_of(position) for (position,) in rows]

    def thread_check(self, channel: str, thread: str) -> ThreadCheck:
        find = f"SELECT signature, checked FROM thread_checks WHERE source = {_SOURCE} AND position = ?"
        return ThreadCheck(*(self._database.rows(find, (channel, position_of(thread))) or [("", 0.0)])[0])

    def has_thread_checked_before(self, channel: str, moment: float) -> bool:
        return bool(
            self._database.value(
                f"SELECT 1 FROM thread_checks WHERE source = {_SOURCE} AND checked < ?", (channel, moment)
            )
        )

    def drop_thread_checks_before(self, channel: str, moment: float) -> None:
        self._database.rows(f"DELETE FROM thread_checks WHERE source = {_SOURCE} AND checked < ?", (channel, moment))

    def note_thread_check(self, channel: str, thread: str, check: ThreadCheck) -> None:
        add = f"INSERT OR REPLACE INTO thread_checks SELECT source, ?, ?, ? FROM memberships WHERE source = {_SOURCE}"
        self._database.rows(add, (position_of(thread), *check, channel))
