import pytest

from engine.errors import NazeError
from engine.store.channels.messages import Message
from engine.store.database import StoreError
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store


def test_a_store_from_a_newer_version_is_refused_untouched(tmp_path):
    with Store(tmp_path) as store:
        store.database.rows("PRAGMA user_version = 999")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    with pytest.raises(NazeError, match="newer naze") as refusal:
        Store(tmp_path)
    assert refusal and {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_write_that_fills_the_disk_changes_nothing_and_can_be_repeated(store):
    messages = [Message(f"{number}.000001", f"第{number}回の議事録です。" * 20, "U1") for number in range(1, 100)]
    store.database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        store.messages.put("C1", messages)
    assert not store.inventory.channels(OPERATOR)

    store.database.rows("PRAGMA max_page_count = 100000")
    store.messages.put("C1", messages)
    read = store.read.timeline(OPERATOR, "C1").utterances
    assert [u.text for u in read] == [m.text for m in messages] and not store.database.faults()
