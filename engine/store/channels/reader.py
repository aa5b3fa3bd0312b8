"""Reading a channel's talk in order."""

import json
import math
import re
from collections.abc import Iterable

from engine.period import ALWAYS, Period
from engine.store.database import Database
from engine.store.index.utterances import Source, Utterances, in_thread, position_of, positions_of
from engine.store.privacy.audience import Audience
from engine.text.conversation import Conversation, Origin, Utterance


class ChannelReader:
    """A channel that the audience may not read looks like one that does not exist."""

    def __init__(self, database: Database, utterances: Utterances) -> None:
        self._database = database
        self._utterances = utterances

    def channels(self, audience: Audience) -> list[Origin]:
        return [source.origin for source in self._utterances.sources(audience, "channel IS NOT NULL ORDER BY name")]

    def people(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT id, name FROM people"))

    def apps_called(self, name: str) -> list[str]:
        """For the operator: it looks in every channel."""
        return [
            app
            for (app,) in self._database.rows(
                "SELECT DISTINCT speaker FROM utterances WHERE app_name != '' AND ? IN (app_name, speaker)", (name,)
            )
        ]

    def thread(self, audience: Audience, channel: str, ts: str, *, last: int = -1, bots: bool = True) -> Conversation:
        """The thread that holds the message `ts`, parent first; or only its `last` few messages."""
        with self._database.transaction(writing=False):
            if not (source := self._source(audience, channel)):
                return Conversation(())
            find = f"SELECT thread FROM utterances WHERE source = ? AND position = ? AND {source.quotable}"
            root = self._database.value(find, (source.id, position_of(ts))) or position_of(ts)
            parent = self._utterances.load(source, f"{_by(bots)} AND position = ?", (root,))
            latest = f"{_by(bots)} AND {in_thread(root)} ORDER BY position DESC LIMIT ?"
            replies = self._utterances.load(source, latest, (root, last))
        utterances = (*parent, *reversed(replies))
        return Conversation(utterances[-last:] if last > 0 else utterances, ts, parent[0] if parent else None)

    def timeline(
        self,
        audience: Audience,
        channel: str,
        period: Period = ALWAYS,
        *,
        replies: bool = False,
        bots: bool = True,
        last: int = -1,
    ) -> Conversation:
        """The channel's messages in the period, or only the `last` few. Replies count when they were posted."""
        with self._database.transaction(writing=False):
            if not (source := self._source(audience, channel)):
                return Conversation(())
            clause = f"{_by(bots)} AND position BETWEEN ? AND ? AND (? OR thread = 0) ORDER BY position DESC LIMIT ?"
            newest_first = self._utterances.load(source, clause, (*positions_of(period), replies, last))
        return Conversation(tuple(reversed(newest_first)), source.origin.name)

    def sample(self, audience: Audience, channel: str, period: Period, most: int) -> list[Utterance]:
        """People's messages and replies in the period, in order; past `most`, every so many of them."""
        with self._database.transaction(writing=False):
            if not (source := self._source(audience, channel)):
                return []
            among = f"source = ? AND position BETWEEN ? AND ? AND {source.quotable} AND NOT is_bot"
            listed = f"SELECT position FROM utterances WHERE {among}"
            positions = [
                at for (at,) in self._database.rows(f"{listed} ORDER BY position", (source.id, *positions_of(period)))
            ]
            chosen = json.dumps(positions[:: math.ceil(len(positions) / most) or 1])
            return self._utterances.load(
                source, "position IN (SELECT value FROM json_each(?)) ORDER BY position", (chosen,)
            )

    def count_holding(self, audience: Audience, channel: str, period: Period, text: str) -> int:
        """People's messages that hold the text, in either case of ASCII."""
        if not (source := self._source(audience, channel)):
            return 0
        among = f"source = ? AND position BETWEEN ? AND ? AND {source.quotable} AND NOT is_bot"
        literal = re.sub("([!%_])", r"!\1", text)
        count = f"SELECT count(*) FROM utterances WHERE {among} AND text LIKE ? ESCAPE '!'"
        return int(self._database.value(count, (source.id, *positions_of(period), f"%{literal}%")))

    def around(self, audience: Audience, channel: str, ts: str, reach: int) -> Conversation:
        """People's messages on both sides of one."""
        with self._database.transaction(writing=False):
            if not (source := self._source(audience, channel)):
                return Conversation(())
            before = self._utterances.load(
                source, "NOT is_bot AND position < ? ORDER BY position DESC LIMIT ?", (position_of(ts), reach)
            )
            after = self._utterances.load(
                source, "NOT is_bot AND position >= ? ORDER BY position LIMIT ?", (position_of(ts), reach)
            )
        return Conversation((*reversed(before), *after), source.origin.name)

    def outdated(self, audience: Audience, utterances: Iterable[Utterance]) -> list[Utterance]:
        """The messages among them that have been changed, erased or withheld since they were read."""

        def is_current(message: Utterance) -> bool:
            source = self._source(audience, message.origin.channel)
            held = self._utterances.load(source, "position = ?", (position_of(message.ts),)) if source else []
            return any((own.text, own.links) == (message.text, message.links) for own in held)

        return [utterance for utterance in utterances if utterance.origin.channel and not is_current(utterance)]

    def _source(self, audience: Audience, channel: str) -> Source | None:
        return next(iter(self._utterances.sources(audience, "channel = ?", (channel,))), None)


def _by(bots: bool) -> str:
    """Bots are left out before any limit is applied, or a flood of theirs would hide what people said."""
    return "TRUE" if bots else "NOT is_bot"
