"""The channels that naze is in, and how far it has checked them against Slack's history."""

from typing import NamedTuple

from engine.store.database import Database
from engine.store.index.utterances import position_of, ts_of
from engine.store.privacy.presence import Presence

_SOURCE = "(SELECT id FROM sources WHERE channel = ?)"


class Membership(NamedTuple):
    channel: str
    name: str
    is_complete: bool  # its history has been read once, or no more of it can be
    is_archived: bool  # Slack has ejected naze, and still has the messages


class Held(NamedTuple):
    """A stored message, without its text."""

    ts: str
    thread: str
    presence: Presence


class Memberships:
    """Bookkeeping for the history sync. Nothing here returns text."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Membership]:
        rows = self._database.rows(
            "SELECT channel, name, is_complete OR is_archived, is_archived FROM memberships"
            " JOIN sources ON id = source ORDER BY name"
        )
        return [Membership(channel, name, bool(complete), bool(archived)) for channel, name, complete, archived in rows]

    def includes(self, channel: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM memberships WHERE source = {_SOURCE}", (channel,)))

    def add(self, channel: str) -> None:
        self._database.rows(
            "INSERT INTO memberships (source) SELECT id FROM sources WHERE channel = ?"
            " ON CONFLICT DO UPDATE SET is_archived = 0, is_archived_unseen = 0, is_complete = 0 WHERE is_archived",
            (channel,),
        )

    def complete(self, channel: str) -> None:
        self._database.rows(f"UPDATE memberships SET is_complete = 1 WHERE source = {_SOURCE}", (channel,))

    def archive(self, channel: str, *, is_seen: bool) -> None:
        """Its text stays, and the digests that were posted there end.

        Unless naze had heard every deletion up to then, the text is for the terminal until it is shared anew.
        """
        with self._database.transaction() as connection:
            archive = f"UPDATE memberships SET is_archived = 1, is_archived_unseen = ? WHERE source = {_SOURCE}"
            connection.execute(archive, (not is_seen, channel))
            if not is_seen:
                self.lose_sight_before(channel, "")
                self.stop_sharing(channel)
            connection.execute(f"DELETE FROM thread_checks WHERE source = {_SOURCE}", (channel,))
            connection.execute("DELETE FROM schedules WHERE channel = ?", (channel,))

    def stop_sharing(self, channel: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                f"UPDATE utterances SET is_shared = 0 WHERE source = {_SOURCE} AND is_shared", (channel,)
            )
            connection.execute("UPDATE exports SET is_shared = 0 WHERE channel = ?", (channel,))

    def lose_sight(self, channel: str) -> None:
        """The channel is in use again without naze, which would hear of no deletion."""
        with self._database.transaction() as connection:
            connection.execute(f"DELETE FROM memberships WHERE source = {_SOURCE}", (channel,))
            self.lose_sight_before(channel, "")

    def lose_sight_before(self, channel: str, ts: str) -> None:
        """Slack may no longer have those messages; or any, given no ts."""
        among = f"source = {_SOURCE} AND presence = ? AND position > ? AND position < ?"
        parameters = (Presence.UNCERTAIN, channel, Presence.IN_SLACK, *_between("", ts))
        self._database.rows(f"UPDATE utterances SET presence = ? WHERE {among}", parameters)

    def outside(self) -> dict[str, bool]:
        """The channels that hold text though naze is not in them, and whether Slack has ever listed each."""
        rows = self._database.rows(
            "SELECT channel, was_listed OR source IS NOT NULL FROM sources LEFT JOIN memberships ON source = id"
            " WHERE channel IS NOT NULL AND coalesce(is_archived, size > 0)"
        )
        return {channel: bool(was_listed) for channel, was_listed in rows}

    def note_listed(self, channel: str) -> None:
        self._database.rows("UPDATE sources SET was_listed = 1 WHERE channel = ? AND NOT was_listed", (channel,))

    def revisions(self) -> dict[str, int]:
        """Another process, such as an import, raises a channel's revision to have it compared with Slack again."""
        return dict(self._database.rows("SELECT channel, revision FROM sources WHERE channel IS NOT NULL AND revision"))

    def revise(self, channel: str) -> None:
        self._database.rows("UPDATE sources SET revision = revision + 1 WHERE channel = ?", (channel,))

    def timeline(self, channel: str, after: str, before: str) -> list[Held]:
        """The messages outside threads, between two ts. Either may be empty."""
        return self._held(channel, "thread = 0 AND position > ? AND position < ?", *_between(after, before))

    def replies(self, channel: str, after: str, before: str) -> list[Held]:
        """The replies to the messages between two ts."""
        return self._held(channel, "thread != 0 AND thread > ? AND thread < ?", *_between(after, before))

    def thread(self, channel: str, ts: str) -> list[Held]:
        """A message and its replies."""
        at = position_of(ts)
        return self._held(channel, "position = ?", at) + self._held(channel, "thread != 0 AND thread = ?", at)

    def counted_back(self, channel: str, count: int) -> str:
        """The ts of the message that many from the timeline's end, or of its first."""
        latest = f"SELECT position FROM utterances WHERE source = {_SOURCE} AND thread = 0 ORDER BY 1 DESC LIMIT ?"
        return ts_of(self._database.value(f"SELECT min(position) FROM ({latest})", (channel, count)) or 0)

    def signatures(self, channel: str) -> dict[str, str]:
        """Slack's count and latest reply for each thread, as of its last reading."""
        rows = self._database.rows(
            f"SELECT position, signature FROM thread_checks WHERE source = {_SOURCE}", (channel,)
        )
        return {ts_of(position): signature for position, signature in rows}

    def note_thread(self, channel: str, thread: str, signature: str, checked: float) -> None:
        add = f"INSERT OR REPLACE INTO thread_checks SELECT source, ?, ?, ? FROM memberships WHERE source = {_SOURCE}"
        self._database.rows(add, (position_of(thread), signature, checked, channel))

    def drop_thread(self, channel: str, thread: str) -> None:
        drop = f"DELETE FROM thread_checks WHERE source = {_SOURCE} AND position = ?"
        self._database.rows(drop, (channel, position_of(thread)))

    def liveliest_threads(self, count: int) -> list[tuple[str, str]]:
        """The channel and ts of those with the latest replies."""
        return self._threads("ORDER BY CAST(substr(signature, instr(signature, ' ')) AS REAL) DESC LIMIT ?", count)

    def longest_unread_thread(self, before: float) -> tuple[str, str] | None:
        return next(iter(self._threads("WHERE checked < ? ORDER BY checked LIMIT 1", before)), None)

    def _threads(self, clause: str, parameter: float) -> list[tuple[str, str]]:
        find = f"SELECT channel, position FROM thread_checks JOIN sources ON id = source {clause}"
        return [(channel, ts_of(position)) for channel, position in self._database.rows(find, (parameter,))]

    def _held(self, channel: str, condition: str, *parameters: int) -> list[Held]:
        rows = self._database.rows(
            f"SELECT position, thread, presence FROM utterances WHERE source = {_SOURCE} AND {condition}",
            (channel, *parameters),
        )
        return [Held(ts_of(position), ts_of(thread), Presence(presence)) for position, thread, presence in rows]


def _between(after: str, before: str) -> tuple[int, int]:
    return position_of(after), position_of(before) or 2**62
