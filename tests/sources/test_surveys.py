"""Tables as survey services, forms and scripts write them."""

import csv
import json
from datetime import datetime

import pytest

from engine.errors import NazeError
from tests.sources.files import APRIL_1, documents_in, saved, workbook, zipped

ASKED, SAID = "経費精算で困ることは？", ["領収書を貼るのが面倒です。", "承認が三段階もあって遅いです。"]


def answered(header, row):
    return header + "".join(f"{row.format(text)}\n" for text in SAID)


IDS = '"{""ImportId"":""startDate""%s}","{""ImportId"":""_recordId""}",'
IDS += '"{""ImportId"":""QID1""}","{""ImportId"":""QID2_TEXT""}"\n'
QUALTRICS = f"StartDate,ResponseId,Q1,Q2\n開始日,回答ID,主な理由は？,{ASKED}\n"
MONKEY = answered(
    f"Respondent ID,Start Date,主な理由は？,使う機能,,{ASKED}\n"
    ",,Response,申請,Other (please specify),Open-Ended Response\n",
    "100,04/01/2024 12:00:00 AM,時間,申請,,{}",
)
GOOGLE = answered(
    f"タイムスタンプ,ユーザー名,理由を選んでください,{ASKED}\n",
    "2024/04/01 12:00:00 午前 GMT+9,a@example.com,コメント,{}",
)
MICROSOFT = [
    ["ID", "Start time", "Completion time", "Name", ASKED, f"Points - {ASKED}", f"Feedback - {ASKED}"],
    *([1, datetime.fromisoformat("2024-04-01"), "4/1/24 0:02:00", "", text] for text in SAID),
]
SURVEYS = {
    "qualtrics.csv": answered(QUALTRICS + IDS % "", "2024-04-01 00:00:00,R_1,時間,{}"),
    "qualtrics-zone.csv": answered(
        QUALTRICS + IDS % ',""timeZone"":""America/Denver""', "2024-03-31 09:00:00,R_1,時間,{}"
    ),
    "qualtrics.xlsx": workbook(
        Sheet0=csv.reader(answered(QUALTRICS.replace("主な理由は？", "所属"), "2024-04-01,R_1,営業,{}").splitlines())
    ),
    "monkey.csv": MONKEY,
    "monkey-ja.csv": MONKEY.replace("Respondent ID", "回答者ID")
    .replace("Open-Ended Response", "自由回答")
    .replace("Response", "回答"),
    "monkey.xlsx": workbook(Sheet=csv.reader(MONKEY.splitlines())),
    "google.csv": GOOGLE,
    "google.csv.zip": zipped({"アンケート.csv": GOOGLE}),
    "google (1).zip": zipped({"a/アンケート.csv": GOOGLE.encode("cp932"), "__MACOSX/a/._アンケート.csv": ""}, "cp932"),
    "microsoft.xlsx": workbook(Form1=MICROSOFT),
    "microsoft.xlsm": workbook(Form1=MICROSOFT),
    "form.json": json.dumps([{"submitted_at": 1711897200000, ASKED: text} for text in SAID]),
}


@pytest.mark.parametrize("name", SURVEYS)
def test_a_survey_gives_its_free_text_dated_and_titled_with_the_question(name):
    assert [document[1:5] for document in documents_in(name, SURVEYS[name])] == [(t, ASKED, "", APRIL_1) for t in SAID]


def test_a_question_is_chosen_by_its_code_or_by_as_much_as_the_error_showed():
    assert documents_in("a.csv", SURVEYS["qualtrics.csv"], text_columns=["Q1"])[0].text == "時間"
    assert documents_in("a.csv", f"番号,{'あ' * 70}\n1,遅い\n", text_columns=["あ" * 60])[0].text == "遅い"


def test_two_open_questions_are_offered_by_their_wording():
    with pytest.raises(NazeError, match=f'"主な理由は？", "{ASKED}". Choose'):
        documents_in("a.csv", MONKEY.replace(",Response", ",Open-Ended Response"))


def test_a_header_of_two_tiers():
    table = "回答日,属性,,経費精算\n,部署,年代,経費精算へのご意見\n2024/4/1,営業,30代,遅い\n2024/4/1,経理,20代,重い\n"
    assert [(d.text, d.time) for d in documents_in("a.csv", table)] == [("遅い", APRIL_1), ("重い", APRIL_1)]


def test_a_column_named_like_a_forms_date_may_hold_something_else():
    assert documents_in("a.csv", "Start time,text\n00:01:02,遅い\n")[0].time is None


def test_what_is_left_out_is_reported_by_its_cause(naze):
    table = f"調査\n感想,改善案\n遅い,{SAID[0]}\n感想,改善案\n#NAME?,{SAID[1]}\n,\n,なにも思いつきませんでした\n"
    report = naze("import", saved("a.csv", table)).stdout
    assert "1 document," in report and '"改善案"' in report
    assert all(f"Skipped 1: {c}" in report for c in ("rows above", "repeated headers", "without text", "spreadsheet"))


RECORDS = [{"ID": 7, "Utterance": SAID[0], "votes": {"up": 1}}, {"Topic": "経費", "Utterance": SAID[1]}]


@pytest.mark.parametrize("content", [RECORDS, {"tags": ["a"], "data": {"rows": RECORDS}}])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_json_list_is_a_table(content, encoding):
    documents = documents_in("a.json", json.dumps(content, ensure_ascii=False).encode(encoding))
    assert [document[:3] for document in documents] == [("a.json:1", SAID[0], ""), ("a.json:2", SAID[1], "経費")]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.json", '{"text": "a"}\n{"text": "b"}', "name the file .jsonl"),
        ("a.json", f'[{{"text": "{SAID[0] * 3}a"}},]', "not JSON (parse error"),
        ("a.json", '{"version": 1}', "no list of objects"),
        ("a.json", '[{"text": "a"}, 1]', "entry 2 is not an object"),
        ("a.zip", zipped({"a.csv": GOOGLE, "b.csv": GOOGLE}), "unpack it and import the folder"),
    ],
)
def test_what_cannot_be_read_has_a_way_forward(naze, name, content, advice):
    assert advice in naze("import", saved(name, content), fails=True).said


def test_json_in_a_folder_may_be_anything_so_it_must_be_named(naze):
    saved("in/package.json", "{}")
    saved("in/a.csv", GOOGLE)
    assert "1 .json (name it" in naze("import", "in").said


@pytest.mark.parametrize(
    ("question", "choice"),
    [
        ("面倒な理由は？", "時間"),
        ("理由（いくつでも）", "紙が多いから;承認が遅いから;{0};"),
        ("研修の感想 [内容]", "満足"),
    ],
)
def test_a_question_with_choices_yields_to_the_one_answered_in_sentences(naze, question, choice):
    form = answered(f"タイムスタンプ,{question},{ASKED}\n" + "2024/4/1,,特になし\n" * 3, f"2024/4/1,{choice},{{0}}")
    report = naze("import", saved("a.csv", form)).stdout
    assert f'text from "{ASKED}"' in report and f'free text: "{question}"' in report


def test_a_typed_name_is_not_a_surveys_text():
    table = answered(f"Respondent ID,お名前,{ASKED}\n,Open-Ended Response,Open-Ended Response\n", "1,青木,{}")
    assert [document.text for document in documents_in("a.csv", table)] == SAID


def test_a_workbooks_errors_are_counted_as_errors_by_import_and_flow(naze, caplog):
    book = saved("a.xlsx", workbook(S=[["日付", "本文"], ["#N/A", "遅い"], [None, "#NAME?"], ["2024/4/1", None]]))
    for command in ("import", "flow"):
        report = naze(command, book).output + caplog.text
        assert "Skipped 1: spreadsheet errors" in report and "Skipped 1: without text" in report


def test_each_list_in_a_json_object_is_read_or_counted(naze):
    lists = {"users": [{"id": 1}], "spring": [{"text": SAID[0], "tags": [{}]}], "autumn": [{"text": SAID[1]}]}
    report = naze("import", saved("a.json", json.dumps(lists))).stdout
    assert "2 documents," in report and 'no text column ("users")' in report


def test_a_form_is_dated_by_its_start_wherever_that_column_is():
    assert documents_in("a.csv", "Completion time,Start time,text\n2024/4/2,2024/4/1,遅い\n")[0].time == APRIL_1


@pytest.mark.parametrize("written", ["2024/13/1", "2024/04/01 1:00:00 PM CST"])
def test_a_forms_unreadable_dates_are_not_silently_dropped(written):
    with pytest.raises(NazeError, match="row 2: cannot read the date"):
        documents_in("a.csv", answered(f"Start time,{ASKED}\n", written + ",{}"))
