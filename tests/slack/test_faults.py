"""When Slack, the disk or a member misbehaves."""

import asyncio
import contextlib

import pytest

from bot.slack.inbound import indexer
from bot.slack.replies import queue
from bot.slack.sync import synchronizer
from engine.period import DAY
from engine.store.channels.schedules import Schedule
from tests.fake_slack.errors import Refusal
from tests.slack.harness import QUESTION, ask, ask_privately, health, running, settled, stored, until


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(queue, "_LONGEST_PAUSE", 0.05)
    monkeypatch.setattr(indexer, "_PAUSE", 0.05)


@pytest.mark.parametrize("fault", [{"retry_after": 0}, {"status": 503}, {"status": 502, "takes_effect": True}], ids=str)
@pytest.mark.parametrize("is_dm", [False, True])
async def test_a_post_that_fails_or_only_seems_to_is_made_once(slack, team, server, fault, is_dm):
    slack.fail("chat.postMessage", **fault)
    await (slack.dm(team.aoki, QUESTION) if is_dm else ask(slack, team.general, team.aoki, QUESTION))
    await settled(server)
    [post] = slack.posts
    assert post.links and len(slack.refusals) == 1


async def test_a_private_answer_is_retried_and_falls_back_to_a_dm(slack, team, server):
    slack.fail("response_url", status=500)
    assert (await ask_privately(slack, team.general, team.aoki, QUESTION)).visible_to == team.aoki
    slack.fail("response_url", "expired_url", status=404)
    post = await ask_privately(slack, team.general, team.aoki, QUESTION)
    assert post.channel == slack.dm_channel(team.aoki) and post.links


async def test_an_outage_shows_in_health_and_ends_in_an_answer(slack, team, server):
    assert await health(server) == (
        200,
        {"ok": True, "faults": [], "caught_up": True, "queue": {"events": 0, "requests": 0}},
    )
    slack.fail("*", "service_unavailable", times=None)
    await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
    await server.check_slack()
    status, state = await health(server)
    assert status == 503 and "Cannot reach Slack" in state["faults"][0] and state["queue"]["requests"] == 1

    slack.heal()
    await server.check_slack()
    await settled(server)
    assert len(slack.posts) == 1 and (await health(server))[0] == 200


async def test_a_closed_socket_shows_in_health(slack, server):
    slack.fail("apps.connections.open", times=None)
    await slack.drop_sockets()
    status, state = await health(server)
    assert (status, state["faults"]) == (503, ["The socket to Slack is closed."])


async def test_a_revoked_token_is_reported_and_a_new_one_answers_what_waited(slack, team, folder, caplog):
    async with running(slack, folder) as server:
        await slack.revoke_token()
        await slack.dm(team.aoki, QUESTION)
        await server.check_slack()
        status, state = await health(server)
    assert status == 503 and "refused the bot token" in state["faults"][0] and not slack.posts
    assert "SLACK_BOT_TOKEN and restart" in caplog.text
    async with running(slack, folder):
        [post] = slack.posts
    assert post.links


@pytest.mark.parametrize("step", ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"])
async def test_a_failed_upload_leaves_the_text_and_tells_the_asker(slack, company, step):
    slack.fail(step, times=None)
    text = await ask(slack, company.dev, company.member, "流れ")
    notice = await slack.next_post()
    assert "話題の流れ" in text.shown
    assert notice.channel == slack.dm_channel(company.member) and "アップロードできません" in notice.shown


async def test_a_refused_post_is_explained_to_the_asker(slack, team, server):
    slack.fail("chat.postMessage", "restricted_action")
    notice = await ask(slack, team.general, team.aoki, QUESTION)
    assert notice.channel == slack.dm_channel(team.aoki) and "restricted_action" in notice.shown


async def test_a_digest_that_cannot_be_made_is_explained_to_whoever_set_it(slack, team, server):
    store = server.context.store
    store.schedules.put(Schedule(team.general, (team.general,), "daily", 0, team.aoki, slack.now() - 2 * DAY))
    store.database.rows("UPDATE utterances SET analysis = x'00', position = position - ?", (DAY * 1_000_000,))
    await server.tick()
    notice = await slack.next_post()
    assert notice.channel == slack.dm_channel(team.aoki) and "エラーが起きました" in notice.shown


async def test_a_digest_of_other_channels_waits_until_slack_confirms_its_readers(slack, company, caplog):
    server, since = company.server, slack.now() - 5 * DAY
    schedules = server.context.store.schedules
    schedules.put(Schedule(company.general, (company.dev,), "daily", 17 * 60, company.member, since))
    slack.fail("conversations.members", times=None)
    await server.tick()
    await until(lambda: "did not confirm who reads the digest" in caplog.text)
    assert not slack.posts and schedules.all()[0].reported_until == since

    slack.heal()
    await settled(server)
    digest, _chart = slack.posts
    assert "決済エラー" in digest.shown and "確認できなかった" not in digest.shown
    assert schedules.all()[0].reported_until == slack.now() - 3600


@pytest.mark.parametrize("file", ["store", "inbox"])
async def test_a_full_disk_is_reported_and_recovery_needs_no_repair(slack, team, server, file, caplog):
    context = server.context
    pool, database = (
        (context.write, context.store.database) if file == "store" else (context.receive, context.inbox.database)
    )
    await pool(database.rows, "PRAGMA max_page_count = 1")  # as large as it is now
    slack.ack_timeout = 0.5
    await asyncio.gather(slack.say(team.general, team.aoki, long := "長い議事録です。" * 4000), return_exceptions=True)
    slack.ack_timeout = 3
    await until(lambda: "disk is full" in caplog.text)
    if file == "store":
        assert (await health(server))[0] == 503
        assert "ディスクの空き" in (await ask_privately(slack, team.general, team.aoki, QUESTION)).shown

    await pool(database.rows, "PRAGMA max_page_count = 1000000")
    await until(lambda: not context.faults)
    assert (await stored(server, team.general))[-1] == long
    assert (await health(server))[0] == 200 and (await ask(slack, team.general, team.aoki, QUESTION)).links


async def test_a_full_event_queue_refuses_events_and_history_supplies_them(slack, team, server, monkeypatch):
    monkeypatch.setattr(indexer, "MOST_WAITING", 0)
    slack.ack_timeout = 0.3
    with pytest.raises(AssertionError, match="not acked"):
        await slack.say(team.general, team.aoki, "あふれた発言")
    await until(lambda: not server.context.faults)
    assert "あふれた発言" in await stored(server, team.general)


async def test_a_flood_is_refused_politely_and_starves_nobody(slack, team, server):
    flooder, other = team.people[:2]
    async with contextlib.AsyncExitStack() as busy:
        while not server.queue._places.locked():
            await busy.enter_async_context(server.queue._places)
        for _ in range(30):
            await slack.command(team.general, flooder, QUESTION)
        await slack.command(team.general, other, QUESTION)
        refusal = await slack.next_post()
    await settled(server)
    answered = [post.visible_to for post in slack.posts[1:]]

    assert refusal.visible_to == flooder and "立て込んで" in refusal.shown
    assert answered.count(flooder) == queue.MOST_PER_PERSON and answered.index(other) < queue.MOST_PER_PERSON / 2


async def test_events_are_acknowledged_while_another_process_holds_the_store(slack, team, server, store):
    with store.database.transaction():
        await slack.say(team.general, team.aoki, "書き込み待ちの発言")
        await slack.command(team.general, team.aoki, QUESTION)
    assert "書き込み待ちの発言" in await stored(server, team.general) and len(slack.posts) == 1


async def test_while_an_erasure_holds_the_store_an_answer_waits_only_for_a_deletion(
    slack, team, server, store, monkeypatch
):
    monkeypatch.setattr(indexer, "_WAIT_FOR_NEW", 0.05)
    with store.database.transaction():
        assert "台紙" in (await ask(slack, team.general, team.aoki, QUESTION)).shown
        await slack.delete(team.general, team.said[0])
        await slack.dm(team.aoki, QUESTION)
        await asyncio.sleep(0.5)
        assert len(slack.posts) == 1
    assert "台紙" not in (await slack.next_post()).shown


async def test_a_reply_that_was_rate_limited_is_worked_out_again_for_its_new_readers(slack, team, folder):
    other = slack.add_channel("other", list(team.people))
    async with running(slack, folder) as server:
        slack.fail("chat.postMessage", retry_after=1)
        await slack.say(other, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
        await until(lambda: slack.refusals)
        await slack.join(other, slack.add_user("客", guest=True))
        await settled(server)
    [post] = slack.posts
    assert not post.links and len(slack.refusals) == 1


async def test_rate_limited_replies_hold_up_nobody_else(slack, team, server):
    slack.fail("chat.postMessage", retry_after=600, times=4)
    for number in range(4):
        await slack.say(team.general, slack.add_user(f"社員{number}"), f"<@{slack.bot_user}> help")
    await until(lambda: len(slack.refusals) == 4)
    assert (await ask_privately(slack, team.general, team.aoki, QUESTION)).links
    assert len(slack.posts) == 1


async def test_one_failing_channel_stops_no_other_and_is_reported(slack, team, folder, monkeypatch):
    monkeypatch.setattr(synchronizer, "_WORRYING_PAUSE", 0)
    broken, history = slack.add_channel("aaa", list(team.people)), slack.api_conversations_history

    def failing(args):
        if args["channel"] == broken:
            raise Refusal("internal_error")
        return history(args)

    slack.api_conversations_history = failing
    async with running(slack, folder, waits=False) as server:
        await until(lambda: server.sync.fault and server.sync.has_read(team.general))
        assert not server.sync.has_read(broken)
        status, state = await health(server)
        assert status == 503 and broken in state["faults"][0] and not state["caught_up"]
        slack.api_conversations_history = history
        assert len(await stored(server, team.general)) == 3
        assert (await health(server))[0] == 200


async def test_half_a_surrogate_pair_in_a_missed_question_is_answered(slack, team, folder):
    slack.add_history(team.general, {"user": team.aoki, "text": f"<@{slack.bot_user}> なぜ\ud83d"})
    async with running(slack, folder):
        assert len(slack.posts) == 1
