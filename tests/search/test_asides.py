"""Code blocks, files' titles and other spellings of a name can be found."""

import json

import pytest

from engine.sources.slack.message import read_message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.analysis import analyse
from tests.slack.harness import files_holding
from tests.sources.files import saved
from tests.store.test_upgrade import found

MEMO = "```\n・社内報を廃止したのは、読む人が2割しかいなかったからです。\n・次回は5月12日\n```"


def post(store, *records):
    dated = ({"user": f"U{at % 3}", "ts": f"{1776643200 + 60 * at}.000100", **one} for at, one in enumerate(records))
    store.messages.put("C1", [read_message(record, "") for record in dated])


def why(naze, question):
    return json.loads(naze("why", "--json", question).stdout)


def test_a_reply_explains_an_error_in_a_code_block(store, naze):
    post(
        store,
        {"text": "ステージングでこれが出ます\n```\nPG::ConnectionBad: FATAL: remaining slots are reserved\n```"},
        {"text": "ワーカーを倍に増やしたせいで接続数の上限を超えてるからですね", "thread_ts": "1776643200.000100"},
    )
    assert "ワーカー" in why(naze, "なぜPG::ConnectionBadが出るのか")["reasons"][0]["quotes"][0]["text"]


@pytest.mark.parametrize("text", [f"定例のメモです\n{MEMO}", MEMO])
def test_a_memo_in_a_code_block_is_a_lead_and_no_reason(store, naze, text):
    post(store, {"text": text})
    answer = why(naze, "なぜ社内報を廃止したのか")
    assert answer["came_up"] and not answer["reasons"] and "読む人が2割" in answer["mentions"][0]["text"]
    assert "読む人が2割" in naze("ask", "社内報").stdout


def test_an_email_is_found_by_its_subject_and_its_body_is_not_kept(store, naze, tmp_path):
    email = {"mode": "email", "subject": "配送料改定のお知らせ", "plain_text": "燃料費が上がったからです。"}
    post(store, {"user": "USLACKBOT", "text": "", "files": [email]})
    assert why(naze, "なぜ配送料を値上げするのか")["came_up"] and not files_holding(tmp_path, "燃料費")
    assert json.loads(naze("ask", "--json", "配送料の改定").stdout)["quotes"][0]["text"] == email["subject"]


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("image.png", ""),
        ("IMG_0123.HEIC", ""),
        ("スクリーンショット 2026-04-20 10.00.00.png", ""),
        ("Screen Shot 2026-04-20 at 9.00.00 AM.png", ""),
        ("iOS の画像", ""),
        ("画像の規約.pdf", "画像の規約.pdf"),
        ("カ\u3099イト\u3099\n.pdf", "ガイド .pdf"),
    ],
)
def test_only_a_title_that_says_something_is_kept(title, kept):
    message = read_message({"user": "U1", "ts": "1.0", "text": "", "files": [{"title": title}]}, "")
    assert (message.text if message else "") == kept


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ("設定は<{}|こちら>です", "https://example.com/team/tools/zanzibar"),
        ("設定は <{}> です", "https://example.com/team/tools/zanzibar"),
        ("<{}>", f"https://example.com/zanzibar/{'0/' * 70}"),
    ],
)
def test_a_name_is_found_inside_an_address(store, naze, markup, url):
    post(store, {"text": markup.format(url)})
    [quote] = json.loads(naze("ask", "--json", "zanzibar").stdout)["quotes"]
    [message] = store.read.timeline(OPERATOR, "C1").utterances
    assert (quote["text"], quote["links"]) == (message.text, [url]) and message.sentences == analyse(message.text)


def test_a_secret_in_an_address_finds_nothing(store, naze):
    post(store, {"text": "通知先は<https://example.com/api/webhooks/zanzibar/abcdefghijklmnop|こちら>です"})
    assert not json.loads(naze("ask", "--json", "zanzibar").stdout)["quotes"]


def test_code_and_titles_give_no_topic(store, naze):
    record = {"text": "今日の結果です\n```\nZanzibarError 在庫連携に失敗\n```", "files": [{"title": "珊瑚計画.pdf"}]}
    post(store, *[record] * 12)
    talk = store.read.timeline(OPERATOR, "C1").utterances
    assert {u.text[start:end] for u in talk for start, end, _ in u.sentences} == {"今日の結果です"}
    flow = naze("flow", "--json", "--channel", "C1").stdout
    assert "結果" in flow and not any(word in flow for word in ("anzibar", "在庫", "珊瑚"))


def test_only_the_ends_of_a_long_log_are_indexed(store):
    post(store, {"text": "```" + "".join(f"retry\nstep{at}x failed\n" for at in range(2000)) + "```"})
    assert [bool(found(store.search, f"step{at}x")) for at in (0, 30, 1000, 1999)] == [True, True, False, True]


def test_a_rebuild_keeps_them_and_forgetting_erases_them(store, tmp_path):
    forward = {"is_share": True, "author_id": "U9", "text": "<https://example.com/okapi|珊瑚>の件"}
    kept = {"is_share": True, "author_id": "U8", "text": "<https://example.com/a|資料>の件"}
    file = {"title": "翡翠計画.pdf", "permalink": "https://example.com/zanzibar"}
    post(store, {"text": "```quokka```", "attachments": [forward, kept], "files": [file]})
    store.facts.set("analysis", "1.0")
    with Store(tmp_path / "data") as rebuilt:
        rebuilt.erase.forget_person("U9")
        rebuilt.erase.scrub()
        [message] = rebuilt.read.timeline(OPERATOR, "C1").utterances
        assert [message.text[start:end] for start, end, _ in message.links] == ["資料", "翡翠計画.pdf"]
        assert (
            found(rebuilt.search, "quokka") and found(rebuilt.search, "翡翠") and not files_holding(tmp_path, "okapi")
        )
        rebuilt.erase.forget_person("U0")
        rebuilt.erase.scrub()
    assert not any(files_holding(tmp_path, word) for word in ("quokka", "翡翠", "zanzibar"))


@pytest.mark.parametrize(
    ("one", "other"),
    [("Node.js", "nodejs"), ("webhooks", "webhook"), ("e-learning", "elearning"), ("Wi-Fi", "WiFi"), ("APIs", "API")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_name_is_found_in_its_other_spelling(naze, one, other, order):
    written, asked = (one, other)[::order]
    texts = f"{written}が重いのは、依存パッケージが多すぎるからです。", f"{asked}の勉強会をします。"
    naze("import", saved("a.jsonl", "\n".join(json.dumps({"id": str(at), "text": t}) for at, t in enumerate(texts))))
    assert why(naze, f"なぜ{asked}は重いのか")["reasons"][0]["quotes"][0]["text"] == texts[0]


@pytest.mark.parametrize(("written", "asked"), [("team", "Teams"), ("v1.14", "v11.4")])
def test_another_name_is_not_taken_for_a_spelling(naze, written, asked):
    texts = f"{written}が重いのは、依存パッケージが多すぎるからです。", f"{asked}の勉強会をします。"
    naze("import", saved("a.jsonl", "\n".join(json.dumps({"id": str(at), "text": t}) for at, t in enumerate(texts))))
    assert not why(naze, f"なぜ{asked}は重いのか")["reasons"]
