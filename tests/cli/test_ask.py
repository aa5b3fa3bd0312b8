"""`naze ask` gives what a member gets in Slack."""

import json

import pytest

from bot.demo import LONG_THREAD
from bot.jobs.table import JOBS
from bot.requests import types
from engine.store.store import Store

NOW = ("--now", "2026-04-22T12:00")
KEYS = {"job", "subject", "channels", "since", "until", "time", "claims", "quotes", "judge"}


def asked(naze, text, *options):
    return json.loads(naze("ask", "--json", *NOW, *options, text).stdout)


def test_every_command_that_reads_has_a_job():
    kinds = {kind for kind in vars(types).values() if isinstance(kind, type) and issubclass(kind, types.ScopedCommand)}
    assert set(JOBS) == kinds - {types.ScopedCommand, types.QuestionCommand, types.PlaceCommand}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "なぜ経費精算は面倒なの?",
            {"job": "why", "subject": "経費精算", "claims": True, "judge": None, "since": None},
        ),
        ("展示会の日程は?", {"job": "answer", "subject": "展示会の日程"}),
        ("経費精算の印象", {"job": "impressions", "subject": "経費精算", "claims": False}),
        (
            "ダイジェスト #dev 今週",
            {"job": "digest", "channels": ["dev"], "since": "2026-04-20", "until": "2026-04-22"},
        ),
        ("ダイジェスト 先週", {"job": "digest", "channels": [], "since": "2026-04-13", "until": "2026-04-19"}),
        ("ダイジェスト 月末 18時", {"job": "schedule", "time": "18:00", "schedule": "毎月末日 18:00"}),
        ("ダイジェスト 平日 9:00", {"job": "schedule", "time": "09:00", "quotes": []}),
        ("ありがとう", {"job": "chat", "subject": None}),
        ("会議室を予約して", {"job": "declined"}),
        ("流れ 2/30", {"job": "error"}),
        ("流れ", {"job": "flow", "quotes": []}),
    ],
)
def test_the_json_says_how_a_text_was_read(naze, demo_store, text, expected):
    reply = asked(naze, text)
    assert reply.keys() >= KEYS and {key: reply[key] for key in expected} == expected
    assert reply["quotes"] or reply["job"] not in ("why", "answer", "impressions", "digest")


def test_a_thread_is_the_default_scope_and_is_not_a_named_channel(naze, demo_store):
    reply = asked(naze, "流れ", "--channel", "general", "--thread", LONG_THREAD)
    assert reply["channels"] == [] and "展示会" in reply["quotes"][0]["text"]
    assert (places := [quote["document"] for quote in reply["quotes"]]) == sorted(places)


def test_each_line_gets_a_reply_and_no_schedule_is_set(naze, demo_folder, demo_store):
    shown = naze("ask", *NOW, "-", stdin="ダイジェスト 毎日 18:00\n\nなぜ経費精算は面倒なの?\n").stdout
    assert "毎日 18:00" in shown and "  > " in shown and "[引用をもっと見る]" in shown
    with Store(demo_folder) as store:
        assert not store.schedules.all()


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--thread", LONG_THREAD), "needs --channel"), (("--channel", "dev", "--thread", "1.5"), "no message")],
)
def test_a_place_that_does_not_exist_is_refused(naze, demo_store, options, message):
    assert message in naze("ask", *options, "流れ", fails=True).said


@pytest.mark.parametrize("text", ["なぜ経費清算は面倒なの?", "経費清算の締め日は?", "経費清算の印象"])
def test_the_reply_shows_the_spelling_that_was_searched_for(naze, demo_store, text):
    reply = naze("ask", *NOW, text).stdout

    assert "「経費精算" in reply.splitlines()[0] and "清算" not in reply


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("#dev 先週 なぜデプロイは遅いの", ("「デプロイ」", "理由", "#dev", "4/13〜4/19")),
        ("#dev 先週 在庫連携はどうなった?", ("「在庫連携」", "#dev", "4/13〜4/19")),
        ("ダイジェスト #dev 1/5", ("ダイジェスト", "#dev", "1/5")),
        ("流れ #dev 1/5", ("流れ", "#dev", "1/5")),
        ("流れ #dev 先週 デプロイ", ("流れ", "#dev", "4/13", "デプロイ")),
        ("いま #dev", ("いま話題", "#dev")),
    ],
)
def test_the_first_line_says_how_the_request_was_read(naze, demo_store, text, parts):
    first = naze("ask", *NOW, text).stdout.splitlines()[0]
    assert [part for part in parts if part not in first] == []
