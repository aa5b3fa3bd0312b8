"""Bring files and exports into the stores. Each is read to the end first, so a broken one changes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.progress import Progress, silently
from engine.sources.decoding import identity_of, kind_of
from engine.sources.files.columns import TableOptions
from engine.sources.files.documents import KINDS, read_documents
from engine.sources.files.talk.reading import is_recorded
from engine.sources.files.unread import advice_for
from engine.sources.slack.export import Export, is_export, open_export
from engine.sources.slack.revisions import read_histories
from engine.store.channels.messages import Sharing
from engine.store.documents.document import DocumentStore
from engine.store.store import Store


@dataclass
class Report:
    unit: str
    found: int = 0
    stored: int = 0  # new or changed
    removed: int = 0
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


def importable(path: Path, passed_over: Counter[str]) -> Iterator[Path]:
    """The file or export itself, or those in a folder. Other files in a folder are counted by kind."""
    if not path.exists():
        raise NazeError(f"{path} does not exist.")
    if is_export(path) or (path.is_file() and (kind_of(path) in KINDS or is_recorded(path))):
        yield path
    elif path.is_dir():
        yield from _inside(path, passed_over)
    else:
        otherwise = f"If it is plain text, name it .txt. naze takes a Slack export, a folder, or {', '.join(KINDS)}."
        raise NazeError(f"naze cannot import {path}. {advice_for(kind_of(path)) or otherwise}")


def _inside(folder: Path, passed_over: Counter[str]) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise NazeError(f"Cannot read {folder}: {error.strerror}.") from error
    for entry in entries:
        if entry.name.startswith((".", "~$", "__MACOSX")) or (entry.is_symlink() and entry.is_dir()):
            passed_over["hidden, temporary or linked"] += 1
        elif kind_of(entry) == ".json" and entry.is_file() and not (is_export(entry) or is_recorded(entry)):
            passed_over[".json (name it to import it)"] += 1  # few of these hold documents
        elif is_export(entry) or (entry.is_file() and kind_of(entry) in KINDS):
            yield entry
        elif entry.is_dir():
            yield from _inside(entry, passed_over)
        else:
            passed_over[kind_of(entry) or "without a suffix"] += 1


@dataclass(frozen=True)
class Importer:
    store: Store
    documents: DocumentStore
    zone: tzinfo
    shared: bool = False
    options: TableOptions = field(default_factory=TableOptions)
    superseded: Sequence[DocumentStore] = ()  # where an earlier import of the same file may lie

    def bring_in(self, path: Path, progress: Progress = silently) -> Report:
        if is_export(path):
            with open_export(path) as export:
                report = self._export(export, identity_of(path), progress)
        else:
            report = self._documents(path, progress)
        self.store.forget.note_import(identity_of(path), is_shared=self.shared)
        return report

    def _documents(self, path: Path, progress: Progress) -> Report:
        contents = read_documents(path, self.zone, self.options)
        stored, removed = self.documents.replace(
            identity_of(path), contents.documents, shared=self.shared, progress=progress
        )
        for other in self.superseded:
            other.forget(identity_of(path))
        return Report("document", len(contents.documents), stored, removed, contents.notes, contents.skipped)

    def _export(self, export: Export, file: str, progress: Progress) -> Report:
        report, messages = Report("message"), self.store.messages
        histories, extent = read_histories(export, self.store.facts.get("bot_user") or export.naze)
        total = sum(history.records for history in histories)
        if not total:
            raise NazeError(f"{file} holds no messages of any channel. Export a period in which people posted.")
        made_after = max(extent.last, extent.last_change)
        messages.name_people(export.people, made_after)
        done = spoken = 0
        sharing = Sharing.SHARED if self.shared else Sharing.TERMINAL
        for channel, history in zip(export.channels, histories, strict=True):
            is_kept = messages.name_channel(channel.id, channel.name, is_current=False, as_of=made_after)
            report.removed += history.erase_deleted(self.store, file, extent) if is_kept else 0
            for records, day in history.messages():
                done, spoken = done + records, spoken + len(day)
                if is_kept and (day := [message for message in day if not history.is_gone(message)]):
                    first, last = (extreme(day, key=lambda m: float(m.ts)).ts for extreme in (min, max))
                    messages.note_export(file, channel.id, first, last, sharing)
                    report.found += len(messages.keepable(channel.id, day))
                    report.stored += messages.put(channel.id, day, export=sharing)
                progress(done, total)
            self.store.memberships.revise(channel.id)
            if messages.is_left(channel.id):
                report.notes.append(
                    f"Left out #{channel.name}: naze was removed from it, or it is gone from Slack. To import it, "
                    f"invite naze again, or run: naze forget --undo --channel {channel.id}"
                )
        report.skipped["excluded, forgotten, deleted or past the retention period"] = spoken - report.found
        report.skipped += sum((history.skipped for history in histories), export.skipped)
        return report
