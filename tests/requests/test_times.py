"""A time or a period is read whole, or refused by name."""

from datetime import date, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.requests.errors import ParseError
from bot.requests.follow_ups import read_follow_up, rescoped
from bot.requests.parse import parse_command
from bot.requests.schedules import Recurrence
from bot.requests.types import DigestCommand, FlowCommand
from bot.views.slack.misreadings import not_understood
from engine.period import ALWAYS, Period
from engine.search.question import UnreadableQuestion, read_question
from tests.conftest import TOKYO
from tests.requests.test_parse import TODAY, read

LAST_FISCAL_YEAR = Period.of_days(date(2025, 4, 1), date(2026, 3, 31), TOKYO)


@pytest.mark.parametrize(
    ("days", "hour", "minute", "wordings"),
    [
        ("daily", 18, 0, "毎日 十八時|毎日 １８：００|毎日 6pm|毎日 PM6:00|毎日 6 p.m.|毎夕6時|毎晩六時|毎日。18時で"),
        ("daily", 18, 0, "毎日 9:00 UTC|毎日 18:00 JST|毎日 日本時間18時|18時"),
        ("daily", 1, 0, "毎日 深夜1時|毎日 夜1時|毎日 未明一時|毎日 1:00 AM"),
        ("daily", 0, 0, "毎日 12:00 AM|毎日 零時|毎日 深夜12時"),
        ("daily", 12, 0, "毎日 12pm|毎日 午後0時|毎日 正午|毎日 昼12時"),
        ("daily", 9, 30, "毎日 九時半|毎朝9時30分"),
        ("workdays", 21, 15, "平日 二十一時十五分"),
        ("workdays", 9, 0, "平日|平日 毎朝"),
        ("月", 17, 0, "毎週月曜 5:00 PM|毎週月曜午後五時"),
        ("土", 5, 0, "毎週金曜 20:00 UTC|土曜 早朝5時"),
        ("火水木", 9, 0, "火〜木 9時|火曜から木曜まで 9時"),
    ],
)
def test_a_schedule_s_time(days, hour, minute, wordings):
    for wording in wordings.split("|"):
        assert read(f"ダイジェスト {wording}").recurrence == Recurrence(days, 60 * hour + minute), wording


@pytest.mark.parametrize(
    "marked",
    """ダイジェスト 毎日 9:00 [PST]|ダイジェスト 毎日 [現地時間]9時|ダイジェスト 毎日 9:00 [UTC+9]
    ダイジェスト 平日 [20:00 UTC]|ダイジェスト 毎日 [25時]|ダイジェスト 金曜 [深夜1時]|ダイジェスト 毎日 [17:00 AM]
    ダイジェスト 毎日 [9時、18時]|ダイジェスト 毎日 [夕方]|ダイジェスト 毎日 [ランチ後]|ダイジェスト 毎日 [1800]
    ダイジェスト 毎日 9時5分[前]|ダイジェスト [毎週末] 9時|ダイジェスト [年末年始]|ダイジェスト [昨年度下期]
    ダイジェスト [第1四半期]|ダイジェスト [先日]|ダイジェスト [3時間]|[連休中]に何かあった?|[休み中]のまとめ
    [先月末]何があった|[昨日の午後]何があった|[お盆]は休みでした。何かあった?|流れ [上期]|流れ [先週、今週]
    ダイジェスト [ときどき] 9時|[上期] なぜ離職が多かったの|[昨年末] なぜ障害が多かったの|[先月末]の障害""".replace(
        "\n    ", "|"
    ).split("|"),
)
def test_what_is_not_read_is_named(marked):
    with pytest.raises(ParseError) as raised:
        read(marked.replace("[", "").replace("]", ""))
    assert f"[{raised.value.part}]" in marked
    assert f"「{raised.value.part}」" in str(not_understood(raised.value))


def test_another_zone_is_refused_where_the_team_has_summer_time():
    with pytest.raises(ParseError):
        parse_command("ダイジェスト 毎日 9:00 JST", TODAY, ZoneInfo("Europe/London"))


@pytest.mark.parametrize("year", ["昨年度", "前年度", "2025年度", "二〇二五年度", "令和7年度", "令和七年度"])
def test_a_fiscal_year_runs_from_april(year):
    for text in ("ダイジェスト {}", "{}何があった?", "流れ {}", "{} 離職", "{} なぜ離職が多かったの"):
        command = read(text.format(year))
        assert (command.period, getattr(command, "object", "離職")) == (LAST_FISCAL_YEAR, "離職"), text


def test_in_march_the_fiscal_year_began_last_year():
    assert parse_command("ダイジェスト 今年度", date(2026, 3, 31), TOKYO).period == LAST_FISCAL_YEAR


def test_a_follow_up_s_period():
    assert rescoped(DigestCommand(), read_follow_up("昨年度だと?"), TODAY, TOKYO).period == LAST_FISCAL_YEAR
    with pytest.raises(ParseError):
        rescoped(DigestCommand(), read_follow_up("上期だと?"), TODAY, TOKYO)


def test_a_period_that_is_the_subject_stays_in_it():
    for text, subject in {"年末年始 休業": "年末年始 休業", "なぜ今年度の予算は少ないの": "今年度の予算"}.items():
        assert (read(text).object, read(text).period) == (subject, ALWAYS)


def test_a_time_that_only_says_why_a_member_asks_is_no_period():
    assert parse_command("10時から会議なので要点だけ", TODAY, TOKYO, in_thread=True) == FlowCommand()
    assert read("明日から復帰します。何かあった?") == read("連休明けです。何かあった?") == read("何かあった?")


@pytest.mark.parametrize("when", ["昨年度", "今年度", "令和7年度", "先週末", "今月末", "昨年末", "先週から"])
def test_a_question_s_object_holds_no_piece_of_its_period(when):
    assert read_question(f"{when} なぜ離職が多かったの") == read_question(f"なぜ{when}離職が多かったの")
    assert read_question(f"{when} なぜ離職が多かったの").object == "離職"


def test_a_question_with_an_undated_period_is_refused():
    with pytest.raises(UnreadableQuestion, match="上期"):
        read_question("上期 なぜ離職が多かったの")


def due_times(recurrence, since, zone, count):
    """Each is also the latest one until the next is due."""
    times = [datetime.fromisoformat(since).replace(tzinfo=zone).timestamp()]
    for _ in range(count):
        times.append(recurrence.following(times[-1], zone))
    for due, following in pairwise(times[1:]):
        assert recurrence.latest(due, zone) == recurrence.latest(following - 1, zone) == due
    return [f"{datetime.fromtimestamp(due, zone):%m-%d %H:%M %Z}" for due in times[1:]]


@pytest.mark.parametrize(
    ("minute", "since", "expected"),
    [
        (9 * 60, "2026-03-07", ["03-07 09:00 EST", "03-08 09:00 EDT", "03-09 09:00 EDT"]),
        (150, "2026-03-07", ["03-07 02:30 EST", "03-08 03:30 EDT", "03-09 02:30 EDT"]),  # 2:30 is skipped
        (90, "2026-10-31", ["10-31 01:30 EDT", "11-01 01:30 EDT", "11-02 01:30 EST"]),  # 1:30 comes twice
    ],
)
def test_a_daily_digest_is_due_once_a_day_across_summer_time(minute, since, expected):
    assert due_times(Recurrence("daily", minute), since, ZoneInfo("America/New_York"), 3) == expected


def test_only_workdays_skip_japanese_holidays():
    assert due_times(Recurrence("workdays", 540), "2019-04-26", TOKYO, 2) == ["04-26 09:00 JST", "05-07 09:00 JST"]
    assert due_times(Recurrence("月木", 540), "2026-05-01", TOKYO, 2) == ["05-04 09:00 JST", "05-07 09:00 JST"]
