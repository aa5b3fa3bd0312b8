import gzip

import pytest

from engine.sources.decoding import LARGEST_FILE, LONGEST_RECORD
from engine.store.index.parallel import in_parallel
from engine.store.privacy.audience import OPERATOR, Audience
from tests.slack.harness import COMPLAINTS, QUESTION
from tests.sources.files import json_lines, quotes_in, saved, workbook, zipped
from tests.store.sampling import Query, sample

TABLE = "番号,本文\n1,猫が眠る。\n"
RECORD = json_lines({"id": "a", "text": "猫が眠る。"})
GOOD = {"a.csv": TABLE, "a.jsonl": RECORD, "a.txt": "猫が眠る。", "a.xlsx": workbook(回答=[["本文"], ["猫が眠る。"]])}
LONG = "あ" * (LONGEST_RECORD + 1)
BROKEN = [
    ("a.csv", '番号,本文\n1,猫が走る。\n2,"閉じない\n3,猫\n', "line 3: a quotation mark"),
    ("a.csv", "番号,本文\n1,猫が走る。\n2,遅い,重い\n", "row 3: more cells"),
    ("a.csv", "番号,本文\n1,猫\0\n", "line 2: a NUL"),
    ("a.csv", "番号,点数\n1,5\n", 'Row 1 has "番号", "点数". Name one with --text-column'),
    ("a.csv", "", "is empty"),
    ("a.csv", f"番号,本文\n1,{LONG}\n", "line 2: a cell is longer than 2,000,000"),
    ("a.jsonl", RECORD.replace("眠", "走") + '{"id": "b", "te', "line 2: not JSON"),
    ("a.jsonl", RECORD + '{"id": "b", "body": "猫"}', 'line 2: "text" is missing'),
    ("a.jsonl", RECORD + RECORD.replace("眠", "走"), 'line 2: the id "a" is already used'),
    ("a.jsonl", f"[{RECORD.strip()}]", "line 1: each line must be one JSON object"),
    ("a.jsonl", "[" * 100_000, "line 1: not JSON"),
    ("a.jsonl", json_lines({"id": "a", "text": "猫", "title": LONG}), 'line 1: "title" is longer than'),
    ("a.txt", LONG, "is longer than 2,000,000"),
    ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\x81 \xff", "is not text"),
    ("a.xlsx", TABLE, "cannot be read as a workbook"),
    ("a.xlsx", zipped({"a.txt": "猫"}), "cannot be read as a workbook"),
]


def cats(store, audience=OPERATOR):
    return sorted(stretch.utterances[0].text for stretch in sample(store.search, audience, Query((("猫",),))).stretches)


def test_a_quote_from_a_table_cites_the_file_and_row(naze):
    naze("import", saved("調査.csv", "\r\n".join(["アンケート", "", "自由記述", *COMPLAINTS]).encode("cp932")))
    cited = {(quote["document"], quote["text"]) for quote in quotes_in(naze("why", "--json", QUESTION))}
    assert cited and cited <= {(f"調査.csv:{row}", text) for row, text in enumerate(COMPLAINTS, 4)}


def test_a_changed_file_replaces_what_it_held_under_any_spelling_of_its_path(naze, store):
    path = saved("a.csv", TABLE + "2,猫が走る。\n3,猫が鳴く。\n")
    naze("import", path)
    assert "3 documents, 0 new or changed" in naze("import", path.resolve()).stdout

    assert "1 new or changed, 1 removed" in naze("import", saved("a.csv", TABLE + "2,猫が跳ぶ。\n")).stdout
    assert cats(store) == ["猫が眠る。", "猫が跳ぶ。"]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=[cause for *_, cause in BROKEN])
def test_a_broken_file_is_named_and_changes_nothing(naze, store, name, content, cause):
    naze("import", saved(name, GOOD[name]))
    said = naze("import", saved(name, content), fails=True).said
    assert name in said and cause in said
    assert cats(store) == ["猫が眠る。"]


def test_a_folder_goes_in_past_a_broken_file_and_counts_what_it_skips(naze, store):
    others = {"a.jsonl": "{", "a.ppt": "", "b.ppt": "", "~$a.xlsx": "", ".DS_Store": ""}
    for name, content in (others | {"b/メモ.txt": "猫が走る。", "c/メモ.txt": "猫が鳴く。"}).items():
        saved(f"in/{name}", content)
    said = naze("import", "in", fails=True).said

    assert cats(store) == ["猫が走る。", "猫が鳴く。"]
    assert (
        "2 .ppt" in said
        and "Save it as .pptx" in said
        and "2 hidden" in said
        and "1 of 3 could not be imported" in said
    )


def test_documents_stay_at_the_terminal_until_shared(naze, store):
    member = Audience(shared_documents=True)
    assert "--share" in naze("import", saved("a.csv", TABLE)).stdout
    assert cats(store, member) == []
    naze("import", "--share", "a.csv")
    assert cats(store, member) == ["猫が眠る。"]


def test_a_file_past_the_limit_is_refused(naze):
    with saved("a.txt", "").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    assert "more than 512 MiB" in naze("import", "a.txt", fails=True).said


def test_the_limit_holds_for_the_unpacked_size(naze, monkeypatch):
    monkeypatch.setattr("engine.sources.decoding.LARGEST_FILE", 10_000)
    monkeypatch.setattr("engine.sources.files.tables.LARGEST_FILE", 10_000)
    for name, content in {"a.txt.gz": gzip.compress(b" " * 20_000), "a.xlsx": zipped({"a": " " * 20_000})}.items():
        assert "holds more than" in naze("import", saved(name, content), fails=True).said


def test_work_in_other_processes_comes_back_in_order():
    assert list(in_parallel(sum, [[number, 1] for number in range(20)], 20)) == list(range(1, 21))
