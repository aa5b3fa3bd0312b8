"""A time or a period is read whole, or refused by name."""

from datetime import date, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.follow_ups import read_follow_up, rescoped
from bot.requests.parse import parse_command
from bot.requests.periods import span_in, whole_span
from bot.requests.schedules import Recurrence, UnreadTime, read_recurrence
from bot.requests.types import DigestCommand, FlowCommand
from bot.views.recurrence import recurrence_text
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
        ("daily", 9, 30, "毎日 9時30|毎日 九時半|毎朝9時30分"),
        ("workdays", 21, 15, "平日 二十一時十五分"),
        ("workdays", 9, 0, "平日|平日 毎朝"),
        ("月", 17, 0, "毎週月曜 5:00 PM|毎週月曜午後五時|月曜の17時 1週間分|毎週月曜17時1週間分|月曜 17時 毎週"),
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
    [先月末]何があった|[昨日の閉店後]何があった|[お盆]は休みでした。何かあった?|流れ [上期]|流れ [先週、今週]
    ダイジェスト [ときどき] 9時|[上期] なぜ離職が多かったの|[昨年末] なぜ障害が多かったの|[先月末] 障害""".replace(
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
    assert read("連休中は見られなかったので、4/13〜4/15の出来事を教えて") == read("ダイジェスト 4/13〜4/15")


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


def moment(text):
    return datetime.fromisoformat(text if text[4] == "-" else f"2026-{text}").replace(tzinfo=TOKYO).timestamp()


@pytest.mark.parametrize(
    ("start", "end", "wordings"),
    [
        ("04-18", "04-20", "この前の土日|先週の土日|先週末|先週の週末|週末|この週末|over the weekend"),
        ("04-15", "04-16", "こないだの水曜|先週の水曜日|last Wednesday|4/15(水)|4月15日水曜|2026-04-15|4.15"),
        ("04-01", "04-23", "今年度に入ってから|今月あたまから|月初から|今月ここまで|4月以降|4/1〜|4月から今まで"),
        ("01-01", "04-23", "年明けから|今年に入ってから"),
        ("04-20", "04-23", "週明けから|今週前半|ここ2、3日|since Monday|the past three days|おとついから"),
        ("04-21", "04-23", "きのうときょう|昨日と今日"),
        ("04-13", "04-20", "ｾﾝｼｭｳ|先週一週間|4/13から1週間|4/13-4/19|4/13〜19|4月13日〜19日"),
        ("04-16", "04-23", "ここ最近|ここ数日|1週間分"),
        ("04-01", "07-01", "4〜6月|4月から6月"),
        ("03-11", "03-21", "先月中旬|3月の中旬|昨年度の3月中旬"),
        ("2025-11-01", "03-01", "去年の11月から2月まで"),
        ("04-21 12:00", "04-22", "昨日の午後"),
        ("04-21 17:00", "04-22 04:00", "ゆうべ|昨日の夜"),
        ("04-17 17:00", "04-23", "金曜の夕方5時から|先週金曜 17:00以降"),
        ("04-22 09:00", "04-22 15:00", "本日9時から15時まで|9〜15時"),
        ("04-21 18:00", "04-23", "18時から|昨日の18時以降"),
        ("04-22 14:00", "04-23", "さっきの2時間|この2時間"),
        ("04-22", "04-22 13:00", "今日の昼まで"),
    ],
)
def test_a_period_is_placed(start, end, wordings):
    for wording in wordings.split("|"):
        period = whole_span(wording, TODAY, TOKYO, DigestCommand, now=moment("04-22 16:00"))
        assert period == (moment(start), moment(end)), wording


def test_on_a_sunday_the_last_weekend_is_the_one_that_is_over():
    assert whole_span("この前の土日", date(2026, 4, 26), TOKYO, DigestCommand) == (moment("04-18"), moment("04-20"))


@pytest.mark.parametrize(
    "wording",
    """連休明け 連休明けから 去年の今ごろ 昨日の定時後 今日の昼休み以降 第2週 先月末から 半年前まで 月曜と水曜 4月の金曜
    2週間前 今週の金曜 今日の3時から 前の週 去年の秋から""".split(),
)
def test_a_period_that_cannot_be_placed_is_asked_about(wording):
    with pytest.raises(ParseError) as raised:
        span_in(f"{wording}、何があった?", TODAY, TOKYO, DigestCommand)
    assert raised.value.problem is ParseProblem.UNREAD_PERIOD
    assert f"「{wording}」は、何日から何日までのことですか?" in str(not_understood(raised.value))


@pytest.mark.parametrize(
    ("said", "wordings"),
    [
        ("毎月1日 9:00", "毎月1日|毎月 一日の朝|月初|月イチ|毎月|on the 1st of every month|先月分を毎月1日に"),
        ("毎月末日 17:00", "毎月末の17時|月末 夕方5時|毎月31日 17時|月1回、月末の17時|月末に毎月 17時|毎月最終日17時"),
        ("毎月5日・25日 9:00", "毎月25日と5日の9時|毎月5日、25日"),
        ("毎月15日・末日 9:00", "毎月15日と月末|毎月15日と末日"),
        ("毎月30日（その日がない月は末日） 9:00", "毎月30日"),
        ("毎月第1月曜 9:00", "毎月第一月曜の9時|第1月曜日"),
        ("毎月最終金曜 16:00", "毎月最終金曜日の16時"),
        ("毎週日曜 21:00", "毎週にちよう21時|Sundays at 9pm|週1回、日曜の夜9時"),
        ("毎週月・火・水・木・金曜 18:00", "土日を除く毎日18時|土日以外の18時"),
        ("祝日を除く平日 8:00", "土日祝を除く毎朝8時|every weekday at 8am"),
        ("毎日 9:00", "土日も含めて毎朝9時|ﾏｲｱｻ9ｼﾞ|日次"),
    ],
)
def test_a_schedule_s_days(said, wordings):
    for wording in wordings.split("|"):
        assert recurrence_text(read_recurrence(wording, TODAY, TOKYO)) == said, wording


@pytest.mark.parametrize(
    "wording",
    """毎月32日|毎月0日|毎月月曜|毎月第5月曜|毎月第2・第4月曜|毎月1,15日|毎月1日〜5日|毎月最終営業日
    毎月 平日|毎月中旬|隔月1日 9時|2か月ごと 9時
    月2回 9時|毎月1日 深夜1時|毎月1日 20:00 UTC|毎月1日と毎週金曜|毎月15日に先月分|毎月末の前日
    今月末 9時|1日の9時|隔週月曜
    かくしゅう月曜|週2 9時|月曜以外 毎日|月曜いがい 9時|every other Monday|daily except Monday|毎月1日以外
    毎週1日 9時|毎日 毎月|平日じゃなくて 9時|月曜はなしで毎日|金曜をのぞく毎日""".replace("\n    ", "|").split("|"),
)
def test_a_schedule_that_might_be_wrong_is_not_set(wording):
    with pytest.raises(UnreadTime):
        read_recurrence(wording, TODAY, TOKYO)


@pytest.mark.parametrize(
    ("earlier", "wording", "corrected"),
    [
        (("金", 1020), "朝8時", ("金", 480)),
        (("金", 1020), "水曜の同じ時間", ("水", 1020)),
        (("daily", 540), "金曜の夕方5時", ("金", 1020)),
        (("monthly:1日", 600), "15日", ("monthly:15日", 600)),
        (("monthly:1日", 600), "18:30", ("monthly:1日", 1110)),
    ],
)
def test_a_correction_keeps_what_it_does_not_name(earlier, wording, corrected):
    assert read_recurrence(wording, TODAY, TOKYO, earlier=Recurrence(*earlier)) == corrected


def test_a_correction_does_not_move_an_evening_digest_to_dawn():
    with pytest.raises(UnreadTime):
        read_recurrence("6時", TODAY, TOKYO, earlier=Recurrence("金", 1020))


@pytest.mark.parametrize(
    ("days", "since", "expected"),
    [
        ("1日", "2026-11-02", "12-01 01-01 02-01"),
        ("末日", "2028-01-01", "01-31 02-29 03-31 04-30"),
        ("30日", "2026-01-01", "01-30 02-28 03-30"),
        ("30日・末日", "2026-03-01", "03-30 03-31 04-30 05-30"),
        ("第1月曜", "2026-03-01", "03-02 04-06 05-04"),
        ("最終金曜", "2026-04-01", "04-24 05-29 06-26 07-31"),
    ],
)
def test_a_monthly_digest_skips_no_month(days, since, expected):
    due = due_times(Recurrence(f"monthly:{days}", 540), since, TOKYO, len(expected.split()))
    assert due == [f"{day} 09:00 JST" for day in expected.split()]


@pytest.mark.parametrize(
    "text",
    """土日はいらないので毎朝9時にダイジェスト送って|毎朝9時にダイジェストを送って。水曜は休みです
    月曜は会議があるので火曜の9時に毎週ダイジェストを送って|毎日9時にダイジェストお願い。祝日はスキップで
    毎日9時にニューヨーク時間でダイジェストを送って|毎週月曜の定例の前日にダイジェストを送って|毎日寝る前にまとめを送って
    今日の18時にまとめを送って|明日の9時にダイジェストを送って|ダイジェスト、来週は止めて|先週以外の話題をまとめて
    リリース後に何があった？|ダイジェスト 4/20から4/10|<#C1> 以外で先週何があった?""".replace("\n    ", "|").split("|"),
)
def test_a_word_that_changes_the_days_is_never_passed_over(text):
    with pytest.raises(ParseError):
        read(text)


@pytest.mark.parametrize(
    "text", ["20日に何があった？", "20日の話題まとめて", "20日のダイジェスト", "先週じゃなくて20日のまとめ"]
)
def test_a_day_of_the_month_is_not_a_length(text):
    assert read(text).period == Period.of_days(date(2026, 4, 20), date(2026, 4, 20), TOKYO)


def test_a_follow_up_corrects_or_widens_the_scope_and_asks_about_what_it_cannot_place():
    def then(text):
        return rescoped(DigestCommand(channels=("C1",)), read_follow_up(text), TODAY, TOKYO)

    assert then("先週じゃなくて先月").period == read("ダイジェスト 先月").period
    assert then("<#C2> も入れて").channels == ("C1", "C2")
    for text in ("連休明けだと？", "<#C2> 以外だと？"):
        with pytest.raises(ParseError):
            then(text)
