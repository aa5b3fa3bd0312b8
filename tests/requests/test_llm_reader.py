"""The LLM picks the job and points at words, and code reads them."""

import pytest

from tests.cli.test_ask import NOW, asked


@pytest.fixture
def reader(judge, demo_store, monkeypatch):
    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    monkeypatch.setenv("NAZE_LLM_FOR", "requests")
    return judge


@pytest.mark.parametrize(
    ("text", "verdict", "expected"),
    [
        ("展示会っていつ", {"job": "question", "subject": "展示会"}, {"job": "answer", "subject": "展示会"}),
        (
            "デプロイの空気感",
            {"job": "impressions", "subject": "デプロイ"},
            {"job": "impressions", "subject": "デプロイ"},
        ),
        (
            "devのこの前の土日、よしなに",
            {"job": "digest", "period": "この前の土日", "channels": ["dev"]},
            {"job": "digest", "channels": ["dev"], "since": "2026-04-18", "until": "2026-04-19"},
        ),
        (
            "#sales で先週 見積の件",
            {"job": "question", "subject": "見積", "period": "先週", "channels": ["#channel"]},
            {"job": "answer", "channels": ["sales"], "since": "2026-04-13"},
        ),
        ("例のやつ毎週金曜の夕方5時で", {"job": "schedule", "time": ["毎週金曜の夕方5時"]}, {"time": "17:00"}),
        ("まとめ、8時半に変えて", {"job": "reschedule", "time": ["8時半"]}, {"job": "schedule", "time": "08:30"}),
        ("展示会の予約", {"job": "declined", "subject": None, "time": None}, {"job": "declined"}),
        ("じゃあ勤怠は", {"job": "resubject", "subject": "勤怠"}, {"job": "answer", "subject": "勤怠"}),
        (
            "リマインダー機能削ったのなぜ",
            {"job": "why", "subject": "リマインダー機能"},
            {"subject": "リマインダー機能"},
        ),
        (
            "これタイムアウト30秒にしてる根拠ある?",
            {"job": "why", "subject": "タイムアウト"},
            {"subject": "タイムアウト"},
        ),
        ("水曜の同じ時間に", {"job": "reschedule", "time": ["水曜の同じ時間"]}, {"job": "schedule", "time": None}),
        # What is not in the message is never used.
        (
            "展示会の日程は?",
            {"job": "question", "subject": "偽物", "period": "先週"},
            {"subject": "展示会の日程", "since": None},
        ),
        ("毎日9時にまとめて", {"job": "schedule", "time": ["毎日 21:00"]}, {"time": "09:00"}),
    ],
)
def test_the_verdict_takes_the_classifier_s_path(naze, reader, text, verdict, expected):
    reader.decide = lambda case: verdict
    reply = asked(naze, text)
    assert {key: reply[key] for key in expected} == expected
    assert reply["judge"] == "used" and len(reader.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        "ヘルプ",
        "ダイジェスト 先週 dev",
        "ダイジェスト 平日 9:00",
        "流れ 2/30",
        "経費精算の印象",
        "他には?",
        "ありがとう",
    ],
)
def test_a_short_command_is_not_sent(naze, reader, text):
    assert asked(naze, text)["judge"] is None and not reader.requests


@pytest.mark.parametrize("answer", [(500, ""), "はい", {"job": "dance"}])
def test_the_classifier_reads_what_the_llm_could_not(naze, reader, answer):
    reader.decide = lambda case: answer
    reply = asked(naze, "展示会の日程は?")
    assert (reply["job"], reply["subject"], reply["judge"]) == ("answer", "展示会の日程", "failed")


def test_nothing_is_sent_unless_the_setting_names_requests(naze, reader, monkeypatch):
    assert "messages to naze" in naze("status").stdout
    monkeypatch.setenv("NAZE_LLM_FOR", "why")
    assert asked(naze, "先週何があった?")["judge"] is None and not reader.requests


def test_no_secret_and_no_member_s_id_is_sent(naze, reader):
    asked(naze, "<@U0123ABCD> のトークン xoxb-1234567890-abcdefghijklmnop はどこ?")
    assert "トークン" in reader.cases[0] and "abcdefghij" not in reader.cases[0] and "U0123" not in reader.cases[0]


@pytest.mark.parametrize(
    ("job", "text"), [("question", "シッピングについて教えて"), ("why", "なぜシッピングは遅いの?")]
)
def test_suggested_words_widen_the_search_and_are_not_shown(naze, reader, job, text):
    verdict = {"job": job, "subject": "シッピング"}
    reader.decide = lambda case: verdict
    assert not [quote for quote in asked(naze, text)["quotes"] if "デプロイ" in quote["text"]]

    verdict["synonyms"] = [{"word": "シッピング", "others": ["デプロイ", "鯖缶祭り"]}]
    assert [quote for quote in asked(naze, text)["quotes"] if "デプロイ" in quote["text"]]
    assert "鯖缶" not in naze("ask", *NOW, text).stdout
