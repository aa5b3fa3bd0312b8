"""A big file is never held whole."""

import gzip
import json
import tracemalloc

import pytest

from engine.errors import NazeError
from engine.sources.files.columns import TableOptions
from engine.sources.files.documents import read_documents
from tests.conftest import TOKYO
from tests.sources.files import ENCODINGS, documents_in, json_lines, saved

TEXT, ROWS = "経費精算は面倒です。" * 300, 2_000
FILES = {
    "a.csv": lambda records: "番号,本文\n" + "".join(f"{r['id']},{r['text']}\n" for r in records),
    "a.jsonl.gz": lambda records: gzip.compress(json_lines(*records).encode(), 1),
    "a.json": lambda records: json.dumps(records, ensure_ascii=False),
}


@pytest.mark.parametrize("name", FILES)
def test_memory_stays_far_below_the_files_size(name, monkeypatch):
    monkeypatch.setattr("engine.sources.files.spool._IN_MEMORY", 1)
    path = saved(name, FILES[name]([{"id": number, "text": TEXT} for number in range(ROWS)]))
    tracemalloc.start()
    try:
        count = sum(document.text == TEXT for document in read_documents(path, TOKYO, TableOptions()).documents)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == ROWS and peak < ROWS * len(TEXT.encode()) / 2


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_encoding_is_told_though_japanese_begins_late(encoding):
    table = "text\n" + f"{'a' * 1000}\n" * 600 + f"{TEXT}\n" * 200
    assert documents_in("a.csv", table.encode(encoding))[-1].text == TEXT


def test_files_joined_in_two_encodings_are_refused():
    with pytest.raises(NazeError, match="Save it as UTF-8"):
        documents_in("a.csv", ("本文\n" + f"{TEXT}\n" * 200).encode() + TEXT.encode("cp932"))


def test_a_line_that_repeats_is_stored_once_and_counted(naze):
    report = naze("import", saved("a.jsonl", json_lines({"id": "a", "text": "猫"}) * 2)).stdout
    assert "1 document," in report and "Skipped 1: repeated lines" in report
