"""Text that was broken to fit a page, or spaced out by a transcriber. All samples are fictional."""

import json

import pytest

from tests.sources.files import documents_in, saved, turns_in

REASON = "経費精算が面倒なのは、紙の領収書を台紙に貼って本社へ郵送しなければならないからである。"
OTHER = "また、勤怠管理システムが使いにくいのは、打刻の修正に上長の承認が毎回必要になるためである。"
PARAGRAPH = f"本年度の業務改善について報告する。各部署への聞き取りで最も不満の多かった{REASON}{OTHER}"
BULLET = "・申請は会社の端末からしかできないので、出張の多い営業部の社員は月末にまとめて処理することになり負担が大きい"
REPORT = ["業務改善報告", "1. 現状について", PARAGRAPH, "2. 課題", BULLET, "・承認が遅い", "第3章 まとめ", OTHER]


def wrapped(paragraphs, width):
    return [text[at : at + width] for text in paragraphs for at in range(0, len(text), width)]


def lines_of(name, text):
    [document] = documents_in(name, text)
    return [line for line in document.text.split("\n") if line]


@pytest.mark.parametrize("width", range(14, 50, 9))
@pytest.mark.parametrize(("name", "newline"), [("a.txt", "\n"), ("a.txt", " \r\n\r\n")])
def test_paragraphs_are_joined_and_headings_and_bullets_stay_apart(name, newline, width):
    assert lines_of(name, newline.join(wrapped(REPORT, width))) == REPORT


@pytest.mark.parametrize("mark", ["\n- {} -\n", "{}", "{} / 3", "Page {}", "{}ページ", "{}\n\f社外秘 総務部", "\f"])
def test_a_sentence_runs_on_past_the_end_of_a_page(mark):
    lines = wrapped(REPORT, 20)
    for number, at in ((3, len(lines)), (2, 8), (1, 4)):
        lines.insert(at, mark.format(number))
    assert lines_of("a.txt", "\n".join(lines)) == REPORT


def test_markdown_english_and_hanging_bullets():
    assert lines_of("a.md", "\n".join(["# 報告", *wrapped([PARAGRAPH], 30)])) == ["報告", PARAGRAPH]
    english = "Claims are slow because every receipt\nhas to be glued to a sheet and then\nmailed to the head office."
    assert lines_of("a.txt", english) == [english.replace("\n", " ")]
    hanging = [*wrapped([PARAGRAPH], 30), BULLET[:30], "　" + BULLET[30:]]
    assert lines_of("a.txt", "\n".join(hanging)) == [PARAGRAPH, BULLET]


def test_wrapped_minutes_keep_their_speakers():
    turns = [("青木", REASON), ("井口", OTHER), ("青木", REASON.removesuffix("。"))]
    text = "\n".join(wrapped([f"{who}：{words}" for who, words in turns], 22))
    assert [turn[:2] for turn in turns_in("a.txt", text)] == turns


@pytest.mark.parametrize(
    "text",
    [
        "領収書を貼るから面倒です\n承認が三段階もあって遅い\nでも端末が少ない\n特になし。",
        "領収書を台紙に貼るので\n承認が三段階もあるから\n端末が限られるため。",
        "領収書の貼り付けと郵送\n三段階の承認による遅延\n会社の端末に限る申請",
        "青木: 経費の相談ですが\n井口: 領収書を貼るのと、\n青木: 承認も困りますね。",
        "先週の説明会では電子化すると言ってました\nそうなんですね！",
        "もっと簡単に申請できるといいのでは\n承認者をもう少し減らしてみては\n領収書の電子化を進めてほしいです。",
        "the approval flow takes far too long\nreceipts must be glued onto paper\nnothing in particular, it is fine.",
        "部署\n1\n営業\n2\n総務",
        "青木 一郎 井口 花 上田 健 江藤 翠\n議 事 録",
    ],
)
def test_answers_chats_and_lists_stay_as_they_are(text):
    assert len(lines_of("a.txt", text)) == text.count("\n") + 1
    assert lines_of("a.txt", text)[-1] in text


def test_a_reason_is_quoted_as_a_whole_sentence(naze):
    naze("import", saved("a.txt", "\n".join(wrapped(["業務改善報告", PARAGRAPH], 38))))
    [first, *_] = json.loads(naze("why", "--json", "なぜ勤怠管理システムは使いにくいのか").stdout)["reasons"]
    assert first["quotes"][0]["text"].removeprefix("また、") == OTHER.removeprefix("また、")


@pytest.mark.parametrize(
    "spaced",
    [
        "承 認 が 3 段 階 も あ る か ら 面 倒 で す",
        "承認 が 3 段階 も ある から 面倒 です",
        "承認　が　3　段階　も　ある　から　面倒　です",
        "承認が3段階も あるから面 倒です",
    ],
)
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:05,000\n{}\n"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:05.000\n<v 青木 一郎>{}\n"),
        ("a.json", '{{"segments": [{{"start": 1, "text": "{}"}}]}}'),
        ("a.txt", "[00:01.000 --> 00:05.000] {}"),
    ],
)
def test_a_transcribers_spaces_are_closed(name, layout, spaced):
    assert turns_in(name, layout.format(spaced)) == [
        ("青木 一郎" * (name == "a.vtt"), "承認が3段階もあるから面倒です", 1)
    ]


def test_the_spaces_around_a_chats_names_stay():
    chat = "10:00:05 青木 一郎 から 全員 に : は い そ う で す\n"
    chat += "10:00:09 井口 花 から 青木 に (ダイレクト メッセージ) : 秘密"
    assert [turn[:2] for turn in turns_in("a.txt", chat)] == [("青木 一郎", "はいそうです")]


def test_spaces_that_mean_something_stay():
    said = "Google Meet は便利です 次は青木 一郎さんです"
    assert turns_in("a.srt", f"1\n00:00:01,000 --> 00:00:05,000\n{said}\n")[0][1] == said
    assert lines_of("a.txt", "会 社 の P C は 遅 い\n青木 一郎 井口 花") == ["会社のPCは遅い", "青木 一郎 井口 花"]


@pytest.mark.parametrize("last", ["結論：不採用", "承認が遅いから"])
def test_what_several_pages_say_is_no_footer(last):
    assert lines_of("a.txt", "\f".join(f"候補{name}\n{last}" for name in "ABC")).count(last) == 3
