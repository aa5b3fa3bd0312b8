import contextlib
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.parse import parse_command
from bot.requests.schedules import Recurrence
from bot.requests.types import (
    Command,
    DigestCommand,
    FlowCommand,
    HelpCommand,
    ImpressionsCommand,
    ListSchedulesCommand,
    NowCommand,
    SetScheduleCommand,
    StopScheduleCommand,
    WhyCommand,
)
from engine.period import ALWAYS, Period
from tests.conftest import TOKYO

TODAY = date(2026, 4, 22)  # a Wednesday


def read(text):
    return parse_command(text, TODAY, TOKYO)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", HelpCommand),
        ("使い方", HelpCommand),
        ("ながれ", FlowCommand),
        ("このスレッドの流れを教えて", FlowCommand),
        ("今なんの話してる？", NowCommand),
        ("Zoomってどう?", ImpressionsCommand),
        ("Zoomの評判", ImpressionsCommand),
        ("なぜZoomの評判は悪いの", WhyCommand),
        ("なぜ流れが遅いのか", WhyCommand),
        ("ダイジェスト", ListSchedulesCommand),
        ("ダイジェスト　やめる", StopScheduleCommand),
        ("ダイジェスト 一覧を見せて", ListSchedulesCommand),
        ("ダイジェスト 先週", DigestCommand),
        ("ダイジェスト 今すぐ", DigestCommand),
        ("ダイジェスト <#C1|a>", DigestCommand),
        ("ダイジェストを見せて", ListSchedulesCommand),
        ("ダイジェスト 月曜", SetScheduleCommand),
        ("ダイジェスト 月曜から金曜", SetScheduleCommand),
        ("毎朝9時にダイジェストを送って", SetScheduleCommand),
        ("週報ダイジェストの印象", ImpressionsCommand),
        ("流れ ダイジェスト", FlowCommand),
        ("なぜC#は便利なの", WhyCommand),
    ],
)
def test_what_is_asked(text, kind):
    assert type(read(text)) is kind


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ダイジェスト 停止の方法は？", ParseProblem.SCHEDULE),
        ("ダイジェスト 止めないで", ParseProblem.SCHEDULE),
        ("ダイジェスト 毎日 24:00", ParseProblem.SCHEDULE),
        ("ダイジェスト 隔週月曜 9:00", ParseProblem.SCHEDULE),
        ("ダイジェスト 先週 毎日 9:00", ParseProblem.SCHEDULE),
        ("クリスマス前後のまとめ", ParseProblem.UNREAD_PERIOD),
        ("ダイジェスト 2/30から", ParseProblem.PERIOD),
        ("ダイジェスト 32日から", ParseProblem.PERIOD),
        ("ダイジェスト 0日間", ParseProblem.PERIOD),
        ("ダイジェスト 昨日から先週まで", ParseProblem.PERIOD),
        ("#no-such-channel なぜ猫はかわいいの", ParseProblem.CHANNEL),
        ("流れ 2/30", ParseProblem.PERIOD),
        pytest.param("あ" * 201, ParseProblem.TOO_LONG, id="too long"),
    ],
)
def test_what_cannot_be_read(text, problem):
    with pytest.raises(ParseError) as raised:
        read(text)
    assert raised.value.problem is problem


@pytest.mark.parametrize(
    ("text", "days", "minute"),
    [
        ("毎日 9:00", "daily", 540),
        ("平日９時", "workdays", 540),
        ("毎週月曜 10:00", "月", 600),
        ("毎週日曜日の夜8時", "日", 1200),
        ("月水金 18時15分", "月水金", 1095),
        ("平日 夜12時", "workdays", 0),
        ("月〜金 9:00", "月火水木金", 540),
        ("9:00 平日", "workdays", 540),
        ("毎朝", "daily", 540),
        ("平日 正午", "workdays", 720),
    ],
)
def test_schedules(text, days, minute):
    assert read(f"ダイジェスト {text}") == SetScheduleCommand(recurrence=Recurrence(days, minute))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("流れ 昨日", (2026, 4, 21), (2026, 4, 21)),
        ("今週の流れ", (2026, 4, 20), (2026, 4, 26)),
        ("流れ 直近3日", (2026, 4, 20), (2026, 4, 22)),
        ("流れ 12/28〜1/5", (2025, 12, 28), (2026, 1, 5)),
        ("流れ 4/1-4/10", (2026, 4, 1), (2026, 4, 10)),
        ("流れ 4月1日〜10日", (2026, 4, 1), (2026, 4, 10)),
        ("なぜ先週デプロイが遅かったの", (2026, 4, 13), (2026, 4, 19)),
        ("流れ 2020-03-26", (2020, 3, 26), (2020, 3, 26)),
        ("なぜデプロイは遅いの? 先月", (2026, 3, 1), (2026, 3, 31)),
        ("先週なぜデプロイは遅かったの", (2026, 4, 13), (2026, 4, 19)),
    ],
)
def test_periods(text, first, last):
    assert read(text).period == Period.of_days(date(*first), date(*last), TOKYO)


@pytest.mark.parametrize(
    ("first", "last", "wordings"),
    [
        (
            (4, 8),
            (4, 22),
            "4/8から|４／８以降|4月8日から|4/8〜|4/8~|4/8-|2026-04-08から|4/8(水)から|8日から|4/8から今日まで",
        ),
        ((4, 8), (4, 22), "2週間前から|4/8 から|4/8からの分|4/8から今まで|四月八日より|4.8から|今月8日から|半月"),
        ((4, 9), (4, 22), "2週間|二週間|2週間分|この2週間|ここ2週間くらい|14日間|十四日分|最近2週間|直近の2週間|2週"),
        ((4, 9), (4, 22), "2週間でお願いします|2週間をまとめて|2週間 今すぐ"),
        ((4, 20), (4, 22), "3日|3日間|月曜から|月曜日以降|今週から|一昨日から|おとといから|48時間"),
        ((4, 21), (4, 22), "昨日から|24時間|過去24時間"),
        ((4, 22), (4, 22), "今日|今朝から"),
        ((3, 24), (4, 22), "1か月|一ヶ月|1ヵ月間|ひと月"),
        ((4, 13), (4, 19), "先週|先週分|先週の"),
        ((4, 13), (4, 21), "先週から昨日まで|先週〜昨日|13日から21日まで|4/13〜21日|4/13-4/21"),
        ((4, 17), (4, 22), "金曜から|先週の金曜から|先週金曜日以降"),
        ((4, 13), (4, 15), "先週の月曜から水曜まで"),
        ((4, 18), (4, 19), "週末|先週末"),
        ((3, 1), (4, 22), "先月から|3月から"),
    ],
)
def test_the_periods_of_a_digest(first, last, wordings):
    meant = DigestCommand(period=Period.of_days(date(2026, *first), date(2026, *last), TOKYO))
    for wording in wordings.split("|"):
        assert read(f"ダイジェスト {wording}") == meant, wording


@pytest.mark.parametrize(
    "text", ["4/20からのダイジェスト", "3日分のダイジェストを見せて", "月曜から ダイジェスト ください"]
)
def test_a_digest_s_period_may_come_first(text):
    assert read(text) == read("ダイジェスト 4/20から")


def test_a_start_or_a_length_in_a_question_does_not_narrow():
    assert read("なぜ4月から値上げしたの").period == read("なぜ審査は 2週間 かかるの").period == ALWAYS


def test_terms_to_plot():
    assert (read("流れ 予算と納期、会場").terms, read("流れ お願いします").terms) == (("予算", "納期", "会場"), ())


def test_a_period_inside_the_object_does_not_narrow():
    command = read("先週のリリースはなぜ遅れたの")
    assert (command.object, command.period) == ("先週のリリース", ALWAYS)


def test_a_reply_s_permalink_names_its_thread():
    command = read("<https://a.slack.com/archives/C01/p1585000001000200?thread_ts=1585000000.000100&amp;cid=C01>")
    assert command == FlowCommand(channels=("C01",), thread="1585000000.000100")


PIECES = (
    "なぜ は が の 猫 流れ ダイジェスト 印象 毎週 月曜 9時 99/99 2/30 0月 直近0日 9999年 先週 <#C1|a> "
    "から 前 十 日 999年 <@U1> 「 」 ? :a: \0 ㍿"
).split()


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=7).map("".join))
def test_any_text_is_a_command_or_a_parse_error(text):
    with contextlib.suppress(ParseError):
        assert isinstance(read(text), Command)
