"""Ask a real server about a real workspace, and check that each request gets one reply and logs no error.

python -m benchmarks.replies EXPORT [QUESTIONS.jsonl]
"""

import argparse
import asyncio
import json
import sys
import tempfile
from collections import Counter
from datetime import UTC
from pathlib import Path
from typing import Any

from benchmarks.rig import Naze, until
from engine.sources.importing import Importer
from engine.sources.slack.export import open_export
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.terms import terms_of
from tests.fake_slack import FakeSlack

_KEYWORDS = 300


def commonest_terms(export: Path, folder: Path) -> list[str]:
    with Store(folder) as store:
        Importer(store, store.documents, UTC).bring_in(export)
        talks = (store.read.timeline(OPERATOR, one.channel, replies=True) for one in store.read.channels(OPERATOR))
        sentences = (sentence for talk in talks for message in talk.utterances for sentence in message.sentences)
        counts = Counter(term.text for sentence in sentences for term in terms_of(sentence.words))
    return [term for term, _ in counts.most_common(_KEYWORDS)]


def load(slack: Any, path: Path, member: str) -> None:
    with open_export(path) as export:
        for person, name in export.people.items():
            slack.add_user(name, id=person)
        for channel in export.channels:
            slack.add_channel(channel.name, [member], id=channel.id)
            for record in (record for day in channel.days for record in export.records(day)):
                slack.add_history(channel.id, record)


async def run(export: Path, questions: list[str], folder: Path) -> dict[str, int]:
    requests = [*commonest_terms(export, folder / "terms"), *questions]
    async with FakeSlack() as slack:
        load(slack, export, member := slack.add_user("member"))
        here = slack.add_channel("asking", [member])
        with Naze(slack, folder) as naze:
            await naze.start()
            await naze.settled()
            asked = []
            for text in requests:
                asked.append(await slack.say(here, member, f"<@{slack.bot_user}> {text}"))
                await until(lambda: slack.posts and slack.posts[-1].thread_ts == asked[-1])
            await naze.settled()
            log = naze.log.read_text()
    replies = Counter(post.thread_ts for post in slack.posts if not post.file)
    return {
        "requests": len(requests),
        "without exactly one reply": sum(replies[ts] != 1 for ts in asked),
        "errors in the log": log.count(" ERROR ") + log.count('  File "'),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("questions", type=Path, nargs="?", help='JSON Lines, each with a "question"')
    options = parser.parse_args()
    lines = options.questions.read_text(encoding="utf-8").splitlines() if options.questions else []
    with tempfile.TemporaryDirectory() as folder:
        counts = asyncio.run(run(options.export, [json.loads(line)["question"] for line in lines], Path(folder)))
    print(json.dumps(counts))
    sys.exit(sum(counts.values()) != counts["requests"])


if __name__ == "__main__":
    main()
