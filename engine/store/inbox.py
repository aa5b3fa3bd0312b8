"""What has arrived and is not yet dealt with, kept through a crash.

It has a file of its own, so that an import or an erasure never delays an acknowledgement.
"""

from pathlib import Path
from typing import NamedTuple

from engine.store.database import Database
from engine.store.migrations import INBOX

FILE_NAME = "inbox.sqlite3"


class Waiting(NamedTuple):
    body: str
    received: float
    attempts: int
    interruptions: int  # attempts that the process did not outlive


class Inbox:
    def __init__(self, folder: Path) -> None:
        # Synced at each write: once acknowledged, a command is never sent again, even after a power cut.
        self.database = Database(folder / FILE_NAME, INBOX, "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")

    def add_event(self, body: str) -> int:
        return int(self.database.value("INSERT INTO events (body) VALUES (?) RETURNING id", (body,)))

    def events(self, most: int) -> list[tuple[int, str]]:
        """An empty body is only a place in the line."""
        return self.database.rows("SELECT id, body FROM events ORDER BY id LIMIT ?", (most,))

    def event_range(self) -> tuple[int, int]:
        """The id before the first waiting event, and that of the last."""
        [(first, last)] = self.database.rows("SELECT (SELECT min(id) FROM events), (SELECT max(id) FROM events)")
        return (first - 1, last) if first else (0, 0)

    def drop_events(self, through: int) -> None:
        self.database.rows("DELETE FROM events WHERE id <= ?", (through,))

    def add_request(self, key: str, body: str | None, now: float) -> bool:
        """False if the key has been seen. With no body, the request counts as dealt with."""
        add = "INSERT OR IGNORE INTO requests (key, body, received) VALUES (?, ?, ?) RETURNING 1"
        return bool(self.database.rows(add, (key, body, now)))

    def requests(self) -> list[Waiting]:
        waiting = "SELECT body, received, attempts, interruptions FROM requests WHERE body IS NOT NULL ORDER BY 2"
        return [Waiting(*row) for row in self.database.rows(waiting)]

    def begin_attempt(self, key: str) -> None:
        """It counts as interrupted until `postpone` or `finish` says otherwise."""
        count = "UPDATE requests SET attempts = attempts + 1, interruptions = interruptions + 1 WHERE key = ?"
        self.database.rows(count, (key,))

    def postpone(self, key: str) -> None:
        self.database.rows("UPDATE requests SET interruptions = 0 WHERE key = ?", (key,))

    def finish(self, key: str) -> None:
        self.database.rows("UPDATE requests SET body = NULL WHERE key = ?", (key,))

    def prove_writable(self) -> None:
        self.database.rows("DELETE FROM events WHERE id = ?", (self.add_event(""),))

    def forget(self, channel_or_person: str) -> None:
        """Blank their waiting events and drop their requests. The rows stay, since a running server counts them."""
        fields = ("channel", "user", "message.user", "person")
        named = f"""?1 IN ({", ".join(f"json_extract(body, '$.{field}')" for field in fields)})"""
        self.database.rows(f"UPDATE events SET body = '' WHERE body != '' AND {named}", (channel_or_person,))
        self.database.rows(f"UPDATE requests SET body = NULL WHERE {named}", (channel_or_person,))

    def events_naming(self, person: str) -> list[tuple[int, str]]:
        return self.database.rows("SELECT id, body FROM events WHERE instr(body, ?)", (person,))

    def blank_event(self, number: int) -> None:
        self.database.rows("UPDATE events SET body = '' WHERE id = ?", (number,))

    def tidy(self, before: float) -> None:
        """Drop old keys, and empty the write-ahead log, which still holds the text of past events."""
        self.database.rows("DELETE FROM requests WHERE body IS NULL AND received < ?", (before,))
        self.database.empty_log()
