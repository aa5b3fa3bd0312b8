"""Find the stretches of talk around a query's matches."""

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engine.arrays import Ints
from engine.period import ALWAYS
from engine.store.database import Database
from engine.store.documents.document import TITLE
from engine.store.index.tokens import AnyOf, stored_groups
from engine.store.index.utterances import Source, Utterances, in_thread, positions_of
from engine.store.privacy.audience import Audience, visible
from engine.store.search.query import Query, SearchResult
from engine.store.search.sampling import NEAR, choose, is_message, joined
from engine.text.conversation import Conversation

_CHAT_REACH = 4  # messages for each line of a document


class LocalSearch:
    name = "SQLite"

    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def find(self, audience: Audience, query: Query) -> SearchResult:
        with self._database.transaction(writing=False):
            matches = self._matches(audience, query)
            hints = [self._beside(matches, hint) for hint in query.hints] if len(matches) > query.limit else []
            chosen = choose(matches, hints, query.limit)
            places: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
            for _, thread, position, source, _ in sorted(chosen.tolist()):
                places[source][thread].append(position)
            among = "id IN (SELECT value FROM json_each(?)) ORDER BY lot"
            stretches = [
                stretch
                for source in self._utterances.sources(among, (json.dumps(list(places)),))
                for stretch in self._stretches(source, places[source.id], query)
            ]
        return SearchResult(stretches, len(matches) - len(chosen))

    def _matches(self, audience: Audience, query: Query) -> Ints:
        """Rows of lot, thread, position, source and id."""
        condition, parameters = visible(audience)
        if query.period != ALWAYS:
            condition += " AND iif(channel IS NULL, time * 1e6, position) BETWEEN ? AND ?"
            parameters += positions_of(query.period)
        return self._rows("tokens", f"tokens MATCH ? AND {condition}", (self._expression(query.anchor), *parameters))

    def _beside(self, matches: Ints, hint: AnyOf) -> Ints:
        """The hint's matches in the same sources, which the audience may therefore read."""
        expression, is_chat = self._expression(hint), is_message(matches)
        inside = "source IN (SELECT value FROM json_each(?))"
        found = [matches[:0]]
        if is_chat.any():
            channels = json.dumps(np.unique(matches[is_chat, 3]).tolist())
            found.append(self._rows("tokens", f"tokens MATCH ? AND {inside}", (expression, channels)))
        if not is_chat.all():
            # A document's lines have ids in a row, so most of the hint's matches need no look-up.
            listed = self._database.value("SELECT group_concat(rowid) FROM tokens WHERE tokens MATCH ?", (expression,))
            near = matches[~is_chat, 4, None] + np.arange(-NEAR, NEAR + 1)
            ids = np.fromstring(listed or "", np.int64, sep=",")
            wanted = json.dumps(ids[np.isin(ids, near, kind="table")].tolist())  # left to choose, numpy sorts
            found.append(
                self._rows("(SELECT value AS rowid FROM json_each(?)) AS tokens", "channel IS NULL", (wanted,))
            )
        return np.vstack(found)

    def _rows(self, tokens: str, condition: str, parameters: tuple[object, ...]) -> Ints:
        # As one string: a tuple for each of 100,000 rows would take longer than the search.
        listed = self._database.value(
            "SELECT group_concat(printf('%d,%d,%d,%d,%d', lot, thread, position, source, utterances.id)) "
            f"FROM {tokens}"
            " CROSS JOIN utterances INDEXED BY utterances_placed ON utterances.id = tokens.rowid"
            f" CROSS JOIN sources INDEXED BY sources_placed ON sources.id = source WHERE {condition}",
            parameters,
        )
        return np.fromstring(listed or "", np.int64, sep=",").reshape(-1, 5)

    def _expression(self, wanted: AnyOf) -> str:
        groups = stored_groups(wanted, self._utterances.vocabulary)
        return " OR ".join("(" + " AND ".join(f'"{key}"' for key in group) + ")" for group in groups) or '""'

    def _stretches(self, source: Source, threads: dict[int, list[int]], query: Query) -> Iterator[Conversation]:
        if source.origin.channel:
            for parent in threads.get(0, [])[:]:  # a match that has replies brings its thread too
                threads[parent].insert(0, parent)
        for thread, positions in sorted(threads.items()):
            spans = joined(self._span(source, thread, position, query) for position in positions)
            clause = f"{in_thread(thread)} AND position BETWEEN ? AND ? ORDER BY position"
            runs = [run for span in spans if (run := self._utterances.load(source, clause, (thread, *span)))]
            if runs:
                has_heading = thread or source.origin.title
                heading = self._utterances.load(source, "position = ?", (thread or TITLE,)) if has_heading else []
                yield from (Conversation(tuple(run), heading=heading[0] if heading else None) for run in runs)

    def _span(self, source: Source, thread: int, position: int, query: Query) -> tuple[int, int]:
        if not source.origin.channel:
            return max(0, position - query.before), position + query.after
        earliest, latest = positions_of(query.period)
        first, last = (
            self._step(source, thread, position, steps * _CHAT_REACH) for steps in (-query.before, query.after)
        )
        return max(earliest, first), min(latest, last)

    def _step(self, source: Source, thread: int, position: int, steps: int) -> int:
        """The position that many messages later or earlier, or as far as the talk goes."""
        furthest, side, order = ("max", ">", "ASC") if steps > 0 else ("min", "<", "DESC")
        reached = self._database.value(
            f"SELECT {furthest}(position) FROM (SELECT position FROM utterances WHERE source = ?"
            f" AND {in_thread(thread)} AND position {side} ? ORDER BY position {order} LIMIT ?)",
            (source.id, thread, position, abs(steps)),
        )
        return int(reached or position)
