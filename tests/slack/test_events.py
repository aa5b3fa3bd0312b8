"""Edits, deletions and reactions, in whatever order they arrive."""

import random

import pytest

from engine.store.privacy.audience import OPERATOR
from tests.slack.harness import COMPLAINTS, QUESTION, ask, running, settled, stored


async def test_an_edit_and_a_deletion_leave_the_next_answer(slack, team, server):
    await slack.edit(team.general, team.said[0], "経費精算は毎回印鑑をもらわないといけないから面倒")
    await slack.delete(team.general, team.said[1])
    post = await ask(slack, team.general, team.aoki, QUESTION)
    assert "印鑑" in post.shown and "台紙" not in str(post) and "3段階" not in str(post)


async def test_a_tombstone_erases_the_parent_and_keeps_its_replies(slack, team, server):
    await slack.say(team.general, team.aoki, "同感です", thread=team.said[0])
    await slack.delete(team.general, team.said[0])
    assert await stored(server, team.general) == [*COMPLAINTS[1:], "同感です"]


@pytest.mark.parametrize("seed", range(5))
async def test_any_order_and_repetition_leaves_the_same_store_and_one_reply(slack, team, server, seed):
    with slack.withholding() as events:
        kept, gone, parent = [await slack.say(team.general, team.aoki, text) for text in ("初稿", "誤爆", "親")]
        await slack.say(team.general, team.aoki, "返信", thread=parent)
        for text in ("二稿", "決定稿"):
            await slack.edit(team.general, kept, text)
        await slack.edit(team.general, gone, "誤爆でした")
        await slack.delete(team.general, gone)
        await slack.delete(team.general, parent)
        asked = await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
        await slack.edit(team.general, asked, f"<@{slack.bot_user}> {QUESTION} ")
    for event in random.Random(seed).sample(events * 2, 2 * len(events)):
        await slack.send_event(event)

    assert await stored(server, team.general) == [*COMPLAINTS, "決定稿", "返信"]
    assert [post.thread_ts for post in slack.posts] == [asked]


async def test_a_message_edited_into_a_question_and_back_is_evidence_again(slack, team, server):
    with slack.withholding() as late:
        await slack.edit(team.general, team.said[2], "途中の版")
    await slack.edit(team.general, team.said[2], f"<@{slack.bot_user}> {QUESTION}")
    await slack.send_event(late[0])
    assert await stored(server, team.general) == list(COMPLAINTS[:2])
    await slack.edit(team.general, team.said[2], "やっぱり不便")
    assert await stored(server, team.general) == [*COMPLAINTS[:2], "やっぱり不便"]


async def test_a_retry_after_a_restart_is_not_answered_again(slack, team, folder):
    with slack.withholding() as events:
        await slack.dm(team.aoki, QUESTION)
    for retry in range(2):
        async with running(slack, folder) as server:
            await slack.send_event(events[0], retry=retry)
            await settled(server)
    assert len(slack.posts) == 1


async def test_reactions_are_counted_once_from_events_and_from_history(slack, team, folder):
    async def count():
        await settled(server)
        return server.context.store.read.timeline(OPERATOR, team.general).utterances[0].reactions

    async with running(slack, folder) as server:
        for person in (*team.people, team.aoki):
            await slack.react(team.general, team.said[0], person, "+1")
        await slack.react(team.general, team.said[0], team.people[1], "+1", remove=True)
        assert await count() == 2
    await slack.react(team.general, team.said[0], team.aoki, "+1", remove=True)
    async with running(slack, folder) as server:
        assert await count() == 1


async def test_odd_events_stop_nothing(slack, team, server):
    dm = slack.dm_channel(team.aoki)
    for event in (
        {"type": "message", "channel": dm, "user": team.aoki, "text": "内緒の話", "ts": slack.new_ts()},
        {"type": "message", "channel": team.general, "subtype": "message_deleted"},
        {"type": "reaction_added", "item": {"type": "file"}},
        {"type": "emoji_changed"},
    ):
        await slack.send_event(event)
    await slack.say(team.general, team.aoki, "半端な\ud83d文字と\0")

    assert len(await stored(server, team.general)) == 4 and not await stored(server, dm)


async def test_a_channel_keeps_its_text_through_a_new_name_and_id(slack, team, server):
    await slack.rename(team.general, "zentai")
    await settled(server)
    new = await slack.change_id(team.general)

    assert await stored(server, new) == list(COMPLAINTS) and not await stored(server, team.general)
    assert "#zentai" in (await ask(slack, new, team.aoki, QUESTION)).shown
