"""A real `naze serve` process, pointed at the fake Slack."""

import asyncio
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import aiohttp

from tests.slack.harness import environment


class Naze:
    def __init__(self, slack: Any, folder: Path) -> None:
        self.data = folder / "data"
        self.log = folder / "serve.log"
        self._slack = slack
        self._folder = folder
        self._port = 0
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    async def start(self) -> None:
        """Returns once it has opened its socket."""
        await self._slack.drop_sockets()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        inherited = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME", "TMPDIR")}
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "bot", "serve", "--port", str(self._port)],
                env=inherited | environment(self._slack, self.data) | {"PYTHONPATH": str(Path(__file__).parents[1])},
                cwd=self._folder,  # away from any .env
                stdout=log,
                stderr=log,
            )
        await self._slack.connected(120)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    async def terminate(self) -> int:
        assert self._process
        self._process.terminate()
        return await asyncio.to_thread(self._process.wait, 60)

    async def health(self) -> dict[str, Any]:
        async with aiohttp.request("GET", f"http://127.0.0.1:{self._port}/healthz") as response:
            return dict(await response.json())

    async def settled(self, timeout: float = 300) -> None:
        """Until it has been caught up, with empty queues, for a second."""
        async with asyncio.timeout(timeout):
            calm = 0
            while calm < 5:
                state = await self.health()
                calm = calm + 1 if state["ok"] and state["caught_up"] and not any(state["queue"].values()) else 0
                await asyncio.sleep(0.2)

    def own_memory(self) -> float:
        """Resident MiB, without mapped files such as the dictionary. Linux only."""
        assert self._process
        return int(Path(f"/proc/{self._process.pid}/status").read_text().split("RssAnon:")[1].split()[0]) / 1024


async def until(condition: Callable[[], object], timeout: float = 300) -> None:
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(0.05)
