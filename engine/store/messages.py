"""Writing Slack's channels, messages and people. Any order or repetition of calls ends the same."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.store.database import Database
from engine.store.utterances import Row, Utterances, position_of
from engine.text.analysis import analyse


class Message(NamedTuple):
    ts: str
    text: str  # as a reader sees it, with mentions as @U0123ABCD
    speaker: str
    thread: str = ""
    is_bot: bool = False
    edited: str = ""


class Messages:
    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def name_channel(self, channel: str, name: str) -> None:
        self._database.rows(
            "INSERT INTO sources (channel, name) VALUES (?, ?) ON CONFLICT (channel) DO UPDATE SET name = excluded.name",
            (channel, name),
        )

    def name_people(self, names: Mapping[str, str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO people VALUES (?, ?)", names.items())

    def put(self, channel: str, messages: Iterable[Message]) -> int:
        """Store what is new or newly edited, and return how many that was."""
        with self._database.transaction():
            source = self._source(channel)
            rows: dict[int, Row] = {}
            for message in sorted(messages, key=lambda message: position_of(message.edited)):
                position, edited = position_of(message.ts), position_of(message.edited)
                if self._is_news(source, position, edited, message.text):
                    thread, sentences = position_of(message.thread), analyse(message.text)
                    rows[position] = Row(position, message.text, sentences, thread, message.speaker, message.is_bot, edited)
            for position in rows:
                self._utterances.remove("source = ? AND position = ?", (source, position))
            self._utterances.add(source, (rows[position] for position in sorted(rows)))
            return len(rows)

    def delete(self, channel: str, ts: str) -> None:
        with self._database.transaction() as connection:
            place = (self._source(channel), position_of(ts))
            self._utterances.remove("source = ? AND position = ?", place)
            connection.execute("INSERT OR IGNORE INTO deletions VALUES (?, ?)", place)

    def _source(self, channel: str) -> int:
        source = self._database.value("SELECT id FROM sources WHERE channel = ?", (channel,))
        add = "INSERT INTO sources (channel, name) VALUES (?, ?) RETURNING id"
        return int(source or self._database.value(add, (channel, channel)))

    def _is_news(self, source: int, position: int, edited: int, text: str) -> bool:
        place = (source, position)
        if self._database.value("SELECT 1 FROM deletions WHERE source = ? AND position = ?", place):
            return False
        held = self._database.rows("SELECT edited, text FROM utterances WHERE source = ? AND position = ?", place)
        # Apps change their posts with no edit time, so at equal times the later arrival wins.
        return not held or edited > held[0][0] or (edited == held[0][0] and text != held[0][1])
