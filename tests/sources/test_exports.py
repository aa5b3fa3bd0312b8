import json
import unicodedata

import pytest

from engine.period import ALWAYS
from engine.sources.slack.message import read_message
from engine.store.privacy.audience import OPERATOR
from tests.sources.files import saved, zipped

NAME = "デザイン相談"
DAY = f"{NAME}/2024-04-01.json"
SPOKEN = {"type": "message", "user": "U1", "text": "承認が遅い &amp; 重い", "ts": "1711929600.000100"}
RECORDS = [
    SPOKEN,
    {"type": "message", "bot_id": "B1", "text": "ビルド成功", "ts": "1711929601.000100"},
    {"type": "message", "user": "U1", "files": [{}], "ts": "1711929602.000100"},
    {"type": "message", "text": "だれの発言でもない", "ts": "1711929603.000100"},
    {"type": "message", "subtype": "channel_join", "user": "U1", "text": "参加しました", "ts": "1711929604.000100"},
]
EXPORT = {
    "channels.json": json.dumps([{"id": "C1", "name": NAME}]),
    "users.json": json.dumps([{"id": "U1", "name": "aoki", "profile": {"display_name": "青木"}}]),
    "dms.json": json.dumps([{"id": "D1"}]),
    DAY: json.dumps(RECORDS, ensure_ascii=False),
    f"{NAME}/canvases_in_conversation.json": "{}",
    "D1/2024-04-01.json": json.dumps([SPOKEN | {"text": "内緒の話"}]),
}
FROM_A_MAC = {
    unicodedata.normalize("NFD", path): content
    for name, original in EXPORT.items()
    for path, content in ((f"書き出し/{name}", original), (f"__MACOSX/書き出し/._{name}", b"\0\5\x16\7"))
}


def held(store):
    return [(u.document, u.text, u.is_bot) for u in store.read.timeline(OPERATOR, "C1", ALWAYS).utterances]


@pytest.mark.parametrize(
    ("members", "packing"),
    [
        (EXPORT, None),
        (EXPORT, "utf-8"),
        ({name.replace("/", "\\"): content for name, content in EXPORT.items()}, "cp932"),
        (FROM_A_MAC, "utf-8"),
        (FROM_A_MAC, "folder"),
    ],
    ids=["flagged", "as Slack zips it", "zipped on Windows", "zipped on a Mac", "unpacked"],
)
def test_an_export_as_it_really_comes(naze, store, members, packing):
    if packing == "folder":
        for name, content in members.items():
            saved(f"in/{name}", content)
    else:
        saved("in/export.zip", zipped(members, packing))
    report = naze("import", "in").stdout

    assert held(store) == [
        (f"{NAME}/1711929600.000100", "承認が遅い & 重い", False),
        (f"{NAME}/1711929601.000100", "ビルド成功", True),
    ]
    assert store.read.people() == {"U1": "青木"}
    assert all(
        f"Skipped 1: {c}" in report for c in ("notices", "posts without text", "posts without an", "folders of DMs")
    )


@pytest.mark.parametrize(
    "name",
    "雑談 営業 人事 総務部 開発 お知らせ 経理 採用 猫 全社-連絡 times_青木 ランチ ｼｽﾃﾑ ﾃｽ ﾃｽﾄ ｿﾌﾄ開発 表".split(),
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_short_channel_names_without_the_flag(naze, name, encoding):
    members = {"channels.json": json.dumps([{"id": "C1", "name": name}]), f"{name}/2024-04-01.json": EXPORT[DAY]}
    assert "2 messages" in naze("import", saved("export.zip", zipped(members, encoding))).stdout


@pytest.mark.parametrize("order", [1, -1], ids=["heard first", "imported first"])
def test_a_message_both_imported_and_heard_live_is_stored_once(naze, store, order):
    event = SPOKEN | {"channel": "C1", "event_ts": SPOKEN["ts"]}
    steps = [
        lambda: store.messages.put("C1", [read_message(event, "UNAZE")]),
        lambda: naze("import", saved("export.zip", zipped(EXPORT))),
    ]
    for step in steps[::order]:
        step()
    assert [text for _, text, _ in held(store)] == ["承認が遅い & 重い", "ビルド成功"]


def test_an_edit_replaces_a_message_and_an_older_export_does_not_undo_it(naze, store):
    edited = SPOKEN | {"text": "直した", "edited": {"ts": "1711930000.000000"}}
    for members in (EXPORT, EXPORT | {DAY: json.dumps([edited, RECORDS[1]])}, EXPORT):
        naze("import", saved("export.zip", zipped(members)))
    assert [text for _, text, _ in held(store)] == ["直した", "ビルド成功"]


def test_one_broken_day_changes_nothing(naze, store):
    broken = zipped(EXPORT | {f"{NAME}/2024-04-02.json": '[\n{"text": '})
    assert f"{NAME}/2024-04-02.json, line 2" in naze("import", saved("export.zip", broken), fails=True).said
    assert store.read.channels(OPERATOR) == [] and store.read.people() == {}


@pytest.mark.parametrize(("limit", "advice"), [("LARGEST_EXPORT", "shorter periods"), ("LARGEST_FILE", "Split it")])
def test_an_export_that_unpacks_past_a_limit_is_refused(naze, monkeypatch, limit, advice):
    monkeypatch.setattr(f"engine.sources.slack.export.{limit}", 10_000)
    assert advice in naze("import", saved("export.zip", zipped(EXPORT | {DAY: " " * 20_000})), fails=True).said


def listing(**names):
    return json.dumps([{"id": id_, "name": name} for id_, name in names.items()])


def said(text):
    return json.dumps([SPOKEN | {"text": text}])


GRID = {
    "org_users.json": EXPORT["users.json"],
    "teams/本社/channels.json": listing(C1="general", C3="全社"),
    "teams/本社/general/2024-04-01.json": said("本社の話"),
    "teams/本社/全社/2024-04-01.json": said("全社の話"),
    "teams/支社/channels.json": listing(C3="全社"),
    "teams/支社/groups.json": listing(C2="general"),
    "teams/支社/users.json": json.dumps([{"id": "U2", "name": "井口"}]),
    "teams/支社/general/2024-04-01.json": said("支社の話"),
    "teams/支社/全社/2024-04-01.json": said("全社の話"),
    "teams/支社/D01/2024-04-01.json": said("内緒の話"),
    "teams/支社/謎/2024-04-01.json": said("謎の話"),
}


def unpacked(members):
    for name, content in members.items():
        saved(f"in/{name}", content)
    return "in"


@pytest.mark.parametrize("top", [{}, {"channels.json": listing(C3="全社")}], ids=["no list on top", "a list on top"])
@pytest.mark.parametrize("folder", ["", "書き出し/"])
@pytest.mark.parametrize("pack", [unpacked, lambda members: saved("a.zip", zipped(members, "utf-8"))])
def test_a_grid_export_gives_every_workspace(naze, store, top, folder, pack):
    report = naze("import", pack({folder + name: content for name, content in (GRID | top).items()})).stdout

    texts = [[u.text for u in store.read.timeline(OPERATOR, id_, ALWAYS).utterances] for id_ in ("C1", "C2", "C3")]
    assert texts == [["本社の話"], ["支社の話"], ["全社の話"]]
    assert store.read.people() == {"U1": "青木", "U2": "井口"}
    assert "3 messages" in report and "1: messages that the export holds twice" in report
    assert "1: folders of DMs" in report and 'no list of channels names ("teams/支社/謎")' in report


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("システム", "ｼｽﾃﾑ"),
        ("dev", "Dev"),
        ("雑談", "C1"),
        ("雑談", "雑談".encode().decode("cp437")),
        ("teams", "teams"),
    ],
)
def test_a_folder_spelled_otherwise_than_its_channel(naze, name, folder):
    members = {"channels.json": listing(C1=name), f"{folder}/2024-04-01.json": said("遅い")}
    assert "1 message" in naze("import", unpacked(members)).stdout


DUMP = json.dumps({"channel_id": "C001", "messages": [SPOKEN]})


@pytest.mark.parametrize(
    ("members", "given", "advice"),
    [
        ({"C001.json": DUMP}, "in", "slackdump export"),
        ({"C001.json": DUMP, "channels.json": listing(C001="general")}, "in", "slackdump export"),
        ({"history.json": DUMP, "メモ.txt": "猫"}, "in", "slackdump export"),
        ({"slackdump.sqlite": ""}, "in", "slackdump export"),
        ({"a.zip": zipped({"C001.json": DUMP})}, "in/a.zip", "slackdump export"),
        ({DAY: said("遅い")}, f"in/{NAME}", "the folder that holds channels.json"),
        ({"a.zip": zipped({DAY: said("遅い")})}, "in/a.zip", "the folder that holds channels.json"),
        *((EXPORT, f"in/{part}", "Import the whole of it") for part in (NAME, DAY, "channels.json")),
    ],
)
def test_what_only_looks_like_an_export_is_explained(naze, members, given, advice):
    unpacked(members)
    assert advice in naze("import", given, fails=True).said


def test_a_renamed_day_is_counted(naze):
    export = saved("a.zip", zipped(EXPORT | {f"{NAME}/2024-04-02 (1).json": EXPORT[DAY]}))
    assert "Skipped 1: files that are named like a day" in naze("import", export).stdout
