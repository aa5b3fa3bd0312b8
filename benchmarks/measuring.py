"""Timing whole processes, and the floor that they are compared with."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import fugashi
import psutil

NAZE = [sys.executable, "-m", "bot"]
MEBIBYTE = 2**20


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: int  # the peak over all its processes, with shared pages counted once


def with_store(folder: Path) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("NAZE")} | {
        "NAZE_DATA": str(folder)
    }


def cost_of(command: Sequence[str | Path], environment: dict[str, str] | None = None) -> Cost:
    before, began, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                top = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_full_info().pss for p in (top, *top.children(recursive=True))))
                process.wait(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak)


def wall_of(command: Sequence[str | Path], environment: dict[str, str] | None = None) -> float:
    began = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def answer_times(command: Sequence[str], questions: list[str], environment: dict[str, str] | None) -> list[float]:
    """The time between one line of output and the next. A first, extra question warms the process."""
    asked = "\n".join(["なぜ朝は眠いのか", *questions]) + "\n"
    arguments = [*command, "why", "--json", "-"]
    with subprocess.Popen(arguments, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(asked.encode())
        process.stdin.close()
        return [later - earlier for earlier, later in pairwise(time.perf_counter() for _ in process.stdout)]


@cache
def _tagger() -> fugashi.Tagger:
    return fugashi.Tagger("-Owakati")


def floor_cpu(texts: list[str]) -> float:
    """Bare fugashi, splitting the texts into words on one core."""
    parse, began = _tagger().parse, time.process_time()
    for text in texts:
        parse(text)
    return time.process_time() - began
