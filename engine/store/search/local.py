"""Searching the SQLite store."""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from engine.arrays import Ints
from engine.period import ALWAYS, Period
from engine.store.database import Database
from engine.store.documents.document import TITLE
from engine.store.index.tokens import AnyOf, stored_groups
from engine.store.index.utterances import Source, Utterances, in_thread, positions_of, ts_of
from engine.store.privacy.audience import Audience, quotable, size_for, visible
from engine.store.search.query import Matches, Reach, joined
from engine.text.conversation import Conversation, Utterance

# For one word, the last stored. So common a word tells little, and older talk is found by the question's others.
_MOST_PLACES, _MOST_MINOR = 10_000, 2000


class LocalSearch:
    name = "SQLite"

    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def match(
        self, audience: Audience, wanted: Sequence[AnyOf], period: Period = ALWAYS, minor: Container[int] = ()
    ) -> Matches:
        readable, parameters = visible(audience)
        bounds = () if period == ALWAYS else positions_of(period)
        within = " AND iif(channel IS NULL, time * 1e6, position) BETWEEN ? AND ?" if bounds else ""
        size, condition = size_for(audience), f"{readable} AND {quotable(audience)}{within}"
        with self._database.transaction(writing=False):
            channels = self._utterances.sources(audience, "channel IS NOT NULL")
            places = [
                self._places(
                    size,
                    condition,
                    (self._expression(one), *parameters, *bounds),
                    _MOST_MINOR if at in minor else _MOST_PLACES,
                )
                for at, one in enumerate(wanted)
            ]
            total = self._database.value(
                f"SELECT total({size}) FROM sources INDEXED BY sources_placed WHERE {readable}", parameters
            )
        return Matches(places, list(map(len, places)), int(total), {s.id: s.origin.name for s in channels})

    def read(self, audience: Audience, places: Ints, reach: Reach, period: Period = ALWAYS) -> list[Conversation]:
        positions: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for _, thread, position, source, _ in sorted(places.tolist()):
            positions[source][thread].append(position)
        among = "id IN (SELECT value FROM json_each(?)) ORDER BY lot"
        with self._database.transaction(writing=False):
            sources = self._utterances.sources(audience, among, (json.dumps(list(positions)),))
            return [run for source in sources for run in self._stretches(source, positions[source.id], reach, period)]

    def _places(self, size: str, condition: str, parameters: tuple[object, ...], most: int) -> Ints:
        # Each column as one string: a tuple for each row would take longer than the search.
        [columns] = self._database.rows(
            "SELECT group_concat(lot), group_concat(thread), group_concat(position), group_concat(source),"
            f" group_concat(size) FROM (SELECT lot, thread, position, source, {size} AS size FROM tokens"
            " CROSS JOIN utterances INDEXED BY utterances_placed ON utterances.id = tokens.rowid"
            " CROSS JOIN sources INDEXED BY sources_placed ON sources.id = source"
            f" WHERE tokens MATCH ? AND {condition} ORDER BY tokens.rowid DESC LIMIT {most})",
            parameters,
        )
        return np.column_stack([np.fromstring(column or "", np.int64, sep=",") for column in columns])

    def _expression(self, wanted: AnyOf) -> str:
        groups = stored_groups(wanted, self._utterances.vocabulary)
        return " OR ".join("(" + " AND ".join(f'"{key}"' for key in group) + ")" for group in groups) or '""'

    def _stretches(
        self, source: Source, threads: dict[int, list[int]], reach: Reach, period: Period
    ) -> Iterator[Conversation]:
        matched = {ts_of(position) for positions in threads.values() for position in positions}
        if source.origin.channel:
            for parent in threads.get(0, [])[:]:  # a match that has replies brings its thread too
                threads[parent].insert(0, parent)
        for thread, positions in sorted(threads.items()):
            spans = joined(self._span(source, thread, position, reach, period) for position in positions)
            runs = [run for span in spans if (run := self._run(source, thread, *span, matched))]
            if runs:
                has_heading, at = thread or source.origin.title, thread or TITLE
                heading = self._utterances.load(source, "position = ?", (at,), matched) if has_heading else []
                yield from (Conversation(tuple(run), heading=heading[0] if heading else None) for run in runs)

    def _run(self, source: Source, thread: int, first: int, last: int, matched: set[str]) -> list[Utterance]:
        if not source.origin.channel:
            return self._utterances.load_lines(source, first, last)
        clause = f"{in_thread(thread)} AND position BETWEEN ? AND ? ORDER BY position"
        return self._utterances.load(source, clause, (thread, first, last), matched)

    def _span(self, source: Source, thread: int, position: int, reach: Reach, period: Period) -> tuple[int, int]:
        if not source.origin.channel:
            return max(0, position - reach.before), position + reach.after
        earliest, latest = positions_of(period)
        first, last = (
            self._step(source, thread, position, steps * reach.in_chat) for steps in (-reach.before, reach.after)
        )
        return max(earliest, first), min(latest, last)

    def _step(self, source: Source, thread: int, position: int, steps: int) -> int:
        """The position that many messages later or earlier, or as far as the talk goes."""
        furthest, side, order = ("max", ">", "ASC") if steps > 0 else ("min", "<", "DESC")
        reached = self._database.value(
            f"SELECT {furthest}(position) FROM (SELECT position FROM utterances WHERE source = ?"
            f" AND {source.quotable} AND {in_thread(thread)} AND position {side} ? ORDER BY position {order} LIMIT ?)",
            (source.id, thread, position, abs(steps)),
        )
        return int(reached or position)
