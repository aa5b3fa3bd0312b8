"""A message is stored as its readers see it, and credited to whoever wrote it."""

import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources.slack.markup import plain_text
from engine.sources.slack.message import read_message
from engine.store.inbox import Inbox
from engine.store.privacy.audience import OPERATOR
from tests.slack.harness import files_holding

GROUNDS = (
    "経費精算は領収書を台紙に貼らないといけないから面倒です",
    "承認が三段階もあるので経費精算は面倒だ",
    "経費精算は社内のパソコンからしか申請できないから面倒",
)
PASTING = (
    "経費精算は領収書を台紙に貼らないといけないから面倒です",
    "領収書を一枚ずつ台紙に貼らないといけないから経費精算は面倒",
    "領収書を台紙に貼って出すので経費精算は面倒だ",
)
PEOPLE = {"U001": "青木", "U002": "井口", "U003": "上田"}
APP = {"subtype": "bot_message", "bot_id": "B001", "username": "目安箱", "user": None}


def record(at=0, **fields):
    return {"type": "message", "user": f"U00{at % 3 + 1}", "ts": f"{1775437200 + 60 * at}.000100", "text": ""} | fields


def rich(*parts):
    return {"blocks": [{"type": "rich_text", "elements": list(parts)}]}


def run(*elements, kind="section"):
    inside = [{"type": "text", "text": element} if isinstance(element, str) else element for element in elements]
    return {"type": f"rich_text_{kind}", "elements": inside}


def forward(author, text, name="外部の人"):
    return {
        "is_share": True,
        "author_id": author,
        "author_name": name,
        "text": text,
        "from_url": "https://x.slack.com/",
    }


@pytest.fixture
def ask(store, naze):
    def ask(*records):
        store.messages.name_people(PEOPLE)
        store.messages.name_channel("C1", "general")
        store.messages.put("C1", filter(None, (read_message(record, "UNAZE") for record in records)))
        return json.loads(naze("why", "なぜ経費精算は面倒なのか", "--json").stdout)

    return ask


def credits(answer):
    return {
        quote["text"]: quote["source"].split(" · ")[0] for reason in answer["reasons"] for quote in reason["quotes"]
    }


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("*太字* と _斜体_ と *_両方_*", "太字 と 斜体 と 両方"),
        ("~金曜~ 月曜です", "月曜です"),
        ("~<https://example.com|古い資料>~ 新版へ", "新版へ"),
        ("*<https://example.com/a_b_c>*", "https://example.com/a_b_c"),
        ("はい:sob::+1::skin-tone-2: :naruhodo:", "はい😭👍🏻 :naruhodo:"),
        (":sweat_drops::skin-tone-2: :naruhodo::skin-tone-3: :flag-jp:", "💦 :naruhodo: 🇯🇵"),
        ("&gt;&gt;&gt;一行目\n二行目", "> 一行目\n> 二行目"),
    ]
    + [
        (text, text)
        for text in (
            "月~金、土~日",
            "10~20人か30~40人",
            "4/1(月)~4/5(金)の10:00~です",
            "達成率は80%~90%か95%~",
            "example.org/~aoki/notes.txt~ を消す",
            "cd ~/a ~/b",
            "snake_case_name と __init__ と _private_name",
            "2 * 3 * 4 と *.py *.md",
            "`*x* :sob:` と ```\n~y~\n```",
            "12:100:30 と x:a:xs",
        )
    ],
)
def test_markup_reads_as_slack_shows_it(markup, seen):
    assert plain_text(markup) == seen


def test_blocks_are_shown_in_place_of_the_text():
    blocks = rich(
        run("締切は", {"type": "text", "text": "金曜", "style": {"strike": True}}, "月曜 *必着* "),
        run(
            {"type": "channel", "channel_id": "C1"},
            {"type": "user", "user_id": "U001"},
            {"type": "emoji", "name": "eyes"},
        ),
        {"type": "rich_text_list", "style": "ordered", "elements": [run("一"), run("二")]},
        run("引用", kind="quote"),
        run("x = 1", kind="preformatted"),
    )
    message = read_message(record(text="通知だけの文 <#C1|dev>", **blocks), "")
    assert message.text == "締切は月曜 *必着* \n#dev@U001👀\n1. 一\n2. 二\n> 引用\n```x = 1```"


@pytest.mark.parametrize(
    "shape",
    [
        lambda text: rich(run(text)),
        lambda text: {"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": f"*{text}*"}}]},
        lambda text: APP | {"attachments": [{"title": "新しい投稿", "fields": [{"title": "内容", "value": text}]}]},
        lambda text: {
            "subtype": "file_comment",
            "text": "<@U9> commented",
            "comment": {"user": "U001", "comment": text},
        },
        lambda text: {"attachments": [forward("U002", text)]},
    ],
    ids=["rich text", "section", "attachment", "file comment", "forward"],
)
def test_text_is_evidence_wherever_a_message_holds_it(ask, shape):
    assert set(credits(ask(*(record(at, **shape(text)) for at, text in enumerate(GROUNDS))))) == set(GROUNDS)


@pytest.mark.parametrize(
    ("emoji", "seen"),
    [
        ({"name": "おじぎ", "unicode": "1f647-1f3fb", "skin_tone": 2}, "🙇🏻"),
        ({"name": "bow", "skin_tone": 2}, "🙇🏻"),
        ({"name": "なるほど", "unicode": "ffffff"}, ":なるほど:"),
    ],
)
def test_an_emoji_is_shown_whatever_language_names_it(emoji, seen):
    assert read_message(record(**rich(run({"type": "emoji"} | emoji))), "").text == seen


def test_a_pasted_table_is_read_row_by_row():
    cell = {"type": "rich_text", "elements": [run("承認が", {"type": "text", "text": "遅い", "style": {"bold": True}})]}
    rows = [[{"type": "raw_text", "text": "課題"}, {"type": "raw_text", "text": "*件数*"}], [cell, None], 7]
    attachments = [
        {"fallback": "[no preview available]", "blocks": [block]}
        for block in ({"type": "table", "rows": rows}, {"type": "image"})
    ]
    assert (
        read_message(record(text="集計です", attachments=attachments), "").text == "集計です\n課題 | *件数*\n承認が遅い"
    )


def test_a_plain_text_object_has_no_styles():
    blocks = [{"type": "header", "text": {"type": "plain_text", "text": "説明会 ~経費の基本~ :memo:"}}]
    assert read_message(record(blocks=blocks), "").text == "説明会 ~経費の基本~ 📝"


def test_a_links_preview_and_a_forward_of_naze_are_nobodys_words():
    attachments = [
        {"from_url": "https://example.com", "title": "記事", "text": GROUNDS[0]},
        forward("UNAZE", GROUNDS[1]),
    ]
    assert read_message(record(text="これ", attachments=attachments), "UNAZE").text == "これ"


def test_a_forward_is_credited_to_its_author_and_counts_once(ask):
    answer = ask(
        record(0, text=GROUNDS[0]),
        record(1, attachments=[forward("U001", GROUNDS[0])]),
        record(2, text="参考までに", attachments=[forward("U777", GROUNDS[1])]),
    )
    assert credits(answer) == {GROUNDS[0]: "青木", GROUNDS[1]: "外部の人"}
    assert [reason["count"] for reason in answer["reasons"]] == [1, 1]


def test_forgetting_a_person_reaches_their_words_in_waiting_events(ask, naze, tmp_path):
    ask()
    forwarded = record(0, attachments=[forward("U002", "zanzibar")])
    theirs = [
        forwarded,
        {"type": "message", "subtype": "message_changed", "message": forwarded},
        record(text="*提出者*\n<@U002>\n*内容*\nzanzibar", workflow_id="Wf1", **APP),
        record(subtype="file_comment", user=None, comment={"user": "U002", "comment": "zanzibar"}),
    ]
    mention = json.dumps(record(0, text="<@U002> おはよう"))
    with closing((inbox := Inbox(tmp_path / "data")).database):
        for body in (*map(json.dumps, theirs), mention):
            inbox.add_event(body)
        naze("forget", "--person", "井口")
        assert [body for _, body in inbox.events(10) if body] == [mention]
    assert not files_holding(tmp_path / "data", "zanzibar")


def test_a_forward_with_no_author_id_is_known_by_its_link_or_name(ask, naze, tmp_path):
    linked = forward("", "琥珀の話", "井口") | {"author_link": "https://x.slack.com/team/U002"}
    answer = ask(record(0, attachments=[linked]), record(2, attachments=[forward("", GROUNDS[0], "井口")]))
    assert credits(answer) == {GROUNDS[0]: "井口"}
    naze("forget", "--person", "井口")
    assert not files_holding(tmp_path / "data", "琥珀")


def test_a_forwarded_question_to_naze_is_no_evidence():
    asked = forward("U002", "<@UNAZE> なぜ経費精算は面倒なのか")
    assert read_message(record(text="これ", attachments=[asked]), "UNAZE").text == "これ"


def test_forgetting_a_person_cuts_their_words_out_of_forwards(ask, store, naze, tmp_path):
    records = [
        record(0, attachments=[forward("U002", "琥珀の話")]),
        record(2, text="参考までに", attachments=[forward("U002", "翡翠の話"), forward("U001", "瑠璃の話")]),
    ]
    ask(*records)
    naze("forget", "--person", "井口")
    ask(*records)
    [left] = store.read.timeline(OPERATOR, "C1").utterances
    assert left.text == "参考までに\n瑠璃の話" and left.credited(left.sentences[1]).speaker == "U001"
    assert not files_holding(tmp_path / "data", "琥珀") and not files_holding(tmp_path / "data", "翡翠")


@pytest.mark.parametrize(
    ("opening", "names"), [("*提出者*\n<@U00{}>\n", set(PEOPLE.values())), ("*窓口*\n<@U001>\n", {"目安箱"})]
)
def test_each_answer_to_a_workflow_is_a_person(ask, opening, names):
    forms = (f"{opening.format(at + 1)}*困っていること*\n{text}" for at, text in enumerate(PASTING))
    answer = ask(*(record(at, text=text, workflow_id="Wf1", **APP) for at, text in enumerate(forms)))
    assert answer["reasons"][0]["count"] == 3 and set(credits(answer).values()) == names


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("*提出者*\n<@U001>さん\n*内容*\n遅い", "U001"),
        ("*内容*\n遅い\n\nSubmitted by <@U001>", "U001"),
        ("内容: 遅い\n*報告者:* <@U001>", "U001"),
        ("*目安箱* submission from <@U001>\n*内容*\n遅い", "U001"),
        ("<@U001> さんから届きました\n*内容*\n<@U002> さんから返事がない", "U001"),
        ("*内容*\n<@U002> さんから毎回差し戻される", "B001"),
        ("*内容*\n申請者 <@U002> の書類が遅い", "B001"),
        ("*内容*\nNo reply from <@U002>", "B001"),
    ],
)
def test_a_form_is_never_credited_to_someone_whom_an_answer_mentions(text, speaker):
    message = read_message(record(text=text, workflow_id="Wf1", **APP), "")
    assert (message.speaker, message.is_bot) == (speaker, False)


def test_an_apps_name_bars_no_topic_and_goes_with_its_posts(ask, store, naze, tmp_path):
    def topics():
        return json.loads(naze("flow", "--channel", "general", "--json").stdout)["topics"]

    ask(*(record(at, text=text) for at, text in enumerate(2 * (*GROUNDS, *PASTING))))
    unaware = topics()
    name = f"{unaware[0]['terms'][0]} zanzibar"
    store.messages.name_channel("C2", "jinji")
    store.messages.put("C2", [read_message(record(text="届きました", **APP | {"username": name}), "")])
    assert topics() == unaware
    naze("forget", "--channel", "jinji")
    assert not files_holding(tmp_path / "data", "zanzibar")


def test_a_form_that_was_stored_as_an_apps_post_is_read_anew(ask, store):
    forms = [record(at, text=f"*内容*\n{text}", **APP) for at, text in enumerate(PASTING)]
    assert ask(*forms)["reasons"][0]["count"] == 1  # as format 1 stored them
    assert ask(*(form | {"workflow_id": "Wf1"} for form in forms))["reasons"][0]["count"] == 3


def test_an_import_erases_a_stored_form_that_proves_to_be_a_forgotten_persons(ask, store, naze, tmp_path):
    form = record(text="*提出者*\n<@U002>\n*内容*\n琥珀の話", reactions=[{"name": "eyes", "users": ["U001"]}], **APP)
    ask(form)  # as format 1 stored it
    naze("forget", "--person", "井口")
    (tmp_path / "export/general").mkdir(parents=True)
    (tmp_path / "export/channels.json").write_text(json.dumps([{"id": "C1", "name": "general"}]))
    (tmp_path / "export/general/2026-04-06.json").write_text(json.dumps([form | {"workflow_id": "Wf1"}]))
    naze("import", "export")
    assert not store.read.timeline(OPERATOR, "C1").utterances and not store.database.rows("SELECT * FROM reactions")


def test_a_forgotten_workflow_does_not_come_back_under_its_submitters(ask, store):
    store.erase.forget_person("B001")
    ask(record(text="*提出者*\n<@U002>\n*内容*\n琥珀の話", workflow_id="Wf1", **APP))
    assert not store.read.timeline(OPERATOR, "C1").utterances


def test_an_edit_that_leaves_only_a_forgotten_persons_words_erases_the_message(ask, store):
    store.erase.forget_person("U002")
    shared = record(attachments=[forward("U002", "琥珀の話")])
    ask(shared | {"text": "二版", "edited": {"ts": "1775437300.000000"}})
    ask(shared)  # older
    assert [u.text for u in store.read.timeline(OPERATOR, "C1").utterances] == ["二版"]
    ask(shared | {"edited": {"ts": "1775437400.000000"}})
    assert not store.read.timeline(OPERATOR, "C1").utterances


def test_struck_out_quoted_and_pasted_text_adds_nobody(ask, naze):
    ask(record(0, text=PASTING[0]))
    answer = ask(
        record(1, text=f"~{PASTING[1]}~ 勘違いでした"),
        record(2, text=f"&gt; {PASTING[2]}\nそうでしょうか"),
        record(4, text="聞いてみました\n" + naze("why", "なぜ経費精算は面倒なのか").stdout),
        record(5, text=f"1. 領収書を台紙に貼る（1人）\n{PASTING[1]}\n青木 · #general · 4/6\nだそうです"),
    )
    assert credits(answer) == {PASTING[0]: "青木"} and answer["reasons"][0]["count"] == 1


KEYS = st.sampled_from(
    "type text elements blocks attachments fields style is_share author_id name comment user rows unicode".split()
)
LEAVES = st.sampled_from(
    [None, 1, True, "", "猫", "rich_text", "rich_text_list", "section", "table", "emoji", "user", "\ud800"]
)
SHAPES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


@given(st.dictionaries(KEYS, SHAPES))
def test_a_record_of_any_shape_is_read_or_passed_over(fields):
    message = read_message(record() | fields, "UNAZE")
    assert message is None or message.text.encode()


def test_each_post_of_an_app_is_signed_as_it_was_posted(ask, store):
    store.messages.put("C2", [read_message(record(text="秘密の話", **APP | {"username": "買収の相談"}), "")])
    assert credits(ask(record(text=GROUNDS[0], **APP))) == {GROUNDS[0]: "目安箱"}
