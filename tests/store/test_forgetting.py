"""What was forgotten stays so, through a restored backup and a full disk."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from tests.slack.harness import files_holding
from tests.sources.files import saved

WORD = "zanzibarite"
DATA = Path("data")
ORDERS = ["--person 青木", "--channel himitsu", "--import export", "--import notes"]


def bring_in(naze, order):
    """The word, where the order will erase it, and a document that stays."""
    if order.endswith("notes"):
        saved(f"notes/{WORD}.txt", f"{WORD} の買収は来月です")
    else:
        saved("export/channels.json", json.dumps([{"id": "C1", "name": "himitsu"}]))
        saved("export/users.json", json.dumps([{"id": "U00000001", "name": "青木"}]))
        said = {"user": "U00000001", "text": f"{WORD} の買収は来月です", "ts": "1711929600.000100"}
        saved("export/himitsu/2024-04-01.json", json.dumps([said]))
    naze("import", "notes" if order.endswith("notes") else "export", saved("other.txt", "会議室は足りています"))


def restore(backup):
    """As the manual says."""
    for file in DATA.glob("naze.sqlite3*"):
        file.unlink()
    shutil.copy(backup, DATA / "naze.sqlite3")


@pytest.mark.parametrize("order", ORDERS)
def test_a_restored_backup_forgets_again_as_it_is_opened(naze, order):
    bring_in(naze, order)
    naze("backup", "copy")
    naze("forget", *order.split())
    for _ in range(2):
        restore("copy")
        assert files_holding(DATA, WORD)
        assert "other.txt" in naze("status").stdout
        assert not files_holding(DATA, WORD)
    assert "person" not in order or not files_holding(DATA, "青木")


@pytest.mark.parametrize("order", ORDERS[:2])
def test_a_backup_from_before_they_were_known_bars_them_until_undone(naze, order):
    naze("import", saved("first.txt", "最初の文書です"))
    naze("backup", "copy")
    bring_in(naze, order)
    naze("forget", *order.split())
    restore("copy")
    naze("import", "export")
    assert not files_holding(DATA, WORD)
    naze("forget", "--undo", *order.split())
    assert "1 message" in naze("import", "export").stdout


@pytest.mark.parametrize("backup", ["before", "between"])
def test_an_undoing_outlasts_a_restore_too(naze, backup):
    bring_in(naze, ORDERS[0])
    naze("backup", "before")
    naze("forget", "--person", "青木")
    naze("backup", "between")
    naze("forget", "--undo", "--person", "U00000001")
    restore(backup)
    assert "Forgotten" not in naze("status").stdout
    assert bool(files_holding(DATA, WORD)) == (backup == "before")


def test_a_file_imported_again_on_purpose_stays(naze):
    bring_in(naze, "--import notes")
    naze("forget", "--import", "notes")
    naze("import", "notes")
    naze("backup", "copy")
    restore("copy")
    assert WORD in naze("status").stdout


def test_what_the_first_release_forgot_enters_the_ledger(naze):
    DATA.mkdir()
    restore(Path(__file__).parent / "format1/naze.sqlite3")
    naze("status")
    (DATA / "naze.sqlite3").unlink()
    assert "U00000004" in naze("import", saved("a.txt", "文書です")).stdout + naze("status").stdout


def limited(size, *arguments):
    """The command, in a process that the kernel lets write no file past this size."""
    script = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))\n"
        "from bot.cli import main; main()"
    )
    return subprocess.run([sys.executable, "-B", "-c", script, *arguments], capture_output=True, text=True)


@pytest.fixture
def large():
    """Rewriting this store takes more room than erasing one message does."""
    with Store(DATA) as store:
        store.messages.put("C2", [Message(f"{n + 1}.000001", "議事録です。" * 200, "U2") for n in range(200)])


@pytest.mark.parametrize(("order", "then"), [*((order, "again") for order in ORDERS), (ORDERS[0], "status")])
def test_a_forget_that_runs_out_of_room_is_finished_later(naze, large, order, then):
    bring_in(naze, order)
    failed = limited((DATA / "naze.sqlite3").stat().st_size // 2, "forget", *order.split())
    assert failed.returncode == 1 and "still in that file" in failed.stderr and files_holding(DATA, WORD)

    naze(*(("forget", *order.split()) if then == "again" else (then,)))
    assert not files_holding(DATA, WORD)
    with Store(DATA) as store:
        assert not store.database.faults() and len(store.read.timeline(OPERATOR, "C2").utterances) == 200


def test_a_forget_with_no_room_even_to_erase_is_carried_out_at_the_next_opening(naze, large):
    assert limited(40_000, "forget", "--channel", "C2").returncode == 1 and files_holding(DATA, "議事録")
    naze("status")
    assert not files_holding(DATA, "議事録")


@pytest.mark.parametrize("order", ORDERS[2:])
def test_a_restore_keeps_a_forgotten_file_that_was_imported_again(naze, order):
    bring_in(naze, order)
    naze("backup", "copy")
    naze("forget", *order.split())
    bring_in(naze, order)
    restore("copy")
    naze("status")
    assert files_holding(DATA, WORD)

    naze("forget", *order.split())
    restore("copy")
    naze("status")
    assert not files_holding(DATA, WORD)


def test_a_restore_does_not_bring_back_what_a_corrected_file_left_out(naze):
    naze("import", saved("s.csv", f"意見\n{WORD} を買収します\n会議室が足りません\n"))
    naze("backup", "copy")
    naze("forget", "--import", "s.csv")
    naze("import", saved("s.csv", "意見\n会議室が足りません\n"))
    restore("copy")
    naze("status")
    assert not files_holding(DATA, WORD)


@pytest.mark.parametrize("order", ORDERS[2:])
def test_a_restore_does_not_share_what_was_imported_again_for_the_terminal(naze, order):
    bring_in(naze, order)
    naze("import", "--share", order.split()[1])
    naze("backup", "copy")
    naze("forget", *order.split())
    bring_in(naze, order)
    restore("copy")
    assert "shared with Slack" not in naze("status").stdout and files_holding(DATA, WORD)


def test_a_restore_does_not_bring_back_a_word_that_was_cut_from_an_export(naze):
    bring_in(naze, ORDERS[2])
    naze("backup", "copy")
    naze("forget", "--import", "export")
    (day := Path("export/himitsu/2024-04-01.json")).write_text(day.read_text().replace(WORD, "X"))
    naze("import", "export")
    restore("copy")
    naze("status")
    assert not files_holding(DATA, WORD)
