import re

import pytest

from bot.requests import classifier
from bot.requests.classifier import Label, Place, classify
from bot.requests.errors import ParseError
from bot.requests.follow_ups import overheard_request
from bot.requests.llm_reader import Verdict
from bot.requests.parse import parse_command
from bot.requests.periods import SPAN
from bot.requests.schedules import Recurrence
from bot.requests.types import Remark, RemarkCommand, SearchCommand, StopScheduleCommand
from engine.period import ALWAYS
from tests.cli.test_ask import asked
from tests.conftest import TOKYO
from tests.requests.test_parse import TODAY, read


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("お忙しいところ失礼します。健康診断っていつでしたっけ", "健康診断"),
        ("リマインダー機能って直った？", "リマインダー機能"),
        ("売上グラフは誰が作ってるの", "売上グラフ"),
        ("ログインのバグって直った？", "ログインのバグ"),
        ("アレルギー対応って誰の担当？", "アレルギー対応"),
        ("展示会どんな感じ", "展示会"),
        ("値上げの経緯", "値上げ"),
    ],
)
def test_a_question_is_searched_for_whatever_its_words_suggest(text, subject):
    assert (type(read(text)), read(text).object) == (SearchCommand, subject)


def test_the_words_beside_the_subject_are_searched_for_too():
    assert {"倉庫のCSV", "頻度"} <= set(read("倉庫のCSVってどのくらいの頻度？").words.split())


@pytest.mark.parametrize("text", ["17時に戸締まりをリマインドして", "このお知らせを韓国語に翻訳して", "大阪の天気は？"])
def test_what_naze_cannot_do_is_not_searched_for(text):
    assert read(text) == RemarkCommand(Remark.ERRAND)


def test_a_doubtful_stop_stops_nothing_and_the_short_command_still_does(monkeypatch):
    monkeypatch.setitem(classifier._NEEDED, Label.STOP, 1.1)
    assert classify("毎朝のまとめを止めて", Place.ALONE).likeliest is Label.STOP
    with pytest.raises(ParseError):
        read("毎朝のまとめを止めて")
    assert read("ダイジェスト 停止") == StopScheduleCommand()


def test_a_schedule_is_read_from_among_other_words_but_never_without_its_exception():
    assert read("朝会で使うので、平日の8時半にまとめを送ってもらえますか").recurrence == Recurrence("workdays", 510)
    with pytest.raises(ParseError):
        read("金曜以外の毎日9時にまとめを送って")


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("devで先週何があった？", ["dev"]),
        ("salesの今週", ["sales"]),
        ("salesの評判は？", []),
        ("devって誰が管理してる？", []),
    ],
)
def test_a_channel_needs_no_sign_where_it_is_a_place(naze, demo_store, text, channels):
    assert asked(naze, text)["channels"] == channels


@pytest.mark.parametrize("text", ["じゃあ私がやっておきます", "鈴木さん、これ確認お願いします", "明日また考えよう"])
def test_a_remark_to_a_colleague_is_no_request(text):
    assert not overheard_request(text)


@pytest.mark.parametrize("text", ["あ、ビルド通った", "この単価では利益が出んな", "じゃあ金曜の17時に集合で"])
def test_a_statement_is_no_request_whatever_its_words(text):
    assert not overheard_request(text)


@pytest.mark.parametrize(
    "text",
    [
        "4/12のミートアップの会場は?",
        "5月の定例はいつ?",
        "先週の説明会の会場ってどこだった?",
        "年末年始に倉庫は開いてる?",
        "3月の説明会はなぜ中止になったの?",
    ],
)
@pytest.mark.parametrize("points_at_it", [False, True])
def test_the_date_of_an_event_does_not_narrow_the_search(text, points_at_it):
    period = SPAN.match(text)[0]
    subject = re.match("[一-龠ァ-ー]+", text[len(period) + 1 :])[0]
    verdict = Verdict(job="why" if "なぜ" in text else "question", period=period, subject=subject)
    command = parse_command(text, TODAY, TOKYO, reader=verdict.read if points_at_it else classify)
    assert subject in getattr(command, "words", command.object) and command.period == ALWAYS


@pytest.mark.parametrize(
    "text", ["在庫連携 先週", "先週 在庫連携", "先週誰かが貼ってた見積書どこ", "3月の話で値上げの理由は何だった?"]
)
def test_the_date_of_the_talk_narrows_the_search(text):
    assert read(text).object and read(text).period != ALWAYS


@pytest.mark.parametrize(
    ("text", "subject"),
    [("いどばたって何？", "いどばた"), ("Devinって何ができるの？", "Devin"), ("直近3日のKumoの評判は？", "Kumo")],
)
def test_a_name_is_the_subject_whatever_is_asked_of_it(text, subject):
    assert read(text).object == subject
