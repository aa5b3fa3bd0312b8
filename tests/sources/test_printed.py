"""PDF and PowerPoint files, and files that naze refuses. All samples are fictional."""

import io
import zlib
from importlib.resources import files
from pathlib import Path

import pptx
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from engine.errors import NazeError
from tests.sources.files import APRIL_1, documents_in, json_lines, saved, turns_in, unzipped, workbook, zipped
from tests.sources.test_wrapping import OTHER, REASON, REPORT, wrapped

PICTURE = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
LOCK = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s>>> /ID [<00> <00>]" % (b"1" * 64, b"2" * 64)


def printed(*pages):
    font = FontProperties(fname=str(files("matplotlib_fontja") / "fonts/ipaexg.ttf"))
    with rc_context({"pdf.fonttype": 42}), PdfPages(data := io.BytesIO()) as pdf:
        for lines in pages:
            figure = Figure((8.3, 11.7))
            for at, line in enumerate(lines):
                figure.text(0.1, 0.9 - 0.02 * at, line, fontproperties=font)
            pdf.savefig(figure)
    return data.getvalue()


def drawn(content=b"", trailer=b"", packed=None):
    """A page with these drawing commands."""
    stream = packed or zlib.compress(content)
    parts = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        b"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources <</Font <</F 5 0 R>>>>>>",
        b"<</Length %d /Filter /FlateDecode>> stream\n%s\nendstream" % (len(stream), stream),
        b"<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>",
    ]
    objects = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(parts, 1))
    return b"%PDF-1.4\n" + objects + b"trailer <</Root 1 0 R " + trailer + b">>\n%%EOF"


def words(text, at=b"50 700", setting=b""):
    return b"q BT /F 12 Tf %s %s Td (%s) Tj ET Q " % (setting, at, text)


def test_a_pdf_is_read_in_whole_sentences_across_its_pages():
    lines = wrapped(REPORT, 32)
    pages = [["社外秘", *part, str(number)] for number, part in enumerate((lines[:4], lines[4:]), 1)]
    assert documents_in("a.pdf", printed(*pages))[0].text.split("\n") == ["社外秘", *REPORT]


def test_minutes_in_a_pdf_have_speakers():
    pdf = printed(wrapped([f"青木：{REASON}", f"井口：{OTHER}"], 32))
    assert turns_in("a.pdf", pdf) == [("青木", REASON, None), ("井口", OTHER, None)]


def test_text_from_a_pdf_has_kanji_in_place_of_radicals():
    assert documents_in("a.txt", "\u2f47程は部\u2ed1が決める。")[0].text == "日程は部長が決める。"


def test_what_a_pdf_hides_is_skipped_but_a_scans_ocr_is_read():
    hidden = (
        words(b"undrawn", b"50 600", b"3 Tr") + words(b"outside", b"900 500") + words(b"tiny", b"50 400", b"/F 0.1 Tf")
    )
    assert documents_in("a.pdf", drawn(words(b"Shown.") + hidden))[0].text == "Shown."
    assert documents_in("a.pdf", drawn(PICTURE + words(b"Scanned.", setting=b"3 Tr")))[0].text == "Scanned."


def test_a_pdf_that_unpacks_to_gigabytes_is_refused():
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * 2**24) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    with pytest.raises(NazeError, match=r"too large once unpacked|holds no text"):
        documents_in("a.pdf", drawn(packed=first + block * 200))


def deck():
    presentation = pptx.Presentation()
    first, hidden = (presentation.slides.add_slide(presentation.slide_layouts[1]) for _ in range(2))
    first.shapes.title.text, first.placeholders[1].text = (
        "経費の課題",
        "領収書を\v貼るのが面倒です\v承認も遅い\n紙が多い",
    )
    struck = first.placeholders[1].text_frame.paragraphs[1].add_run()
    struck.text = "取り消し"
    struck.font._element.set("strike", "sngStrike")
    first.notes_slide.notes_text_frame.text = "ノート"
    table = first.shapes.add_table(1, 2, 0, 5_000_000, 900_000, 90_000).table
    table.cell(0, 0).text, table.cell(0, 1).text = "営業", "12件"
    first.shapes.add_group_shape().shapes.add_textbox(0, 4_000_000, 9, 9).text = "図の中"
    first.shapes.add_textbox(20_000_000, 0, 9, 9).text = "欄外"
    (unseen := first.shapes.add_textbox(0, 0, 9, 9)).text = "非表示の図形"
    unseen.element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    hidden.shapes.title.text = "非表示のスライド"
    hidden.element.set("show", "0")
    presentation.save(data := io.BytesIO())
    return data.getvalue()


def test_slides_are_read_as_their_audience_sees_them(naze):
    [document] = documents_in("a.pptx", deck())
    assert document.title == "経費の課題"
    assert document.text == "経費の課題\n領収書を貼るのが面倒です\n承認も遅い\n紙が多い\n図の中\n営業\t12件"
    assert "Skipped 1: hidden slides" in naze("import", "a.pptx").stdout


def test_smartart_is_read_from_its_own_part():
    presentation = pptx.Presentation()
    slide, schemas = presentation.slides.add_slide(presentation.slide_layouts[6]), "http://schemas.openxmlformats.org"
    data = f'<data xmlns:a="{schemas}/drawingml/2006/main"><a:p><a:r><a:t>承認が遅い</a:t></a:r></a:p></data>'
    part = Part(PackURI("/ppt/diagrams/data1.xml"), CONTENT_TYPE.DML_DIAGRAM_DATA, slide.part.package, data.encode())
    link = {
        f"{{{schemas}/officeDocument/2006/relationships}}dm": slide.part.relate_to(part, RELATIONSHIP_TYPE.DIAGRAM_DATA)
    }
    [table] = slide.shapes.add_table(1, 1, 0, 0, 9, 9).element.xpath(".//a:tbl")
    table.getparent().replace(table, table.makeelement(f"{{{schemas}/drawingml/2006/diagram}}relIds", link))
    presentation.save("a.pptx")
    assert documents_in("b.pptx", Path("a.pptx").read_bytes())[0].text == "承認が遅い"


def test_slides_that_unpack_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("engine.sources.files.slides.LARGEST_FILE", 10**6)
    with pytest.raises(NazeError, match="holds more than"):
        documents_in("a.pptx", zipped(unzipped(deck()) | {"padding": " " * 10**6}))


REFUSED = [
    ("a.pdf", drawn(words(b"Secret."), LOCK), "has a password"),
    ("a.pdf", drawn(PICTURE), "Run OCR"),
    ("a.pdf", drawn(words(b"Cut."))[:90], "print it to a new PDF"),
    ("a.pdf", drawn(words(b"\\1\\2\\3")), "do not say which characters"),
    ("a.pdf", drawn(), "holds no text"),
    ("a.pptx", workbook(表=[["本文"]]), "Save it from PowerPoint"),
    ("a.ppt", "x", "Save it as .pptx"),
    ("a.xls", "x", "Save it as .xlsx"),
    ("a.m4a", "x", "Transcribe it"),
    ("a.log", "x", "name it .txt"),
    ("a.txt", " \n", "Give a file that has words"),
    ("a.vtt", "WEBVTT\n", "Give a file that has words"),
    ("a.jsonl", json_lines({"id": "a", "text": ""}), "Skipped 1: without text"),
    ("a.csv", "番号,本文\n1,\n", "--text-column"),
    ("a.json", '[{"id": 1, "body": {"words": "遅い"}}]', "not nested"),
    ("a.html", "<html><script>draw()</script></html>", "print it to a PDF"),
    ("a.zip", zipped({"channels.json": '[{"id": "C1", "name": "dev"}]'}), "holds no messages"),
]


@pytest.mark.parametrize(("name", "content", "advice"), REFUSED, ids=[advice for *_, advice in REFUSED])
def test_a_file_that_gives_nothing_is_refused_with_the_way_out(naze, name, content, advice):
    said = naze("import", saved(name, content), fails=True).said
    assert name in said and advice in said


@pytest.mark.parametrize(("serial", "hours"), [(45383, 0), (45383.375, 9)])
def test_a_date_serial_is_a_date(serial, hours):
    for name, content in {
        "a.csv": f"日付,本文\n{serial},遅い\n",
        "b.csv": f"Start time,本文\n{serial},遅い\n",
        "a.xlsx": workbook(表=[["日付", "本文"], [serial, "遅い"]]),
        "a.jsonl": json_lines({"id": "a", "text": "遅い", "date": serial}),
    }.items():
        assert documents_in(name, content)[0].time == APRIL_1 + 3600 * hours
