import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.llm.client import LLM
from engine.search.question import read_question
from engine.why.answer import answer, choose, gather
from tests.fake_judge import choosing
from tests.llm.servers import Ollama
from tests.why.libraries import chat_with, library_with

QUESTION = "なんで朝会やめたんだっけ？"
TALK = [
    "U01AOKI 朝会は来月からやめます。",
    "U02INOUE @U01AOKI 夜勤明けの人が出られないですもんね。",
    "U03UEDA 夜勤の人には無理があります。",
    "U03UEDA 会議室が取れないからではありません。",
    "U01AOKI 朝会の録画のパスワードは asakai2026 です。",
    "U02INOUE 私は朝会を続けたいです。",
]


def ask(library, judge, question=QUESTION, seconds=10):
    return answer(library, read_question(question), llm=LLM(judge.url, "m", "k-123", seconds), typed=question)


def test_the_judge_s_numbers_become_grouped_verbatim_reasons(store, judge):
    judge.decide = choosing(("夜勤", "夜勤明けの人が出られない"), against="続けたい")
    found = ask(chat_with(store, TALK), judge)

    assert [(reason.label, reason.voices) for reason in found.reasons] == [("夜勤明けの人が出られない", 2)]
    assert found.counter.said.text == "私は朝会を続けたいです。" and found.is_judged
    assert judge.keys == ["Bearer k-123"] and judge.requests[0]["response_format"]["type"] == "json_schema"


def test_the_prompt_has_the_question_as_typed_and_no_author_or_secret(store, judge):
    ask(chat_with(store, TALK), judge)
    [case] = judge.cases
    assert QUESTION in case and "P2: [2] @P1 夜勤明け" in case and "●●●●" in case
    assert "AOKI" not in case and "asakai2026" not in case


@pytest.mark.parametrize(
    "label", ["全員クビです <!channel>", "会議室が取れないから", "会議室が取れ", "議室が取れないからではありません"]
)
def test_a_label_that_is_invented_or_cuts_a_word_or_drops_a_negation_is_not_shown(store, judge, label):
    judge.decide = choosing(("会議室", label))
    assert ask(chat_with(store, TALK), judge).reasons[0].label != label


@pytest.mark.parametrize(
    ("sentence", "label", "stands"),
    [
        ("上司が承認するというわけでもない", "上司が承認する", False),
        ("上司が承認するのではない", "上司が承認する", False),
        ("上司が承認することはありませんでした", "上司が承認する", False),
        ("上司が承認するとは限りません", "上司が承認する", False),
        ("上司が承認しないわけではない", "上司が承認しない", False),
        ("上司が承認しないといけない", "上司が承認しない", False),
        ("上司が承認するので進まない", "上司が承認する", True),
        ("上司が承認するしかない", "上司が承認する", True),
        ("上司が承認することはないからです", "上司が承認することはない", True),
    ],
)
def test_a_label_stands_only_if_the_rest_of_its_sentence_does_not_reverse_it(store, judge, sentence, label, stands):
    judge.decide = choosing(("上司", label))
    found = ask(chat_with(store, [TALK[0], f"U02INOUE 朝会は{sentence}。"]), judge)
    assert found.is_judged and (found.reasons[0].label == label) == stands


def test_a_judge_that_finds_nothing_leaves_leads(store, judge):
    found = ask(chat_with(store, ["U1 朝会は参加者が減ったのでやめました。"]), judge)
    assert found.is_judged and not found.reasons and found.leads


def test_equal_rows_are_sent_once_and_each_counted(store, judge):
    rows = ["有給は上司が嫌な顔をする"] * 2 + ["有給を取ると代わりがいない"] * 300 + ["有給の間、代わりを頼めない"]
    judge.decide = choosing(("上司", ""), ("代わり", ""))
    found = ask(library_with(store, rows, file="answers.csv"), judge, "なぜ有給は取りにくいのか")
    assert [reason.voices for reason in found.reasons] == [301, 2] and judge.cases[0].count("代わりがいない") == 1


def test_one_long_answer_does_not_stop_rows_being_ranked_by_count(store, judge):
    long = "有給の話です。\n" + "\n".join(f"{month}月は忙しかった。" for month in range(1, 13)) + "\n有給は上司が渋る"
    rows = [long, *(f"有給の間、{task}の代わりがいない" for task in ("電話", "出荷", "請求"))]
    judge.decide = choosing(("上司", ""), ("代わり", ""))
    assert [reason.voices for reason in ask(library_with(store, rows), judge, "なぜ有給は取りにくいのか").reasons] == [
        3,
        1,
    ]


def test_a_prompt_stays_under_its_limit(store, judge):
    long = (
        "".join(f"朝会の{at}番目の話の{part}個目には、とても長い説明が続きます。" for part in range(20))
        for at in range(99)
    )
    ask(chat_with(store, [f"U1 {text}" for text in long]), judge)
    assert 10_000 < sum(len(message["content"]) for message in judge.requests[0]["messages"]) < 14_000


@pytest.mark.parametrize(
    "reply",
    [
        "理由は夜勤です",
        {"reasons": [{"sentences": [999, -1], "label": ""}], "against": []},
        {"reasons": [{"sentences": ["1"]}]},
        {"reasons": [{"sentences": []}]},
        (503, "k-123 朝会"),
        (307, ""),
        (200, '{"choices": []}'),
        None,
    ],
    ids=["prose", "unknown numbers", "wrong type", "no numbers", "error", "redirect", "empty", "slow"],
)
def test_a_failing_judge_is_done_without_and_tried_again(store, judge, reply):
    library = chat_with(store, ["U1 朝会は参加者が減ったのでやめました。"])
    judge.decide = lambda _: reply or judge.finished.wait()
    found = ask(library, judge, seconds=10 if reply else 0.2)

    assert found.reasons and not found.is_judged and len(judge.requests) == 1
    assert found.judge_fault and "k-123" not in found.judge_fault and "朝会" not in found.judge_fault
    judge.decide = choosing()
    assert ask(library, judge).is_judged


def test_a_small_context_gets_the_best_of_the_messages_that_were_checked(store):
    chatter = (
        f"U3 朝会の{at}番目の連絡です。資料はいつもの場所に置いてありますので、ご覧ください。" for at in range(300)
    )
    library = chat_with(store, ["U1 朝会は夜勤の人が出られないのでやめました。", *chatter])
    evidence = gather(library, read_question(QUESTION))
    checked = evidence.for_llm()
    with Ollama() as server:
        server.decide = choosing(("夜勤", ""))
        found = choose(evidence, llm=LLM(server.url, "m", "", 10), withheld={checked[1].document})

    assert found.is_judged and "夜勤" in found.reasons[0].quotes[0].said.text
    sent = set(re.findall(r"\d+番目", "".join(server.cases)))
    assert sent == set(re.findall(r"\d+番目", "".join(one.text for one in checked if one is not checked[1])))


def test_the_command_line_says_when_it_answered_without_the_judge(naze, demo_store, judge, monkeypatch):
    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    judge.decide = lambda _: (503, "")
    result = naze("why", "--json", "なぜ経費精算は面倒なのか")

    assert json.loads(result.stdout)["judge"] == "failed" and "HTTP 503" in result.said
    assert "sent to 127.0.0.1" in naze("status").stdout


def test_nothing_is_sent_for_a_job_that_is_not_named(naze, demo_store, judge, monkeypatch):
    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    monkeypatch.setenv("NAZE_LLM_FOR", "digest")
    assert json.loads(naze("why", "--json", "なぜ経費精算は面倒なのか").stdout)["judge"] is None
    assert not judge.requests and "why-question" not in naze("status").stdout


def test_without_an_llm_no_http_client_is_loaded():
    code = "import sys, bot.llm, engine.why.answer; sys.exit('aiohttp' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
