"""A copy of the store, made safely beside a running server."""

import tempfile
from pathlib import Path

from engine.errors import NazeError
from engine.store.store import FILE_NAME, Store


def back_up(store: Store, target: Path) -> None:
    """The copy holds no trace of deleted text, and appears whole or not at all."""
    if target.exists():
        raise NazeError(f"{target} already exists. Name a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".naze-backup-") as scratch:
            copy = Path(scratch) / FILE_NAME
            copy.touch(mode=0o600)
            store.database.rows("VACUUM INTO ?", (str(copy),))
            with Store(copy.parent) as copied:
                copied.erase.scrub()
            copy.rename(target)
    except OSError as error:
        raise NazeError(f"Cannot write {target}: {error.strerror}.") from error
