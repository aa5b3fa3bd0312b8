"""Whatever a file holds, a reader gives a result or a NazeError. The profile in conftest.py seeds these."""

import csv
import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.settings import load_settings
from engine.errors import NazeError
from engine.sources.files.vocabulary import read_vocabulary
from engine.sources.importing import Importer
from engine.store.store import Store
from tests.conftest import TOKYO
from tests.sources import test_documents, test_exports, test_surveys, test_tables, test_transcripts
from tests.sources.files import documents_in, saved, turns_in, unzipped, workbook, zipped

BOOK = workbook(回答=[["日付", "本文"], ["2024/4/1", "遅い"], [45383, True]])
SAMPLES = [
    (documents_in, "a.csv", test_tables.CLEAN),
    (documents_in, "a.xlsx", BOOK),
    *(
        (documents_in, name, test_surveys.SURVEYS[name])
        for name in ("qualtrics-zone.csv", "monkey.csv", "google.csv.zip", "form.json")
    ),
    *((documents_in, name, content) for name, (content, _) in test_documents.FILES.items()),
    (turns_in, "a.vtt", test_transcripts.ZOOM),
    (turns_in, "a.vtt", test_transcripts.TEAMS),
    (turns_in, "a.txt", "日時: 4/1\n[10:00] 青木: はい\n【井口】いいえ\n"),
    (turns_in, "a.tsv", "話者\t発言\t日時\n青木\tはい\t2024/4/1 9:00 +09:00\n"),
    (lambda name, content: read_vocabulary(saved(name, content)), "a.toml", 'synonyms = [["猫", "犬"]]\n'),
    (lambda name, content: saved(name, content) and load_settings(), ".env", "NAZE_TIMEZONE=Asia/Tokyo\n"),
]
MARKS = [mark.encode() for mark in [*"\n\r\t\0\"',;:<>[]{}\\/-.09　あ", "99999999999", "-->", "&#1;", "\\ud800"]]
ODD = st.sampled_from(["", "0", "9" * 11, "1711929600.000100", "2024/4/1", "\ud800", "\0", "<@U1>", "猫"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["ts", "users", "name"]), inner),
    max_leaves=4,
)


@st.composite
def damaged(draw, content):
    data = content if isinstance(content, bytes) else content.encode()
    starts = [at for at, byte in enumerate(data) if byte & 0xC0 != 0x80]  # of characters, so that most still decode
    for at in sorted(draw(st.lists(st.sampled_from(starts), min_size=1, max_size=3)), reverse=True):
        patch = draw(st.sampled_from(MARKS) | st.binary(max_size=2))
        data = data[:at] + patch + data[at + draw(st.sampled_from([0, len(patch), 3, len(data)])) :]
    return data


def altered(record, *others):
    return st.dictionaries(st.sampled_from([*record, *others]), VALUES, max_size=2).map(record.__or__)


def import_it(name, content):
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store, suppress(NazeError):
        Importer(store, store.documents, TOKYO).bring_in(saved(name, content))


@pytest.mark.parametrize(("read", "name", "content"), SAMPLES, ids=[name for _, name, _ in SAMPLES])
@given(data=st.data())
def test_a_damaged_file(read, name, content, data):
    with suppress(NazeError):
        read(name, data.draw(damaged(content)))


@given(st.data())
def test_a_workbook_with_a_damaged_part(data):
    members = unzipped(BOOK)
    part = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]))
    with suppress(NazeError):
        documents_in("a.xlsx", zipped(members | {part: data.draw(damaged(members[part]))}))


@given(damaged(zipped(test_exports.EXPORT, "utf-8")))
def test_a_damaged_export(content):
    import_it("a.zip", content)


@given(
    altered({"id": "C1", "name": test_exports.NAME}),
    altered({"id": "U1"}, "name", "profile", "is_bot"),
    altered(test_exports.SPOKEN, "subtype", "thread_ts", "edited", "reactions", "bot_id"),
)
def test_an_export_with_fields_of_any_type(channel, user, message):
    files = {"channels.json": channel, "users.json": user, test_exports.DAY: message}
    import_it("a.zip", zipped({name: json.dumps([record]) for name, record in files.items()}))


@given(altered({"id": "a", "text": "猫"}, "title", "url", "date"), altered({"text": "猫"}, "speaker", "ts"))
def test_json_lines_with_fields_of_any_type(document, said):
    import_it("a.jsonl", json.dumps(document))
    with suppress(NazeError):
        turns_in("a.jsonl", json.dumps({"utterances": [said]}))


@given(
    st.lists(st.text('あ遅い。a1,;"\t\n ', max_size=12).map("猫{}だ".format), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
)
@example(['猫;," \n"\t1, だ'], ";", "utf-8")
@example(["猫1あ1だ"] * 3, "\t", "utf-16")
def test_what_a_spreadsheet_writes_is_read_back(cells, delimiter, encoding):
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows([("番号", "本文"), *enumerate(cells)])
    assert [document.text for document in documents_in("a.csv", table.getvalue().encode(encoding))] == cells
