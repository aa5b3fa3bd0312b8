"""Slack's messages in other forms than an export. They lack the lists that say which channels are private."""

import re
from collections.abc import Collection
from pathlib import Path

DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
CHANNEL_LISTS = ("channels.json", "groups.json")  # dms.json and mpims.json are never read
_DUMP = re.compile(r"[CDG][0-9A-Z]{3,}(?:-[\d.]+)?\.json(?:\.gz)?|slackdump\.sqlite")
_MESSAGE = re.compile(rb'"type"\s*:\s*"message"'), re.compile(rb'"ts"\s*:\s*"\d{9,}\.\d{6}"')
_WHOLE = "Import the whole export: its zip file, or the folder that holds channels.json."
_DUMPED = (
    "a dump of Slack's messages, as slackdump or a script writes it, and not an export. "
    "Import the zip file from Slack's Import/Export Data page, or one made with `slackdump export`."
)


def described(names: Collection[str]) -> str:
    """What files of these names are, and what to give instead; empty if they are not Slack's."""
    if any(map(DAY.fullmatch, names)):
        return f"only a part of a Slack export, without its list of channels. {_WHOLE}"
    return _DUMPED if any(map(_DUMP.fullmatch, names)) else ""


def lookalike(path: Path) -> str:
    """The same for a file, or for a folder that holds no documents."""
    files = [file for file in path.glob("[!.]*") if file.is_file()] if path.is_dir() else [path]
    if any(not file.name.endswith((".json", ".json.gz", ".sqlite")) for file in files):
        return ""
    if not any(file.name in CHANNEL_LISTS or _holds_messages(file) for file in files):
        return ""
    for folder in path.resolve().parents[:2]:
        if any((folder / name).is_file() for name in CHANNEL_LISTS):
            return f"only a part of a Slack export. Import the whole of it: {folder}."
    return described([file.name for file in files]) or _DUMPED


def _holds_messages(file: Path) -> bool:
    if file.suffix != ".json":
        return bool(_DUMP.fullmatch(file.name))
    try:
        with file.open("rb") as opened:
            opening = opened.read(2**16)
    except OSError:  # whoever reads it reports this
        return False
    return all(mark.search(opening) for mark in _MESSAGE)
