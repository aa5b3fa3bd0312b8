"""What a workbook or a page does not show is not read."""

import io
import re

import openpyxl
import pytest

from engine.sources.files.pages import read_html, read_markdown
from tests.slack.harness import files_holding
from tests.sources.files import documents_in, saved, turns_in, unzipped, workbook, zipped

SECRET, SHOWN = "役員報酬は来月から三倍になります。", "経費精算は領収書を貼るので面倒です。"


def survey(change):
    rows = [["話者", "本文", "タイトル"], ["青木", SHOWN, "内密"], ["井口", SECRET, "内密"], ["上田", "最後の行", ""]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(回答=rows, 人事=[["本文"], [SECRET]])))
    book["人事"].sheet_state = "hidden"
    book["回答"].row_dimensions[3].hidden = True
    book["回答"].column_dimensions["C"].hidden = True
    change(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


PLAIN = survey(lambda book: None)


def rewritten(pattern, replacement):
    return zipped({name: re.sub(pattern, replacement, part) for name, part in unzipped(PLAIN).items()})


BOOKS = {
    "hidden": PLAIN,
    "very hidden": survey(lambda book: setattr(book["人事"], "sheet_state", "veryHidden")),
    "sheets reordered": survey(lambda book: book.move_sheet("人事", -1)),
    "a folded group of columns": survey(lambda book: book["回答"].column_dimensions.group("C", "XFD", hidden=True)),
    "as LibreOffice writes it": rewritten(b'hidden="1"', b'hidden="true"'),
    "of no height": rewritten(b'<row r="3" hidden="1"', b'<row r="3" ht="0" customHeight="1"'),
    "rows without numbers": rewritten(rb'<row r="\d+"', b"<row"),
    "relative links": rewritten(b'Target="/xl/', b'Target="'),
}


@pytest.mark.parametrize("book", BOOKS)
def test_a_workbooks_hidden_parts_are_skipped_and_counted(naze, tmp_path, book):
    documents = documents_in("a.xlsx", BOOKS[book])
    assert [(d.id, d.text, d.title) for d in documents] == [("a.xlsx:2", SHOWN, ""), ("a.xlsx:4", "最後の行", "")]
    report = naze("import", "--share", "a.xlsx").stdout
    assert all(f"Skipped 1: hidden {what}" in report for what in ("sheets", "or filtered-out rows", "columns"))
    assert not files_holding(tmp_path / "data", "役員報酬")


def test_a_transcript_skips_them_too(caplog):
    assert [text for _, text, _ in turns_in("a.xlsx", PLAIN)] == [SHOWN, "最後の行"]
    assert "Skipped 1: hidden sheets" in caplog.text


def test_a_hidden_text_column_is_named_as_the_cause(naze):
    book = survey(lambda book: setattr(book["回答"].column_dimensions["B"], "hidden", True))
    assert "hidden columns (2)" in naze("import", saved("a.xlsx", book), fails=True).said


def page(css, markup):
    return f"<html><head><style>{css}</style></head><body><p>{SHOWN}</p>{markup.format(SECRET)}</body></html>"


@pytest.mark.parametrize(
    ("css", "markup"),
    [
        ("", "<div hidden><p>{}</p></div>"),
        ("", "<p>前<span style='color:red; DISPLAY : None !important'>{}</span>後</p>"),
        ("", "<div style='visibility:hidden'><p>{}</p></div>"),
        ("", "<p style='font-size:0.0pt'>{}</p>"),
        ("", "<p style='opacity:0'>{}</p>"),
        ("", "<p style='color:transparent'>{}</p>"),
        ("", "<p style='position:absolute;left:-9999px'>{}</p>"),
        ("", "<div style='max-height:0;overflow:hidden'>{}</div>"),
        ("", "<template><p>{}</p></template>"),
        ("", "<dialog><p>{}</p></dialog>"),
        ("", "<h1 class='d-none'>{}</h1>"),
        ("", "<table><tr><td>表</td></tr><tr style='display:none'><td>{}</td></tr></table>"),
        ("<!-- /* 下書き */ .a, .memo {display:none} -->", "<p class='x memo'>{}</p>"),
        ("#m {display:none} p {display:block}", "<p id='m'>{}</p>"),
        ("@import 'a.css'; div > ul li.a {display:none}", "<div><ul><li class='a'>{}</li></ul></div>"),
        ("@media screen {[data-draft='1'] {display:none}}", "<p data-draft='1'>{}</p>"),
        ("p:not(.open) + [id^='memo'] {display:none}", "<p id='memo-1'>{}</p>"),
        ("p:bogus( {x} ) {color:red} .a::after {content:'}'} .a {display:/**/none}", "<!-- 注 --><p class='a'>{}</p>"),
        (".a {display:none!important}", "<p class='a' style='display:block'>{}</p>"),
    ],
)
def test_hidden_html_is_skipped_and_counted(css, markup):
    read = read_html(page(css, markup))
    assert SHOWN in read.text and SECRET not in read.text + read.title and read.hidden == 1


@pytest.mark.parametrize(
    ("css", "markup"),
    [
        ("@media print {.a {display:none}}", "<p class='a'>{}</p>"),
        (".a {display:none} @media (min-width: 600px) {.a {display:block}}", "<p class='a'>{}</p>"),
        (".a {display:none} .a.open {display:block}", "<p class='a open'>{}</p>"),
        (".a::before, .b .a {display:none}", "<p class='a'>{}</p>"),
        ("body {opacity:0} div {font-size:0} p {font-size:14px}", "<div><p>{}</p></div>"),
        ("", "<p style='opacity:0.5;background-color:transparent;line-height:0'>{}</p>"),
    ],
)
def test_what_is_shown_stays(css, markup):
    read = read_html(page(css, markup))
    assert SECRET in read.text and not read.hidden


def test_styles_that_would_exhaust_the_stack_are_passed_over():
    markup = f"<p style='color:{'(' * 5000}'>{{}}</p>" + "<p></p>" * 3000
    assert SECRET in read_html(page(".x ~ p {display:none}" + "@media screen {" * 5000, markup)).text


def test_a_pages_data_is_not_its_text():
    script = f'<script type="application/ld+json">{{"@type": "Article", "articleBody": "{SECRET * 20}"}}</script>'
    assert SECRET not in read_html(f"<html><head>{script}</head><body><p>短い</p><!-- {SECRET} --></body></html>").text


@pytest.mark.parametrize(
    "markup",
    [
        "前<span hidden>{}</span>後",
        "<div hidden>\n\n# {}\n\n</div>",
        "<div hidden>\n\n<p>{}</p>\n\n</div>",
        "<style>.a {{display:none}}</style>\n\n<p class='a'>{}</p>",
    ],
)
def test_html_inside_markdown_hides_too(markup):
    read = read_markdown(f"{markup.format(SECRET)}\n\n{SHOWN}\n\n<p>終わり &amp; 次</p>")
    assert SHOWN in read.text and "終わり & 次" in read.text
    assert SECRET not in read.text + read.title and read.hidden == 1


def test_the_report_counts_hidden_html(naze):
    html = page("", "<p hidden>{0}</p><p hidden>{0}</p><div hidden></div>")
    assert "Skipped 2: hidden parts" in naze("import", saved("a.html", html)).stdout
