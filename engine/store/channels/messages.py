"""Writing Slack's channels, messages and people. Any order or repetition of calls ends the same."""

import json
import time
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from engine.store.database import Database
from engine.store.documents.document import hash_of
from engine.store.index.packing import UtteranceRow, pack
from engine.store.index.utterances import MICROSECONDS, Utterances, forwards_in, links_of, position_of, ts_of
from engine.store.privacy.presence import Hold, Presence
from engine.store.privacy.retention import Retention
from engine.text.asides import analyse_message
from engine.text.conversation import Forward
from engine.text.links import Link

_NAME = (
    "INSERT INTO people SELECT ?1, ?2, ?3 WHERE ?1 NOT IN (SELECT id FROM forgotten)"
    " ON CONFLICT DO UPDATE SET name = ?2, named_at = ?3 WHERE named_at <= ?3"
)
_NAME_IF_UNKNOWN = "INSERT OR IGNORE INTO people SELECT ?1, ?2, 0 WHERE ?1 NOT IN (SELECT id FROM forgotten)"
_RENAME = (
    "UPDATE sources SET name = ?1, named_at = ?2"
    " WHERE id = ?3 AND (?4 OR named_at <= ?2 AND id NOT IN (SELECT source FROM memberships))"
)
_AT = "source = ? AND position = ?"
_MARK = (
    "UPDATE utterances SET presence = ?1, is_shared = ?2, hold = ?3"
    " WHERE source = ?4 AND position = ?5 AND (presence, is_shared, hold) != (?1, ?2, ?3)"
)
_content = attrgetter("text", "speaker", "is_bot", "forwards", "app_name", "links", "attached")


class Sharing(Enum):
    """Whom the operator imported an export for."""

    TERMINAL = auto()
    SHARED = auto()


class Message(NamedTuple):
    ts: str
    text: str  # as a reader sees it, with mentions as @U0123ABCD
    speaker: str
    thread: str = ""
    is_bot: bool = False
    edited: str = ""
    reactions: tuple[tuple[str, str], ...] = ()  # person and emoji
    forwards: tuple[Forward, ...] = ()
    names: tuple[tuple[str, str], ...] = ()  # ids and names that it carries, which the member list may lack
    app_name: str = ""
    posted_by: str = ""  # the speaker, or the workflow that posted for them
    links: tuple[Link, ...] = ()
    attached: int = 0  # characters at the end of the text, which are the titles of its files

    def supersedes(self, held: "Message") -> bool:
        """Apps change their posts with no edit time, so at equal times the later arrival wins."""
        if position_of(self.edited) != position_of(held.edited):
            return position_of(self.edited) > position_of(held.edited)
        return _content(self) != _content(held)

    def without_forwards_by(self, authors: Container[str]) -> "Message":
        """Forwards follow the poster's own words, each on a new line, and the titles of files come last."""
        own = (0, len(self.text[: self.forwards[0].start].rstrip("\n")), "")
        kept = (forward for forward in self.forwards if forward.author not in authors)
        text, forwards, links = "", list[Forward](), list[Link]()
        for start, end, author in (own, *kept, (len(self.text) - self.attached, len(self.text), "")):
            if start < end:
                opening = f"{text}\n" if text else ""
                text = opening + self.text[start:end]
                forwards += [Forward(len(opening), len(text), author)] if author else []
                links += (link.moved(len(opening) - start) for link in self.links if start <= link.start < end)
        return self._replace(text=text, forwards=tuple(forwards), links=tuple(links))


class Messages:
    def __init__(self, database: Database, utterances: Utterances, retention: Retention) -> None:
        self._database = database
        self._utterances = utterances
        self.retention = retention

    def name_channel(self, channel: str, name: str, *, is_current: bool = True, as_of: int = 0) -> bool:
        """Returns whether the channel's messages are kept.

        An export gives the name `as_of` a position. It replaces no newer name, nor that of a channel that naze is in.
        """
        with self._database.transaction() as connection:
            self._carry_exclusion(channel, channel)
            source = self._source(channel)
            connection.execute(_RENAME, (name, _now() if is_current else as_of, source, is_current))
            if self.retention.exclusion(name):  # a former name excludes it, whichever export came first
                former = "UPDATE sources SET excluded_as = ?1 WHERE id = ?2 AND name != ?1"
                connection.execute(f"{former} AND id NOT IN (SELECT source FROM memberships)", (name, source))
            if is_current:
                connection.execute("UPDATE sources SET is_left = 0 WHERE channel = ?", (channel,))
            return not self._is_barred(channel)

    def change_channel_id(self, old: str, new: str) -> None:
        with self._database.transaction() as connection:
            self._carry_exclusion(old, new)
            for table, column in (
                ("sources", "channel"),
                ("exports", "channel"),
                ("forgotten", "id"),
                ("schedules", "channel"),
            ):
                connection.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (new, old))
            connection.execute(
                "UPDATE schedules SET covers = replace(covers, json_quote(?), json_quote(?))", (old, new)
            )

    def name_people(self, names: Mapping[str, str], as_of: int | None = None) -> None:
        """These are their names now, or were `as_of` a position."""
        at = _now() if as_of is None else as_of
        with self._database.transaction() as connection:
            connection.executemany(_NAME, ((person, name, at) for person, name in names.items()))

    def put(
        self, channel: str, messages: Iterable[Message], *, from_history: bool = False, export: Sharing | None = None
    ) -> int:
        """Store what is new or newly edited, and return how many that was.

        History is Slack's current word. An `export` proves nothing of what Slack has now.
        """
        with self._database.transaction() as connection:
            source = self._source(channel)
            if self._is_barred(channel):
                return 0
            rows: dict[int, UtteranceRow] = {}
            marks = []
            for given in sorted(messages, key=lambda message: position_of(message.edited)):
                place, edited = (source, position_of(given.ts)), position_of(given.edited)
                if from_history:
                    connection.execute(f"DELETE FROM deletions WHERE {_AT} AND is_inferred", place)
                    connection.execute(f"DELETE FROM reactions WHERE {_AT}", place)
                held = next((message for _, message in self._stored(_AT, place)), None)
                if not (message := self._kept(place, given)):
                    if held and edited >= position_of(held.edited):  # it has proved to be a forgotten person's
                        self._remove(place)
                    continue
                connection.executemany(_NAME_IF_UNKNOWN, message.names)
                if from_history or not held:
                    self._add_reactions(place, message.reactions)
                was, is_shared, hold = self._marks(place)
                if export:
                    presence, is_shared = Presence.EXPORTED if was is None else was, export is Sharing.SHARED
                else:
                    presence = Presence.DELETED if was is Presence.DELETED and not from_history else Presence.IN_SLACK
                if held and hold is Hold.MAY_BE_PREVIEW and edited >= position_of(held.edited):
                    hold = Hold.NONE
                    if export and was is Presence.IN_SLACK and message.supersedes(held):
                        presence = Presence.EXPORTED  # the export's words replace the stored ones
                if held and hold is Hold.REQUEST and edited > position_of(held.edited):
                    hold = Hold.NONE  # naze answers no edit, so these words were not for it
                marks.append((presence, is_shared, hold, *place))
                if held and export and presence is Presence.IN_SLACK and edited == position_of(held.edited):
                    continue  # or its words would pass for Slack's
                if not held or message.supersedes(held):
                    if held:
                        self._utterances.remove(_AT, place)
                    rows[place[1]] = _row(message)
            self._utterances.add([source] * len(rows), pack(rows[position] for position in sorted(rows)))
            connection.executemany(_MARK, marks)
            return len(rows)

    def keepable(self, channel: str, messages: Iterable[Message]) -> list[Message]:
        source = self._source(channel)
        return [m for m in messages if self._kept((source, position_of(m.ts)), m)]

    def drop_forwards_of(self, author: str) -> int:
        """Cut a forgotten person's words out of others' messages. Returns how many held nothing else."""
        emptied = 0
        with self._database.transaction():
            for source, message in self._stored("instr(forwards, ?)", (json.dumps(author),)):
                place, rest = (source, position_of(message.ts)), message.without_forwards_by({author})
                if rest.text:
                    marks = self._marks(place)
                    self._utterances.remove(_AT, place)
                    self._utterances.add([source], pack([_row(rest)]))
                    self._database.rows(_MARK, (*marks, *place))
                else:
                    self._remove(place)
                    emptied += 1
        return emptied

    def delete(self, channel: str, ts: str, *, is_inferred: bool = False) -> None:
        with self._database.transaction() as connection:
            place = (self._source(channel), position_of(ts))
            self._remove(place)
            remember = (
                "INSERT INTO deletions VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET is_inferred = min(is_inferred, ?3)"
            )
            connection.execute(remember, (*place, is_inferred))

    def mark(self, channel: str, ts: str, presence: Presence) -> None:
        place = (self._source(channel), position_of(ts))
        self._database.rows(f"UPDATE utterances SET presence = ? WHERE {_AT}", (presence, *place))

    def hold_as_request(self, channel: str, message: Message) -> None:
        """It stays stored, since whom it was for is only a guess, but it is no evidence. Its event may come later."""
        with self._database.transaction() as connection:
            place = (self._source(channel), position_of(message.ts))
            if self._marks(place)[0] is None:
                self.put(channel, [message])
            connection.execute(f"UPDATE utterances SET hold = ? WHERE {_AT}", (Hold.REQUEST, *place))

    def release_request(self, channel: str, ts: str) -> None:
        release = f"UPDATE utterances SET hold = ? WHERE {_AT} AND hold = ?"
        self._database.rows(release, (Hold.NONE, self._source(channel), position_of(ts), Hold.REQUEST))

    def note_missing(self, channel: str, ts: str, *, is_deleted: bool) -> None:
        """History lacks it: someone deleted it, or else Slack may have purged it. An export's span is never erased."""
        covers = "SELECT 1 FROM exports WHERE channel = ? AND ? BETWEEN first AND last"
        if self._database.value(covers, (channel, position_of(ts))):
            self.mark(channel, ts, Presence.DELETED if is_deleted else Presence.EXPORTED)
        elif is_deleted:
            self.delete(channel, ts, is_inferred=True)
        else:
            self._remove((self._source(channel), position_of(ts)))  # with no record, so an archive can be imported

    def is_left(self, channel: str) -> bool:
        return bool(self._database.value("SELECT is_left FROM sources WHERE channel = ?", (channel,)))

    def is_presumed_deleted(self, channel: str, ts: str) -> bool:
        """Only history can then bring it back."""
        place = (self._source(channel), position_of(ts))
        is_inferred = self._database.value(f"SELECT is_inferred FROM deletions WHERE {_AT}", place)
        return bool(is_inferred) or self._marks(place)[0] is Presence.DELETED

    def react(self, channel: str, ts: str, person: str, emoji: str, *, is_added: bool) -> None:
        with self._database.transaction() as connection:
            place = (self._source(channel), position_of(ts))
            if not is_added:
                connection.execute(
                    f"DELETE FROM reactions WHERE {_AT} AND person = ? AND emoji = ?", (*place, person, emoji)
                )
            elif self._database.value(f"SELECT 1 FROM utterances WHERE {_AT}", place):
                self._add_reactions(place, [(person, emoji)])

    def note_export(self, file: str, channel: str, first: str, last: str, sharing: Sharing) -> None:
        record = (file, channel, position_of(first), position_of(last), sharing is Sharing.SHARED)
        add = "ON CONFLICT DO UPDATE SET first = min(first, ?3), last = max(last, ?4), is_shared = ?5"
        self._database.rows(
            f"INSERT INTO exports (file, channel, first, last, is_shared) VALUES (?, ?, ?, ?, ?) {add}", record
        )

    def _marks(self, place: tuple[int, int]) -> tuple[Presence | None, bool, Hold]:
        rows = self._database.rows(f"SELECT presence, is_shared, hold FROM utterances WHERE {_AT}", place)
        return (Presence(rows[0][0]), bool(rows[0][1]), Hold(rows[0][2])) if rows else (None, False, Hold.NONE)

    def _stored(self, condition: str, parameters: Sequence[object]) -> Iterator[tuple[int, Message]]:
        """Each with its source, and without its reactions and names."""
        columns = "source, position, text, speaker, thread, is_bot, edited, forwards, app_name, links, attached"
        rows = self._database.rows(f"SELECT {columns} FROM utterances WHERE {condition}", parameters)
        for source, position, text, speaker, thread, is_bot, edited, forwards, app_name, links, attached in rows:
            message = Message(ts_of(position), text, speaker, ts_of(thread), bool(is_bot), ts_of(edited))
            message = message._replace(forwards=forwards_in(forwards), app_name=app_name)
            yield source, message._replace(links=links_of(links), attached=attached)

    def _remove(self, place: tuple[int, int]) -> None:
        self._utterances.remove(_AT, place)
        self._database.rows(f"DELETE FROM reactions WHERE {_AT}", place)

    def _add_reactions(self, place: tuple[int, int], reactions: Iterable[tuple[str, str]]) -> None:
        for person, emoji in reactions:
            if not self._is_forgotten(person):
                self._database.rows("INSERT OR IGNORE INTO reactions VALUES (?, ?, ?, ?)", (*place, person, emoji))

    def _source(self, channel: str) -> int:
        add = "INSERT INTO sources (channel, name, lot) VALUES (?1, ?1, ?2) RETURNING id"
        rows = self._database.rows("SELECT id FROM sources WHERE channel = ?", (channel,))
        return int((rows or self._database.rows(add, (channel, hash_of(channel))))[0][0])

    def _exclusion(self, channel: str) -> str:
        [names] = self._database.rows("SELECT name, excluded_as FROM sources WHERE id = ?", (self._source(channel),))
        return self.retention.exclusion(channel, *names)

    def _carry_exclusion(self, old: str, new: str) -> None:
        """Before a channel's name or id changes, note the entry that excludes it, which would no longer match."""
        if entry := self._exclusion(old):
            self._database.rows("UPDATE sources SET excluded_as = ? WHERE id = ?", (entry, self._source(new)))

    def _is_barred(self, channel: str) -> bool:
        return bool(self._exclusion(channel)) or self._is_forgotten(channel) or self.is_left(channel)

    def _is_forgotten(self, channel_or_person: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM forgotten WHERE id = ?", (channel_or_person,)))

    def _kept(self, place: tuple[int, int], message: Message) -> Message | None:
        """What may be stored of it."""
        is_barred = self._database.value(f"SELECT 1 FROM deletions WHERE {_AT}", place)
        is_forgotten = any(map(self._is_forgotten, {message.speaker, message.posted_by or message.speaker}))
        if is_barred or is_forgotten or place[1] < self.retention.oldest * MICROSECONDS:
            return None
        if forgotten := {author for _, _, author in message.forwards if self._is_forgotten(author)}:
            message = message.without_forwards_by(forgotten)
            return message if message.text else None
        return message


def _now() -> int:
    return int(time.time() * MICROSECONDS)


def _row(message: Message) -> UtteranceRow:
    position, thread, edited = map(position_of, (message.ts, message.thread, message.edited))
    forwards, links = (json.dumps(spans) if spans else "" for spans in (message.forwards, message.links))
    sentences = analyse_message(message.text, message.attached, message.links)
    row = UtteranceRow(position, message.text, sentences, thread, message.speaker, message.is_bot, edited, forwards)
    return row._replace(app_name=message.app_name, links=links, attached=message.attached)
