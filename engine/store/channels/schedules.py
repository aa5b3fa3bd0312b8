"""Which channels and members get a digest, when, and how far each has been reported."""

import json
from enum import StrEnum, auto
from typing import Any, NamedTuple

from engine.store.database import Database

_SET = "channel, covers, days, minute, owner, reported_until, set_at"


class Obstacle(StrEnum):
    """The values are stored."""

    UNREADABLE = auto()  # some of its readers may not read a channel that it covers
    NOT_JOINED = auto()  # naze no longer reads a channel that it covers
    REFUSED = auto()  # by Slack
    FAILED = auto()  # making it raised an error

    @property
    def is_of_access(self) -> bool:
        """Whether its end can be seen without trying to post."""
        return self in (Obstacle.UNREADABLE, Obstacle.NOT_JOINED)


class Trouble(NamedTuple):
    obstacle: Obstacle
    error: str
    since: float
    is_owner_told: bool


class Schedule(NamedTuple):
    channel: str  # where it is posted
    covers: tuple[str, ...]  # empty for all that its owner is in at the time
    days: str
    minute: int
    owner: str
    reported_until: float
    set_at: float = 0
    id: int = 0
    failures: int = 0  # since the last report
    trouble: Trouble | None = None

    @property
    def is_personal(self) -> bool:
        return self.channel.startswith("D")

    def is_like(self, other: "Schedule") -> bool:
        """Whether setting one changes the other."""
        return (self.channel, self.days, set(self.covers)) == (other.channel, other.days, set(other.covers))


class Schedules:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Schedule]:
        """The oldest first."""
        columns = f"{_SET}, id, failures, obstacle, error, troubled_since, is_owner_told"
        return list(map(_schedule, self._database.rows(f"SELECT {columns} FROM schedules ORDER BY id")))

    def put(self, schedule: Schedule) -> Schedule | None:
        """Add it or, if there is one like it, give that its time and owner. Returns that one as it was."""
        with self._database.transaction() as connection:
            earlier = next(filter(schedule.is_like, self.all()), None)
            if not earlier:
                record = (schedule.channel, json.dumps(schedule.covers), *schedule[2:7])
                connection.execute(f"INSERT INTO schedules ({_SET}) VALUES (?, ?, ?, ?, ?, ?, ?)", record)
            elif earlier.minute != schedule.minute:
                # It goes on from its last digest, so no day is missed or told twice.
                connection.execute(
                    "UPDATE schedules SET minute = ?, owner = ?, set_at = ?, obstacle = NULL WHERE id = ?",
                    (schedule.minute, schedule.owner, schedule.set_at, earlier.id),
                )
            return earlier

    def stop(self, schedule_id: int) -> None:
        self._database.rows("DELETE FROM schedules WHERE id = ?", (schedule_id,))

    def mark_reported(self, schedule_id: int, until: float) -> None:
        self._database.rows(
            "UPDATE schedules SET reported_until = max(reported_until, ?), failures = 0, obstacle = NULL WHERE id = ?",
            (until, schedule_id),
        )

    def count_failure(self, schedule_id: int) -> None:
        self._database.rows("UPDATE schedules SET failures = failures + 1 WHERE id = ?", (schedule_id,))

    def note_obstacle(self, schedule_id: int, obstacle: Obstacle | None, error: str, now: float) -> None:
        """The same obstacle again changes nothing, so that its owner is told once."""
        self._database.rows(
            "UPDATE schedules SET obstacle = ?1, error = ?2, troubled_since = ?3, is_owner_told = 0"
            " WHERE id = ?4 AND obstacle IS NOT ?1",
            (obstacle and obstacle.value, error, now, schedule_id),
        )

    def mark_owner_told(self, schedule_id: int) -> None:
        self._database.rows("UPDATE schedules SET is_owner_told = 1 WHERE id = ?", (schedule_id,))


def _schedule(row: tuple[Any, ...]) -> Schedule:
    channel, covers, *plain, obstacle, error, since, is_told = row
    trouble = Trouble(Obstacle(obstacle), error, since, bool(is_told)) if obstacle else None
    return Schedule._make((channel, tuple(json.loads(covers)), *plain, trouble))
