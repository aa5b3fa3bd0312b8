"""Replay an export through every fault at once, against real processes: python -m benchmarks.faults EXPORT"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from benchmarks.rig import Naze, until
from bot.requests.schedules import DAILY
from bot.slack.api import Json
from engine.digest.digest import digest_of
from engine.period import DAY, Period
from engine.sources.importing import Importer
from engine.sources.slack.export import open_export
from engine.sources.slack.message import read_message
from engine.store.channels.schedules import Schedule
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from tests.fake_slack import FakeSlack

QUESTIONS = ("なぜVimは便利なのか?", "なぜ経費精算は面倒なのか?", "設定の印象", "いま")
READS = ("conversations.history", "conversations.replies", "conversations.members", "users.list", "users.conversations")
MUST_BE_ZERO = (
    "rows_differing",
    "index_terms_differing",
    "unanswered",
    "digests_lost",
    "digests_of_nothing",
    "posted_twice",
    "unplanned_exits",
    "errors",
)
ZONE = ZoneInfo("Asia/Tokyo")
_SHUFFLED = 40  # messages whose events are sent in any order
_DIGEST_EVERY = 5  # kills


class Replay:
    def __init__(self, slack: Any, naze: Naze, seed: int) -> None:
        self.slack = slack
        self.naze = naze
        self.chance = random.Random(seed)
        self.counts: Counter[str] = Counter()
        self.questions: list[tuple[str, str | None]] = []  # where each answer belongs: channel and thread
        self.has_stories: dict[str, bool] = {}  # by each digest's channel: whether there was anything to tell
        self.channels: list[str] = []
        self.silent = slack.add_channel("silent", [])

    def load(self, path: Path) -> list[tuple[str, Json]]:
        """Set up the export's people and channels, and return its messages in order."""
        with open_export(path) as export:
            for person, name in export.people.items():
                self.slack.add_user(name, id=person)
            self.channels = [self.slack.add_channel(c.name, export.people, id=c.id) for c in export.channels]
            messages = [(c.id, record) for c in export.channels for day in c.days for record in export.records(day)]
        held = {(channel, record["ts"]) for channel, record in messages}
        for channel, record in messages:
            if (channel, parent := record.get("thread_ts", record["ts"])) not in held:  # older than the export
                self.slack.add_history(channel, {"subtype": "tombstone", "user": "USLACKBOT", "ts": parent})
        return sorted(messages, key=lambda message: float(message[1]["ts"]))

    async def life(self, number: int, messages: list[tuple[str, Json]]) -> None:
        """One process, from its start to its kill -9. What follows the kill is said while naze is down."""
        self.slack.history_order = ("newest", "oldest")[number % 2]
        await self.start()
        self.inject()
        size = max(1, min(_SHUFFLED, len(messages) // 8))
        batches = [messages[at : at + size] for at in range(0, len(messages), size)]
        dropped_at, killed_at = sorted(self.chance.sample(range(len(batches) // 3, len(batches)), 2))
        for at, batch in enumerate(batches):
            sending = asyncio.create_task(self.send(batch, asks=at % 4 == 0 or at == killed_at))
            await asyncio.sleep(self.chance.uniform(0, 0.05))
            if at == dropped_at and number % 2:
                self.counts["dropped_sockets"] += 1
                await self.slack.drop_sockets()
            if at == killed_at:
                await self.kill(number, float(batch[-1][1]["ts"]))
            await sending
        self.slack.heal()  # a start that cannot reach Slack exits, which is not under test

    async def start(self) -> None:
        self.slack.on_post = lambda post: None
        await self.naze.start()

    def inject(self) -> None:
        for method in (*self.chance.sample(READS, 2), "chat.postMessage"):
            self.slack.fail(method, status=429)
        self.slack.fail(self.chance.choice(READS), status=self.chance.choice((500, 503)), times=3)
        self.slack.fail("chat.postMessage", status=502, takes_effect=self.chance.random() < 0.7)

    async def kill(self, number: int, replayed_until: float) -> None:
        """At any moment, or at the worst: when Slack has a post and naze does not know it yet."""
        self.counts["unplanned_exits"] += not self.naze.is_running
        if number % _DIGEST_EVERY == 2:
            await self.digest(f"quiet{number}", [self.silent], replayed_until)
            await self.digest(f"digest{number}", self.channels, replayed_until)
        elif number % 3 == 0:
            self.slack.on_post = lambda post: self.naze.kill()
            await self.send([], asks=True)
            await until(lambda: not self.naze.is_running)
        self.counts["kills_during_a_post"] += not self.naze.is_running
        self.counts["kills"] += 1
        self.naze.kill()

    async def digest(self, name: str, covers: list[str], replayed_until: float) -> None:
        """Have one fall due, and kill naze as it is posted. With nothing to tell, it is only marked as reported."""
        slack, since = self.slack, replayed_until - 7 * DAY
        channel = slack.add_channel(name, [])
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as truth:  # from Slack, not from naze's store
            for covered in covers:
                records = list(slack.channels[covered].messages.values())
                truth.messages.put(covered, filter(None, (read_message(r, slack.bot_user) for r in records)))
            self.has_stories[channel] = bool(
                digest_of(truth, OPERATOR, covers, Period(since, time.time()), ZONE).stories
            )
        slack.on_post = lambda post: self.naze.kill() if post.channel == channel else None
        with Store(self.naze.data) as store:
            store.schedules.put(Schedule(channel, tuple(covers), DAILY, 0, "", since))
            await until(
                lambda: (
                    not self.naze.is_running
                    or all(s.reported_until > since for s in store.schedules.all() if s.channel == channel)
                )
            )

    async def send(self, batch: list[tuple[str, Json]], *, asks: bool) -> None:
        slack, chance = self.slack, self.chance
        with slack.withholding() as events:
            for channel, record in batch:
                slack.add_history(channel, record)
                events.append({**record, "type": "message", "channel": channel, "channel_type": "channel"})
            if asks:
                channel, person = chance.choice(self.channels), slack.add_user(f"asker{len(self.questions)}")
                ts = await slack.say(channel, person, f"<@{slack.bot_user}> {chance.choice(QUESTIONS)}")
                self.questions.append((channel, ts))
        repeats = [event for event in events if chance.random() < 0.15]
        events += repeats
        chance.shuffle(events)
        # An event that is not acknowledged is never sent again, so only the history can supply it.
        outcomes = await asyncio.gather(*map(slack.send_event, events), return_exceptions=True)
        self.counts["duplicate_events"] += len(repeats)
        self.counts["undelivered_events"] += sum(isinstance(outcome, AssertionError) for outcome in outcomes)

    def posts(self) -> dict[str, int]:
        texts = Counter((post.channel, post.thread_ts) for post in self.slack.posts if not post.file)
        digests = Counter((is_due, bool(texts[channel, None])) for channel, is_due in self.has_stories.items())
        refusals = Counter(body["error"] for _, body in self.slack.refusals)
        return {
            "undelivered_events": self.counts["undelivered_events"] + len(self.slack.missed),
            "http_429": refusals["ratelimited"],
            "http_5xx": refusals["internal_error"],
            "questions": len(self.questions),
            "unanswered": sum(not texts[place] for place in self.questions),
            "digests_due": len(self.has_stories),
            "digests_posted": digests[True, True],
            "digests_silent": digests[False, False],
            "digests_lost": digests[True, False],
            "digests_of_nothing": digests[False, True],
            "posted_twice": sum(count > 1 for count in texts.values()),
        }


def contents(store: Store) -> tuple[set[object], set[object]]:
    """Every message with its analysis, and how many messages the index lists for each term."""
    rows: set[object] = {
        (origin.channel, u.ts, u.thread, u.speaker, u.is_bot, u.text, u.sentences, u.reactions)
        for origin in store.read.channels(OPERATOR)
        for u in store.read.timeline(OPERATOR, origin.channel, replies=True).utterances
    }
    store.database.rows("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, tokens, row)")
    return rows, set(store.database.rows("SELECT term, doc FROM temp.terms"))


async def run(path: Path, folder: Path, kills: int, seed: int = 0) -> dict[str, int]:
    async with FakeSlack() as slack:
        slack.page_size, slack.ack_timeout = 200, 1
        with Naze(slack, folder) as naze:
            replay = Replay(slack, naze, seed)
            messages = replay.load(path)
            for number in range(kills):
                await replay.life(
                    number, messages[len(messages) * number // kills : len(messages) * (number + 1) // kills]
                )
            await replay.start()
            await naze.settled()
            replay.counts["unplanned_exits"] += bool(await naze.terminate())
    with Store(naze.data) as served, Store(folder / "clean") as clean:
        Importer(clean, clean.documents, ZONE).bring_in(path)
        (rows, terms), (clean_rows, clean_terms) = contents(served), contents(clean)
    return {
        "replayed": len(messages),
        "stored": len(rows),
        "rows_differing": len(rows ^ clean_rows),
        "index_terms_differing": len(terms ^ clean_terms),
        "errors": naze.log.read_text().count("Could not answer"),
        **replay.counts,
        **replay.posts(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        result = asyncio.run(run(options.export, Path(folder), options.kills, options.seed))
        if has_failed := any(result[name] for name in MUST_BE_ZERO):
            print((Path(folder) / "serve.log").read_text(), file=sys.stderr)
    print(json.dumps(result | {"seconds": round(time.monotonic() - began)}, indent=2))
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
