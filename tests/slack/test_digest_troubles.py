"""A period is owed until its digest is posted, and is posted once."""

import asyncio
import contextlib

import pytest

from bot.slack.replies import queue
from engine.digest import digest as digesting
from tests.fake_slack.posts import flatten
from tests.slack.digests import at, command, digests, discuss, notices
from tests.slack.harness import running, settled, until


@pytest.fixture
def start(slack, clock, team, folder, monkeypatch):
    """#news gets a digest of #general each day at 9:00, and on 4/20 there is something to tell."""
    monkeypatch.setattr(queue, "_LONGEST_PAUSE", 0.05)
    team.news, team.guest = slack.add_channel("news", list(team.people)), slack.add_user("客", guest=True)

    @contextlib.asynccontextmanager
    async def started():
        async with running(slack, folder) as server:
            if not server.context.store.schedules.all():
                await command(slack, server, team.news, f"ダイジェスト 毎日 9:00 <#{team.general}>")
                await discuss(slack, team.general, team.people, "複合機", at(4, 20, 12))
            yield server

    return started


def reported_until(server):
    return server.context.store.schedules.all()[0].reported_until


async def listed(slack, server, team):
    return (await command(slack, server, team.news, "ダイジェスト 一覧")).shown


async def test_a_guest_pauses_it_its_owner_hears_once_and_it_catches_up(slack, clock, team, start, doctor):
    async with start() as server:
        await clock.advance(server)
        await slack.join(team.news, team.guest)
        await clock.advance(server)
        assert "休止中" in await listed(slack, server, team)  # before anything is due
        await clock.advance(server, at(4, 21, 9))
    async with start() as server:
        await clock.advance(server, at(4, 22, 9))
        await slack.open_home(team.aoki)
        await settled(server)
        assert "休止中" in flatten(slack.homes[team.aoki]["blocks"])
        assert "FAULT Digest #news: 毎日 9:00, covering #general. Paused since" in await doctor()
        assert not digests(slack) and reported_until(server) == at(4, 20, 9)

        await slack.leave(team.news, team.guest)
        await clock.advance(server)
        await clock.advance(server, at(4, 22, 10))
        assert "休止中" not in await listed(slack, server, team)
        assert "1 digest is on schedule" in await doctor(fails=False)
        [digest], [notice] = digests(slack), notices(slack, team.aoki)
        assert "4/20 9:00〜4/22 9:00" in digest.shown and "複合機" in digest.shown
        assert f"<#{team.news}>" in notice and "ゲスト" in notice

        await slack.join(team.news, team.guest)
        await clock.advance(server)
        assert len(notices(slack, team.aoki)) == 2


async def test_a_choose_the_channel_itself_goes_on_with_a_guest(slack, clock, team, start):
    async with start() as server:
        await command(slack, server, team.general, "ダイジェスト 毎日 9:00")
        await slack.join(team.general, team.guest)
        await clock.advance(server, at(4, 21, 9))
    assert {post.channel for post in digests(slack)} == {team.general, team.news} and not notices(slack, team.aoki)


async def test_a_guest_who_joins_while_it_is_being_made_pauses_it(slack, clock, team, start, monkeypatch):
    loop, choose = asyncio.get_running_loop(), digesting.choose

    def interrupted(*arguments):
        monkeypatch.setattr(digesting, "choose", choose)
        asyncio.run_coroutine_threadsafe(slack.join(team.news, team.guest), loop).result()
        return choose(*arguments)

    async with start() as server:
        monkeypatch.setattr(digesting, "choose", interrupted)
        await clock.advance(server, at(4, 21, 9))
        assert not digests(slack) and len(notices(slack, team.aoki)) == 1
        await slack.leave(team.news, team.guest)
        await clock.advance(server)
    assert len(digests(slack)) == 1


async def test_it_waits_for_a_channel_that_naze_left_and_then_for_its_history(slack, clock, team, start):
    async with start() as server:
        await slack.remove_bot(team.general)
        await clock.advance(server, at(4, 21, 9))
        [notice] = notices(slack, team.aoki)
        assert "/invite @naze" in notice and "読んでいないチャンネル" in await listed(slack, server, team)

        reading, walk = asyncio.Event(), server.sync.history.walk

        async def slow_walk(*arguments, **options):
            await reading.wait()
            async for page in walk(*arguments, **options):
                yield page

        server.sync.history.walk = slow_walk
        await slack.join(team.general, slack.bot_user)
        await until(lambda: server.context.store.memberships.includes(team.general))
        await server.tick()
        await until(lambda: not len(server.queue))
        assert reported_until(server) == at(4, 20, 9)
        reading.set()
        await clock.advance(server)
    [digest] = digests(slack)
    assert "複合機" in digest.shown


async def test_a_refused_post_is_tried_again_with_pauses(slack, clock, team, start, doctor):
    async with start() as server:
        slack.channels[team.news].is_read_only = True
        for minute, tries in ((0, 1), (0, 1), (1, 2), (2, 2), (3, 3)):
            await clock.advance(server, at(4, 21, 9, minute))
            assert len(slack.refusals) == tries
        assert "restricted_action" in await listed(slack, server, team) and "restricted_action" in await doctor()
        slack.channels[team.news].is_read_only = False
        await clock.advance(server, at(4, 21, 9, 7))
        assert "休止中" not in await listed(slack, server, team)
    [digest], [notice] = digests(slack), notices(slack, team.aoki)
    assert "4/20 9:00〜4/21 9:00" in digest.shown and "restricted_action" in notice


async def test_one_that_cannot_be_made_is_posted_once_it_can(slack, clock, team, start, monkeypatch):
    async with start() as server:
        with monkeypatch.context() as broken:
            broken.setattr(digesting, "choose", lambda *_: 1 / 0)
            await clock.advance(server, at(4, 21, 9))
            await clock.advance(server, at(4, 22, 9))
        assert "エラーが起きました" in await listed(slack, server, team)
    async with start() as server:
        await clock.advance(server)
    [digest], [notice] = digests(slack), notices(slack, team.aoki)
    assert "4/20 9:00〜4/22 9:00" in digest.shown and "自動でやり直します" in notice


@pytest.mark.parametrize("meanwhile", ["nothing", "a guest joins", "the history is refused"])
async def test_a_post_that_only_seemed_to_fail_is_not_made_again(slack, clock, team, start, meanwhile):
    async with start() as server:
        await settled(server)
        slack.fail("chat.postMessage", status=502, takes_effect=True)
        slack.fail("conversations.history", "service_unavailable", times=None)
        clock.now = at(4, 21, 9)
        await server.tick()
        await until(lambda: digests(slack))
        if meanwhile == "the history is refused":
            slack.heal()
            slack.fail("conversations.history", "access_denied", times=None)
            await until(lambda: notices(slack, team.aoki))
    slack.heal()
    if meanwhile == "a guest joins":
        slack.channels[team.news].members.append(team.guest)
    async with start() as server:
        await slack.join(team.news, team.guest)
        await slack.leave(team.news, team.guest)
        await clock.advance(server, at(4, 21, 10))
        assert len(digests(slack)) == 1 and reported_until(server) == at(4, 21, 9)


@pytest.mark.parametrize("takes_effect", [False, True])
async def test_an_owner_who_could_not_be_told_is_told_later_and_once(slack, clock, team, start, takes_effect):
    async with start() as server:
        await slack.join(team.news, team.guest)
        slack.fail("chat.postMessage", status=502, takes_effect=takes_effect)
        await clock.advance(server)
    async with start() as server:
        await clock.advance(server, at(4, 21, 9))
    assert len(notices(slack, team.aoki)) == 1


async def test_one_that_slack_keeps_waiting_shows_as_late(slack, clock, team, start, doctor):
    async with start() as server:
        await settled(server)
        slack.fail("chat.postMessage", "rate_limited", times=None)
        clock.now = at(4, 21, 11)
        await server.tick()
        await slack.command(team.news, team.aoki, "ダイジェスト 一覧")
        await until(lambda: "遅れています" in slack.posts[-1].shown)
        assert "Overdue: reported only up to" in await doctor()
        slack.heal()
        await settled(server)
    assert len(digests(slack)) == 1 and not notices(slack, team.aoki)
