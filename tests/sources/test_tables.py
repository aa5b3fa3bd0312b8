from datetime import date, datetime

import pytest

from engine.errors import NazeError
from engine.store.documents.document import Document
from tests.sources.files import APRIL_1, ENCODINGS, documents_in, saved, unzipped, workbook, zipped

CLEAN = '回答日,件名,本文\n2024-04-01,経費,"領収書を貼るのが\n面倒です。"\n2024-04-02,勤怠,打刻が遅い。\n'
ANSWERS = [("領収書を貼るのが\n面倒です。", "経費", "", APRIL_1), ("打刻が遅い。", "勤怠", "", APRIL_1 + 86400)]
VARIANTS = {
    **{encoding: CLEAN.encode(encoding) for encoding in ENCODINGS},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Excel's hint": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", ", "),
    "a title": "社内アンケート\n2024年4月, 総務部\n\n" + CLEAN,
    "a padded title": "ご意見,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2024", "\n\n,,\n2024") + ",,\n\n",
    "a repeated header": CLEAN.replace("2024-04-02", "回答日,件名,本文\n2024-04-02"),
    "other names": CLEAN.replace("回答日,件名,本文", "Date,Title,自由記述（任意）"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_as_people_save_it_reads_like_the_clean_one(variant):
    assert [document[1:5] for document in documents_in("a.csv", VARIANTS[variant])] == ANSWERS


def test_a_row_is_cited_as_a_spreadsheet_numbers_it():
    assert [document.id for document in documents_in("調査.csv", "題\n\n" + CLEAN)] == ["調査.csv:4", "調査.csv:5"]


def test_one_column_of_sentences_keeps_its_punctuation():
    assert [d.text for d in documents_in("a.tsv", "感想\n遅い、重い。\n速い\n高い\n")] == [
        "遅い、重い。",
        "速い",
        "高い",
    ]


@pytest.mark.parametrize(
    ("written", "hours"),
    [
        *((day, 0) for day in "2024/4/1 2024年4月1日 ２０２４／４／１ 2024.4.1 20240401 令和6年4月1日 R6.4.1".split()),
        ("2024年4月1日（月） 15時00分", 15),
        ("2024/04/01 3:00:00 午後 GMT+9", 15),
        ("2024-04-01T00:00:00Z", 9),
        *((epoch, 0) for epoch in "1711897200 1711897200000 1711897200000.0 1711897200000000".split()),
        *((f'"{day}"', 0) for day in ("Apr 1, 2024", "Monday, April 1st, 2024", "1 April 2024", "01-Apr-24")),
        ('"Mon, 01 Apr 2024 06:00:00 +0000"', 15),
        ("2024/03/31 8:00:00 AM PDT", 0),
        ("3/31/2024 11:00 PM", -1),
    ],
)
def test_dates(written, hours):
    assert documents_in("a.csv", f"日付,本文\n{written},遅い\n")[0].time == APRIL_1 + 3600 * hours


@pytest.mark.parametrize(
    "column", ["4/1/2024 5/20/2024", "1/4/2024 20/5/2024", "4/1/24 5/20/24", "01.04.2024 20.05.2024", "24/4/1 24/5/20"]
)
def test_one_date_settles_the_order_of_its_column(column):
    table = "日付,本文\n" + "".join(f"{day},遅い\n" for day in column.split())
    assert [document.time for document in documents_in("a.csv", table)] == [APRIL_1, APRIL_1 + 49 * 86400]


def test_a_column_in_two_orders_is_refused():
    with pytest.raises(NazeError, match=r"row 3: .*another order"):
        documents_in("a.csv", "日付,本文\n5/20/2024,遅い\n20/5/2024,重い\n")


def test_stray_quotation_marks_are_read_as_excel_reads_them():
    table = '件名,本文\n1,"至急"と書く\n2,15"の画面\n"急"ぎ,"一行目\n""二""行目" \n'
    assert [d.text for d in documents_in("a.csv", table)] == ["至急と書く", '15"の画面', '一行目\n"二"行目']


@pytest.mark.parametrize("rest", ["", '\n2,"猫"\n', '\n2,"猫\n3,犬\n'])
def test_an_open_quotation_mark_swallows_no_rows(rest):
    with pytest.raises(NazeError, match="line 2: a quotation mark"):
        documents_in("a.csv", f'番号,本文\n1,"閉じない{rest}')


@pytest.mark.parametrize("written", ["1/4/2024", "2024/2/30", "2024", "9999/12/31"])
def test_a_doubtful_date_is_named_with_the_way_out(written):
    table = f"日付,本文\n不明,速い\n{written},遅い\n"
    with pytest.raises(NazeError, match=f'row 3: cannot read the date "{written}".*--no-dates'):
        documents_in("a.csv", table)
    assert [document.time for document in documents_in("a.csv", table, ignores_dates=True)] == [None, None]


def test_the_columns_used_are_reported_and_an_ambiguous_one_takes_a_flag(naze):
    saved("a.csv", "日付,コメント,ご意見,コメント数\n2024/4/1,遅い,高い,3\n2024/4/2,,,0\n")
    refusal = naze("import", "a.csv", fails=True).said
    report = naze("import", "a.csv", "--text-column", "ご意見").stdout

    assert '"コメント", "ご意見". Choose with --text-column' in refusal
    assert 'text from "ご意見", date from "日付"' in report and "Skipped 1: without text" in report


def test_a_surveys_question_becomes_the_title_and_columns_can_be_joined():
    table = "番号,経費精算へのご意見,その他\n1,遅い,高い\n"
    assert documents_in("a.csv", table) == [Document("a.csv:2", "遅い", "経費精算へのご意見")]
    assert documents_in("a.csv", table, text_columns=["経費精算へのご意見", "その他"])[0].text == "遅い\n高い"


def test_a_workbook_gives_each_sheet_with_text_and_real_dates():
    book = workbook(
        表紙=[["社内アンケート"]],
        春=[["結果"], [], [None, "日付", "本文"], [None, date(2024, 4, 1), "遅い。\n重い。"]],
        秋=[["本文", "日時", "件名"], ["速い。", datetime.fromisoformat("2024-04-01 09:00"), 101]],
    )
    assert documents_in("a.xlsx", book) == [
        Document("a.xlsx:春:4", "遅い。\n重い。", time=APRIL_1),
        Document("a.xlsx:秋:2", "速い。", "101", time=APRIL_1 + 9 * 3600),
    ]


@pytest.mark.parametrize("is_shared", [True, False])
def test_furigana_stays_out_of_a_workbooks_text(is_shared):
    """Excel keeps what was typed into the IME beside each cell."""
    strings = [
        f'<t>{text}</t><rPh sb="0" eb="2"><t>{reading}</t></rPh><phoneticPr fontId="1"/>'
        for text, reading in (("本文", "ホンブン"), ("承認が遅い", "ショウニン"))
    ]
    cells = [f't="s"><v>{n}</v>' if is_shared else f't="inlineStr"><is>{s}</is>' for n, s in enumerate(strings)]
    rows = "".join(f'<row r="{n}"><c r="A{n}" {cell}</c></row>' for n, cell in enumerate(cells, 1))
    members = unzipped(workbook(回答=[["x"]])) | {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": "<sst>" + "".join(f"<si>{string}</si>" for string in strings) + "</sst>",
    }
    assert documents_in("a.xlsx", zipped(members)) == [Document("a.xlsx:2", "承認が遅い")]


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_grid_is_built():
    members = unzipped(workbook(回答=[["本文"], ["遅い"]]))
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b'r="A2"', b'r="XFD2000"')
    with pytest.raises(NazeError, match="more than 20,000,000 cells"):
        documents_in("a.xlsx", zipped(members))
