"""Every request gets one reply, and none holds a person or a worker for ever."""

import asyncio
import logging
import random
import threading

import pytest

from bot.slack import workers
from bot.slack.replies.entries import Destination, Request, dump_entry
from engine.period import DAY
from engine.store.inbox import Inbox
from tests.slack.harness import QUESTION, ask, health, running, settled, until

THINGS = ("展示会", "経費精算", "デプロイ", "在庫連携", "第2倉庫")
SAYINGS = (
    "{}の日程は6月10日に決まりました",
    "{}は承認が多いので面倒です",
    "{}っていつでしたっけ？",
    "{}、便利ですね :tada:",
    "> {}は遅い\nそうでもないです",
    "```\n{} failed: Errno 111\n```",
    "{}は `make deploy` で <https://example.com/a|手順> のとおり",
    "{}のパスワードは Abc12345 です",
    ":eyes:",
)
REQUESTS = (
    "なぜ{}は面倒なのか",
    "{}の日程っていつだっけ",
    "{}",
    "{}ってどう思う？",
    "青木さんは{}について何て言ってた？",
    "他には？",
    "もっと詳しく",
    "先週だと？",
    "じゃあ{}は？",
    "なんで？",
    "流れ",
    "流れ {}",
    "いま",
    "ダイジェスト 1週間",
    "ダイジェスト 毎日 9:00",
    "ダイジェスト 一覧",
    "ダイジェスト 停止",
    "会議室を予約して",
    "ありがとう",
    "使い方",
)


def random_message(chance, people):
    text = chance.choice(SAYINGS).format(thing := chance.choice(THINGS))
    shared = {"is_share": True, "author_id": chance.choice(people), "text": text}
    person = {"user": chance.choice(people)}
    return chance.choices(
        [
            {**person, "text": text},
            {**person, "text": chance.choice(["", "転送です", f"{thing}の件？"]), "attachments": [shared]},
            {"subtype": "bot_message", "bot_id": "BCI", "text": text},
            {**person, "text": (thing + chance.choice(["の在庫", "は面倒で", "a"])) * 500},
        ],
        [10, 5, 4, 1],
    )[0]


def to_owners(slack):
    """Whoever set a digest is told when someone else changes it."""
    return [post for post in slack.posts if post.text.startswith("あなたが")]


@pytest.mark.parametrize("seed", range(3))
async def test_every_kind_of_request_gets_exactly_one_reply(slack, folder, caplog, seed):
    chance, people = random.Random(seed), [slack.add_user(name) for name in ("青木", "井口", "上田")]
    channel, parents = slack.add_channel("general", people), []
    for age in sorted((chance.uniform(60, 3 * DAY) for _ in range(chance.choice([8, 40, 80]))), reverse=True):
        thread = {"thread_ts": chance.choice(parents)} if parents and chance.random() < 0.4 else {}
        ts = slack.add_history(channel, {**random_message(chance, people), **thread, "ts": f"{slack.now() - age:.6f}"})
        parents += [] if thread else [ts]
    async with running(slack, folder) as server:
        for request in REQUESTS:
            typed, person, before = request.format(chance.choice(THINGS)), chance.choice(people), len(slack.posts)
            mention = f"<@{slack.bot_user}> {typed}"
            match chance.choice(["dm", "command", "mention", "thread", "thread"]):
                case "dm":
                    await slack.dm(person, typed)
                case "command":
                    await slack.command(channel, person, typed)
                case place:
                    await slack.say(channel, person, mention, thread=parents[0] if place == "thread" else None)
            await settled(server)
            [reply] = [post for post in slack.posts[before:] if not post.file and post not in to_owners(slack)]
            assert reply.shown
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


@pytest.fixture
def search_does(monkeypatch):
    """Put a fault in the place of the search behind any question that is not about why."""
    monkeypatch.setattr("bot.slack.pipeline.DEADLINE", 2)
    return lambda fault: monkeypatch.setattr("engine.answer.ranker.search", lambda *_, **__: fault())


def spin():
    while True:
        pass


@pytest.mark.parametrize(("fault", "said"), [(iter(()).__next__, "エラー"), (spin, "時間がかかりすぎた")])
async def test_a_request_that_fails_or_never_ends_gets_an_apology(slack, team, server, search_does, fault, said):
    search_does(fault)
    for person in team.people:
        await slack.say(team.general, person, f"<@{slack.bot_user}> 展示会の日程")
    await settled(server)
    assert [said in post.shown and bool(post.thread_ts) for post in slack.posts] == [True] * 3
    assert not server.context.inbox.requests()
    await until(lambda: not server.context.compute.is_stuck)
    await slack.dm(team.aoki, QUESTION)
    await settled(server)
    assert "領収書" in slack.posts[-1].shown


async def test_a_worker_that_cannot_be_stopped_is_replaced_and_reported(slack, team, server, search_does):
    search_does((release := threading.Event()).wait)
    try:
        for person in team.people[:2]:
            await slack.dm(person, "展示会の日程")
        for _ in range(2):
            assert "時間がかかりすぎた" in (await slack.next_post()).shown
        status, state = await health(server)
        assert status == 503 and "stuck" in state["faults"][0]
        assert "領収書" in (await ask(slack, team.general, team.aoki, QUESTION)).shown
    finally:
        release.set()
    await until(lambda: not server.context.compute.is_stuck)


async def test_a_write_that_takes_too_long_shows_in_health(server, monkeypatch):
    monkeypatch.setattr(workers, "STUCK_AFTER", 0)
    writing = asyncio.create_task(server.context.write((release := threading.Event()).wait))
    await until(lambda: server.context.write.is_stuck)
    status, _ = await health(server)
    release.set()
    assert await writing and status == 503


@pytest.mark.parametrize(
    ("crashes", "age", "said"), [(2, 0, "領収書"), (3, 0, "すみません"), (0, 2 * DAY, "すみません")]
)
async def test_a_request_is_not_replayed_for_ever(slack, team, folder, crashes, age, said):
    to = Destination(channel=slack.dm_channel(team.aoki), person=team.aoki, is_private=True, is_dm=True)
    inbox = Inbox(folder)
    inbox.add_request("key", dump_entry(Request("key", QUESTION, to)), slack.now() - age)
    for _ in range(crashes):
        inbox.begin_attempt("key")
    inbox.database.close()
    async with running(slack, folder) as server:
        assert [said in post.shown for post in slack.posts] == [True] and not server.context.inbox.requests()
