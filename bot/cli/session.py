"""What the commands share: the settings, the open store, and reading their arguments."""

import json
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.settings import Settings, load_settings
from bot.stores import open_store
from bot.views.formatting import Formatter
from engine.errors import NazeError
from engine.period import Period
from engine.store.privacy.audience import OPERATOR, Audience
from engine.store.store import FILE_NAME, Store


@dataclass(frozen=True)
class Session:
    settings: Settings
    store: Store

    @property
    def formatter(self) -> Formatter:
        return Formatter(self.store.read.people(), self.settings.zone, time.time())

    def channel(self, name: str) -> str:
        """The id of the channel with this name or id."""
        channels, wanted = (
            self.store.read.channels(OPERATOR),
            unicodedata.normalize("NFC", name.lstrip("#＃")),
        )
        found = [origin.channel for origin in channels if wanted in (origin.name, origin.channel)]
        if len(found) > 1:
            raise NazeError(f"Several channels are called {wanted}. Give one's id: {', '.join(found)}.")
        if not found:
            raise NazeError(f"The store has no channel {wanted}. `naze status` lists those it has.")
        return found[0]

    def thread(self, name: str, ts: str | None) -> str:
        """The ts, once that channel is found to have such a message."""
        from engine.sources.slack.message import TS

        if ts and not (
            TS.fullmatch(ts) and self.store.read.thread(OPERATOR, self.channel(name), ts, last=1).utterances
        ):
            raise NazeError(f"{name} has no message with the ts {ts}. A ts looks like 1584960010.342900.")
        return ts or ""

    def audience(self, channels: Sequence[str] | None) -> Audience:
        return OPERATOR.within(frozenset(map(self.channel, channels))) if channels else OPERATOR

    def period(self, since: datetime | None, until: datetime | None) -> Period:
        if any(day and not 1900 < day.year < 3000 for day in (since, until)):
            raise NazeError("--since and --until take years from 1901 to 2999.")
        if since and until and since > until:
            raise NazeError("--since is later than --until.")
        return Period.of_days(since and since.date(), until and until.date(), self.settings.zone)


@contextmanager
def open_session(settings: Settings | None = None, *, must_exist: bool = False) -> Iterator[Session]:
    settings = settings or load_settings()
    if must_exist and not (settings.data / FILE_NAME).exists():
        raise NazeError(f"There is no store in {settings.data.resolve()}. Set NAZE_DATA to the server's data folder.")
    with open_store(settings) as store:
        yield Session(settings, store)


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False), flush=True)


def check_suffix(path: Path | None, suffixes: Sequence[str]) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise NazeError(f"-o takes a file that ends in {' or '.join(suffixes)}.")


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise NazeError(f"Cannot write {path}: {error.strerror}.") from error
