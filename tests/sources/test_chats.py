"""The logs of LINE, Chatwork and Teams. All people and talk are fictional."""

import json
from collections import Counter
from datetime import datetime

import pytest

from engine.errors import NazeError
from engine.sources.files.chats.chatwork import without_tags
from tests.conftest import TOKYO
from tests.sources.files import documents_in, quotes_in, saved, turns_in

GLUE, STEPS = "経費精算は領収書を台紙に貼らないといけないから面倒です", "承認が3段階もあるので経費精算は面倒ですね"
MORNING, EVENING = (datetime(2026, 4, day, hour, 1, tzinfo=TOKYO).timestamp() for day, hour in ((6, 9), (7, 21)))
TALK = [("井口 花", GLUE, MORNING), ("上田 健", f'{STEPS}\n10:00 集合\n"至急"です', EVENING)]
QUOTED = f'"{STEPS}\n10:00 集合\n""至急""です"'
JAPANESE = "[LINE] 総務のトーク履歴\n保存日時：2026/04/22 18:00\n\n"
ENGLISH = "[LINE] Chat history in 総務\nSaved on: 04/22/2026, 18:00\n\n"
LINE = {
    "iPhone": f"{JAPANESE}2026/04/06(月)\n09:01\t井口 花\t{GLUE}\n09:02\t青木 一郎\t[スタンプ]\n"
    f"09:05\t上田 健がメッセージの送信を取り消しました\n\n2026/04/07(火)\n21:01\t上田 健\t{QUOTED}\n"
    "21:02\t井口 花\t☎ 通話時間 0:15\n",
    "Android": f"{JAPANESE}2026/4/6(月)\n9:00\t\t青木がグループに参加しました。\n9:01\t井口 花\t{GLUE}\n\n"
    f"2026/4/7(火)\n21:01\t上田 健\t{TALK[1][1]}\n21:02\t井口 花\t[写真]\n",
    "twelve hours": f"{JAPANESE}R8/04/06(月)\n午前9:01\t井口 花\t{GLUE}\n\nR8/04/07(火)\n午後9:01\t上田 健\t{QUOTED}",
    "month first": f"{ENGLISH}Mon, 04/06/2026\n9:01 AM\t井口 花\t{GLUE}\n9:02 AM\t青木\t[Sticker]\n\n"
    f"Tue, 04/07/2026\n9:00 PM\tYou unsent a message.\n9:01 PM\t上田 健\t{QUOTED}\n",
    "day first": f"{ENGLISH}Mon, 06/04/2026\n09:01\t井口 花\t{GLUE}\n\nTue, 07/04/2026\n21:01\t上田 健\t{QUOTED}\n",
    "PC": f"2026.04.06 月曜日\n09:01 井口 花 {GLUE}\n09:02 青木 一郎 スタンプ\n"
    "09:03 青木 一郎がグループに参加しました。\n"
    f"09:05 上田 健 メッセージの送信を取り消しました\n2026.04.07 火曜日\n21:01 上田 健 {TALK[1][1]}\n",
    "English PC": f"2026.04.06 Monday\n09:01 井口 花 {GLUE}\n09:02 Ann Lee Stickers\n09:03 Ann Lee joined the group.\n"
    f"2026.04.07 Tuesday\n21:01 上田 健 {TALK[1][1]}\n21:02 Ann Lee unsent a message.\n",
}


@pytest.mark.parametrize("layout", LINE)
def test_each_layout_of_line(layout):
    assert turns_in("a.txt", LINE[layout].replace("\n", "\r\n").encode("utf-8-sig")) == TALK


def test_a_name_on_a_pc_ends_where_the_words_begin():
    said = [("はな", "了解 です"), ("Ann Lee", "I agree"), ("総務 たろう", "はい"), ("総務 たろう", "明日 行きます")]
    text = "2026.04.06 月曜日\n" + "".join(f"09:01 {who} {words}\n" for who, words in said)
    assert [turn[:2] for turn in turns_in("a.txt", text)] == said


def test_a_timetable_is_not_a_talk():
    timetable = "2026/04/06(月)\n09:00 開会 大会議室\n10:00 講演 大会議室"
    assert [(document.id, document.text) for document in documents_in("a.txt", timetable)] == [("a.txt", timetable)]


def test_a_day_that_does_not_exist_is_refused():
    with pytest.raises(NazeError, match='cannot read the date "2026/04/31'):
        documents_in("a.txt", LINE["iPhone"].replace("04/07", "04/31"))


def test_a_talk_without_messages_is_refused():
    with pytest.raises(NazeError, match="has no dated messages"):
        documents_in("a.txt", JAPANESE)


def test_a_talk_is_searched_by_each_messages_day(naze):
    naze("import", saved("line.txt", LINE["iPhone"]))
    for since, speakers in (("2026-04-06", {"井口 花", "上田 健"}), ("2026-04-07", {"上田 健"})):
        quotes = quotes_in(naze("why", "--json", "なぜ経費精算は面倒なのか", "--since", since))
        assert {quote["source"].split(" · ")[0] for quote in quotes} == speakers


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("[To:1]青木 一郎さん\n[To:2] 井口 花（4/30休み）さん\n面倒です", "面倒です"),
        ("[To:1]青木さん [To:2]井口さん、面倒です", "面倒です"),
        ("[To:1]Ann Lee\n面倒です", "面倒です"),
        ("[To:1] 精算は青木さんが詳しいです", "精算は青木さんが詳しいです"),
        ("[rp aid=1 to=55-2][pname:1]さん\n面倒です", "面倒です"),
        ("[返信 aid=1 to=55-2]青木さん\n[toall]面倒です", "面倒です"),
        ("[qt][qtmeta aid=1 time=1]遅い[qt][qtmeta aid=2]重い[/qt]高い[code]x[/code][/qt]\n違います", "違います"),
        ("[引用 aid=1 time=1]遅い[/引用]違います", "違います"),
        ("[info][title]意見[/title]面倒です[hr]遅いです[/info]", "意見\n面倒です\n遅いです"),
        ("これです[code]a[hr] = [qt][/code]", "これです\na[hr] = [qt]"),
        ("[piconname:1]さん\n[picon:2]面倒です", "面倒です"),
        (
            "[info][title][dtext:file_uploaded][/title][preview id=3 ht=9]"
            "[download:3]手順.pdf (1.2 MB)[/download][/info]",
            "手順.pdf",
        ),
        ("[info][title][dtext:task_added][/title][task aid=1 st=open lt=0]精算する[/task][/info]", "精算する"),
        ("[info][dtext:chatroom_member_is][piconname:1][dtext:chatroom_added][/info]", None),
        ("[deleted]", None),
        ("[info] started [重要] a[0]", "[info] started [重要] a[0]"),
    ],
)
def test_chatworks_tags_in_a_table_and_in_its_json(body, text):
    expected = [*filter(None, [text]), "はい"]
    table = f'送信日時,名前,本文\n2026-04-06 09:01,井口,"{body}"\n2026-04-06 09:01,井口,[To:1]青木さん はい'
    records = [
        {"message_id": "1", "account": {"account_id": 1, "name": "井口"}, "body": one, "send_time": int(MORNING)}
        for one in (body, "はい")
    ]
    for name, content in (("a.csv", table), ("a.json", json.dumps(records))):
        turns = [turn for document in documents_in(name, content) for turn in document.turns]
        assert turns == [("井口", words, MORNING) for words in expected]


def test_a_chatwork_log_in_a_text_file_loses_only_its_notices():
    log = "[To:1]青木さん\n面倒です\n\n[info][dtext:chatroom_chat_edited]総務[/info]\n\n[qt]遅い\n\n重い[/qt]違います"
    assert documents_in("a.txt", log)[0].text == "面倒です\n違います"


def teams(name, time, html, **fields):
    body, sender = {"contentType": "html", "content": html}, name and {"user": {"displayName": name}}
    return {"messageType": "message", "createdDateTime": time, "from": sender, "body": body, **fields}


def test_teams_messages_in_order_and_without_html(naze):
    html = "<blockquote>遅い</blockquote>"
    html += '<p><at id="0">井口</at>&nbsp;a &lt; b<emoji alt="🙂"></emoji><br>はい<s>否</s></p>'
    reply = teams("上田 健", "2026-04-07T12:01:00.000Z", html + "<p hidden>秘密</p>")
    messages = [
        teams(None, "2026-04-08T00:00:00Z", "<systemEventMessage/>", messageType="unknownFutureValue"),
        teams("青木", "2026-04-08T00:00:00Z", "消した", deletedDateTime="2026-04-08T00:01:00Z"),
        teams("青木", "2026-04-07T12:02:00Z", "<p>了解\x0b</p>"),
        teams("井口 花", "2026-04-06T00:01:00Z", f"<p>{GLUE}&nbsp;</p>", replies=[reply]),
    ]
    expected = [TALK[0], ("上田 健", "井口 a < b🙂\nはい", EVENING), ("青木", "了解", EVENING + 60)]
    assert turns_in("in/a.json", json.dumps({"value": messages})) == expected
    assert "2 documents" in naze("import", "in").stdout


@pytest.mark.parametrize(
    "said",
    [
        "お疲れ様です。精算の件です",
        "お客様から連絡がありました",
        "仕様です",
        "そういう仕様",
        "送付先は山田商事の田中様",
    ],
)
def test_words_after_a_deleted_addressee_are_kept(said):
    assert without_tags(f"[To:2] {said}", Counter()) == said


def test_a_quotation_that_is_never_closed_hides_nothing():
    assert "承認が遅い" in without_tags("青木: [qt][qtmeta aid=1]面倒\n佐藤: [To:1]承認が遅い", Counter(), is_log=True)


@pytest.mark.parametrize(
    "said", ["[写真]の通り、紙を貼ります", "☎03-1234-5678 に電話してください", "[投票]は金曜までです"]
)
def test_a_line_message_that_begins_like_an_attachment_is_kept(said):
    [turn] = turns_in("a.txt", f"[LINE] 経理のトーク履歴\n\n2026/04/20(月)\n9:00\t青木\t{said}")
    assert turn[1] == said


def test_a_pc_s_line_log_keeps_typed_times_and_reports():
    said = [
        "09:01 佐藤 予定です",
        "13:00 本社 来客",
        "09:07 高橋 説明会には30人が参加しました",
        "09:11 渡辺 はい 了解",
        "09:12 渡辺 はい 送ります",
    ]
    turns = turns_in("a.txt", "\n".join(["2026.04.20 月曜日", *said]))
    assert list(dict.fromkeys(turn[0] for turn in turns)) == ["佐藤", "高橋", "渡辺"]
