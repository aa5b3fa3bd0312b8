"""Time `naze why --web` on an empty store, with the corpus as pages behind a fake SearXNG. A fifth of them hang.

python -m benchmarks.web DATA
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from evaluation.data import read_cases, read_rows
from tests.sources.fake_web import HANG, FakeWeb, article

Json = dict[str, Any]
_RESULTS = 40
_TARGET_SECONDS = 10


def _search(web: FakeWeb, documents: list[Json], words: list[str]) -> list[str]:
    """Pages that hold the object, those with the impression's stem first. Every fifth result hangs."""
    name, stem = words[0], words[-1][:-1] or words[-1]
    hits = [(number, document) for number, document in enumerate(documents) if name in document["text"]]
    hits.sort(key=lambda hit: (stem not in hit[1]["text"], -hit[1]["text"].count(name)))
    for rank, (number, document) in enumerate(hits[:_RESULTS], 1):
        web.pages[f"/{number}"] = article(document["text"], document.get("title") or "") if rank % 5 else HANG
    return [f"{web.url}/{number}" for number, _ in hits[:_RESULTS]]


def _ask(question: str, searxng: str) -> tuple[float, Json]:
    """The whole command, from a new process with an empty store and cache."""
    inherited = {name: value for name, value in os.environ.items() if name == "NAZE_MODELS" or name[:5] != "NAZE_"}
    with tempfile.TemporaryDirectory() as folder:
        settings = {"NAZE_DATA": folder, "NAZE_WEB": "searxng", "NAZE_SEARXNG_URL": searxng}
        command = [sys.executable, "-m", "bot", "why", "--web", "--json", question]
        start = time.perf_counter()
        done = subprocess.run(command, env=inherited | settings, cwd=folder, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - start, json.loads(done.stdout)


def _is_labelled(quote: Json, question: Json, documents: list[Json]) -> bool:
    """Whether it holds a sentence that the labels give as a reason."""
    source = documents[int(quote["url"].rpartition("/")[2])]
    return any(
        "".join(source["text"][start:end].split()) in "".join(quote["text"].split())
        for reason in question["reasons"]
        for name, start, end in reason
        if name == source["id"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--questions", type=int, default=10, help="how many of the labelled questions to ask")
    options = parser.parse_args()
    documents = [document for path in sorted(options.data.glob("corpus/*.jsonl.gz")) for document in read_rows(path)]
    questions = [case for case in read_cases("why") if case["reasons"]][: options.questions]
    times, answered, right = [], 0, 0
    with FakeWeb() as web:
        web.search = lambda words: _search(web, documents, words)
        for question in questions:
            seconds, answer = _ask(question["question"], web.url)
            quotes = [reason["quotes"][0] for reason in answer["reasons"]]
            marks = [_is_labelled(quote, question, documents) for quote in quotes]
            times.append(seconds)
            answered, right = answered + bool(quotes), right + any(marks)
            print(f"{question['question']}  {seconds:.1f} s")
            for quote, is_labelled in zip(quotes, marks, strict=True):
                print(f"  {'✓' if is_labelled else ' '} {' '.join(quote['text'].split())[:90]}  {quote['url']}")
    print(f"Median {median(times):.1f} s, slowest {max(times):.1f} s.")
    print(f"Of {len(questions)} questions, {answered} got reasons, and {right} a labelled one (✓).")
    sys.exit(max(times) >= _TARGET_SECONDS)


if __name__ == "__main__":
    main()
