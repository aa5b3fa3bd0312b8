"""How quickly `naze serve` answers through Slack on a store of a given size, and how much memory it then holds."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.large import channel_id
from benchmarks.measuring import NAZE, with_store
from tests.fake_slack import FakeSlack
from tests.slack.harness import environment

_CHART_WITHIN = 0.3  # seconds; it is drawn before the words are posted


class Served(NamedTuple):
    seconds: dict[str, list[float]]  # by job: from each request to its last post
    resident: int
    beside_dictionary: int
    peak: int


async def served(folder: Path, channels: int, requests: Mapping[str, list[str]]) -> Served:
    async with FakeSlack() as slack:
        person, seconds = slack.add_user("member"), dict[str, list[float]]()
        for number in range(channels):  # imported and shared: naze is not in them, so it has no history to compare
            slack.add_channel(f"channel-{number}", [person], id=channel_id(number), with_bot=False)
        here = slack.add_channel("here", [person])
        server = await asyncio.create_subprocess_exec(
            *NAZE,
            "serve",
            "--port",
            "0",
            env=with_store(folder) | environment(slack, folder),
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            await slack.connected(60)
            for job, texts in requests.items():
                times = [await _time_of(slack, here, person, text) for text in (texts[0], *texts)]
                seconds[job] = times[1:]  # the first warms the process
            maps = psutil.Process(server.pid).memory_maps()
            peak = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
        finally:
            server.terminate()
            await server.wait()
    return Served(seconds, sum(m.rss for m in maps), sum(m.rss for m in maps if "unidic" not in m.path), peak)


async def _time_of(slack: FakeSlack, channel: str, person: str, text: str) -> float:
    """To the words of the reply, and to its chart if one follows."""
    began = time.perf_counter()
    await slack.say(channel, person, f"<@{slack.bot_user}> {text}")
    await slack.next_post(60)
    ended = time.perf_counter()
    with suppress(AssertionError):  # the fake says so when no post comes
        await slack.next_post(_CHART_WITHIN)
        ended = time.perf_counter()
    return ended - began
