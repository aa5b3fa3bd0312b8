"""What naze 0.1.0 left waiting is still answered. released_inbox.jsonl holds rows that it wrote."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from bot.demo import LONG_THREAD
from bot.slack.replies.entries import dump_entry, load_entry
from engine.period import DAY
from engine.store.channels.schedules import Schedule
from engine.store.inbox import Inbox
from tests.slack.harness import add_demo_company, running

BODIES = Path(__file__).with_name("released_inbox.jsonl").read_text(encoding="utf-8").splitlines()
MENTION, DM, GRAPH, ZOOM, SHORTCUT, HOME, GREETING, DIGEST, SLASH = BODIES
MEMBER, GENERAL, DEV = "U0DEMO001", "C0DEMO001", "C0DEMO002"
LAST_DUE, DUE = 1776643200.0, 1777248000.0  # Mondays at 9:00


@pytest.fixture
def upgrade(slack, folder, store):
    """Start naze on an inbox that holds this row."""
    slack.now = lambda: DUE + 60
    add_demo_company(slack)

    async def start(body):
        async with running(slack, folder):
            pass  # reads the history
        if body == DIGEST:
            store.schedules.put(Schedule(DEV, (DEV,), "月", 540, MEMBER, LAST_DUE))
            store.schedules.put(Schedule(DEV, (DEV,), "金", 540, MEMBER, DUE - 3 * DAY))
        row = json.loads(body)
        if row["thread"] and row["thread"] != LONG_THREAD:
            slack.add_history(DEV, {"user": slack.bot_user, "text": "…", "ts": row["thread"]})
        with closing((inbox := Inbox(folder)).database):
            inbox.add_request(row["key"], body, slack.now())
        async with running(slack, folder):
            return slack.posts

    return start


@pytest.mark.parametrize("body", BODIES, ids=lambda body: json.loads(body)["key"].split()[0])
def test_a_row_is_written_back_as_it_was(body):
    def released(written, original):
        """Without the keys that came later."""
        is_record = isinstance(original, dict)
        return {key: released(written[key], original[key]) for key in original} if is_record else written

    original = json.loads(body.replace(',"days":"","minute":0', ""))  # which no stored job ever set
    assert released(json.loads(dump_entry(load_entry(body))), original) == original


@pytest.mark.parametrize(
    ("body", "channel", "shown"),
    [
        pytest.param(MENTION, DEV, "領収書", id="mention"),
        pytest.param(GRAPH, DEV, "理由のつながり", id="graph"),
        pytest.param(ZOOM, DEV, "「在庫連携」の話の中身", id="zoom"),
        pytest.param(SHORTCUT, GENERAL, "スレッドの話題の流れ", id="shortcut"),
    ],
)
async def test_a_request_is_answered_in_its_thread(upgrade, body, channel, shown):
    post, *_ = await upgrade(body)
    assert (post.channel, post.thread_ts) == (channel, json.loads(body)["thread"]) and shown in post.shown


async def test_the_home_is_shown(slack, upgrade):
    assert not await upgrade(HOME) and slack.homes[MEMBER]["blocks"]


async def test_a_channel_is_greeted(slack, upgrade):
    channel = slack.add_channel("new", [MEMBER], id=json.loads(GREETING)["channel"])
    [post] = await upgrade(GREETING)
    assert post.channel == channel and "過去の分も含めて読み" in post.shown


async def test_a_digest_is_posted_and_counts_as_reported(upgrade, store):
    post, chart = await upgrade(DIGEST)
    assert post.channel == chart.channel == DEV and "4/20 9:00〜4/27 9:00" in post.shown and "決済エラー" in post.shown
    assert [schedule.reported_until for schedule in store.schedules.all()] == [DUE, DUE - 3 * DAY]
