"""Several schedules in one channel."""

import pytest

from bot.requests.schedules import MOST_SCHEDULES
from engine.store.channels.schedules import Schedule
from tests.slack.digests import at, command, digests, discuss, notices, reply_to
from tests.slack.harness import ask, button, forge

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def say(slack, team, server):
    return lambda text, person=None: command(slack, server, team.general, f"ダイジェスト {text}", person)


def kept(server):
    return [(schedule.days, schedule.minute // 60) for schedule in server.context.store.schedules.all()]


async def test_a_second_schedule_runs_beside_the_first(slack, clock, team, server, say):
    await say("毎日 9:00")
    second = await say("毎週水曜 9:00", team.people[1])
    assert "も続きます" in second.shown and "毎日 9:00　設定: 青木さん" in second.shown
    listed = await say("一覧")
    assert "毎日 9:00" in listed.shown and "毎週水曜 9:00　設定: 井口さん" in listed.shown and not listed.pings
    await discuss(slack, team.general, team.people, "複合機", at(4, 21, 12))
    await clock.advance(server, at(4, 21, 9))
    before = len(digests(slack))
    await clock.advance(server, at(4, 22, 9))
    await clock.advance(server, at(4, 22, 10))

    daily, weekly = digests(slack)[before:]
    assert "4/21 9:00〜4/22 9:00" in daily.shown and "4/15 9:00〜4/22 9:00" in weekly.shown


async def test_the_same_days_and_channels_change_the_time_and_skip_nothing(slack, clock, team, server, say):
    await say("毎日 9:00")
    assert "すでに設定されています" in (await say(f"月火水木金土日 9時 <#{team.general}>")).shown
    await discuss(slack, team.general, team.people, "複合機", at(4, 20, 9, 10))
    changed = await say("毎日 9:30")
    assert "9:00 から 9:30 に変更しました" in changed.shown and "次回は 4/21 9:30" in changed.shown
    await clock.advance(server)
    assert not digests(slack) and len(kept(server)) == 1 and not notices(slack, team.aoki)
    await clock.advance(server, at(4, 21, 9, 30))
    [digest] = digests(slack)
    assert "4/20 9:00〜4/21 9:30" in digest.shown


async def test_channels_tell_schedules_apart_in_any_order(slack, team, server, say):
    sales = slack.add_channel("sales", team.people, with_bot=False)
    await reply_to(slack, server, slack.join(sales, slack.bot_user))
    await say("毎日 9:00")
    await say(f"毎日 10:00 <#{sales}> <#{team.general}>")
    await say(f"毎日 11:00 <#{team.general}> <#{sales}>")
    assert kept(server) == [("daily", 9), ("daily", 11)]
    assert "毎日 11:00" in (await say(f"停止 <#{sales}>")).shown and kept(server) == [("daily", 9)]


async def test_an_owner_hears_when_someone_else_changes_or_stops_theirs(slack, team, server, say):
    aoki, iguchi, ueda = team.people
    await say("毎日 9:00")
    assert "青木さんが設定したダイジェストの時刻を" in (await say("毎日 8:00", iguchi)).shown
    await say("停止", ueda)
    [changed], [stopped] = notices(slack, aoki), notices(slack, iguchi)
    assert "井口さんが 8:00 に変更しました" in changed and "上田さんが停止しました" in stopped


@pytest.mark.parametrize("is_public", [False, True])
async def test_stopping_asks_which(slack, team, server, say, is_public):
    for text in ("毎日 9:00", "毎週月曜 10:00", "平日 18:00"):
        await say(text)
    mention = f"<@{slack.bot_user}> ダイジェスト 停止"
    which = await (reply_to(slack, server, slack.say(team.general, team.aoki, mention)) if is_public else say("停止"))
    assert "どれを停止しますか" in which.shown and len(kept(server)) == 3

    async def press(label):
        return (await reply_to(slack, server, slack.press(which, team.aoki, button(which, label)))).shown

    assert "毎週月曜 10:00" in await press("月曜") and kept(server) == [("daily", 9), ("workdays", 18)]
    await say("毎週月曜 11:00")
    assert "すでに停止されています" in await press("月曜")
    assert "停止しました" in await press("すべて") and kept(server) == [("月", 11)]


async def test_a_button_stops_only_the_schedules_of_a_channel_that_its_presser_is_in(slack, team, server, say):
    await say("毎日 9:00")
    stranger = slack.add_user("江藤")
    elsewhere = slack.add_channel("random", [stranger])
    value = {"job": "stop_schedules", "schedules": [server.context.store.schedules.all()[0].id]}
    for channel in (team.general, elsewhere):
        await reply_to(slack, server, forge(slack, channel, stranger, "ask", value))
    assert kept(server) == [("daily", 9)]


async def test_a_full_channel_takes_no_more_but_can_change_and_stop_them(slack, clock, team, server, say):
    for days in [*"月火水木金土日", "月火", "月水", "月木"]:
        server.context.store.schedules.put(Schedule(team.general, (team.general,), days, 540, team.aoki, clock.now))
    assert len((await ask(slack, team.general, team.aoki, "ダイジェスト 停止")).buttons) == MOST_SCHEDULES + 1
    assert "10件までです" in (await say("毎日 9:00")).shown
    assert "変更しました" in (await say("月曜 10:00")).shown and len(kept(server)) == MOST_SCHEDULES
