"""What the operator has had forgotten, in a file of its own, which restoring a backup leaves alone."""

import hashlib
import secrets
from pathlib import Path
from typing import Literal, NamedTuple

from engine.store.database import Database
from engine.store.migrations import LEDGER

FILE_NAME = "forgotten.sqlite3"  # not naze.sqlite3*, which a restore removes
Kind = Literal["person", "channel", "file", "reopened"]  # the last is an archived channel that came into use again


class Order(NamedTuple):
    token: str
    kind: Kind
    target: str
    name: str  # a channel's; for a file, the fingerprint of what was imported from it afterwards
    asked_as: str
    is_undone: bool


def fingerprint(name: str) -> str:
    """Recognises a person's or a file's name without spelling it."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest() if name else ""


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE_NAME, LEDGER, "PRAGMA synchronous = FULL")

    def add(self, kind: Kind, target: str, name: str = "", asked_as: str = "", *, is_undone: bool = False) -> Order:
        order = Order(secrets.token_hex(16), kind, target, name, fingerprint(asked_as), is_undone)
        self.database.rows("INSERT OR REPLACE INTO orders VALUES (?, ?, ?, ?, ?, ?)", order)
        return order

    def allow_contents(self, file: str, contents: str) -> None:
        """The order to forget this file, if there is one, spares these contents, which were imported since."""
        self.database.rows(
            "UPDATE orders SET name = ? WHERE kind = 'file' AND target = ?", (contents, fingerprint(file))
        )

    def orders(self) -> list[Order]:
        return [Order(*row) for row in self.database.rows("SELECT * FROM orders ORDER BY rowid")]

    def asked_as(self, kind: Kind, typed: str) -> list[str]:
        """The targets that were forgotten under this name, which the store no longer knows."""
        find = "SELECT target FROM orders WHERE kind = ? AND asked_as = ? AND asked_as != ''"
        return [target for (target,) in self.database.rows(find, (kind, fingerprint(typed)))]
