"""Joining, backfilling, catching up and leaving."""

import asyncio
import time

import pytest

from engine.period import DAY
from tests.fake_slack.errors import Refusal
from tests.slack.harness import COMPLAINTS, QUESTION, ask, running, settled, stored, until


@pytest.fixture
def archive(slack, team):
    """A channel without naze: twelve messages of a month ago, the first with five replies."""
    archive, began = slack.add_channel("archive", team.people, with_bot=False), time.time() - 30 * DAY
    for number in range(17):
        thread = {"thread_ts": f"{began:.6f}"} if number >= 12 else {}
        message = {"user": team.people[number % 3], "text": f"予算の話 {number}", "ts": f"{began + number:.6f}"}
        slack.add_history(archive, message | thread)
    return archive


def history_calls(slack, channel):
    return [args for method, args in slack.calls if method == "conversations.history" and args["channel"] == channel]


async def test_joining_says_one_line_and_reads_every_page_within_rate_limits(slack, archive, server):
    slack.page_size = 3
    slack.fail("conversations.history", retry_after=0)
    slack.fail("conversations.replies", retry_after=0)
    with slack.withholding() as events:
        await slack.join(archive, slack.bot_user)
    for event in events * 2:
        await slack.send_event(event)

    assert await stored(server, archive) == [f"予算の話 {number}" for number in range(17)]
    [greeting] = slack.posts
    assert greeting.channel == archive and "過去の分も含めて読み" in greeting.shown and "\n" not in greeting.shown


async def test_a_backfill_goes_on_and_until_then_answers_say_so_and_fetch_threads(slack, team, archive, folder):
    slack.page_size, serve, parent = 4, slack.api_conversations_history, min(slack.channels[archive].messages)

    def first_pages_only(args):
        if args["channel"] == archive and args.get("cursor"):
            raise Refusal("internal_error")
        return serve(args)

    async with running(slack, folder) as server:
        slack.api_conversations_history = first_pages_only
        await slack.join(archive, slack.bot_user)
        await slack.next_post()
        await until(lambda: slack.refusals)
        assert "2チャンネル中1チャンネルが完了" in (await ask(slack, team.general, team.aoki, QUESTION)).shown
        await ask(slack, archive, team.aoki, "いま", thread=parent)
        assert len(server.context.store.memberships.thread(archive, parent)) == 6
    slack.api_conversations_history = serve
    async with running(slack, folder) as server:
        assert len(await stored(server, archive)) == 17
        assert "途中" not in (await ask(slack, team.general, team.aoki, QUESTION)).shown


async def test_a_restart_catches_up_recent_history_first(slack, team, archive, folder):
    slack.channels[archive].members.append(slack.bot_user)
    stamps = sorted(slack.channels[archive].messages)
    async with running(slack, folder):
        pass
    await slack.say(archive, team.aoki, "遅い返信", thread=stamps[0])
    await slack.say(archive, team.aoki, "初めての返信", thread=stamps[1])
    await slack.delete(archive, stamps[2])
    await slack.edit(archive, stamps[3], "直した発言")
    await slack.delete(team.general, team.said[0])
    asked = await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
    slack.calls.clear()
    async with running(slack, folder) as server:
        texts = await stored(server, archive)

    assert texts[-2:] == ["遅い返信", "初めての返信"] and texts[:3] == ["予算の話 0", "予算の話 1", "直した発言"]
    [answer] = slack.posts
    assert answer.thread_ts == asked and answer.links and "台紙" not in answer.shown
    reads = [args for method, args in slack.calls if method == "conversations.history"]
    assert ["oldest" in args for args in reads[:3]] == [True, True, False]


async def test_an_edit_to_an_old_reply_is_found_though_no_count_changed(slack, archive, folder):
    slack.channels[archive].members.append(slack.bot_user)
    async with running(slack, folder):
        pass
    await slack.edit(archive, max(slack.channels[archive].messages), "直した返信")
    async with running(slack, folder) as server:
        assert (await stored(server, archive))[-1] == "直した返信"


@pytest.mark.parametrize("drop", ["drop_sockets", "refresh_sockets"])
async def test_a_new_socket_catches_up(slack, team, server, drop):
    with slack.withholding():
        await slack.say(team.general, team.aoki, "聞き逃した発言")
    slack.calls.clear()
    await getattr(slack, drop)()
    await until(lambda: history_calls(slack, team.general))
    assert "聞き逃した発言" in await stored(server, team.general)


async def test_a_question_left_from_before_a_restart_waits_for_deletions(slack, team, folder):
    async with running(slack, folder):
        slack.fail("chat.postMessage", status=500)
        await slack.dm(team.aoki, QUESTION)
        await until(lambda: slack.refusals)
    await slack.delete(team.general, team.said[0])
    slack.now = lambda: time.time() + 600
    slack.fail("users.list", retry_after=1)  # holds up the sync, and not the answer
    async with running(slack, folder):
        [post] = slack.posts
    assert post.links and "台紙" not in post.shown


@pytest.mark.parametrize("how", ["remove_bot", "delete_channel"])
@pytest.mark.parametrize("is_private", [False, True])
async def test_leaving_erases_the_channel_and_a_late_event_brings_nothing_back(slack, team, server, how, is_private):
    slack.channels[team.general].private = is_private
    await slack.command(team.general, team.aoki, "ダイジェスト 毎日 9:00")
    await settled(server)
    with slack.withholding() as late:
        await slack.say(team.general, team.aoki, "遅れて届く発言")
    await getattr(slack, how)(team.general)
    await slack.send_event(late[0])
    assert not await stored(server, team.general) and not server.context.store.schedules.all()


async def test_a_removal_while_down_is_noticed_and_a_new_invitation_reads_again(slack, team, folder):
    async with running(slack, folder):
        pass
    await slack.remove_bot(team.general)
    async with running(slack, folder) as server:
        assert not await stored(server, team.general)
        await slack.join(team.general, slack.bot_user)
        assert await stored(server, team.general) == list(COMPLAINTS)


async def test_history_that_arrives_after_a_removal_is_not_kept(slack, team, server):
    call, is_fetched, may_arrive = server.context.api.call, asyncio.Event(), asyncio.Event()

    async def slow_call(method, **arguments):
        page = await call(method, **arguments)
        if method == "conversations.history":
            is_fetched.set()
            await may_arrive.wait()
        return page

    server.context.api.call = slow_call
    server.sync.want(after_gap=True)
    await is_fetched.wait()
    await slack.remove_bot(team.general)
    await server.indexer.settled()
    may_arrive.set()
    assert not await stored(server, team.general)


async def test_a_deleted_thread_does_not_have_history_read_for_ever(slack, team, folder):
    async with running(slack, folder) as server:
        reply = await slack.say(team.general, team.aoki, "返信", thread=team.said[0])
        await server.sync.history.read_thread(team.general, team.said[0])
        await slack.delete(team.general, reply)
    async with running(slack, folder) as server:
        slack.calls.clear()
        server.sync.want()
        await settled(server)
    assert not history_calls(slack, team.general)
