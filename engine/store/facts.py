"""Single values that outlive a process, such as the workspace's address."""

from typing import Literal

from engine.store.database import Database

Fact = Literal[
    "workspace_url",
    "team",
    "bot_user",
    "heard_until",
    "dms_read_until",
    "scrubbed",
    "analysis",
    "unanalysed_from",
    "removals",
]


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: Fact) -> str:
        return str(self._database.value("SELECT value FROM facts WHERE name = ?", (name,)) or "")

    def set(self, name: Fact, value: str) -> None:
        self._database.rows("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
