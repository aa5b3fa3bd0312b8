"""Run the `naze` command as an operator would, so that any build of it can be scored."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.data import EvaluationError, Row


class Naze:
    def __init__(self, stores: Path, why_flags: Sequence[str] = ()) -> None:
        self._command = shlex.split(os.environ.get("NAZE", "")) or [sys.executable, "-m", "bot"]
        self._stores = stores.resolve()
        self._why_flags = why_flags

    def store(self, name: str, source: Path) -> Path:
        """The store of that name, which is imported the first time. An interrupted import is never taken for one."""
        if not (store := self._stores / name).exists():
            shutil.rmtree(partial := self._stores / f"{name}.partial", ignore_errors=True)
            partial.mkdir(parents=True)
            if (done := self._run(partial, ["import", str(source)])).returncode:
                raise EvaluationError(f"naze could not import {source}: {done.stderr.strip()}")
            partial.rename(store)
        return store

    def why(self, store: Path, questions: Sequence[str], settings: Mapping[str, str] | None = None) -> list[Row]:
        return self._each(store, ["why", "--top", "10", *self._why_flags], questions, settings)

    def ask(
        self, store: Path, texts: Sequence[str], flags: Sequence[str], settings: Mapping[str, str] | None = None
    ) -> list[Row]:
        return self._each(store, ["ask", *flags], texts, settings)

    def one(self, store: Path, arguments: Sequence[str]) -> Row:
        return _results(self._run(store, [*arguments, "--json"]), 1)[0]

    def flow(self, conversations: Sequence[Row]) -> list[Row]:
        """naze is given the talk alone, without its labels."""
        with TemporaryDirectory() as folder:
            with (path := Path(folder) / "conversations.jsonl").open("w", encoding="utf-8") as out:
                for conversation in conversations:
                    said = [{k: v for k, v in u.items() if k != "refs"} for u in conversation["utterances"]]
                    print(json.dumps({"id": conversation["id"], "utterances": said}), file=out)
            return _results(self._run(Path(folder), ["flow", "--json", str(path)]), len(conversations))

    def _each(
        self, store: Path, arguments: Sequence[str], texts: Sequence[str], settings: Mapping[str, str] | None
    ) -> list[Row]:
        lines = "".join(" ".join(text.split()) + "\n" for text in texts)
        return _results(self._run(store, [*arguments, "--json", "-"], lines, settings), len(texts))

    def _run(
        self, store: Path, arguments: Sequence[str], stdin: str = "", settings: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, **(settings or {}), "NAZE_DATA": str(store)}
        try:
            return subprocess.run(
                [*self._command, *arguments], input=stdin, capture_output=True, encoding="utf-8", env=environment
            )
        except OSError as error:
            raise EvaluationError(f"Cannot run {shlex.join(self._command)}, which NAZE names: {error}.") from error


def _results(done: subprocess.CompletedProcess[str], expected: int) -> list[Row]:
    """The exit status is not enough: a question that naze cannot read still gives a line, and counts as unanswered."""
    rows = [json.loads(line) for line in done.stdout.split("\n") if line.strip()]
    if len(rows) != expected:
        raise EvaluationError(f"{shlex.join(done.args)} gave {len(rows)} of {expected} results.\n{done.stderr.strip()}")
    sys.stderr.write(done.stderr)
    return rows
