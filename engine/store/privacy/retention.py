"""The operator's rules for which Slack messages are kept."""

import time
from dataclasses import dataclass

from engine.period import DAY


@dataclass(frozen=True)
class Retention:
    days: int | None = None
    excluded: frozenset[str] = frozenset()  # channels, by id or name

    @property
    def oldest(self) -> float:
        return max(0.0, time.time() - self.days * DAY) if self.days else 0.0

    def exclusion(self, *names: str) -> str:
        """The first of a channel's ids and names that is excluded, or nothing."""
        return next((name for name in names if name in self.excluded), "")


KEEP_ALL = Retention()
