"""Pages fetched in the last day, kept on disk."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from engine.period import DAY
from engine.store.documents.document import Document

_MOST_PAGES = 1000


class PageCache:
    """A cache that cannot be read or written is only a miss."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> Document | None:
        with suppress(OSError, ValueError, TypeError):
            if time.time() - (path := self._path(name)).stat().st_mtime < DAY:
                return Document(*json.loads(path.read_bytes()))
        return None

    def put(self, name: str, document: Document) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._path(name).write_text(json.dumps(document))

    def prune(self) -> None:
        with suppress(OSError):
            for rank, path in enumerate(sorted(self._folder.iterdir(), key=lambda path: -path.stat().st_mtime)):
                if rank >= _MOST_PAGES or time.time() - path.stat().st_mtime >= DAY:
                    path.unlink()

    def _path(self, name: str) -> Path:
        return self._folder / hashlib.sha256(name.encode()).hexdigest()
