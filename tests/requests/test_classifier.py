import pytest

from bot.requests import classifier
from bot.requests.classifier import Label, Place, classify
from bot.requests.errors import ParseError
from bot.requests.follow_ups import overheard_request
from bot.requests.schedules import Recurrence
from bot.requests.types import Remark, RemarkCommand, SearchCommand, StopScheduleCommand
from tests.cli.test_ask import asked
from tests.requests.test_parse import read


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("お忙しいところ失礼します。健康診断っていつでしたっけ", "健康診断"),
        ("リマインダー機能って直った？", "リマインダー機能"),
        ("売上グラフは誰が作ってるの", "売上グラフ"),
        ("ログインのバグって直った？", "ログインのバグ"),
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
