"""How much memory `naze serve` holds on a large store, after answering and charting."""

import asyncio
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.large import CHANNELS
from benchmarks.measuring import NAZE, with_store
from tests.fake_slack import FakeSlack
from tests.slack.harness import environment


class Resident(NamedTuple):
    total: int
    beside_dictionary: int
    peak: int


async def resident_memory(folder: Path, questions: list[str]) -> Resident:
    async with FakeSlack() as slack:
        person = slack.add_user("member")
        for number in range(CHANNELS):  # as if imported: naze is not in them, so it has no history to compare
            slack.add_channel(f"channel-{number}", [person], id=f"C{number:08d}", with_bot=False)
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
            for text in (*questions, "流れ <#C00000000>"):
                await slack.say(here, person, f"<@{slack.bot_user}> {text}")
                await slack.next_post(60)
            await slack.next_post(60)  # the chart
            maps = psutil.Process(server.pid).memory_maps()
            peak = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
        finally:
            server.terminate()
            await server.wait()
    return Resident(sum(m.rss for m in maps), sum(m.rss for m in maps if "unidic" not in m.path), peak)
