"""Digests in a DM: once, and on a schedule of one's own."""

import pytest

from tests.fake_slack.posts import flatten
from tests.slack.digests import at, command, digests, discuss, notices, reply_to
from tests.slack.harness import ask, button, forge, running, settled


@pytest.fixture
async def office(slack, clock, team, folder):
    """青木 is in #general and the private #board, and not in the public #sales or the private #hr."""
    aoki, iguchi, ueda = team.people
    team.board = slack.add_channel("board", [aoki, iguchi], private=True)
    team.sales = slack.add_channel("sales", [iguchi, ueda])
    team.hr = slack.add_channel("hr", [iguchi, ueda], private=True)
    team.dm = slack.dm_channel(aoki)

    async def talk(day):
        for channel, thing in zip((team.general, team.board, team.sales, team.hr), THINGS, strict=True):
            await discuss(slack, channel, slack.channels[channel].members[:2], thing, at(4, day, 12))

    async with running(slack, folder) as server:
        team.server, team.talk = server, talk
        yield team


THINGS = ("複合機", "金庫", "名刺", "加湿器")


def told(post):
    return [thing for thing in THINGS if thing in post.shown]


@pytest.mark.parametrize(
    ("period", "shown"), [("4/15から", "4/15〜4/20"), ("2週間", "4/7〜4/20"), ("先週", "4/13〜4/19")]
)
async def test_a_dm_covers_the_channels_that_the_member_is_in(slack, office, period, shown):
    await office.talk(16)
    typed = await reply_to(slack, office.server, slack.dm(office.aoki, f"ダイジェスト {period}"))
    slashed = await command(slack, office.server, office.dm, f"ダイジェスト {period}")
    for post in (typed, slashed):
        assert post.channel == office.dm and shown in post.shown and told(post) == ["複合機", "金庫"]


async def test_named_channels_narrow_it_and_a_channel_s_digest_stays_its_own(slack, office):
    await office.talk(16)
    server = office.server
    assert told(await command(slack, server, office.dm, f"ダイジェスト 先週 <#{office.sales}>")) == ["名刺"]
    assert "参照できません" in (await command(slack, server, office.dm, f"ダイジェスト 先週 <#{office.hr}>")).shown
    assert told(await command(slack, server, office.general, "ダイジェスト 4/15から")) == ["複合機"]


async def test_a_guest_catches_up_on_their_own_channels(slack, office):
    await office.talk(16)
    guest = slack.add_user("客", guest=True)
    assert "/invite" in (await reply_to(slack, office.server, slack.dm(guest, "ダイジェスト 先週"))).shown
    await slack.join(office.sales, guest)
    assert told(await reply_to(slack, office.server, slack.dm(guest, "ダイジェスト 先週"))) == ["名刺"]


async def test_it_says_so_when_slack_will_not_list_the_channels(slack, office):
    slack.fail("users.conversations", times=None)
    assert "確認できませんでした" in (await command(slack, office.server, office.dm, "ダイジェスト 先週")).shown


async def test_a_schedule_of_one_s_own_follows_its_owner_from_channel_to_channel(slack, clock, office):
    server = office.server
    set_ = await reply_to(slack, server, slack.dm(office.aoki, "ダイジェスト 毎日 9:00"))
    assert "DM で" in set_.shown and "次回は 4/21 9:00" in set_.shown
    await office.talk(20)
    await clock.advance(server, at(4, 21, 9))
    await slack.leave(office.board, office.aoki)
    await slack.join(office.sales, office.aoki)
    await office.talk(21)
    await clock.advance(server, at(4, 22, 9))
    assert "停止しました" in (await command(slack, server, office.dm, "ダイジェスト 停止")).shown
    await office.talk(22)
    await clock.advance(server, at(4, 23, 9))

    posted = [(post.channel, told(post)) for post in digests(slack)]
    assert posted == [(office.dm, ["複合機", "金庫"]), (office.dm, ["複合機", "名刺"])]


async def test_nobody_else_sees_it_or_stops_it(slack, office):
    server, (aoki, iguchi, _) = office.server, office.people
    await command(slack, server, office.dm, "ダイジェスト 毎日 7:45")
    [schedule] = server.context.store.schedules.all()
    for place in (office.general, slack.dm_channel(iguchi)):
        assert "7:45" not in (await command(slack, server, place, "ダイジェスト 一覧", iguchi)).shown
        assert "設定されていません" in (await command(slack, server, place, "ダイジェスト 停止", iguchi)).shown
        await forge(slack, place, iguchi, "ask", {"job": "stop_schedules", "schedules": [schedule.id]})
    for person in (aoki, iguchi):
        await slack.open_home(person)
    await settled(server)
    in_public = await reply_to(slack, server, ask(slack, office.general, aoki, "ダイジェスト 一覧"))

    assert "7:45" not in in_public.shown and "7:45" not in flatten(slack.homes[iguchi]["blocks"])
    assert "あなたへの DM　毎日 7:45" in flatten(slack.homes[aoki]["blocks"])
    assert "7:45" in (await command(slack, server, office.general, "ダイジェスト 一覧")).shown


async def test_one_set_in_a_dm_with_a_colleague_is_posted_in_the_dm_with_naze(slack, clock, office):
    theirs = slack.add_channel("directmessage", office.people[:2], id="D0THEIRS", private=True, with_bot=False)
    await command(slack, office.server, theirs, "ダイジェスト 毎日 9:00")
    await office.talk(20)
    await clock.advance(office.server, at(4, 21, 9))
    assert [post.channel for post in digests(slack)] == [office.dm]


async def test_one_of_named_channels_waits_while_its_owner_may_not_read_them(slack, clock, office):
    server = office.server
    assert "対象にできません" in (await command(slack, server, office.dm, f"ダイジェスト 毎日 <#{office.hr}>")).shown
    await command(slack, server, office.dm, f"ダイジェスト 毎日 <#{office.board}>")
    await office.talk(20)
    await slack.leave(office.board, office.aoki)
    await clock.advance(server, at(4, 21, 9))
    [notice] = notices(slack, office.aoki)
    assert "あなたが読めない" in notice and not digests(slack)
    await slack.join(office.board, office.aoki)
    await clock.advance(server)
    assert list(map(told, digests(slack))) == [["金庫"]]


async def test_stopping_asks_which_in_a_dm_too(slack, office):
    server = office.server
    for text in ("平日 9:00", "毎週金曜 17:00"):
        await command(slack, server, office.dm, f"ダイジェスト {text}")
    which = await reply_to(slack, server, slack.dm(office.aoki, "ダイジェスト 停止"))
    await reply_to(slack, server, slack.press(which, office.aoki, button(which, "金曜")))
    assert [schedule.days for schedule in server.context.store.schedules.all()] == ["workdays"]


async def test_it_ends_when_its_owner_is_deactivated_or_forgotten(slack, clock, office):
    server, (aoki, iguchi, _) = office.server, office.people
    for person, place in ((aoki, office.dm), (iguchi, slack.dm_channel(iguchi)), (iguchi, office.sales)):
        await command(slack, server, place, "ダイジェスト 毎日 9:00", person)
    await slack.deactivate(aoki)
    server.context.store.erase.forget_person(iguchi)
    await clock.advance(server, at(4, 21, 9))
    assert [schedule.channel for schedule in server.context.store.schedules.all()] == [office.sales]
