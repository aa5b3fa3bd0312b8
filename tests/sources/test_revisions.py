"""Exports that disagree, or that log their own edits and deletions."""

import json
import zipfile
from itertools import permutations

import pytest

from engine.store.privacy.audience import OPERATOR
from tests.sources.files import APRIL_1


def said(text, day, hour, **more):
    return {"type": "message", "user": "U1", "text": text, "ts": ts(day, hour)} | more


def ts(day, hour):
    return f"{APRIL_1 + (day - 1) * 86400 + hour * 3600:.6f}"


A, B, C, D, E = said("朝", 1, 9), said("昼", 1, 12), said("夜", 1, 20), said("翌日", 2, 9), said("三日目", 3, 9)


@pytest.fixture
def bring(naze, store):
    """Import an export of these records, always under one name. Returns the channel's texts."""

    def run(*records, elsewhere=(), zipped=(1980, 1, 1)):
        files = {"channels.json": [{"id": "C1", "name": "a"}, {"id": "C2", "name": "b"}]}
        for channel, listed in (("a", records), ("b", elsewhere)):
            for record in listed:
                day = int(float(record["ts"]) - APRIL_1) // 86400 + 1
                files.setdefault(f"{channel}/2024-04-{day:02}.json", []).append(record)
        with zipfile.ZipFile("export.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name, (*zipped, 0, 0, 0)), json.dumps(content))
        run.report = naze("import", "export.zip").stdout
        return [u.text for u in store.read.timeline(OPERATOR, "C1").utterances]

    return run


def texts(*records):
    return [record["text"] for record in records]


LATER = {"type": "message", "ts": ts(5, 9)}
DELETIONS = {
    "as an event": LATER | {"subtype": "message_deleted", "deleted_ts": B["ts"], "previous_message": B},
    "flat": LATER | {"subtype": "message_deleted", "text": "", "original_ts": B["ts"], "previous": {"text": "昼"}},
    "with the original": LATER | {"subtype": "message_deleted", "user": "U1", "text": "", "original": B},
    "a parent": LATER | {"subtype": "message_changed", "message": B | {"subtype": "tombstone"}},
    "a tombstone": B | {"subtype": "tombstone", "text": "This message was deleted."},
}
CHANGED = LATER | {"subtype": "message_changed", "user": "U1"}
EDITS = {
    "as an event": CHANGED | {"message": B | {"text": "直した"}, "previous_message": B},
    "flat": CHANGED | {"text": "直した", "original_ts": B["ts"], "previous": {"text": "昼"}},
    "with the original": CHANGED | {"text": "直した", "original": B},
}


@pytest.mark.parametrize("shape", DELETIONS)
@pytest.mark.parametrize("apart", [0, 1, -1], ids=["in one export", "in a later one", "in an earlier import"])
def test_a_logged_deletion_is_applied(bring, shape, apart):
    for records in [[A, B], [DELETIONS[shape]]][::apart] if apart else [[A, B, DELETIONS[shape]]]:
        held = bring(*records)
    assert held == texts(A)


@pytest.mark.parametrize("shape", EDITS)
@pytest.mark.parametrize("apart", [0, 1, -1], ids=["in one export", "in a later one", "in an earlier import"])
def test_a_logged_edit_is_applied(bring, shape, apart):
    for records in [[A, B], [EDITS[shape]]][::apart] if apart else [[A, B, EDITS[shape]]]:
        held = bring(*records)
    assert held == ["朝", "直した"]


def test_the_latest_logged_edit_wins_and_drops_the_old_blocks(bring):
    rich = B | {"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "昼"}}]}
    assert bring(rich, EDITS["flat"], EDITS["flat"] | {"ts": ts(5, 8), "text": "途中"}) == ["直した"]


def test_an_edited_reply_stays_in_its_thread(bring, store):
    bring(A, B | {"thread_ts": A["ts"]})
    bring(EDITS["flat"])
    assert store.database.rows("SELECT text FROM utterances WHERE thread") == [("直した",)]


def test_an_edit_that_empties_a_message_erases_it(bring):
    bring(A, B)
    assert bring(EDITS["flat"] | {"text": ""}) == bring(A, B) == texts(A)


@pytest.mark.parametrize("order", list(permutations([[A, B], [A, B, C, D], [A, C, D, E]])))
def test_exports_end_the_same_in_any_order(bring, order):
    for records in (*order, order[0]):
        held = bring(*records)
    assert held == texts(A, C, D, E)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("newer", "options", "left"),
    [
        ([B, C, D, E], {}, [B, C, D, E]),
        ([A, B, D, E], {}, [A, B, D, E]),
        ([A, B, C, E], {"elsewhere": [said("よそ", 2, 15)]}, [A, B, C, E]),
        ([A, B, C, E], {}, [A, B, C, D, E]),
        ([E], {"elsewhere": [said("よそ", 1, 15), said("よそ", 2, 15)]}, [A, B, C, D, E]),
        ([A | {"thread_ts": A["ts"]}, E], {"elsewhere": [said("よそ", 2, 15)]}, [A, B, C, D, E]),
    ],
    ids=["a day's first", "a day's last", "a day's only", "a day left out", "purged", "purged but for a parent"],
)
def test_what_a_newer_export_lacks(bring, order, newer, options, left):
    for step in [lambda: bring(A, B, C, D), lambda: bring(*newer, **options)][::order]:
        held = step()
    assert held == texts(*left)


def test_a_purge_in_the_middle_of_a_day_deletes_nothing(bring):
    bring(A, said("早朝", 2, 5), D)
    assert bring(D, E) == ["朝", "早朝", "翌日", "三日目"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("shorter", "left"), [((2024, 4, 9), [A]), ((2024, 4, 1), [A, B]), ((1980, 1, 1), [A, B])], ids=str
)
def test_the_zip_files_dates_decide_about_the_very_last_message(bring, order, shorter, left):
    for step in [lambda: bring(A, B, zipped=(2024, 4, 5)), lambda: bring(A, zipped=shorter)][::order]:
        held = step()
    assert held == texts(*left)


def test_an_import_of_the_first_release_is_corrected_too_and_the_report_says_so(bring, store):
    bring(A, B, C)
    store.database.rows("DELETE FROM listings")
    assert bring(A, C) == texts(A, C) and "1 removed" in bring.report


def test_importing_one_export_again_keeps_one_listing(bring, store):
    for _ in range(3):
        bring(A, B)
    assert store.database.value("SELECT count(*) FROM listings") == 1
