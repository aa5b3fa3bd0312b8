"""The marks of replies that are small enough to work out on paper, and the cases themselves."""

import json
import zipfile

import pytest

from evaluation.__main__ import main
from evaluation.data import CASES, EvaluationError, checksum, excerpt, read_cases
from evaluation.matching import first_screen, is_titled
from evaluation.plain import as_reasons, bm25, quote
from evaluation.tasks.requests import Requests
from evaluation.tasks.slack import Slack
from evaluation.tasks.survey import Survey
from evaluation.tasks.topics import matched, pk
from evaluation.tasks.why import verdicts

SIZES = {
    "answer": 115,
    "digest": 8,
    "impressions": 14,
    "requests": 162,
    "saliency": 18,
    "slack-dd2030": 81,
    "slack-haskell-jp": 100,
    "slack-vim-jp": 70,
    "survey": 7,
    "threads-dd2030": 18,
    "threads-haskell-jp": 8,
    "threads-vim-jp": 4,
    "topics-chats": 66,
    "topics-threads": 15,
    "weeks-dd2030": 12,
    "weeks-haskell-jp": 7,
    "weeks-vim-jp": 5,
    "why": 72,
}


def test_the_cases_load():
    assert {path.stem: len(read_cases(path.stem)) for path in CASES.iterdir()} == SIZES


def test_labelled_words_are_found_after_a_longer_mention_and_missed_aloud():
    span = [6, 8, checksum("金曜")]
    assert excerpt("<@U1> 金曜です", span) == excerpt("<@U12345> 金曜です", span) == "金曜"
    with pytest.raises(EvaluationError):
        excerpt("<@U1> 月曜です", span)


def test_bm25_prefers_rare_tokens_and_short_documents():
    documents = [["a", "x", "x"], ["a"], ["b", "x", "x"], ["x"], ["a", "x"]]
    assert bm25(documents, [["a", "b"], ["z"]], 5) == [[2, 1, 4, 0], []]


def test_pk_and_matched_shifts():
    assert pk([4], [4], 8) == 0
    assert pk([4], [], 8) == pytest.approx(2 / 6)
    assert pk([4], [2], 8) == pytest.approx(4 / 6)
    assert matched([10, 11, 30], [12, 27]) == 1


def test_a_title_is_mostly_an_accepted_name():
    assert is_titled({"title": "経費精算の期限"}, ["経費精算"])
    assert not is_titled({"title": "来月からの経費精算の期限について"}, ["経費精算"])


def test_a_screenful_counts_contexts():
    said = {"text": "あ" * 250, "context": {"text": "い" * 250}}
    assert [len(part["text"]) for part in first_screen([said] * 3)] == [250, 250, 250, 250, 200, 0]


def test_a_lead_counts_as_shown_but_not_as_claimed():
    reply = as_reasons([quote("dev/1", "関係のない話です")]) | {"mentions": [quote("dev/2", "承認が三段階あるから")]}
    assert Slack(None, None, "dd2030").mark({"grounds": ["dev/2"]}, reply) == {
        "first": [False],
        "top3": [True],
        "shown": [True],
        "answered": [True],
        "sure": [False],
        "precision": [False],
        "declined": [],
    }


def test_a_count_must_be_backed_by_quotes():
    reply = {"reasons": [{"count": 8, "quotes": [quote("a", "遠い"), quote("b", "遠い")]}]}
    assert Survey(None, None).mark({"reasons": [["a", "b", "c", "d"], ["e", "f"], ["g"]]}, reply) == {
        "first": [True],
        "main": [True],
        "distinct": [0.5],
        "purity": [True, False],
        "counted": [0.5],
        "declined": [],
    }


def test_each_reason_on_documents_gets_a_verdict():
    case = {"reasons": [[["d", 0, 3], ["d", 3, 6]]], "related": [["d", 6, 9]], "other": [["d", 9, 12]]}
    reply = as_reasons(quote("d", text) for text in ("安い。", "得だ。", "好き。", "雨だ。", "眠い。", "高い。"))
    found = verdicts(case, reply, {"d": "安い。得だ。好き。雨だ。眠い。"})
    assert found == ["reason", "repeat", "related", "wrong", "unjudged", "misquote"]


def test_the_commonest_job_is_the_baseline_for_requests():
    task = Requests(None, None)
    assert task.figures(task.baseline())["job"].value == pytest.approx(35 / 162)


def test_the_command_scores_naze_and_goes_on_past_a_task_without_data(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("NAZE", raising=False)
    case = read_cases("slack-vim-jp")[0]
    channel, ts = case["grounds"][0].split("/")
    message = {"type": "message", "user": "U1", "ts": ts, "text": case["question"].removeprefix("なぜ")}
    (tmp_path / "slack").mkdir()
    with zipfile.ZipFile(tmp_path / "slack/vim-jp-export.zip", "w") as export:
        export.writestr("users.json", "[]")
        export.writestr("channels.json", json.dumps([{"id": "C00000001", "name": channel}]))
        export.writestr(f"{channel}/2020-03-26.json", json.dumps([message]))
    (only := tmp_path / "only.txt").write_text(case["question"], encoding="utf-8")

    assert main([str(tmp_path), "slack:vim-jp", "saliency", "--json", "--only", str(only)]) == 1
    printed = capsys.readouterr()
    figures = json.loads(printed.out)["figures"]
    assert figures["first"]["baseline"] == {"value": 1, "interval": [1, 1], "cases": 1}
    assert figures["first"]["naze"]["cases"] == 1
    assert "references-test.jsonl.gz is missing" in printed.err
