"""After downtime: no stale quote, no waiting for other channels, and calls that follow what changed."""

import asyncio
import threading
import time

import pytest

from bot.slack import confirmation
from bot.slack.sync import synchronizer
from engine.period import DAY
from engine.store.channels.messages import Message
from engine.store.channels.schedules import Schedule
from engine.store.store import Store
from tests.fake_judge import choosing
from tests.fake_slack.errors import Refusal
from tests.slack.digests import digests, discuss, reply_to
from tests.slack.exports import MARKS, ago, complain, marks_in, quoted
from tests.slack.harness import QUESTION, ask, running, settled, stored, until

LEFT_OUT = "確認できなかったため、除いています"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(synchronizer, "PATIENCE", 0)


@pytest.fixture
def no_rechecks(monkeypatch):
    monkeypatch.setattr(synchronizer, "_LIVELIEST", 0)


def refuse_history(slack, is_refused):
    serve = slack.api_conversations_history

    def refusing(args):
        if is_refused(args):
            raise Refusal("internal_error")
        return serve(args)

    slack.api_conversations_history = refusing


def owe_digest(store, slack, channel, covers):
    store.schedules.put(Schedule(channel, tuple(covers), "daily", 0, "", slack.now() - 3 * DAY))


async def test_a_channel_whose_history_is_rate_limited_is_left_out_with_a_note(slack, team, folder, impatient):
    async with running(slack, folder):
        pass
    await slack.delete(team.general, team.said[0])
    slack.fail("conversations.history", retry_after=60)
    async with running(slack, folder, waits=False):
        for request in (QUESTION, "経費精算の印象", "いま", "ダイジェスト 2日間"):
            shown = (await ask(slack, team.general, team.aoki, request)).shown
            assert not marks_in(shown) and "#general" in shown and LEFT_OUT in shown


async def test_an_old_quote_is_checked_while_older_history_waits(slack, team, folder, impatient):
    keiri = slack.add_channel("keiri", team.people)
    slack.channels[team.general].messages.clear()
    first, *_ = complain(slack, keiri, (50, 40, 30))
    for number in range(101):
        slack.add_history(keiri, {"user": team.aoki, "text": "了解です", "ts": ago(20 - number / 99)})
    async with running(slack, folder):
        pass
    await slack.delete(keiri, first)
    refuse_history(slack, lambda args: "oldest" not in args)
    async with running(slack, folder, waits=False) as server:
        await until(lambda: server.sync.may_quote(keiri))
        shown = (await ask(slack, team.general, team.aoki, QUESTION)).shown
    assert marks_in(shown) == list(MARKS[1:]) and "途中" in shown


@pytest.mark.parametrize("is_limited", [False, True])
async def test_a_quoted_reply_is_checked_for_edits(slack, team, folder, no_rechecks, monkeypatch, is_limited):
    keiri = slack.add_channel("keiri", team.people)
    slack.channels[team.general].messages.clear()
    parent = slack.add_history(keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(40)})
    first, *_ = complain(slack, keiri, (39, 38, 37), thread=parent)
    async with running(slack, folder):
        pass
    await slack.edit(keiri, first, "取り下げます")
    async with running(slack, folder) as server:
        assert "台紙" in str(await stored(server, keiri))
        if is_limited:
            monkeypatch.setattr(confirmation, "_PATIENCE", 0.1)
            slack.fail("conversations.replies", retry_after=60)
            shown = (await ask(slack, team.general, team.aoki, QUESTION)).shown
            assert not marks_in(shown) and "#keiri" in shown and LEFT_OUT in shown
        else:
            assert await quoted(slack, server, team.aoki) == list(MARKS[1:])
            slack.calls.clear()
            await quoted(slack, server, team.aoki)
            assert "conversations.replies" not in dict(slack.calls)


async def test_slow_rechecks_reach_a_thread_that_nobody_asks_about(slack, team, folder, no_rechecks):
    reply = await slack.say(team.general, team.aoki, "元の返信", thread=team.said[0])
    async with running(slack, folder) as server:
        with slack.withholding():
            await slack.edit(team.general, reply, "直した返信")
        for days, text in ((6, "元の返信"), (8, "直した返信")):
            slack.now = lambda days=days: time.time() + days * DAY
            await server.sync.recheck()
            assert text in await stored(server, team.general)


async def test_a_digest_waits_for_its_own_channel_and_no_other(slack, team, folder):
    large = slack.add_channel("aaa", team.people)
    for number in range(50):
        parent = slack.add_history(large, {"user": team.aoki, "text": "相談", "ts": ago(50 - number / 9)})
        slack.add_history(large, {"user": team.aoki, "text": "返信", "thread_ts": parent})
    await discuss(slack, team.general, team.people, "複合機", time.time() - 2 * DAY)
    async with running(slack, folder, waits=False) as server:
        owe_digest(server.context.store, slack, team.general, [team.general])
        read_thread, may_go_on = server.sync.history.read_thread, asyncio.Event()

        async def one_thread_an_hour(channel, *arguments):
            if channel == large:
                await may_go_on.wait()
            await read_thread(channel, *arguments)

        server.sync.history.read_thread = one_thread_an_hour
        await server.tick()
        await until(lambda: server.sync.has_read(team.general))
        await server.tick()
        await until(lambda: digests(slack))
        assert not server.sync.has_read(large)
        may_go_on.set()


async def test_after_a_gap_the_channel_of_a_due_digest_is_read_first(slack, team, folder):
    for name in ("aaa", "zzz"):
        slack.add_channel(name, team.people)
    async with running(slack, folder) as server:
        slack.calls.clear()
        server.sync.want(after_gap=True)
        server.sync.prefer([team.general])
        await settled(server)
    read = [args["channel"] for method, args in slack.calls if method == "conversations.history"]
    assert read[:2] == [team.general] * 2 and team.general not in read[2:]


async def test_a_restart_with_10000_unchanged_threads_makes_under_200_calls(slack, team, folder):
    channels = [team.general, *(slack.add_channel(f"room{number}", team.people) for number in range(19))]
    with Store(folder) as store, store.database.transaction():  # as a first reading leaves it, in a tenth of the time
        for channel in channels:
            store.messages.name_channel(channel, slack.channels[channel].name)
            store.memberships.add(channel)
            store.memberships.complete(channel)
            messages = []
            for number in range(500):
                parent, reply = ago(200 - number / 2.52), ago(199.9 - number / 2.52)
                slack.add_history(channel, {"user": team.aoki, "text": "相談", "ts": parent})
                slack.add_history(channel, {"user": team.aoki, "text": "返信", "ts": reply, "thread_ts": parent})
                messages += [Message(parent, "相談", team.aoki), Message(reply, "返信", team.aoki, parent)]
                store.memberships.note_thread(channel, parent, f"1 {reply}", time.time() - DAY)
            store.messages.put(channel, messages, from_history=True)
        owe_digest(store, slack, team.general, channels)
    await discuss(slack, channels[7], team.people, "複合機", time.time() - 2 * DAY)
    await slack.say(channels[9], team.aoki, "古いスレッドへの返信", thread=min(slack.channels[channels[9]].messages))

    async with running(slack, folder) as server:
        await server.tick()
        await settled(server)
        answer = await reply_to(slack, server, slack.dm(team.aoki, QUESTION))
        assert marks_in(answer.shown) == list(MARKS) and "途中" not in answer.shown and LEFT_OUT not in answer.shown
        assert digests(slack) and "古いスレッドへの返信" in await stored(server, channels[9])
        print("Calls after a restart:", len(slack.calls))
        assert len(slack.calls) < 200

        slack.calls.clear()
        await slack.drop_sockets()
        await until(lambda: "conversations.history" in dict(slack.calls))
        await settled(server)
        print("Calls after a dropped socket:", len(slack.calls))
        assert len(slack.calls) < 200


async def test_a_reply_heard_live_and_deleted_in_the_gap_is_erased(slack, team, folder, no_rechecks):
    """That leaves the thread's count and latest reply as they were at its last reading."""
    await slack.say(team.general, team.aoki, "最初の返信", thread=team.said[0])
    async with running(slack, folder) as server:
        regretted = await slack.say(team.general, team.aoki, "言い過ぎた返信", thread=team.said[0])
        await settled(server)
    await slack.delete(team.general, regretted)
    async with running(slack, folder) as server:
        assert "言い過ぎた返信" not in await stored(server, team.general)


async def complain_in_a_thread(slack, team, folder):
    """naze reads it and stops."""
    keiri = slack.add_channel("keiri", team.people)
    slack.channels[team.general].messages.clear()
    parent = slack.add_history(keiri, {"user": team.aoki, "text": "経費精算の話", "ts": ago(40)})
    first, *_ = complain(slack, keiri, (39, 38, 37), thread=parent)
    async with running(slack, folder):
        return keiri, first


def judged_by(judge):
    judge.decide = choosing(("3段階", ""))
    return {"NAZE_LLM_URL": judge.url, "NAZE_LLM_MODEL": "judge"}


@pytest.mark.parametrize("most", [12, 0])
async def test_the_judge_is_sent_nothing_that_was_taken_back_in_a_gap(
    slack, team, folder, no_rechecks, judge, monkeypatch, most
):
    monkeypatch.setattr(confirmation, "_MOST_FOR_THE_LLM", most)
    keiri, first = await complain_in_a_thread(slack, team, folder)
    await slack.edit(keiri, first, "取り下げます")
    async with running(slack, folder, **judged_by(judge)) as server:
        shown = await quoted(slack, server, team.aoki)
    assert "台紙" not in shown and "3段階" in shown
    assert marks_in(judge.cases) == list(MARKS[1:])


async def test_a_message_deleted_while_the_judge_thinks_is_not_quoted(slack, team, folder, judge):
    settings, decide, deleted = judged_by(judge), choosing(("台紙", ""), ("3段階", "")), threading.Event()
    judge.decide = lambda case: deleted.wait(10) and decide(case)
    async with running(slack, folder, **settings):
        await slack.dm(team.aoki, QUESTION)
        await until(lambda: judge.cases)
        await slack.delete(team.general, team.said[0])
        deleted.set()
        shown = marks_in((await slack.next_post()).shown)
    assert "台紙" not in shown and "3段階" in shown


async def test_no_title_or_chart_keeps_a_word_that_was_edited_out_in_a_gap(slack, team, folder, no_rechecks):
    """The name is only in a thread, and the quotes come from the timeline."""
    when, replies = time.time() - DAY, []
    for number, text in enumerate(("そろそろ決めましょうか", "高くつきそうですね", "今回は見送ります") * 3):
        parent = await slack.say(team.general, team.people[number % 3], text, ts=f"{when + 60 * number:.6f}")
        if number == 4:
            for at, person in enumerate(team.people * 2, 1):
                ts = f"{when + 60 * number + at:.6f}"
                replies.append(await slack.say(team.general, person, "ツバメ電機?", thread=parent, ts=ts))

    async def shown():
        async with running(slack, folder) as server:
            slack.posts.clear()
            await reply_to(slack, server, slack.say(team.general, team.aoki, f"<@{slack.bot_user}> ダイジェスト 3日間"))
            return str([(post.shown, post.alt_text) for post in slack.posts])

    assert "ツバメ" in await shown()
    for reply in replies:
        await slack.edit(team.general, reply, "取り下げます")
    assert "ツバメ" not in await shown()
