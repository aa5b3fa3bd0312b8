"""Exports of the fake Slack, and what the dialogues about history share."""

import json
import time
from pathlib import Path

from engine.period import DAY, day_of
from tests.conftest import TOKYO
from tests.slack.digests import reply_to
from tests.slack.harness import COMPLAINTS, QUESTION

MARKS = ("台紙", "3段階", "パソコン")  # a word of each complaint


def export(slack, folder, *channels):
    """Of these channels as they are now."""
    folder, lists = Path(folder), {"channels.json": [], "groups.json": []}
    folder.mkdir(parents=True)
    for channel in map(slack.channels.get, channels):
        lists["groups.json" if channel.private else "channels.json"].append({"id": channel.id, "name": channel.name})
        (folder / channel.name).mkdir()
        days = {}
        for ts in channel.messages:
            days.setdefault(day_of(float(ts), TOKYO), []).append(channel.view(ts))
        for day, records in days.items():
            (folder / channel.name / f"{day}.json").write_text(json.dumps(records))
    for name, listed in lists.items():
        (folder / name).write_text(json.dumps(listed))
    return folder


def ago(days):
    return f"{time.time() - days * DAY:.6f}"


def complain(slack, channel, days, *, thread=None):
    """The three complaints, each so many days ago."""
    people, fields = slack.channels[channel].members, {"thread_ts": thread} if thread else {}
    return [
        slack.add_history(channel, {"user": person, "text": text, "ts": ago(age), **fields})
        for person, text, age in zip(people, COMPLAINTS, days, strict=False)
    ]


def marks_in(text):
    return [mark for mark in MARKS if mark in str(text)]


async def quoted(slack, server, person):
    """Which of the complaints an answer by DM holds."""
    return marks_in((await reply_to(slack, server, slack.dm(person, QUESTION))).shown)
