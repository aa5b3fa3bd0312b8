"""Erasing: from the tables at once, and from the file on disk by a scrub."""

import json
from collections.abc import Iterable

from engine.store.channels.memberships import Memberships
from engine.store.channels.messages import Messages
from engine.store.database import Database
from engine.store.index.utterances import MICROSECONDS, Utterances
from engine.store.privacy.presence import Presence

_OF_CHANNEL = "source IN (SELECT id FROM sources WHERE channel = ?)"
_EXPORTED = "EXISTS (SELECT 1 FROM exports WHERE channel = ? AND position BETWEEN first AND last)"


class Erasure:
    """Each method returns how many messages it erased."""

    def __init__(self, database: Database, utterances: Utterances, messages: Messages) -> None:
        self._database = database
        self._utterances = utterances
        self._channel_messages = messages
        self._retention = messages.retention

    def leave_channel(self, channel: str, *, keeps_exports: bool = False) -> int:
        """Its text and its digests go. If naze is invited back, it reads the history again."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM schedules WHERE channel = ?", (channel,))
            for table in ("memberships", "thread_checks"):
                connection.execute(f"DELETE FROM {table} WHERE {_OF_CHANNEL}", (channel,))
            if not keeps_exports:
                return self._messages(_OF_CHANNEL, (channel,))
            Memberships(self._database).stop_sharing(channel)
            connection.execute(
                f"UPDATE utterances SET presence = max(presence, {Presence.EXPORTED}) WHERE {_OF_CHANNEL}", (channel,)
            )
            return self._messages(f"{_OF_CHANNEL} AND NOT {_EXPORTED}", (channel, channel))

    def lose_channel(self, channel: str, *, is_deleted: bool) -> int:
        """naze was removed from it, or no longer sees it. An invitation brings it back, and an export does not.

        What was imported is the operator's own archive, so it stays for the terminal unless Slack deleted the channel.
        """
        with self._database.transaction() as connection:
            connection.execute("UPDATE sources SET is_left = 1, was_listed = 0 WHERE channel = ?", (channel,))
            return self.leave_channel(channel, keeps_exports=not is_deleted)

    def forget_channel(self, channel: str, name: str) -> int:
        with self._database.transaction() as connection:
            self._channel_messages.name_channel(channel, name, is_current=False)  # a backup may predate the channel
            connection.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", (channel, f"#{name}"))
            return self.leave_channel(channel)

    def forget_person(self, person: str) -> int:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO forgotten VALUES (?1, ?1)", (person,))
            connection.execute("DELETE FROM people WHERE id = ?", (person,))
            connection.execute("DELETE FROM reactions WHERE person = ?", (person,))
            connection.execute("DELETE FROM schedules WHERE owner = ? AND channel GLOB 'D*'", (person,))
            self._utterances.note_removal()
            erased = self._messages("speaker = ?", (person,))
            return erased + self._channel_messages.drop_forwards_of(person)

    def forget_export(self, file: str) -> int:
        """All that its channels hold from the time that it covered, but for what naze has from Slack itself."""
        covered = f"{_OF_CHANNEL} AND position BETWEEN ? AND ?"
        unconfirmed = f"{covered} AND presence >= {Presence.EXPORTED}"
        threads = f"(source, position) IN (SELECT source, thread FROM utterances WHERE {unconfirmed})"
        with self._database.transaction() as connection:
            spans = self._database.rows("DELETE FROM exports WHERE file = ? RETURNING channel, first, last", (file,))
            connection.executemany(f"UPDATE utterances SET is_shared = 0 WHERE {covered} AND is_shared", spans)
            # So that the sync fetches what Slack has of it.
            connection.executemany(f"DELETE FROM thread_checks WHERE {threads}", spans)
            connection.executemany(
                "UPDATE sources SET revision = revision + 1 WHERE channel = ?", [s[:1] for s in spans]
            )
            return sum(self._messages(unconfirmed, span) for span in spans)

    def allow_again(self, channel_or_person: str) -> bool:
        """Stop barring it. What Slack still has comes back with the next sync."""
        with self._database.transaction() as connection:
            # A person's replies may be in any thread. A channel's own checks went with its text.
            is_person = "SELECT 1 FROM forgotten WHERE id = ? AND name NOT GLOB '#*'"
            connection.execute(f"DELETE FROM thread_checks WHERE EXISTS ({is_person})", (channel_or_person,))
            barred = connection.execute("DELETE FROM forgotten WHERE ? IN (id, name)", (channel_or_person,)).rowcount
            left = "UPDATE sources SET is_left = 0 WHERE channel = ? AND is_left"
            return barred + connection.execute(left, (channel_or_person,)).rowcount > 0

    def apply_rules(self) -> int:
        """Erase what has passed the retention period, and the excluded channels."""
        erased = 0
        channels = self._database.rows("SELECT channel, name, excluded_as FROM sources WHERE channel IS NOT NULL")
        for channel, *names in channels:
            if self._retention.exclusion(channel, *names):
                erased += self.leave_channel(channel)
            elif self._retention.days:
                erased += self._messages(
                    f"{_OF_CHANNEL} AND position < ?", (channel, int(self._retention.oldest * MICROSECONDS))
                )
        return erased

    def at(self, channel: str, positions: Iterable[int], edited_before: int = 2**62) -> int:
        """What an export shows to be gone. If Slack's history still has one, it comes back."""
        among = f"{_OF_CHANNEL} AND position IN (SELECT value FROM json_each(?)) AND edited < ?"
        return self._messages(among, (channel, json.dumps(list(positions)), edited_before))

    def _messages(self, condition: str, parameters: tuple[object, ...]) -> int:
        with self._database.transaction() as connection:
            doomed = f"SELECT source, position FROM utterances WHERE {condition}"
            connection.execute(f"DELETE FROM reactions WHERE (source, position) IN ({doomed})", parameters)
            return self._utterances.remove(condition, parameters)

    def scrub(self) -> bool:
        """Leave no trace of removed text in the words, the index, free pages or the log. False if none was due."""
        removals = self._database.value("SELECT value FROM facts WHERE name = 'removals'")
        if removals is None:
            return False
        try:
            with self._database.transaction() as connection:
                self._utterances.lexicon.drop_unused()
                connection.execute("INSERT INTO tokens (tokens) VALUES ('optimize')")
            self._database.rows("VACUUM")
        finally:
            self._database.empty_log()  # after a failure too, or the half-written log would keep the disk full
        # If more was removed meanwhile, the count has moved on and another scrub stays due.
        self._database.rows("DELETE FROM facts WHERE name = 'removals' AND value = ?", (removals,))
        return True
