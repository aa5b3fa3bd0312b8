"""Replies and notices reach their readers, however Slack reports a rate limit and wherever they were asked for."""

from collections import Counter

import pytest

from bot.demo import LONG_THREAD
from tests.slack.exports import ago
from tests.slack.harness import QUESTION, ask, ask_privately, button, running, settled, stored, until


@pytest.mark.parametrize("method", ["chat.postMessage", "conversations.members", "conversations.info"])
async def test_a_rate_limit_in_an_http_200_only_delays_an_answer(slack, team, server, method):
    slack.fail(method, "rate_limited")
    post = await ask(slack, team.general, team.aoki, QUESTION)
    assert slack.refusals and post.links and "確認できなかった" not in post.shown


async def test_it_only_delays_a_private_answer_and_the_home(slack, team, server):
    slack.fail("response_url", "rate_limited")
    slack.fail("views.publish", "rate_limited")
    await slack.open_home(team.aoki)
    post = await ask_privately(slack, team.general, team.aoki, QUESTION)
    await settled(server)
    assert post.links and post.visible_to == team.aoki and slack.homes and len(slack.refusals) == 2


async def test_it_only_delays_the_history(slack, team, folder):
    slack.fail("auth.test", "rate_limited")
    slack.fail("conversations.history", "rate_limited")
    async with running(slack, folder) as server:
        assert len(await stored(server, team.general)) == 3


@pytest.mark.parametrize(
    ("asking", "step", "error"),
    [(ask, "files.completeUploadExternal", "rate_limited"), (ask_privately, "upload", "ratelimited")],
)
async def test_it_only_delays_a_chart_and_the_text_is_not_repeated(slack, company, asking, step, error):
    slack.fail(step, error)
    await asking(slack, company.dev, company.member, "流れ")
    await settled(company.server)
    assert [bool(post.file) for post in slack.posts] == [False, True]


async def test_it_only_delays_a_notice(slack, team, server):
    slack.fail("chat.postMessage", "restricted_action")
    slack.fail("conversations.open", "rate_limited")
    assert "restricted_action" in (await ask(slack, team.general, team.aoki, QUESTION)).shown


@pytest.mark.parametrize("is_private", [False, True])
@pytest.mark.parametrize("has_replies", [False, True])
async def test_the_shortcut_outside_nazes_channels_visibly_asks_for_an_invitation(
    slack, team, server, has_replies, is_private
):
    elsewhere = slack.add_channel("elsewhere", team.people, with_bot=False, private=is_private)
    ts = await slack.say(elsewhere, team.aoki, "相談です")
    if has_replies:
        await slack.say(elsewhere, team.aoki, "続きです", thread=ts)
    await slack.shortcut(elsewhere, team.aoki, ts)
    notice = await slack.next_post()
    assert "/invite @naze" in notice.shown and not notice.hidden and notice.thread_ts == (ts if has_replies else None)


async def test_a_refusal_after_a_button_on_a_post_without_replies_is_visible(slack, company):
    private = await ask_privately(slack, company.general, company.member, "経費精算の印象")
    await slack.press(private, company.member, button(private, "共有"))
    shared = await slack.next_post()
    slack.fail("chat.postMessage", "restricted_action", times=2)
    await slack.press(shared, company.member, shared.buttons[0])
    notice = await slack.next_post()
    await slack.shortcut(company.general, company.member, LONG_THREAD)

    assert "restricted_action" in notice.shown and not notice.hidden
    assert (await slack.next_post()).thread_ts == LONG_THREAD


async def test_dms_sent_while_naze_was_down_are_answered_once(slack, team, folder):
    old = await slack.say(slack.dm_channel(team.aoki), team.aoki, "導入前の質問", ts=ago(9))
    async with running(slack, folder) as server:
        await until(lambda: server.context.store.facts.get("dms_read_until"))
        answered = await slack.dm(team.aoki, QUESTION)
        await settled(server)
    await slack.dm(team.people[1], QUESTION)
    await slack.dm(team.aoki, "経費精算の印象", thread=answered)
    await slack.dm(team.aoki, QUESTION, thread=old)
    restarted = slack.now()
    async with running(slack, folder) as server:
        await until(lambda: float(server.context.store.facts.get("dms_read_until")) >= restarted)
        await settled(server)

    aoki, iguchi = map(slack.dm_channel, team.people[:2])
    assert Counter((post.channel, post.thread_ts) for post in slack.posts) == Counter(
        [(aoki, None), (iguchi, None), (aoki, answered), (aoki, old)]
    )
