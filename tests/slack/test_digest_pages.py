"""Long digests, their later pages, decisions, and scheduled digests that go out without a channel or the LLM."""

import asyncio
import re

import pytest

from bot.jobs import digest as job
from tests.fake_slack.server import Refusal
from tests.slack.digests import at, command, digests, discuss, notices, reply_to
from tests.slack.harness import ask, button, running, settled

THINGS = ("複合機", "冷蔵庫", "加湿器", "掃除機", "電子レンジ", "プロジェクター", "シュレッダー", "自転車")


def titles(post):
    return re.findall("^[①-⑫] (.+?)　", post.shown, re.MULTILINE)


async def fill(slack, clock, team, channels):
    """A thread on each thing, in the last week."""
    for number, thing in enumerate(THINGS):
        channel, when = channels[number % len(channels)], clock.now - 60_000 * (number + 1)
        thread = await slack.say(channel, team.people[0], f"{thing}が壊れました", ts=f"{when:.6f}")
        for nth, text in enumerate((f"{thing}の保証書を探します", f"{thing}を修理に出しました"), 1):
            await slack.say(channel, team.people[nth], text, thread=thread, ts=f"{when + nth:.6f}")


async def test_the_button_and_a_follow_up_give_the_next_stories_until_none_is_left(slack, clock, team, folder):
    await fill(slack, clock, team, [team.general])
    async with running(slack, folder) as server:
        first = await reply_to(
            slack, server, slack.say(team.general, team.aoki, f"<@{slack.bot_user}> ダイジェスト 2週間")
        )

        async def more():
            return await reply_to(slack, server, slack.say(team.general, team.aoki, "他には？", thread=first.thread_ts))

        second, last = await more(), await more()
        pressed = await reply_to(slack, server, slack.press(first, team.aoki, button(first, "ほかの話題")))
    assert len(titles(first)) == 5 and titles(second) == titles(pressed) and "話題は以上です" in last.shown
    assert all(sum(thing in title for title in titles(first) + titles(second)) == 1 for thing in THINGS)


async def test_a_scheduled_digest_goes_on_in_its_thread(slack, clock, team, folder):
    async with running(slack, folder) as server:
        await command(slack, server, team.general, "ダイジェスト 毎週月曜 9:00")
        clock.now = at(4, 27, 8)
        await fill(slack, clock, team, [team.general])
        await clock.advance(server, at(4, 27, 9))
        [digest] = digests(slack)
        more = await reply_to(slack, server, slack.say(team.general, team.aoki, "他には？", thread=digest.ts))
    assert titles(more) and not set(titles(more)) & set(titles(digest))


async def test_a_personal_digest_grows_and_is_grouped_by_channel(slack, clock, team, folder):
    channels = [slack.add_channel(f"room{number}", list(team.people)) for number in range(7)]
    await fill(slack, clock, team, channels)
    async with running(slack, folder) as server:
        post = await command(slack, server, slack.dm_channel(team.aoki), "ダイジェスト 2週間", team.aoki)
    headings = re.findall("^<#(.+)>$", post.shown, re.MULTILINE)
    assert len(titles(post)) >= 7 and len(headings) == len(set(headings)) >= 6 and "省略" not in post.shown


async def test_decisions_come_first_when_they_are_asked_for(slack, clock, team, folder):
    await fill(slack, clock, team, [team.general])
    async with running(slack, folder) as server:
        await settled(server)
        assert "見つかりませんでした" in (await ask(slack, team.general, team.aoki, "この2週間で何が決まった？")).shown
        await slack.say(team.general, team.aoki, "朝会は10時からにすることにしました。", ts=f"{clock.now - 9000:.6f}")
        await settled(server)
        post = await ask(slack, team.general, team.aoki, "この2週間で何が決まった？")
    assert re.search("決まったこと\n① 朝会.*\n決定 朝会は10時.*そのほかの話題\n②", post.shown, re.DOTALL)


@pytest.mark.parametrize("loss", ["naze leaves", "it is private", "its history is refused"])
async def test_one_unreadable_channel_is_left_out_with_a_note(slack, clock, team, folder, monkeypatch, loss):
    news, plans = (slack.add_channel(name, list(team.people)) for name in ("news", "plans"))
    async with running(slack, folder) as server:
        await command(slack, server, news, f"ダイジェスト 毎日 9:00 <#{team.general}> <#{plans}>")
        await discuss(slack, team.general, team.people, "複合機", at(4, 20, 12))
        await discuss(slack, plans, team.people, "冷蔵庫", at(4, 20, 13))
        if loss == "naze leaves":
            await slack.remove_bot(plans)
        await settled(server)
    slack.channels[plans].private = loss == "it is private"
    if loss == "its history is refused":
        history = slack.api_conversations_history

        def refusing(args):
            if args["channel"] == plans:
                raise Refusal("access_denied")
            return history(args)

        monkeypatch.setattr(slack, "api_conversations_history", refusing)
    async with running(slack, folder, waits=False) as server:
        clock.now = at(4, 21, 9)
        await ticking_until_posted(slack, server)
    [digest] = digests(slack)
    assert "複合機" in digest.shown and "冷蔵庫" not in digest.shown and "含めていません" in digest.shown
    assert ("plans" in digest.shown) == (loss == "its history is refused") and plans not in str(digest.blocks)
    assert not notices(slack, team.aoki)


async def ticking_until_posted(slack, server):
    async with asyncio.timeout(30):
        while not digests(slack):
            await server.tick()
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("fault", ["fails", "hangs"])
async def test_a_scheduled_digest_goes_out_without_an_llm_that(slack, clock, team, folder, judge, monkeypatch, fault):
    monkeypatch.setattr(job, "_ON_TIME", 0.5)
    monkeypatch.setattr(job, "_SHORTEST_WAIT", 0.1)
    async with running(slack, folder) as server:
        await command(slack, server, team.general, "ダイジェスト 毎日 9:00")
    judge.decide = lambda case: (500, "") if fault == "fails" else judge.finished.wait()
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="digest", NAZE_LLM_SECONDS="600") as server:
        await discuss(slack, team.general, team.people, "複合機", at(4, 20, 12))
        await clock.advance(server, at(4, 21, 9))
    [digest] = digests(slack)
    assert judge.requests and "複合機" in digest.shown and "LLM なしでまとめました" in digest.shown


async def test_a_long_decision_keeps_its_ending(slack, clock, team, folder):
    reasons = "経理と総務と情報システムの三つの部署で費用と移行の手間を比べ、" * 4
    decision = f"{reasons}勤怠システムは入れ替えないことにしました。"
    for nth, text in enumerate(("勤怠システムを入れ替えませんか", "勤怠システムの費用が気になります", decision)):
        await slack.say(team.general, team.people[nth], text, ts=f"{clock.now - 9000 + nth:.6f}")
    async with running(slack, folder) as server:
        await settled(server)
        post = await ask(slack, team.general, team.aoki, "この2週間で何が決まった？")
    assert f"決定 {decision}" in post.shown
