"""How much the store holds."""

from typing import NamedTuple

from engine.store.database import Database
from engine.store.index.utterances import MICROSECONDS
from engine.store.privacy.audience import Audience, quotable, visible
from engine.store.privacy.presence import QUOTABLE, Hold


class ChannelSummary(NamedTuple):
    channel: str
    name: str
    messages: int
    first: float | None
    last: float | None
    is_member: bool
    is_complete: bool
    is_archived: bool
    is_archived_unseen: bool
    withheld: int  # of its messages, those for the terminal only
    unsorted_forwards: int  # of those, the ones whose forwards may be previews


class Inventory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def channels(self, audience: Audience) -> list[ChannelSummary]:
        condition, parameters = visible(audience)
        rows = self._database.rows(
            f"SELECT channel, name, count(position), min(position) * 1.0 / {MICROSECONDS},"
            f" max(position) * 1.0 / {MICROSECONDS}, memberships.source IS NOT NULL, "
            " coalesce(is_complete OR is_archived, 0), coalesce(is_archived, 0), coalesce(is_archived_unseen, 0),"
            f" count(position) FILTER (WHERE NOT ({QUOTABLE})), count(*) FILTER (WHERE hold = {Hold.MAY_BE_PREVIEW})"
            " FROM sources"
            " LEFT JOIN memberships ON memberships.source = sources.id LEFT JOIN utterances ON "
            f"utterances.source = sources.id AND {quotable(audience)}"
            f" WHERE channel IS NOT NULL AND {condition} GROUP BY channel ORDER BY name",
            parameters,
        )
        holdings = (ChannelSummary(*row) for row in rows)
        return [held for held in holdings if held.messages or (held.is_member and not held.is_archived_unseen)]

    def exports(self) -> dict[str, bool]:
        """Each file, and whether it was shared."""
        rows = self._database.rows("SELECT file, max(is_shared) FROM exports GROUP BY file ORDER BY file")
        return {file: bool(is_shared) for file, is_shared in rows}

    def forgotten(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM forgotten ORDER BY name")]
