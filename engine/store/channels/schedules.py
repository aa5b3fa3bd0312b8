"""Which channels get a digest, and when."""

import json
from typing import NamedTuple

from engine.store.database import Database


class Schedule(NamedTuple):
    channel: str
    covers: tuple[str, ...]
    days: str
    minute: int
    owner: str
    reported_until: float


class Schedules:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Schedule]:
        rows = self._database.rows("SELECT * FROM schedules ORDER BY channel")
        return [Schedule(channel, tuple(json.loads(covers)), *rest) for channel, covers, *rest in rows]

    def put(self, schedule: Schedule) -> None:
        record = (schedule.channel, json.dumps(schedule.covers), *schedule[2:])
        # A changed schedule goes on from its last digest, so no day is missed or told twice.
        change = "covers = ?2, days = ?3, minute = ?4, owner = ?5"
        self._database.rows(
            f"INSERT INTO schedules VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET {change}", record
        )

    def mark_reported(self, channel: str, until: float) -> None:
        self._database.rows(
            "UPDATE schedules SET reported_until = max(reported_until, ?) WHERE channel = ?", (until, channel)
        )

    def stop(self, channel: str) -> bool:
        return bool(self._database.rows("DELETE FROM schedules WHERE channel = ? RETURNING 1", (channel,)))
