"""The utterances table and its index, kept in step."""

import json
import sys
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from engine.period import Period
from engine.store.database import Database, StoreError
from engine.store.documents.document import is_table
from engine.store.facts import Facts
from engine.store.index.lexicon import Lexicon
from engine.store.index.packing import Packed
from engine.store.index.tokens import CACHE_VERSION, index_tokens
from engine.store.privacy.audience import Audience, quotable, visible
from engine.text.analysis import Sentence
from engine.text.conversation import LINES_LOOKED_BACK, Forward, Origin, Utterance, lines_without_secrets
from engine.text.links import Link
from engine.text.vocabulary import Vocabulary

MICROSECONDS = 1_000_000
_RESIZE = "UPDATE sources SET size = size + ?2 WHERE id = ?1"
_INDEX = "INSERT INTO tokens (rowid, keys) VALUES (?, ?)"


class Source(NamedTuple):
    id: int
    origin: Origin
    time: float | None
    quotable: str  # a condition on its utterances, for the audience that it was found for


def position_of(ts: str) -> int:
    seconds, _, fraction = ts.partition(".")
    return int(seconds or 0) * MICROSECONDS + int(fraction[:6].ljust(6, "0"))


def ts_of(position: int) -> str:
    return f"{position // MICROSECONDS}.{position % MICROSECONDS:06d}" if position else ""


def positions_of(period: Period) -> tuple[int, int]:
    """The first and last position that a message in the period can have."""
    return round(period.start * MICROSECONDS), round(period.end * MICROSECONDS) - 1


def forwards_in(column: str) -> tuple[Forward, ...]:
    return tuple(Forward(*forward) for forward in json.loads(column)) if column else ()


def links_of(column: str) -> tuple[Link, ...]:
    return tuple(Link(*link) for link in json.loads(column)) if column else ()


def in_thread(thread: int) -> str:
    """A condition with one parameter, worded so that SQLite can use the partial index."""
    return "thread = ? AND thread != 0" if thread else "thread = ?"


class Utterances:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database = database
        self._facts = Facts(database)
        self.vocabulary = vocabulary
        self.lexicon = Lexicon(database)

    def add(self, sources: Sequence[int], packed: Packed) -> None:
        """`sources` has the source of each row."""
        with self._database.transaction() as connection:
            self._require_own_cache()
            first = (self._database.value("SELECT max(id) FROM utterances") or 0) + 1
            rows = zip(sources, packed.columns, self.lexicon.blobs(packed), strict=True)
            records = [(number, source, *columns, blob) for number, (source, columns, blob) in enumerate(rows, first)]
            columns = (
                "id, source, position, text, thread, speaker, is_bot, edited, forwards, app_name, spoken_at,"
                " links, attached, analysis"
            )
            connection.executemany(f"INSERT INTO utterances ({columns}) VALUES (?{', ?' * 13})", records)
            connection.executemany(_INDEX, enumerate(packed.tokens, first))
            connection.executemany(_RESIZE, Counter(sources).items())

    def clear_cache(self) -> None:
        """Every row must then be renewed before anything else is done."""
        self._database.rows("INSERT INTO tokens (tokens) VALUES ('delete-all')")
        self.lexicon.clear()
        if self._database.value("SELECT EXISTS (SELECT 1 FROM sources)"):
            self.note_removal()  # the old cache may hold words that an erasure missed

    def renew(self, ids: Sequence[int], packed: Packed) -> None:
        with self._database.transaction() as connection:
            self._require_own_cache()
            blobs = zip(self.lexicon.blobs(packed), ids, strict=True)
            connection.executemany("UPDATE utterances SET analysis = ? WHERE id = ?", blobs)
            connection.executemany(_INDEX, zip(ids, packed.tokens, strict=True))

    def remove(self, condition: str, parameters: Sequence[object]) -> int:
        with self._database.transaction() as connection:
            self._require_own_cache()
            doomed = connection.execute(f"SELECT id, analysis FROM utterances WHERE {condition}", parameters)
            connection.executemany(
                "INSERT INTO tokens (tokens, rowid, keys) VALUES ('delete', ?, ?)",
                ((number, index_tokens(*self.lexicon.unpack([analysis]))) for number, analysis in doomed),
            )
            counts = f"SELECT source, -count(*) FROM utterances WHERE {condition} GROUP BY source"
            connection.executemany(_RESIZE, self._database.rows(counts, parameters))
            removed = connection.execute(f"DELETE FROM utterances WHERE {condition}", parameters).rowcount
            if removed:
                self.note_removal()
            return removed

    def note_removal(self) -> None:
        """Traces stay in the file until the next scrub."""
        self._database.rows("INSERT INTO facts VALUES ('removals', 1) ON CONFLICT DO UPDATE SET value = value + 1")

    def sources(self, audience: Audience, clause: str, parameters: Sequence[object] = ()) -> list[Source]:
        """Only those that the audience may read."""
        self._require_own_cache()
        workspace = self._facts.get("workspace_url")
        readable, readers = visible(audience)
        rows = self._database.rows(
            f"SELECT id, name, channel, title, url, time, file FROM sources WHERE {readable} AND {clause}",
            (*readers, *parameters),
        )
        # Slack forwards a link without the workspace's name to the reader's own workspace.
        return [
            Source(
                n,
                Origin(
                    name, channel or "", title, (workspace or "https://slack.com/") if channel else url, is_table(file)
                ),
                time,
                quotable(audience),
            )
            for n, name, channel, title, url, time, file in rows
        ]

    def load(
        self, source: Source, clause: str, parameters: Sequence[object], with_asides: Container[str] = ()
    ) -> list[Utterance]:
        """Read from a source that the caller has found for its audience. `with_asides` holds messages' ts."""
        loaded = (utterance.without_secrets() for utterance in self._load(source, clause, parameters))
        return [one.with_asides() if one.ts in with_asides else one.without_asides() for one in loaded]

    def load_lines(self, source: Source, first: int, last: int) -> list[Utterance]:
        """The same for a run of a document's lines."""
        earlier = "SELECT text FROM utterances WHERE source = ? AND position BETWEEN ? AND ? ORDER BY position"
        before = (
            self._database.rows(earlier, (source.id, max(0, first - LINES_LOOKED_BACK), first - 1)) if first else ()
        )
        lines = self._load(source, "position BETWEEN ? AND ? ORDER BY position", (first, last))
        return lines_without_secrets(lines, "".join(text for (text,) in before))

    def _load(self, source: Source, clause: str, parameters: Sequence[object]) -> list[Utterance]:
        origin = source.origin
        chosen = f"FROM utterances WHERE source = ? AND {source.quotable} AND {clause}"
        if not origin.channel:
            rows = self._database.rows(f"SELECT analysis, text, speaker, spoken_at {chosen}", (source.id, *parameters))
            return [
                Utterance(text, sentences, speaker, source.time if at is None else at, origin)
                for sentences, (_, text, speaker, at) in self._unpacked(rows)
            ]
        reactions = (
            "SELECT count(*) FROM reactions r WHERE r.source = utterances.source AND r.position = utterances.position"
        )
        rows = self._database.rows(
            f"SELECT analysis, position, thread, speaker, is_bot, text, ({reactions}), forwards, app_name, links,"
            f" attached {chosen}",
            (source.id, *parameters),
        )
        return [
            Utterance(
                text,
                sentences,
                sys.intern(speaker),
                at / MICROSECONDS,
                origin,
                ts_of(at),
                ts_of(thread),
                bool(is_bot),
                liked,
                forwards_in(forwards),
                app_name,
                links_of(links),
                attached,
            )
            for sentences, (_, at, thread, speaker, is_bot, text, liked, forwards, app_name, links, attached) in (
                self._unpacked(rows)
            )
        ]

    def _require_own_cache(self) -> None:
        if self._facts.get("analysis") != CACHE_VERSION:
            raise StoreError(f"Another version of naze has rebuilt {self._database.path}. Restart this one.")

    def _unpacked(self, rows: list[Any]) -> Iterator[tuple[tuple[Sentence, ...], Any]]:
        """Each row, after the sentences in its first column."""
        sentences = self.lexicon.unpack([row[0] for row in rows])
        return zip(map(self.vocabulary.rewrite_sentences, sentences), rows, strict=True)
