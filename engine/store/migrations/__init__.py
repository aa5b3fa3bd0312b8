"""The steps from an empty file to today's format. A file's `user_version` is how many it has taken.

Never edit or reorder a released step: add another. A step changes the record; `index/rebuild.py` renews the cache.
"""

import sqlite3
from collections.abc import Callable
from importlib.resources import files

from engine.store.migrations.markup import resolve_markup

Migration = Callable[[sqlite3.Connection], None]


def _script(name: str) -> Migration:
    def run(connection: sqlite3.Connection) -> None:
        # One by one, since executescript would commit the transaction that all the steps share.
        for statement in files(__package__).joinpath(name).read_text(encoding="utf-8").split(";\n"):
            connection.execute(statement)

    return run


STORE = (
    _script("store/001_initial.sql"),
    _script("store/002_rebuildable.sql"),
    resolve_markup,
    _script("store/003_sizes.sql"),
    _script("store/004_schedules.sql"),
    _script("store/005_orders.sql"),
    _script("store/006_listings.sql"),
    _script("store/007_presence.sql"),
    _script("store/008_turns.sql"),
    _script("store/009_holds.sql"),
    _script("store/010_links.sql"),
    _script("store/011_names.sql"),
)
LEDGER = (_script("ledger/001_initial.sql"),)
INBOX = (_script("inbox/001_initial.sql"), _script("inbox/002_interruptions.sql"))
