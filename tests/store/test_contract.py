"""What every store of documents must do. `.ci/opensearch` runs the OpenSearch cases."""

import json
import os
import random
import subprocess
import sys
import uuid
from functools import partial
from types import SimpleNamespace

import pytest
from opensearchpy import OpenSearch, OpenSearchException
from opensearchpy.client import IndicesClient

from engine.period import Period
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import search
from engine.store.documents.document import Document, FileSummary
from engine.store.documents.opensearch import OpenSearchDocuments
from engine.store.privacy.audience import OPERATOR, Audience
from engine.store.store import Store
from engine.text.analysis import analyse
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary
from tests.sources.files import saved
from tests.store.sampling import Query, Sample, sample

CAT = Query((("猫",),))
MEMBER = Audience(shared_documents=True)
A, B, C = Document("a", "猫が眠る。"), Document("b", "猫が走る。"), Document("c", "犬が走る。")


@pytest.fixture
def vocabulary():
    return NO_VOCABULARY


@pytest.fixture
def sqlite(tmp_path, vocabulary):
    with Store(tmp_path / "data", vocabulary) as store:
        yield SimpleNamespace(
            documents=store.documents, search=store.search, find=partial(sample, store.search), settings={}
        )


@pytest.fixture
def opensearch(vocabulary):
    url, index = os.environ["NAZE_TEST_OPENSEARCH_URL"], f"test-{uuid.uuid4().hex}"
    cluster = OpenSearchDocuments(url, index, vocabulary)
    settings = {"NAZE_OPENSEARCH_URL": url, "NAZE_OPENSEARCH_INDEX": index}
    yield SimpleNamespace(documents=cluster, search=cluster, find=partial(sample, cluster), settings=settings)
    OpenSearch(url).indices.delete(index=index, ignore_unavailable=True)


@pytest.fixture(params=["sqlite", pytest.param("opensearch", marks=pytest.mark.opensearch)])
def shelf(request):
    return request.getfixturevalue(request.param)


def put(shelf, *documents, file="file", shared=False):
    return shelf.documents.replace(file, documents, shared=shared)


def texts(shelf, query=CAT, audience=OPERATOR):
    return sorted("".join(u.text for u in stretch.utterances) for stretch in shelf.find(audience, query).stretches)


def mentions(shelf, impression, limit):
    return search(Library([shelf.search], OPERATOR), Question("猫", impression), mentions=limit)


def test_an_empty_store_holds_nothing(shelf):
    assert shelf.find(OPERATOR, CAT) == Sample([])
    assert shelf.documents.files(OPERATOR) == []
    assert shelf.documents.forget("file") == 0


def test_a_document_comes_back_as_it_went_in(shelf):
    text = "ネコは\tC# と　vim-lsp が好き🐈\0だ。https://example.com/a/b を見て。"
    put(shelf, Document("a", text, "題名", "https://example.com/a", 1711929600.5))
    [stretch] = shelf.find(OPERATOR, CAT).stretches
    [line] = stretch.utterances

    assert (line.text, line.sentences, line.time) == (text, analyse(text), 1711929600.5)
    assert (line.document, line.url, stretch.heading.text) == ("a", "https://example.com/a", "題名")


def test_a_transcripts_lines_keep_their_speakers_and_times(shelf):
    turns = [("青木", "猫がいる。", 0), ("", "猫が走る。", None), ("井口", "猫が寝る。", 64)]
    put(shelf, Document.of_turns("a", turns))
    [stretch] = shelf.find(OPERATOR, CAT).stretches

    assert [(line.speaker, line.text.strip(), line.time) for line in stretch.utterances] == turns


def test_a_secret_is_masked_though_its_label_is_on_a_line_that_is_not_read(shelf):
    rows = "".join(f"| 部署{number} | Sakura{number}x9 |\n" for number in range(12))
    put(shelf, Document("a", f"| 部署 | パスワード |\n{rows}| 猫 | Himawari77 |\n以上です。"))
    [text] = texts(shelf)
    assert "猫" in text and "Himawari" not in text and "Sakura" not in text and "パスワード" not in text


def test_all_keys_of_any_one_group_must_be_in_a_line(shelf):
    put(shelf, A, B, C, Document("d", "C# を書く。"), Document("e", "C を書く。"))

    assert texts(shelf, Query((("猫", "走る"), ("犬",)))) == [C.text, B.text]
    assert texts(shelf, Query((("c#",),))) == ["C# を書く。"]
    assert texts(shelf, Query(())) == texts(shelf, Query((('" OR *',),))) == []


def test_a_match_brings_its_neighbours_and_a_title_its_first_lines(shelf):
    lines = [f"{'猫' if number in (2, 4, 9) else '話'}{number}。\n" for number in range(12)]
    put(shelf, Document("a", "".join(lines)), Document("b", "眠る。\n走る。", "猫"))
    assert texts(shelf, CAT._replace(before=1, after=1)) == ["眠る。\n", "".join(lines[1:6]), "".join(lines[8:11])]


def test_only_shared_documents_are_found_counted_or_listed_for_members(shelf):
    put(shelf, A, file="open", shared=True)
    put(shelf, A, B, file="closed")

    assert texts(shelf, audience=MEMBER) == [A.text]
    assert shelf.find(MEMBER, CAT._replace(limit=1)).unread == 0
    assert shelf.documents.files(MEMBER) == [FileSummary("open", 1, True)]
    assert shelf.documents.files(OPERATOR) == [FileSummary("closed", 2, False), FileSummary("open", 1, True)]
    assert texts(shelf, audience=Audience(frozenset({"C1"}))) == shelf.documents.files(Audience()) == []


def test_importing_again_can_take_sharing_back(shelf):
    put(shelf, A, shared=True)
    assert put(shelf, A, shared=False) == (0, 0)
    assert texts(shelf, audience=MEMBER) == [] and texts(shelf) == [A.text]


def test_a_period_includes_its_start_and_no_undated_document(shelf):
    put(shelf, A._replace(time=100.0), B._replace(time=200.0), Document("c", "猫だ。"))
    assert texts(shelf, CAT._replace(period=Period(100, 200))) == [A.text]


def test_replacing_counts_what_is_new_changed_and_removed(shelf):
    assert put(shelf, A, B, C) == (3, 0)
    assert put(shelf, A, B, C) == (0, 0)
    assert put(shelf, A, B._replace(text="猫が鳴く。")) == (1, 1)
    assert texts(shelf, Query((("猫",), ("犬",)))) == [A.text, "猫が鳴く。"]
    assert put(shelf) == (0, 2)


def test_each_file_keeps_its_own_copy_of_a_document(shelf):
    put(shelf, A, file="one")
    put(shelf, A, B, file="two")
    assert texts(shelf) == [A.text, A.text, B.text]
    assert shelf.documents.forget("two") == 2
    assert texts(shelf) == [A.text]


def test_past_the_limit_mentions_near_the_impression_come_first_and_the_rest_are_counted(shelf):
    put(shelf, *(Document(str(number), "猫がいる。") for number in range(40)), Document("near", "猫だ。\n走る。"))
    talk = mentions(shelf, "走る", 3)

    assert sorted(u.text.strip() for u in talk.table.utterances) == ["猫がいる。", "猫がいる。", "猫だ。", "走る。"]
    assert talk.unread == 38


@pytest.mark.parametrize("vocabulary", [Vocabulary(synonyms=[["猫", "犬"]])])
def test_the_teams_synonyms_match(shelf, vocabulary):
    put(shelf, A, C)
    assert texts(shelf) == [C.text, A.text]


def test_several_importers_can_run_at_once(shelf, tmp_path):
    for file in "xyz":
        records = ({"id": f"{file}{number}", "text": f"猫{number}。\n眠る。"} for number in range(200))
        (tmp_path / f"{file}.jsonl").write_text("\n".join(map(json.dumps, records)))
    importers = [
        subprocess.Popen([sys.executable, "-m", "bot", "import", f"{file}.jsonl"], env=os.environ | shelf.settings)
        for file in "xyzx"
    ]

    assert [importer.wait() for importer in importers] == [0] * 4
    assert [held.documents for held in shelf.documents.files(OPERATOR)] == [200] * 3
    assert texts(shelf, CAT._replace(limit=1000)) == sorted([f"猫{number}。\n眠る。" for number in range(200)] * 3)


@pytest.mark.opensearch
def test_both_stores_choose_the_same_passages(sqlite, opensearch):
    draw = random.Random(0)
    lines = ["猫がいる。", "犬が走る。", "雨が降る。", "猫が眠る。", *["別の話。"] * 12]
    documents = [
        Document(str(number), "\n".join(draw.choices(lines, k=draw.randint(1, 30))), draw.choice(["", "猫", "雨"]))
        for number in range(200)
    ]
    for shelf in (sqlite, opensearch):
        put(shelf, *documents)

    for impression in ("", "走る", "雨で眠る"):
        for limit in (7, 100, 10_000):
            ours, theirs = (mentions(shelf, impression, limit) for shelf in (sqlite, opensearch))
            assert (ours.table.stretches, ours.unread) == (theirs.table.stretches, theirs.unread)


@pytest.mark.opensearch
def test_documents_move_to_the_cluster_and_messages_stay(sqlite, opensearch, naze, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(A.text)
    (tmp_path / "export/general").mkdir(parents=True)
    (tmp_path / "export/channels.json").write_text('[{"id": "C1", "name": "general"}]')
    message = {"user": "U1", "text": B.text, "ts": "1711929600.000100"}
    (tmp_path / "export/general/2024-04-01.json").write_text(json.dumps([message]))
    naze("import", "a.txt")
    for name, value in opensearch.settings.items():
        monkeypatch.setenv(name, value)
    naze("import", "a.txt", "export")

    assert (texts(opensearch), texts(sqlite)) == ([A.text], [B.text])
    for question, said in (("なぜ猫は眠るのか", A.text), ("なぜ猫は走るのか", B.text)):
        assert said in naze("why", question).stdout


@pytest.mark.opensearch
def test_a_forget_that_the_cluster_cut_short_can_be_repeated(opensearch, naze, monkeypatch):
    def fail(*_, **__):
        raise OpenSearchException("the disk is full")

    for name, value in opensearch.settings.items():
        monkeypatch.setenv(name, value)
    naze("import", saved("a.txt", "猫が眠る。"))
    with monkeypatch.context() as failing:
        failing.setattr(IndicesClient, "forcemerge", fail)
        naze("forget", "--import", "a.txt", fails=True)
    merges = []
    monkeypatch.setattr(IndicesClient, "forcemerge", lambda *_, **options: merges.append(options["index"]))
    naze("forget", "--import", "a.txt")
    assert merges == [opensearch.settings["NAZE_OPENSEARCH_INDEX"]]
    assert "OpenSearch" in naze("backup", "copy").said
