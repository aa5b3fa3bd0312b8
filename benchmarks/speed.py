"""python -m benchmarks.speed DATA [PART...]: naze beside its floor and its peers, in one run and one table."""

import asyncio
import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import TypeVar

import numpy as np

from benchmarks.large import Recombiner, Workspaces, channel_id, long_messages, pasted_logs, write_export
from benchmarks.measuring import MEBIBYTE, NAZE, Cost, answer_times, cost_of, floor_cpu, wall_of, with_store
from benchmarks.peers import text_tiler
from benchmarks.served import served
from bot.demo import QUESTIONS, WORKSPACE
from bot.views.terminal import counted
from engine.flow.flow import flow_of
from engine.saliency.history import REACH
from engine.saliency.model import salient_now
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import conversation_of
from evaluation.data import WORKSPACES, read_cases
from training.data import Record, read_records

Rows = Iterator[tuple[str, str, str]]  # the work, the measurement, and how it compares
WORST_QUESTIONS = [
    "なぜ仕事は好きなのか",
    "なぜ映画はいいのか",
    "なぜ日本は多いのか",
    "なぜ時間はないのか",
    "なぜ人は楽しいのか",
]
_WEEK = ["--channel", "channel-0", "--since", "2026-04-13", "--until", "2026-04-19"]
_SIZES = ((20, 15_000), (500, 1_000_000))  # channels and messages
_SAMPLED = 5  # one text in so many
_Result = TypeVar("_Result")
_BARE_START = "import fugashi, numpy, scipy.sparse; fugashi.Tagger()"
_EMPTY_FIGURE = (
    "import sys, matplotlib_fontja, matplotlib.figure as m; f = m.Figure((12, 7.2));"
    "f.add_subplot().set_title('話題の流れ'); f.savefig(sys.argv[1])"
)


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self._texts = [record["text"] for path in sorted((data / "corpus").iterdir()) for record in read_records(path)]
        self._questions = [case["question"] for case in read_cases("why") if case["reasons"]] + WORST_QUESTIONS
        self._peers = [sys.executable, "-m", "benchmarks.peers", str(work / "bm25")]

    def corpus(self) -> Rows:
        cost, floor = self._import
        yield "The floor: bare fugashi on the corpus", f"{floor:.1f} s of CPU", "1×"
        yield (
            "Import",
            f"{cost.cpu:.1f} s of CPU, {cost.wall:.1f} s, {cost.memory / MEBIBYTE:,.0f} MiB",
            f"{cost.cpu / floor:.2f}× the floor",
        )
        peer = cost_of([*self._peers, "import", self._data / "corpus"])
        yield (
            "Import, bm25s",
            f"{peer.cpu:.1f} s of CPU, {peer.memory / MEBIBYTE:,.0f} MiB",
            f"{peer.cpu / floor:.2f}× the floor",
        )
        yield self._answers("Why", NAZE, "corpus")
        yield self._answers("Why, bm25s", self._peers, "corpus")
        yield "Why, bm25s: quality", self._score("why", self._peers), ""

    def tenfold(self) -> Rows:
        Recombiner(self._texts).write_corpus(self._work / "texts", 10)
        cost = cost_of([*NAZE, "import", self._work / "texts"], with_store(self._work / "tenfold"))
        yield (
            "Import, ten times the text",
            f"{cost.wall:.0f} s, {cost.memory / MEBIBYTE:,.0f} MiB",
            f"{cost.wall / self._import[0].wall:.1f}× as long",
        )
        yield self._answers("Why, ten times the text", NAZE, "tenfold")

    def flow(self) -> Rows:
        said = [u for record in read_records(self._data / "flow/chats.jsonl.gz") for u in record["utterances"]]
        yield from self._arriving(said)
        (talk := self._work / "talk.jsonl").write_text(json.dumps({"id": "talk", "utterances": said[:830]}))
        commands = [*NAZE, "flow", str(talk), "-o"], [sys.executable, "-c", _EMPTY_FIGURE]
        chart, empty = np.median(
            [[wall_of([*command, self._work / "out.png"]) for command in commands] for _ in range(7)], axis=0
        )
        yield "A chart of 830 utterances, whole command", f"{chart:.2f} s", f"{chart / empty:.2f}× an empty figure"

        def analyse(count: int) -> float:
            return _fastest(lambda: flow_of(conversation_of([(u["speaker"], u["text"], None) for u in said[:count]])))

        tile, short, long = text_tiler(), analyse(1000), analyse(10_000)
        peer = _fastest(lambda: tile([u["text"] for u in said[:1000]]))
        yield "Flow analysis, 1,000 utterances", f"{short:.3f} s", f"{peer / short:.0f}× faster than MiniLM"
        yield "Flow analysis, 10,000 utterances", f"{long:.2f} s", f"{long / short:.1f}× as long"
        yield "Flow, MiniLM TextTiling", f"{peer:.1f} s for 1,000; {self._score('topics:chats', self._peers)}", ""

    def start(self) -> Rows:
        environment = with_store(self._work / "demo")
        cost_of([*NAZE, "import", WORKSPACE], environment)
        commands = [*NAZE, "why", QUESTIONS[0]], [sys.executable, "-c", _BARE_START]
        own, bare = np.median([[wall_of(command, environment) for command in commands] for _ in range(21)], axis=0)
        yield (
            "`naze why` on the demo, whole command",
            f"{own:.2f} s",
            f"{own / bare:.2f}× starting Python with numpy, scipy.sparse and a tagger",
        )

    def digest(self) -> Rows:
        for messages, weeks in ((60_000, 5), (60_000, 1), (80_000, 5), (80_000, 1)):
            digest = partial(cost_of, [*NAZE, "digest", *_WEEK], with_store(self._workspace(1, messages, 7 * weeks)))
            cost, floor = self._beside_floor(digest, lambda cost: cost.cpu, 5)
            yield (
                f"A week's digest of a channel with {messages:,} messages in {counted(weeks, 'week')}, whole command",
                f"{cost.cpu:.1f} s of CPU, {cost.memory / MEBIBYTE:,.0f} MiB",
                f"{cost.cpu / floor:.2f}× the floor",
            )

    def long(self) -> Rows:
        inputs = {
            "500 messages of 4,000 characters": long_messages(
                [one for one in self._texts if len(one) > 800], 500, 4000
            ),
            "1,500 pasted logs": pasted_logs(1500, 4000),
        }
        for number, (name, texts) in enumerate(inputs.items()):
            write_export(export := self._work / f"long-{number}", list(texts))
            cost_of([*NAZE, "import", export], environment := with_store(self._work / f"long-{number}-store"))
            for job, flags in (("digest", []), ("flow", ["-o", str(self._work / "out.png")])):
                cost = cost_of([*NAZE, job, *_WEEK, *flags], environment)
                yield f"`naze {job}` on {name}", f"{cost.cpu:.1f} s of CPU, {cost.memory / MEBIBYTE:,.0f} MiB", ""

    def terminal(self) -> Rows:
        for job, texts in _requests().items():
            asked = [[*NAZE, "ask", text.replace(f"<#{channel_id(0)}>", "#channel-0")] for text in texts[:7]]
            few, many = (
                median(wall_of(command, with_store(self._workspace(*size, 365))) for command in asked)
                for size in _SIZES
            )
            yield (
                f"`naze ask`, {job}: 15,000 messages, and a million",
                f"{few:.2f} s and {many:.2f} s",
                f"{many / few:.1f}×",
            )

    def serve(self) -> Rows:
        small, large = (asyncio.run(served(self._workspace(*size, 365), size[0], _requests())) for size in _SIZES)
        for job in small.seconds:
            few, many = (np.percentile(own.seconds[job], 95) for own in (small, large))
            yield (
                f"Through Slack, {job}: 15,000 messages, and a million",
                f"p95 {few:.2f} s and {many:.2f} s",
                f"{many / few:.1f}×",
            )
        yield (
            "`naze serve` on that million",
            f"{large.resident / MEBIBYTE:,.0f} MiB resident, {large.peak / MEBIBYTE:,.0f} at the peak",
            f"{large.beside_dictionary / MEBIBYTE:,.0f} MiB beside the dictionary",
        )

    def _workspace(self, channels: int, messages: int, days: int) -> Path:
        if not (folder := self._work / f"{channels}-{messages}-{days}").exists():
            with Store(folder) as store:
                Workspaces(sorted(self._data.glob("slack/*.zip")), self._work).fill(store, channels, messages, days)
        return folder

    def _beside_floor(
        self, work: Callable[[], _Result], size: Callable[[_Result], float], runs: int
    ) -> tuple[_Result, float]:
        """The run of median ratio, with its floor. That is sampled around each run, since a machine's speed drifts."""
        sample = self._texts[::_SAMPLED]
        scale = sum(map(len, self._texts)) / sum(map(len, sample))
        floors, results = [scale * floor_cpu(sample)], []
        for _ in range(runs):
            results.append(work())
            floors.append(scale * floor_cpu(sample))
        paired = zip(results, map(mean, pairwise(floors)), strict=True)
        return sorted(paired, key=lambda pair: size(pair[0]) / pair[1])[runs // 2]

    @cached_property
    def _import(self) -> tuple[Cost, float]:
        def afresh() -> Cost:
            shutil.rmtree(folder := self._work / "corpus", ignore_errors=True)
            return cost_of([*NAZE, "import", self._data / "corpus"], with_store(folder))

        return self._beside_floor(afresh, lambda cost: cost.cpu, 3)

    def _answers(self, name: str, command: list[str], store: str) -> tuple[str, str, str]:
        ask = partial(answer_times, command, self._questions, with_store(self._work / store))
        times, floor = self._beside_floor(ask, mean, 3)
        unit = floor * 250_000 / sum(map(len, self._texts))
        middle, high = np.mean(times), np.percentile(times, 95)
        return (
            name,
            f"mean {middle:.3f} s, p95 {high:.3f} s",
            f"{middle / unit:.2f}× and {high / unit:.2f}× the floor's 250,000 characters",
        )

    def _arriving(self, said: list[Record]) -> Rows:
        """Store a message, and bring its timeline's saliency up to date. The two lengths take turns."""
        messages = [
            Message(f"{1_600_000_000 + at}.000100", u["text"], u["speaker"]) for at, u in enumerate(said[:10_100])
        ]
        times: dict[int, list[float]] = {100: [], 10_000: []}
        with Store(self._work / "rolling") as store:
            for length in times:
                store.messages.put(str(length), messages[10_000 - length : 10_000])
            for message in messages[10_000:]:
                for length, spent in times.items():
                    began = time.perf_counter()
                    store.messages.put(str(length), [message])
                    salient_now(store.read.timeline(OPERATOR, str(length), last=REACH))
                    spent.append(time.perf_counter() - began)
        early, late = map(median, times.values())
        yield "One arriving message, at utterance 10,000", f"{1000 * late:.1f} ms", f"{late / early:.2f}× that at 100"

    def _score(self, task: str, command: list[str]) -> str:
        arguments = [sys.executable, "-m", "evaluation", str(self._data), task, "--json"]
        output = subprocess.run(
            arguments, env=os.environ | {"NAZE": shlex.join(command)}, capture_output=True, check=True
        ).stdout
        figures = list(json.loads(output)["figures"].items())[:3]
        return ", ".join(f"{name} {figure['naze']['value']:.2f}" for name, figure in figures)


def _requests() -> dict[str, list[str]]:
    """By job. Charts and digests are of one channel's weeks."""
    weeks = [
        f"<#{channel_id(0)}> 2026/{month}/{day}〜2026/{month}/{day + 6}"
        for month in (1, 2, 3)
        for day in (1, 8, 15, 22)
    ]
    return {
        "why": [case["question"] for workspace in WORKSPACES for case in read_cases(f"slack-{workspace}")][::6],
        "answer": [case["question"] for case in read_cases("answer")][::3],
        "impressions": [f"{case['object']}の評判は?" for case in read_cases("impressions")],
        "flow": [f"流れ {week}" for week in weeks],
        "digest": [f"ダイジェスト {week}" for week in weeks],
    }


def _fastest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def main() -> None:
    for package in ("bot", "engine"):  # as an installed copy is, and as the libraries are
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    with tempfile.TemporaryDirectory(prefix="naze-bench-") as work:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(work))
        print("| Work | Measured | Ratio |\n|---|---|---|")
        for part in sys.argv[2:] or ("corpus", "tenfold", "start", "flow", "digest", "long", "terminal", "serve"):
            for row in getattr(bench, part)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
