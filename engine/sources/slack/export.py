"""A Slack export, zipped or unpacked."""

import json
import re
import time
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, decode, read_bytes, storable, too_large
from engine.sources.slack.message import display_name

LARGEST_EXPORT = 16 * 2**30  # bytes, unpacked
_CHANNEL_LISTS = ("channels.json", "groups.json")  # dms.json and mpims.json are never read
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_Files = dict[str, Callable[[], bytes]]


class ExportedChannel(NamedTuple):
    id: str
    name: str
    days: list[str]


class Export:
    def __init__(self, name: str, files: _Files, zipped: float = 0) -> None:
        self.zipped = zipped  # the date inside a zip file; a folder's dates change when it is copied
        self._name = name
        files = {unicodedata.normalize("NFC", path): read for path, read in files.items() if "__MACOSX" not in path}
        lists = [path for path in files if path.rpartition("/")[2] in _CHANNEL_LISTS]
        if not lists:
            raise NazeError(f"{name} is not a Slack export: it has no channels.json.")
        top = min(lists, key=lambda path: path.count("/")).rpartition("/")[0]
        prefix = f"{top}/" if top else ""
        if any(path.count("/") == prefix.count("/") and not path.startswith(prefix) for path in lists):
            raise NazeError(f"{name} holds more than one Slack export. Unpack it and import the folder.")
        self._files = {path.removeprefix(prefix): read for path, read in files.items() if path.startswith(prefix)}
        self._days: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._files):
            folder, _, file = path.rpartition("/")
            if _DAY.fullmatch(file):
                self._days[folder].append(path)
        users = [user for file in ("org_users.json", "users.json") for user in self._listed(file, "id")]
        self.people = {storable(user["id"]): display_name(user) for user in users}
        self.last_profile_change = max((u["updated"] for u in users if isinstance(u.get("updated"), int)), default=0)
        self.naze = next((u["id"] for u in users if u.get("is_bot") and u.get("name") == "naze"), "")
        self.channels = [
            ExportedChannel(storable(channel["id"]), name, self._days.pop(name, []))
            for file in _CHANNEL_LISTS
            for channel in self._listed(file, "id", "name")
            for name in [unicodedata.normalize("NFC", storable(channel["name"])).strip()]
        ]
        self.unlisted_folders = len(self._days)  # DMs, canvases

    def records(self, path: str) -> list[dict[str, Any]]:
        place = f"{self._name}: {path}"
        try:
            records = json.loads(decode(self._files[path](), place), strict=False)
        except json.JSONDecodeError as error:
            raise NazeError(f"{place}, line {error.lineno}: not JSON ({error.msg}).") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise NazeError(f"{place} cannot be read: {error}.") from error
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise NazeError(f"{place} must be a list of objects, as Slack exports it.")
        return records

    def _listed(self, path: str, *fields: str) -> list[dict[str, Any]]:
        records = self.records(path) if path in self._files else []
        for number, record in enumerate(records, 1):
            if missing := [field for field in fields if not isinstance(record.get(field), str)]:
                raise NazeError(f'{self._name}: entry {number} of {path} has no "{missing[0]}".')
        return records


def is_export(path: Path) -> bool:
    if path.is_dir():
        return any((path / file).is_file() for file in _CHANNEL_LISTS)
    return path.suffix.lower() == ".zip"


@contextmanager
def open_export(path: Path) -> Iterator[Export]:
    if path.is_dir():
        files = [*path.glob("*.json"), *path.glob("*/*.json")]
        yield Export(str(path), {file.relative_to(path).as_posix(): partial(read_bytes, file) for file in files})
        return
    with _open_zip(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".json")]
        # zipfile never unpacks more than a member declares, so the sizes can be trusted.
        if sum(member.file_size for member in members) > LARGEST_EXPORT:
            raise NazeError(f"{path} unpacks to more than {LARGEST_EXPORT // 2**30} GiB. Export shorter periods.")
        if large := next((member for member in members if member.file_size > LARGEST_FILE), None):
            raise too_large(f"{path}: {large.filename}")
        readers: _Files = {_member_path(member): partial(archive.read, member) for member in members}
        yield Export(str(path), readers, min(map(_date_of, members), default=0))


def _date_of(member: zipfile.ZipInfo) -> float:
    """0 for the 1980 that some programs write. An export that was zipped again keeps its oldest date."""
    return time.mktime((*member.date_time, 0, 0, -1)) if member.date_time[0] > 1980 else 0


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise NazeError(f"Cannot open {path} as a zip file: {getattr(error, 'strerror', None) or error}.") from error


def _member_path(member: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, a name is UTF-8 from Slack, or Shift_JIS if Windows zipped it again."""
    name = member.orig_filename
    if not member.flag_bits & 0x800 and not name.isascii():
        name = decode(name.encode("cp437"), "A name in the zip file")
    return name.replace("\\", "/")
