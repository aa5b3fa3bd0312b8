"""Whether `naze ask` understands what members of a fictional company type."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from evaluation.data import Row, read_cases
from evaluation.figures import Marks, Statistic, total
from evaluation.matching import fold
from evaluation.task import Task

_NOW = "2026-04-22T12:00"
_CHANNELS = ("general", "dev", "sales", "random", "keiei")
_THREAD = "1776819600.000100"
_PLACES = {"dm": [], "channel": ["--channel", "dev"], "thread": ["--channel", "dev", "--thread", _THREAD]}
_SPARE = 12  # characters that a subject may have beyond the labelled words


class Requests(Task):
    statistics: ClassVar[Mapping[str, Statistic]] = {"mistimed": total}

    def load(self) -> list[Row]:
        return read_cases("requests")

    def run(self) -> list[Row]:
        with TemporaryDirectory() as folder:
            _write_export(export := Path(folder) / "export.zip")
            store = self.naze.store("requests", export)
        replies: dict[int, Row] = {}
        for place, flags in _PLACES.items():
            typed = {at: case["text"] for at, case in enumerate(self.cases) if case["place"] == place}
            replies.update(zip(typed, self.naze.ask(store, [*typed.values()], ["--now", _NOW, *flags]), strict=True))
        return [replies[at] for at in range(len(self.cases))]

    def baseline(self) -> list[Row]:
        """Always the commonest job, with no details."""
        [(job, _)] = Counter(job for case in self.cases for job in case["jobs"]).most_common(1)
        reply: Row = {"job": job, "subject": None, "channels": [], "since": None, "until": None, "time": None}
        return [reply] * len(self.cases)

    def mark(self, case: Row, reply: Row) -> Marks:
        return {
            "job": [reply["job"] in case["jobs"]],
            "whole": [_is_understood(case, reply)],
            "mistimed": [reply["time"] not in (None, case["time"])] if "time" in case else [],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        if not _is_understood(case, reply):
            yield str(case)
            yield f"  read as { ({key: value for key, value in reply.items() if value and key != 'quotes'}) }"


def _is_understood(case: Row, reply: Row) -> bool:
    subject, meant = fold(reply["subject"] or ""), fold(case.get("subject", ""))
    return (
        reply["job"] in case["jobs"]
        and all(reply[slot] == case[slot] for slot in ("since", "until", "time") if slot in case)
        and (reply["job"] != "digest" or {*reply["channels"]} == {*case.get("channels", [])})
        and (not meant or (meant in subject and len(subject) <= len(meant) + _SPARE))
    )


def _write_export(path: Path) -> None:
    """The workspace only gives the channels their names, and each a thread."""
    thread = [
        {
            "type": "message",
            "user": f"U{n % 3}",
            "text": f"在庫連携の{n + 1}件目を確認しました",
            "ts": f"{float(_THREAD) + 60 * n:.6f}",
            "thread_ts": _THREAD,
        }
        for n in range(12)
    ]
    channels = [{"id": f"C{n:08}", "name": name} for n, name in enumerate(_CHANNELS)]
    with zipfile.ZipFile(path, "w") as export:
        export.writestr("users.json", "[]")
        export.writestr("channels.json", json.dumps(channels))
        for name in _CHANNELS:
            export.writestr(f"{name}/2026-04-22.json", json.dumps(thread))
