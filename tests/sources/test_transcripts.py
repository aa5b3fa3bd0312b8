import pytest

from engine.errors import NazeError
from tests.sources.files import APRIL_1, json_lines, turns_in, workbook

SAID = [("青木", "経費の話です。"), ("井口 花子", "面倒ですね。")]
ZOOM = """WEBVTT

1
00:00:01.000 --> 00:00:03.000
青木: 経費の話です。

2
00:01:04.000 --> 00:01:06.000
井口 花子: 面倒ですね。
"""
TEAMS = """WEBVTT

0b1c/12-0
00:00:01.000 --> 00:00:03.000
<v 青木>経費の
話です。</v>

0b1c/13-0
00:01:04.000 --> 00:01:06.000
<v 井口 花子>面倒ですね。</v>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.txt",
            "定例会議\n日時: 2024/4/1 10:00\n出席者：青木、井口\n\n青木: 経費の話です。\n井口 花子：面倒ですね。",
        ),
        ("a.txt", "【青木】経費の話です。 \r\n【井口 花子】\r\n面倒ですね。\r\n".encode("cp932")),
        ("a.md", "# 定例\n\n- **青木**: 経費の話です。\n- **井口 花子**: 面倒ですね。\n"),
        ("a.csv", "議事録\n話者,発言\n青木,経費の話です。\n上田,\n井口 花子,面倒ですね。\n"),
        ("a.xlsx", workbook(議事録=[["発言者", "発言内容"], *SAID])),
        ("a.jsonl", json_lines({"id": "a", "utterances": [{"speaker": who, "text": text} for who, text in SAID]})),
    ],
    ids=["minutes", "boxed", "markdown", "csv", "xlsx", "jsonl"],
)
def test_who_said_what(name, content):
    assert turns_in(name, content) == [(*turn, None) for turn in SAID]


@pytest.mark.parametrize(
    "content",
    [ZOOM, TEAMS, ZOOM.replace("\n", " \r\n").encode("utf-8-sig"), TEAMS.replace("00:00:0", "0:00:0")],
    ids=["Zoom", "Teams", "edited on Windows", "one-digit hours"],
)
def test_captions(content):
    assert turns_in("a.vtt", content) == [(*SAID[0], 1), (*SAID[1], 64)]


def test_older_teams_captions_do_not_pad_their_times():
    assert turns_in("a.vtt", "WEBVTT\n\n0:1:4.52 --> 0:1:6.0\n<v 青木>はい</v>\n") == [("青木", "はい", 64)]


def test_a_cue_that_cannot_be_read_is_named():
    with pytest.raises(NazeError, match=r"a\.vtt, line 8: times must look like"):
        turns_in("a.vtt", ZOOM.replace("00:01:04.000", "1分4秒"))


def test_cues_with_no_empty_line_between_them_are_both_read():
    content = "WEBVTT\n00:01.000 --> 00:03.000\n青木: はい\n00:04.000 --> 00:06.000\n井口: いいえ\n"
    assert turns_in("a.vtt", content) == [("青木", "はい", 1), ("井口", "いいえ", 4)]


def test_minutes_keep_times_and_lines_that_run_on():
    content = "[10:00] 青木: 資料です。\nhttps://example.com/a\n次は 10:30 から\n井口（10:01:30）: はい"
    assert turns_in("a.txt", content) == [
        ("青木", "資料です。\nhttps://example.com/a\n次は 10:30 から", 36000),
        ("井口", "はい", 36090),
    ]


def test_text_without_speakers_is_an_utterance_a_line():
    assert turns_in("a.txt", "経費の話。\n\n面倒だ。") == [("", "経費の話。", None), ("", "面倒だ。", None)]


def test_a_tables_columns_are_reported(caplog):
    assert turns_in("a.csv", "日時,話者,発言\n2024/4/1,青木,はい\n") == [("青木", "はい", APRIL_1)]
    assert 'a.csv: text from "発言", speaker from "話者", date from "日時"' in caplog.text


def test_a_conversation_may_hold_slack_markup_and_count_seconds_from_its_start():
    said = [{"text": "<https://example.com|資料> &amp; 図", "ts": ts} for ts in (0, 1200, "1711897200.000000")]
    assert turns_in("a.jsonl", json_lines({"utterances": said})) == [("", "資料 & 図", at) for at in (0, 1200, APRIL_1)]
