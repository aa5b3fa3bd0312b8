"""python -m benchmarks.judge FOLDER COMMAND...: run a command with a judge that records and replays.

Each prompt, which ends with its instructions, is written to FOLDER as NAME.txt. Have a model write NAME.json from
that alone, and run the command again.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from tests.fake_judge import FakeJudge


def main() -> None:
    folder, unanswered = Path(sys.argv[1]), list[str]()
    folder.mkdir(parents=True, exist_ok=True)

    def decide(case: str) -> str:
        path = folder / f"{hashlib.sha256(case.encode()).hexdigest()[:10]}.json"
        if path.exists():
            return path.read_text(encoding="utf-8")
        path.with_suffix(".txt").write_text(case, encoding="utf-8")
        unanswered.append(path.stem)
        return "{}"  # fits no job, so naze goes on with its built-in chooser

    with FakeJudge() as judge:
        judge.decide = decide
        subprocess.run(sys.argv[2:], env=os.environ | {"NAZE_LLM_URL": judge.url}, check=True)
    print(f"{len(unanswered)} of {len(judge.requests)} cases have no answer yet.")


if __name__ == "__main__":
    main()
