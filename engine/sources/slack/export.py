"""A Slack export, zipped or unpacked."""

import json
import re
import time
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import NazeError
from engine.sources.decoding import LARGEST_FILE, decode, kind_of, read_bytes, storable, too_large
from engine.sources.slack.lookalikes import CHANNEL_LISTS, DAY, described, lookalike
from engine.sources.slack.message import display_name

LARGEST_EXPORT = 16 * 2**30  # bytes, unpacked
_WORKSPACES = "teams"  # Enterprise Grid keeps each in a folder here, with lists of its own
_ALTERED_DAY = re.compile(r"/\d{4}-\d\d-\d\d[^/]+\.json$")  # such as a copy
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
        prefix = _top_of(files, name)
        self._files = {path.removeprefix(prefix): read for path, read in files.items() if path.startswith(prefix)}
        self._days: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._files):
            folder, _, file = path.rpartition("/")
            if DAY.fullmatch(file):
                self._days[folder].append(path)
        if not self._days and (other := described([path.rpartition("/")[2] for path in self._files])):
            raise NazeError(f"{name} is {other}")
        teams = {f"{_WORKSPACES}/{path.split('/')[1]}/" for path in self._files if path.startswith(f"{_WORKSPACES}/")}
        self._homes = ["", *sorted(teams)]
        users = [user for _, user in self._in_each_home(("org_users.json", "users.json"), "id")]
        self.people = {storable(user["id"]): name for user in users if (name := display_name(user)) != user["id"]}
        self.last_profile_change = max((u["updated"] for u in users if isinstance(u.get("updated"), int)), default=0)
        self.naze = next((u["id"] for u in users if u.get("is_bot") and u.get("name") == "naze"), "")
        self.channels = self._channels()
        self.skipped = Counter(map(_cause_of_skipping, self._days))
        self.skipped["files that are named like a day, but not YYYY-MM-DD.json"] = sum(
            bool(_ALTERED_DAY.search(path)) for path in self._files
        )

    def _in_each_home(self, files: tuple[str, ...], *fields: str) -> list[tuple[str, dict[str, Any]]]:
        return [(home, entry) for home in self._homes for file in files for entry in self._listed(home + file, *fields)]

    def _channels(self) -> list[ExportedChannel]:
        """Each takes its folders out of `_days`. One that several workspaces share is listed by each."""
        listed = [
            (home, storable(entry["id"]), unicodedata.normalize("NFC", storable(entry["name"])).strip())
            for home, entry in self._in_each_home(CHANNEL_LISTS, "id", "name")
        ]
        channels = {id_: ExportedChannel(id_, name, []) for _, id_, name in listed}
        for home, id_, name in listed:
            channels[id_].days.extend(self._days.pop(home + name, []))
        owners: dict[tuple[str, str], set[str]] = defaultdict(set)
        for home, id_, name in listed:
            for spelling in (id_, *_spellings(name)):
                owners[home, _folded(spelling)].add(id_)
        for folder in list(self._days):
            above, slash, name = folder.rpartition("/")
            # Never a guess between two, since one of them may be private.
            if len(ids := owners[above + slash, _folded(name)] or owners["", _folded(name)]) == 1:
                channel = channels[min(ids)]
                if owners[above + slash, _folded(name)] or not channel.days:
                    channel.days.extend(self._days.pop(folder))
        for channel in channels.values():
            channel.days.sort(key=lambda path: path.rpartition("/")[2])
        return list(channels.values())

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


def _top_of(files: _Files, name: str) -> str:
    """The folder that the export was zipped in, with its slash."""
    tops = set()
    for path in files:
        *folders, file = path.split("/")
        if file in CHANNEL_LISTS:
            tops.add("".join(f"{f}/" for f in (folders[:-2] if folders[-2:-1] == [_WORKSPACES] else folders)))
    if not tops:
        other = described([path.rpartition("/")[2] for path in files])
        advice = "not a Slack export: it has no channels.json. If it holds documents, unpack it and import the folder."
        raise NazeError(f"{name} is {other or advice}")
    if len(tops) > 1:
        raise NazeError(f"{name} holds more than one Slack export. Unpack it and import each.")
    return tops.pop()


def _spellings(name: str) -> Iterator[str]:
    """What a folder's name becomes when a program takes it for another encoding."""
    yield name
    for encoding in ("utf-8", "cp932", "euc_jp"):
        with suppress(UnicodeError):
            yield _unflagged(name.encode(encoding))
            yield name.encode(encoding).decode("cp437")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _cause_of_skipping(folder: str) -> str:
    name = folder.rpartition("/")[2]
    if name.startswith("mpdm-") or (name.startswith("D") and name.isupper()):
        return "folders of DMs"
    if name.startswith(("FC:", "FC_")):
        return "folders of comments on canvases and lists"
    return f'folder that no list of channels names ("{storable(folder)}")'


def is_export(path: Path) -> bool:
    """Or what may be taken for one, which `open_export` explains."""
    return _is_unpacked(path) or (path.is_file() and kind_of(path) == ".zip") or bool(lookalike(path))


def _is_unpacked(path: Path) -> bool:
    return any(any(path.glob(home + file)) for home in ("", f"{_WORKSPACES}/*/") for file in CHANNEL_LISTS)


@contextmanager
def open_export(path: Path) -> Iterator[Export]:
    if _is_unpacked(path):
        files = [
            file
            for depth in ("", "*/", f"{_WORKSPACES}/*/", f"{_WORKSPACES}/*/*/")
            for file in path.glob(f"{depth}*.json")
        ]
        yield Export(str(path), {file.relative_to(path).as_posix(): partial(read_bytes, file) for file in files})
        return
    if other := lookalike(path):
        raise NazeError(f"{path} is {other}")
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
    name = member.orig_filename
    if not member.flag_bits & 0x800:
        name = _unflagged(name.encode("cp437"))
    return name.replace("\\", "/")


def _unflagged(name: bytes) -> str:
    """Without the UTF-8 flag, a name is UTF-8 from Slack, or Shift_JIS if Windows zipped it again."""
    try:
        return name.decode()
    except UnicodeError:
        return name.decode("cp932", "backslashreplace").replace("\\x", "%")
