"""How quickly `naze serve` answers through Slack on a store of a given size, and how much memory it then holds."""

import asyncio
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.large import channel_id
from benchmarks.measuring import NAZE, with_store
from tests.fake_slack import FakeSlack
from tests.slack.harness import environment


class Served(NamedTuple):
    seconds: list[float]  # from each question to its answer
    resident: int
    beside_dictionary: int
    peak: int


async def served(folder: Path, channels: int, questions: list[str]) -> Served:
    async with FakeSlack() as slack:
        person, seconds = slack.add_user("member"), []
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
            for text in (questions[0], *questions, "流れ <#C00000000>"):  # the first warms the process
                began = time.perf_counter()
                await slack.say(here, person, f"<@{slack.bot_user}> {text}")
                await slack.next_post(60)
                seconds.append(time.perf_counter() - began)
            await slack.next_post(60)  # the chart
            maps = psutil.Process(server.pid).memory_maps()
            peak = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
        finally:
            server.terminate()
            await server.wait()
    return Served(seconds[1:-1], sum(m.rss for m in maps), sum(m.rss for m in maps if "unidic" not in m.path), peak)
