"""Find the stretches of talk around a query's matches."""

import json
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from engine.period import ALWAYS
from engine.store.audience import Audience, visible
from engine.store.database import Database
from engine.store.keys import AnyOf, stored_groups
from engine.store.query import Query, Talk
from engine.store.utterances import MICROSECONDS, TITLE, Source, Utterances, in_thread, positions_of
from engine.text.conversation import Conversation

_Match = tuple[int, int, int]  # source, thread, position
_CHAT_REACH = 4  # messages for each line of a document
_TYPICAL_PAUSE = 60 * MICROSECONDS  # stands in for one utterance, where positions are times
_NEAR = 4


class Search:
    name = "SQLite"

    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def find(self, audience: Audience, query: Query) -> Talk:
        with self._database.transaction(writing=False):
            matches = self._matches(audience, query, query.anchor)
            chosen = matches
            if len(matches) > query.limit:
                hints = [self._matches(audience, query, hint) for hint in query.hints]
                chosen = _choose(matches, hints, query.limit)
            places: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
            for source, thread, position in sorted(chosen):
                places[source][thread].append(position)
            among = "id IN (SELECT value FROM json_each(?)) ORDER BY name, channel, file"
            stretches = [
                stretch
                for source in self._utterances.sources(among, (json.dumps(list(places)),))
                for stretch in self._stretches(source, places[source.id], query)
            ]
        return Talk(stretches, len(matches) - len(chosen))

    def _matches(self, audience: Audience, query: Query, wanted: AnyOf) -> list[_Match]:
        groups = [" AND ".join(f'"{key}"' for key in group) for group in stored_groups(wanted, self._utterances.vocabulary)]
        if not groups:
            return []
        condition, parameters = visible(audience)
        if query.period != ALWAYS:
            condition += " AND iif(channel IS NULL, time * 1e6, position) BETWEEN ? AND ?"
            parameters += positions_of(query.period)
        return self._database.rows(
            "SELECT source, thread, position FROM postings"
            " CROSS JOIN utterances ON utterances.id = postings.rowid"
            f" CROSS JOIN sources ON sources.id = source WHERE postings MATCH ? AND {condition}",
            (" OR ".join(f"({group})" for group in groups), *parameters),
        )

    def _stretches(self, source: Source, threads: dict[int, list[int]], query: Query) -> Iterator[Conversation]:
        if source.origin.channel:
            for parent in threads.get(0, [])[:]:  # a match that has replies brings its thread too
                threads[parent].insert(0, parent)
        for thread, positions in sorted(threads.items()):
            spans = self._spans(source, thread, positions, query)
            clause = f"{in_thread(thread)} AND position BETWEEN ? AND ? ORDER BY position"
            runs = [run for span in spans if (run := self._utterances.load(source, clause, (thread, *span)))]
            if runs:
                has_heading = thread or source.origin.title
                heading = self._utterances.load(source, "position = ?", (thread or TITLE,)) if has_heading else []
                yield from (Conversation(tuple(run), heading=heading[0] if heading else None) for run in runs)

    def _spans(self, source: Source, thread: int, positions: list[int], query: Query) -> list[list[int]]:
        """The ranges of positions around the matches, joined where they touch."""
        spans: list[list[int]] = []
        for position in positions:
            if source.origin.channel:
                earliest, latest = positions_of(query.period)
                first = max(earliest, self._step(source, thread, position, -query.before * _CHAT_REACH))
                last = min(latest, self._step(source, thread, position, query.after * _CHAT_REACH))
            else:
                first, last = max(0, position - query.before), position + query.after
            if spans and first <= spans[-1][1] + 1:
                spans[-1][1] = last
            else:
                spans.append([first, last])
        return spans

    def _step(self, source: Source, thread: int, position: int, steps: int) -> int:
        """The position that many messages later or earlier, or as far as the talk goes."""
        furthest, side, order = ("max", ">", "ASC") if steps > 0 else ("min", "<", "DESC")
        reached = self._database.value(
            f"SELECT {furthest}(position) FROM (SELECT position FROM utterances WHERE source = ?"
            f" AND {in_thread(thread)} AND position {side} ? ORDER BY position {order} LIMIT ?)",
            (source.id, thread, position, abs(steps)),
        )
        return int(reached or position)


def _choose(matches: list[_Match], hints: list[list[_Match]], limit: int) -> list[_Match]:
    """Mostly the matches nearest to the hints, newest first; then an even sample of the others."""
    weighted = [(sorted(hint), 1 / math.log(3 + len(hint))) for hint in hints if hint]  # a rare hint says more
    nearness = [sum(weight * _nearness(match, hint) for hint, weight in weighted) for match in matches]
    order = sorted(reversed(range(len(matches))), key=lambda at: -nearness[at])
    near = [at for at in order[: limit * 5 // 6] if nearness[at]]
    others, room = order[len(near) :], limit - len(near)
    return [matches[at] for at in near + [others[n * len(others) // room] for n in range(room)]]


def _nearness(match: _Match, hint: list[_Match]) -> float:
    at = bisect_left(hint, match)
    gaps = [abs(other[2] - match[2]) for other in hint[max(0, at - 1) : at + 1] if other[:2] == match[:2]]
    distance = min(gaps, default=float("inf")) / (_TYPICAL_PAUSE if match[2] > _TYPICAL_PAUSE else 1)
    return 1 / (1 + distance) if distance <= _NEAR else 0.0
