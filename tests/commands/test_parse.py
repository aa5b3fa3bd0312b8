import contextlib
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.errors import ParseError, ParseProblem
from bot.commands.parse import parse_command
from bot.commands.schedules import Recurrence
from bot.commands.types import (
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
        ("ダイジェスト 毎月1日 9:00", ParseProblem.SCHEDULE),
        ("#no-such-channel なぜ猫はかわいいの", ParseProblem.CHANNEL),
        ("なぜ?", ParseProblem.QUESTION),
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
    "<@U1> 「 」 ? :a: \0 ㍿"
).split()


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=7).map("".join))
def test_any_text_is_a_command_or_a_parse_error(text):
    with contextlib.suppress(ParseError):
        assert isinstance(read(text), Command)
