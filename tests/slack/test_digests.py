import re

import pytest

from tests.slack.digests import Clock, at, command, digests, discuss
from tests.slack.harness import add_demo_company, button, running


@pytest.fixture
def dev(slack, clock):
    return add_demo_company(slack)["dev"]


async def test_a_digest_is_set_listed_posted_once_across_restarts_and_stopped(slack, clock, dev, folder):
    async with running(slack, folder) as server:
        set_ = await command(slack, server, dev, "ダイジェスト 毎週月曜 9:00")
        assert "次回は 4/27 9:00" in set_.shown and "プレビュー" in set_.shown
    async with running(slack, folder) as server:
        assert "毎週月曜 9:00" in (await command(slack, server, dev, "ダイジェスト 一覧")).shown
        await clock.advance(server, at(4, 27, 8))
        assert not digests(slack)
        await clock.advance(server, at(4, 27, 9))
        await clock.advance(server, at(4, 27, 10))
    async with running(slack, folder) as server:
        await clock.advance(server, at(4, 27, 11))
        assert "停止しました" in (await command(slack, server, dev, "ダイジェスト 停止")).shown
        assert not server.context.store.schedules.all()

    [digest] = digests(slack)
    assert re.search(r"決済エラー.*新しい話題", digest.shown) and re.search(r"在庫連携.*増えた話題", digest.shown)
    assert re.search(r"落ち着いた話題\n.*サーバー移行", digest.shown)
    assert len(digest.links) == digest.shown.count(" · #dev · ") and not digest.pings
    assert [post.channel for post in slack.posts if post.file][-1] == dev


async def test_downtime_gives_one_catch_up_and_a_quiet_day_gives_nothing(slack, clock, dev, folder):
    async with running(slack, folder) as server:
        await command(slack, server, dev, "ダイジェスト 毎日 9:00")
    clock.now = at(4, 25, 12)
    async with running(slack, folder) as server:
        await clock.advance(server, at(4, 25, 12))
        await clock.advance(server, at(4, 26, 9))
        [schedule] = server.context.store.schedules.all()

    [digest] = digests(slack)
    assert "4/20 9:00〜4/25 9:00" in digest.shown
    assert schedule.reported_until == at(4, 26, 9)


async def test_workdays_skip_holidays_and_the_next_digest_covers_the_gap(slack, team, folder):
    clock = Clock(slack, at(5, 1, 10))
    for number in range(30):
        slack.add_history(
            team.general,
            {"user": team.aoki, "text": "資料を更新しました", "ts": f"{at(4, 28, 9) + number:.6f}"},
        )
    async with running(slack, folder) as server:
        assert "次回は 5/7 9:00" in (await command(slack, server, team.general, "ダイジェスト 平日 9時")).shown
        await discuss(slack, team.general, team.people, "複合機", at(5, 2, 9))
        await clock.advance(server, at(5, 6, 12))
        assert not digests(slack)
        await clock.advance(server, at(5, 7, 9))

    [digest] = digests(slack)
    assert "5/1 9:00〜5/7 9:00" in digest.shown and button(digest, "複合機はなぜ「便利」")


async def test_a_digest_cannot_cover_what_its_readers_may_not_see(slack, company):
    refusal = await command(slack, company.server, company.dev, f"ダイジェスト 毎日 9:00 <#{company.keiei}|keiei>")
    assert "対象にできません" in refusal.shown and not company.server.context.store.schedules.all()


async def test_an_unreadable_schedule_gets_examples(slack, team, server):
    assert "毎週月曜 10:00" in (await command(slack, server, team.general, "ダイジェスト ときどき 25時")).shown


async def test_a_monthly_digest_covers_the_month_since_the_last(slack, clock, dev, folder):
    async with running(slack, folder) as server:
        set_ = await command(slack, server, dev, "ダイジェスト 月末 18時")
        assert "毎月末日 18:00" in set_.shown and "次回は 4/30 18:00" in set_.shown
    async with running(slack, folder) as server:
        assert "毎月末日 18:00" in (await command(slack, server, dev, "ダイジェスト 一覧")).shown
        await clock.advance(server, at(4, 30, 17))
        assert not digests(slack)
        await clock.advance(server, at(4, 30, 18))
        await clock.advance(server, at(5, 1, 18))
    [digest] = digests(slack)
    assert "3/31" in digest.text and "4/30" in digest.text
