"""Stands in for naze under score.py, and has each case answered by the fold that never saw it.

NAZE="python -m training.routed WORK" score.py why
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    work, command, *flags, source = sys.argv[1:]
    routes = json.loads((Path(work) / f"{command}-folds.json").read_text())
    cases = (sys.stdin.read() if source == "-" else Path(source).read_text(encoding="utf-8")).splitlines()
    folds = [routes.get(case if source == "-" else json.loads(case)["id"], 0) for case in cases]
    results = {}
    for fold in set(folds):
        own = [case for case, its in zip(cases, folds, strict=True) if its == fold]
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch) / "cases.jsonl").write_text(text := "\n".join(own) + "\n", encoding="utf-8")
            arguments = [sys.executable, "-m", "bot", command, *flags, source if source == "-" else str(file)]
            environment = os.environ | {"NAZE_MODELS": str(Path(work) / f"fold-{fold}")}
            done = subprocess.run(
                arguments, input=text, stdout=subprocess.PIPE, encoding="utf-8", env=environment, check=True
            )
        results[fold] = iter(done.stdout.split("\n"))
    for fold in folds:
        print(next(results[fold]))


if __name__ == "__main__":
    main()
