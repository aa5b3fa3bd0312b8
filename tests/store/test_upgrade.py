"""What a released naze stored keeps opening. Each format's README lists what its files hold."""

import hashlib
import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

from engine.errors import NazeError
from engine.store.channels.messages import Message
from engine.store.channels.schedules import Schedule
from engine.store.database import StoreError
from engine.store.documents.opensearch import OpenSearchDocuments
from engine.store.index import rebuild
from engine.store.index.tokens import CACHE_VERSION
from engine.store.privacy.audience import OPERATOR, Audience
from engine.store.store import Store
from engine.text.vocabulary import NO_VOCABULARY
from tests.fake_slack import FakeSlack
from tests.slack.harness import files_holding, running, stored
from tests.sources.files import saved
from tests.store.sampling import Query, sample

FORMAT_1, FORMAT_2 = (Path(__file__).parent / name for name in ("format1", "format2"))
GENERAL, MEMBER = "C00000001", Audience(frozenset({"C00000001"}), shared_documents=True)
RELEASED_MIGRATIONS = {
    "store/001_initial.sql": "a834d52e4e2841a3",
    "inbox/001_initial.sql": "f01f687f53ecc57d",
    "store/002_rebuildable.sql": "c2180239a447890f",
    "markup.py": "f2ea9a93ffc2aab7",
    "store/003_sizes.sql": "1ffcb809a8f495f9",
    "store/004_schedules.sql": "dcc17045e5a0fab1",
    "store/005_orders.sql": "0ebbe82c053a52d6",
    "store/006_listings.sql": "767c6e27021c1f52",
    "store/007_presence.sql": "e2aa880c9ee25eaa",
    "store/008_turns.sql": "316026cdcc1a2327",
    "ledger/001_initial.sql": "be847a347e6e6dd3",
}


@pytest.fixture
def released(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "data", ignore=shutil.ignore_patterns("*.md", "*.json"))
    return tmp_path / "data"


def found(source, key, audience=OPERATOR):
    stretches = sample(source, audience, Query((((key,)),), before=0, after=0)).stretches
    return [utterance.text.strip() for stretch in stretches for utterance in stretch.utterances]


@pytest.mark.parametrize(("name", "digest"), RELEASED_MIGRATIONS.items())
def test_a_released_migration_is_never_edited(name, digest):
    assert hashlib.sha256(files("engine.store.migrations").joinpath(name).read_bytes()).hexdigest()[:16] == digest


def test_everything_is_found_after_the_upgrade(released):
    progress = []
    with Store(released, on_rebuild=lambda done, total: progress.append(done / total)) as store:
        talk = store.read.timeline(OPERATOR, GENERAL, replies=True).utterances
        assert [(u.text, u.speaker, u.reactions, bool(u.thread)) for u in talk] == [
            ("経費精算は 領収書を台紙に貼らないといけない から面倒です 😭", "U00000001", 2, False),
            ("承認が3段階もあるので経費精算は面倒だ", "U00000002", 0, True),
            ("合言葉は ●●●● で、琥珀色の金庫に入れました", "U00000003", 0, False),
            ("締切は 月曜です", "U00000002", 0, False),
        ]
        assert found(store.search, "金庫") == [talk[2].text] and not found(store.search, "金曜")
        assert found(store.search, "小鉢", MEMBER) == ["小鉢も選べます。"]
        for private in ("翡翠", "倉庫"):
            assert found(store.search, private) and not found(store.search, private, MEMBER)
        assert store.schedules.all() == [
            Schedule(GENERAL, (GENERAL,), "workdays", 540, "U00000001", 1775437200.0, id=1)
        ]
        assert store.inventory.forgotten() == ["U00000004"]
        assert not store.messages.put(GENERAL, [Message("1775437380.000100", "育休に入ります", "U00000004")])
        assert progress[-1] == 1 and not store.database.faults()
    with Store(released, on_rebuild=pytest.fail):
        pass


def test_erasing_after_the_upgrade_leaves_no_trace_and_no_false_match(released, naze):
    secrets = ("zanzibar", "quokka", "琥珀", json.dumps("瑠璃").strip('"'))
    assert all(files_holding(released, secret) for secret in secrets)
    assert "Rebuilding the index" in naze("forget", "--person", "上田").said
    assert not any(files_holding(released, secret) for secret in secrets)
    with Store(released) as store:
        store.messages.put(GENERAL, [Message(f"1775440000.00000{n}", "おはようございます", "U1") for n in range(5)])
        assert not found(store.search, "quokka")


async def test_a_waiting_question_and_event_outlive_the_upgrade(released):
    async with FakeSlack() as slack:
        slack.now = lambda: 1775437860.0
        people = [slack.add_user(name, id=f"U0000000{n}") for n, name in enumerate(("青木", "井口", "上田"), 1)]
        slack.add_channel("general", people, id=GENERAL)
        for ts, text in (
            ("1775437200.000100", "経費精算は領収書を台紙に貼らないといけないから面倒です"),
            ("1775437800.000100", f"<@{slack.bot_user}> なぜ経費精算は面倒なのか?"),
            ("1775437860.000100", "瑠璃色の鍵は受付にあります"),
        ):
            slack.add_history(GENERAL, {"user": people[0], "ts": ts, "text": text})
        async with running(slack, released) as server:
            post = await slack.next_post()
            assert post.thread_ts == "1775437800.000100" and "#general" in post.shown
            assert "瑠璃色の鍵は受付にあります" in await stored(server, GENERAL)


async def test_a_thread_that_the_release_had_read_gains_its_forwards(released):
    async with FakeSlack() as slack:
        person = slack.add_user("青木", id="U00000001")
        slack.add_channel("general", [person], id=GENERAL)
        parent = slack.add_history(GENERAL, {"user": person, "ts": "1775437200.000100", "text": "経費精算の話"})
        shared = {"is_share": True, "author_id": "U00000002", "text": "瑠璃色の鍵は受付にあります"}
        reply = slack.add_history(
            GENERAL, {"user": person, "ts": "1775437300.000100", "thread_ts": parent, "attachments": [shared]}
        )
        with closing(sqlite3.connect(released / "naze.sqlite3")) as old, old:
            source = "FROM sources WHERE channel = ?"
            old.execute(f"REPLACE INTO memberships SELECT id, 1, 1 {source}", (GENERAL,))
            old.execute(
                f"REPLACE INTO thread_checks SELECT id, 1775437200000100, ?, ? {source}",
                (f"1 {reply}", slack.now() - 60, GENERAL),
            )
        (released / "inbox.sqlite3").unlink()
        with Store(released) as store:
            assert store.memberships.signatures(GENERAL)[parent]  # so digests need not wait for it
        async with running(slack, released) as server:
            assert shared["text"] in await stored(server, GENERAL)


@pytest.fixture
def second(tmp_path):
    shutil.copytree(FORMAT_2, tmp_path / "data", ignore=shutil.ignore_patterns("*.md", "*.json"))
    return tmp_path / "data"


def test_format_2_opens_whole_and_keeps_its_forwards_for_the_terminal(second, naze):
    member = Audience(frozenset({GENERAL, "C00000003"}), shared_documents=True)
    with Store(second) as store:
        assert [held.messages for held in store.inventory.channels(OPERATOR)] == [5, 1, 1]
        assert found(store.search, "台紙", member) and found(store.search, "小鉢", member)
        for forwarded in ("翡翠", "瑠璃", "珊瑚"):
            assert found(store.search, forwarded) and not found(store.search, forwarded, member)
        assert store.inventory.forgotten() == ["U00000004"] and len(store.schedules.all()) == 1
    assert "preview in 2 messages" in naze("status").stdout

    saved("export/channels.json", json.dumps([{"id": "C00000003", "name": "old"}]))
    saved("export/old/2026-04-06.json", json.dumps(json.loads((FORMAT_2 / "slack.json").read_text())["C00000003"]))
    naze("import", "--share", "export")
    with Store(second) as store:
        assert found(store.search, "珊瑚", member)


async def test_a_sync_sorts_out_what_format_2_could_not(second):
    async with FakeSlack() as slack:
        slack.now = lambda: 1775440000.0
        people = [slack.add_user(name, id=f"U0000000{n}") for n, name in enumerate(("青木", "井口", "上田", "江藤"), 1)]
        slack.add_channel("general", people, id=GENERAL)
        slack.add_channel("keiei", people[1:2], id="C00000002", private=True)
        slack.add_channel("old", people[:2], id="C00000003", with_bot=False)
        for channel, messages in json.loads((FORMAT_2 / "slack.json").read_text()).items():
            for message in messages:
                slack.add_history(channel, message)
        async with running(slack, second) as server:
            assert "面倒" in (await slack.next_post()).shown
            texts, search = await stored(server, GENERAL), server.context.store.search
            assert "あと交通費の二重入力も" in texts and "他には？" not in texts and "育休に入ります" not in texts
            assert found(search, "瑠璃", MEMBER) and not found(search, "翡翠", MEMBER)


@pytest.fixture
def stale(tmp_path):
    """More than one batch of messages, analysed by some earlier version."""
    with Store(tmp_path / "data") as store:
        texts = [f"第{number}回は猫と{number}号室の話" for number in range(2 * rebuild._BATCH + 10)]
        store.messages.put("C1", [Message(f"{n + 1}.000001", text, "U1") for n, text in enumerate(texts)])
        store.facts.set("analysis", "1.0")
        store.database.rows("UPDATE utterances SET analysis = x''")
    return tmp_path / "data", texts


def assert_whole(folder, texts):
    with Store(folder) as store:
        talk = store.read.timeline(OPERATOR, "C1").utterances
        assert [u.text for u in talk] == texts and all(u.sentences for u in talk)
        assert sample(store.search, OPERATOR, Query((("猫",),), limit=1)).unread == len(texts) - 1
        store.erase.forget_person("U1")
        store.erase.scrub()
    assert not files_holding(folder, "猫")


def open_elsewhere(folder, on_rebuild, **options):
    script = (
        f"import os, pathlib; from engine.store.store import Store; Store(pathlib.Path({str(folder)!r}), {on_rebuild})"
    )
    return subprocess.run([sys.executable, "-c", script], cwd=FORMAT_1.parents[2], capture_output=True, **options)


def test_a_killed_rebuild_goes_on_where_it_stopped(stale):
    assert open_elsewhere(stale[0], "on_rebuild=lambda *_: os.kill(os.getpid(), 9)").returncode == -signal.SIGKILL
    progress = []
    with Store(stale[0], on_rebuild=lambda done, total: progress.append(done)):
        assert progress == [2 * rebuild._BATCH, len(stale[1])]
    assert_whole(*stale)


def test_a_rebuild_that_a_newer_naze_takes_over_leaves_it_the_work(stale):
    def take_over(done, total):
        with closing(sqlite3.connect(stale[0] / "naze.sqlite3")) as other, other:
            other.execute("REPLACE INTO facts VALUES ('analysis', '999.1'), ('unanalysed_from', '1')")

    with pytest.raises(StoreError, match="Restart"):
        Store(stale[0], on_rebuild=take_over)
    with closing(sqlite3.connect(stale[0] / "naze.sqlite3")) as other:
        assert other.execute("SELECT value FROM facts WHERE name = 'unanalysed_from'").fetchone() == ("1",)


def test_a_rebuild_that_fills_the_disk_loses_nothing(stale):
    done = open_elsewhere(stale[0], "", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2))
    assert b"Cannot use the store" in done.stderr
    assert_whole(*stale)


def test_a_process_stops_using_a_store_that_a_newer_one_rebuilt(store, tmp_path):
    store.messages.put("C1", [Message("1.000001", "猫の話", "U1")])
    store.facts.set("analysis", "999.1")
    for use in (lambda: store.messages.delete("C1", "1.000001"), lambda: store.read.timeline(OPERATOR, "C1")):
        with pytest.raises(StoreError, match="Restart"):
            use()
    with pytest.raises(NazeError, match="newer naze"):
        Store(tmp_path / "data")


def test_an_old_sqlite_is_refused_by_version_before_anything_is_written(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    with pytest.raises(NazeError, match=r"has SQLite 3\.36\.0.*3\.37 or newer"):
        Store(tmp_path / "data")
    assert not (tmp_path / "data").exists()


@pytest.mark.opensearch
def test_a_released_opensearch_index_is_rebuilt_before_it_is_read():
    url, index = os.environ["NAZE_TEST_OPENSEARCH_URL"], f"test-{uuid.uuid4().hex}"
    client, old = OpenSearch(url), json.loads((FORMAT_1 / "opensearch.json").read_bytes())
    client.indices.create(index=index, body={"mappings": old["mappings"]})
    for name, entry in old["entries"].items():
        client.index(index=index, id=name, body=entry | {"keys": "stale"}, refresh=True)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        found(OpenSearchDocuments(url, index, NO_VOCABULARY, interrupt), "quokka")
    documents = OpenSearchDocuments(url, index, NO_VOCABULARY)
    assert found(documents, "quokka", MEMBER) == ["合言葉は ●●●● です。"] and not found(documents, "stale")
    [stretch] = sample(documents, OPERATOR, Query((("安い",),))).stretches
    assert stretch.heading.text == "社員食堂" and stretch.utterances[0].sentences[0].words[2].conjugation == "形容詞"
    assert client.indices.get_mapping(index=index)[index]["mappings"]["_meta"] == {"analysis": CACHE_VERSION}
    assert documents.forget("survey") == 1 and not client.count(index=index)["count"]
    client.indices.delete(index=index)
