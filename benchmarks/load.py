"""Hold a steady stream of messages and questions against a real server: python -m benchmarks.load"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.rig import Naze
from bot.demo import WORKSPACE
from engine.sources.slack.export import open_export
from engine.sources.slack.message import read_message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from tests.fake_slack import FakeSlack

QUESTION_EVERY = 2  # seconds
QUESTIONS = (
    "なぜ経費精算は面倒なのか?",
    "なぜリモートワークは快適なのか?",
    "なぜ会議は長いのか?",
    "経費精算の印象",
    "いま",
)


def sample_texts(path: Path) -> list[str]:
    with open_export(path) as export:
        records = [record for channel in export.channels for day in channel.days for record in export.records(day)]
    return [record["text"] for record in records if read_message(record, "")]


async def run(path: Path, seconds: int, rate: int, folder: Path) -> dict[str, object]:
    texts, chance = sample_texts(path), random.Random(0)
    acks: list[float] = []
    memory: list[float] = []
    asked: dict[str, float] = {}
    async with FakeSlack() as slack:
        people = [slack.add_user(f"member{number}") for number in range(50)]
        channels = [slack.add_channel(f"channel{number}", people) for number in range(10)]

        async def say(text: str, due: float, *, is_question: bool = False) -> None:
            ts = slack.new_ts()
            if is_question:
                asked[ts] = float(ts)
            await slack.say(chance.choice(channels), chance.choice(people), text, ts=ts)
            acks.append(time.monotonic() - due)  # from when it was due, so that a stalled sender hides nothing

        with Naze(slack, folder) as naze:
            await naze.start()
            await naze.settled()
            began, sending = time.monotonic(), []
            for number in range(seconds * rate):
                due = began + number / rate
                await asyncio.sleep(due - time.monotonic())
                sending.append(asyncio.create_task(say(texts[number % len(texts)], due)))
                if number % (QUESTION_EVERY * rate) == 0:
                    question = f"<@{slack.bot_user}> {chance.choice(QUESTIONS)}"
                    sending.append(asyncio.create_task(say(question, due, is_question=True)))
                if number % rate == 0:
                    memory.append(naze.own_memory())
            unacknowledged = sum(map(bool, await asyncio.gather(*sending, return_exceptions=True)))
            await naze.settled()
            await naze.terminate()
    with Store(naze.data) as store:
        stored = sum(held.messages for held in store.inventory.channels(OPERATOR))
    waits = {post.thread_ts: float(post.ts) - asked[post.thread_ts] for post in slack.posts if post.thread_ts in asked}
    return {
        "messages": seconds * rate,
        "lost": seconds * rate - stored,
        "unacknowledged": unacknowledged,
        "questions": len(asked),
        "unanswered": len(asked) - len(waits),
        "ack_seconds": percentiles(acks),
        "answer_seconds": percentiles(list(waits.values())),
        "memory_mib_by_fifth": [round(float(np.median(part))) for part in np.array_split(memory, 5)],
    }


def percentiles(values: list[float]) -> dict[str, float]:
    return {f"p{rank}": round(float(np.percentile(values, rank)), 3) for rank in (50, 99, 100)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, nargs="?", default=WORKSPACE, help="where the texts come from")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--rate", type=int, default=100, help="messages a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = asyncio.run(run(options.export, options.seconds, options.rate, Path(folder)))
    print(json.dumps(result, indent=2))
    sys.exit(any(result[name] for name in ("lost", "unacknowledged", "unanswered")))


if __name__ == "__main__":
    main()
