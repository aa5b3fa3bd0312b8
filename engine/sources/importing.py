"""Bring a file or an export into the store. It is read to the end first, so a broken one changes nothing."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.sources import json_lines
from engine.sources.decoding import kind_of
from engine.sources.slack_export import is_export, open_export
from engine.sources.slack_message import read_message
from engine.store.store import Store

Progress = Callable[[int, int], None]  # done, total
_BATCH = 200


@dataclass
class Report:
    unit: str
    found: int = 0
    stored: int = 0  # new or changed
    removed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def import_path(store: Store, path: Path, zone: tzinfo, *, shared: bool, progress: Progress) -> Report:
    if not path.exists():
        raise NazeError(f"{path} does not exist.")
    if is_export(path):
        return _import_export(store, path, progress)
    if kind_of(path) != ".jsonl":
        raise NazeError(f"{path} is neither JSON Lines (.jsonl, .jsonl.gz) nor a Slack export.")
    documents = json_lines.read_documents(path, zone)
    file, report = str(path.resolve()), Report("documents", len(documents))
    for start in range(0, len(documents), _BATCH):
        report.stored += store.documents.put(file, documents[start : start + _BATCH], shared=shared)
        progress(min(start + _BATCH, len(documents)), len(documents))
    report.removed = store.documents.settle(file, (document.id for document in documents), shared=shared)
    return report


def _import_export(store: Store, path: Path, progress: Progress) -> Report:
    report = Report("messages")
    with open_export(path) as export:
        total = sum(len(export.records(day)) for channel in export.channels for day in channel.days)
        naze = store.facts.get("bot_user") or export.naze
        store.messages.name_people(export.people)
        done = 0
        for channel in export.channels:
            store.messages.name_channel(channel.id, channel.name)
            for day in channel.days:
                records = export.records(day)
                messages = [message for record in records if (message := read_message(record, naze))]
                report.found += len(messages)
                report.stored += store.messages.put(channel.id, messages)
                if messages:
                    first, last = (extreme(messages, key=lambda message: float(message.ts)).ts for extreme in (min, max))
                    store.messages.note_export(str(path.resolve()), channel.id, first, last)
                done += len(records)
                progress(done, total)
        report.skipped["notices, empty posts and questions to naze"] = total - report.found
        report.skipped["folders of DMs or canvases"] = export.unlisted_folders
    return report
