"""Print each of naze's figures beside its baseline's, with 95% bootstrap intervals."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.command import Naze
from evaluation.data import Data, EvaluationError, Row, read_rows
from evaluation.figures import Figure
from evaluation.task import Task, case_name
from evaluation.tasks import TASKS

_KEPT_STORES = Path("build/evaluation")


def main(arguments: Sequence[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _parser()
    options = parser.parse_intermixed_args(arguments[:split])
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder. docs/evaluation.md says what DATA holds.")
    if unknown := [typed for typed in options.tasks if not _named(typed)]:
        parser.error(f"There is no task {unknown[0]}. The tasks are {', '.join(TASKS)}.")
    try:
        only = {name for path in options.only for name in _case_names(path)} if options.only else None
    except (OSError, ValueError) as error:
        parser.error(f"Cannot read --only: {error}.")
    status = 0
    with TemporaryDirectory() as scratch:
        data, naze = Data(options.data), Naze(_KEPT_STORES if options.keep else Path(scratch), arguments[split + 1 :])
        for name in dict.fromkeys(name for typed in options.tasks for name in _named(typed)) or TASKS:
            try:
                _report(name, TASKS[name](data, naze, name.partition(":")[2], only), options.json, options.show)
            except EvaluationError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m evaluation",
        description=__doc__,
        epilog="NAZE names the command to score. Flags after -- go to `naze why`.",
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder that holds the text")
    parser.add_argument("tasks", nargs="*", default=[], metavar="TASK", help=f"by default all: {', '.join(TASKS)}")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each task")
    parser.add_argument("--show", action="store_true", help="also print each of naze's replies beside its labels")
    parser.add_argument("--keep", action="store_true", help=f"keep the stores in {_KEPT_STORES}, and use those there")
    parser.add_argument(
        "--only", type=Path, action="append", metavar="FILE", help="score only the questions or ids in this file"
    )
    return parser


def _named(typed: str) -> list[str]:
    return [name for name in TASKS if typed in (name, name.partition(":")[0])]


def _case_names(path: Path) -> list[str]:
    if path.suffix == ".jsonl":
        return [case_name(case) for case in read_rows(path)]
    return path.read_text(encoding="utf-8").splitlines()


def _report(name: str, task: Task, as_json: bool, show: bool) -> None:
    if show:
        for case, reply in zip(task.cases, task.replies, strict=True):
            for line in task.show(case, reply):
                print(line, file=sys.stderr if as_json else sys.stdout)
    ours, plain = task.figures(task.replies), task.figures(task.baseline())
    if as_json:
        figures = {figure: {"naze": _row(ours[figure]), "baseline": _row(plain[figure])} for figure in ours}
        print(json.dumps({"task": name, "figures": figures}), flush=True)
    else:
        print(*_table(name, ours, plain), "", sep="\n", flush=True)


def _row(figure: Figure) -> Row:
    interval = figure.interval and [round(end, 3) for end in figure.interval]
    return {"value": round(figure.value, 3), "interval": interval, "cases": figure.cases}


def _table(name: str, ours: dict[str, Figure], plain: dict[str, Figure]) -> Iterator[str]:
    yield f"{name:18}" + "".join(f"{side:>10}  {'95%':16}{'n':>4}" for side in ("naze", "baseline"))
    for figure in ours:
        yield f"  {figure:16}{_cells(ours[figure])}{_cells(plain[figure])}"


def _cells(figure: Figure) -> str:
    if figure.interval is None:
        return f"{'–':>10}  {'':16}{0:4}"
    digits = 0 if figure.value >= 100 else 3
    low, high = figure.interval
    return f"{figure.value:10.{digits}f}  {f'[{low:.{digits}f}, {high:.{digits}f}]':16}{figure.cases:4}"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
