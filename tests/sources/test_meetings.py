"""One meeting, as each program writes it."""

import io
import json

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from engine.errors import NazeError
from engine.sources.files.columns import TableOptions
from engine.sources.files.documents import read_documents
from tests.conftest import TOKYO
from tests.sources.files import documents_in, json_lines, saved, turns_in, zipped

NAMES = ["青木 一郎", "井口 花子", "青木 一郎", "井口 花子"]
WORDS = ["会議室の予約が取れません", "三階も使えますよ", "予約表が古いままです", "総務が直します"]
TIMES = [3, 13, 23, 33]
MORNING = [36000 + time for time in TIMES]
NOBODY, NEVER = [""] * 4, [None] * 4


def written(turn, head="", foot=""):
    turns = (
        turn.format(who=who, solid=who.replace(" ", ""), words=words, s=s, n=n)
        for n, (who, words, s) in enumerate(zip(NAMES, WORDS, TIMES, strict=True), 1)
    )
    return head + "".join(turns) + foot


def word_file(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return bytes_of(document)


def word_table(rows, after=""):
    table = (document := docx.Document()).add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.add_paragraph(after)
    return bytes_of(document)


def bytes_of(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def segments(key, segment):
    return json.dumps({"text": "".join(WORDS), key: list(map(segment, WORDS, TIMES))})


CUE = "00:00:{s:02}.000 --> 00:00:{s:02}.900\n"
SRT = "{n}\n00:00:{s:02},000 --> 00:00:{s:02},900\n"
VTT = "WEBVTT\n\n"
SOLID = [name.replace(" ", "") for name in NAMES]
TEAMS_WORD = word_file(
    *("定例-20240401_100000-会議の録音", "April 1, 2024, 1:00AM", "45分 3秒", "青木 一郎 文字起こしを開始しました"),
    *written("\n{who}   0:{s:02}\n{words}|").split("|"),
    "青木 一郎 stopped transcription",
)
MEETINGS = {
    "zoom-captions.txt": (written("[{who}] 10:00:{s:02}\n{words}\n\n"), NAMES, MORNING),
    "zoom-old-captions.txt": (written("10:00:{s:02} {words}\n"), NOBODY, MORNING),
    "zoom-chat-ja.txt": (written("10:00:{s:02} 開始 {who} 終了 皆様 : {words}\n"), NAMES, MORNING),
    "zoom-chat-kara.txt": (written("10:00:{s:02} {who} から 全員:\n\t{words}\n"), NAMES, MORNING),
    "zoom-chat.txt": (written("2024-04-01 10:00:{s:02} From {who} to Everyone:\n\t{words}\n\n"), NAMES, MORNING),
    "zoom-old-chat.txt": (written("10:00:{s:02}\t From  {who} : {words}\n"), NAMES, MORNING),
    "zoom-cloud-chat.txt": (written("00:00:{s:02}\t{who}:\t{words}\n"), NAMES, TIMES),
    "zoom.vtt": (written("{n}\n" + CUE + "{who}: {words}\n\n", VTT), NAMES, TIMES),
    "teams.vtt": (written("0a1b/{n}-0\n" + CUE + "<v {who}>{words}</v>\n\n", VTT + "NOTE a --> b\n\n"), NAMES, TIMES),
    "spaced.vtt": (written("{n}\n\n" + CUE + "\n{words}\n\n", VTT), NOBODY, TIMES),
    "teams.docx": (TEAMS_WORD, NAMES, TIMES),
    "teams-old.docx": (word_file(*written("0:0:{s}.0 --> 0:0:{s}.90\n{who}\n{words}|").split("|")), NAMES, TIMES),
    "teams-copied.txt": (written("{who}\n0:{s:02}\n{words}\n"), NAMES, TIMES),
    "dictated.docx": (word_file(*written("00:00:{s:02} {who}\n{words}\n").split("\n")), NAMES, TIMES),
    "meet.txt": (
        written(
            "{who}: {words}\n",
            "定例 (2024-04-01 10:00 GMT+9) - 文字起こし\n参加者\n青木 一郎, 井口 花子\n文字起こし\n00:05:00\n",
            "Meeting ended after 00:06:00 👋\nThis editable transcript was computer generated.",
        ),
        NAMES,
        [300] * 4,
    ),
    "meet.md": (written("### 00:00:{s:02}\n\n**{who}:** {words}\n\n", "# 定例\n\n"), NAMES, TIMES),
    "meet.sbv": (written("00:00:{s:02}.000,00:00:{s:02}.900\n{who}: {words}\n\n"), NAMES, TIMES),
    "meet.srt": (written(SRT + "({who})\n{words}\n\n"), NAMES, TIMES),
    "youtube.txt": (written("0:{s:02}\n{words}\n", "文字起こし\n", "0:50\n[音楽]"), NOBODY, TIMES),
    "youtube.json": (segments("events", lambda w, s: {"tStartMs": s * 1000, "segs": [{"utf8": w}]}), NOBODY, TIMES),
    "whisper.srt": (written(SRT + "{{\\an8}}<i>{words}</i>\n\n"), NOBODY, TIMES),
    "whisper.srt.txt": (written(SRT + "{words}\n"), NOBODY, TIMES),
    "whisperx.srt": (written(SRT + "[{who}]: {words}\n\n"), NAMES, TIMES),
    "whisper.tsv": (written("{s}000\t{s}900\t{words}\n", "start\tend\ttext\n"), NOBODY, TIMES),
    "whisper.csv": (written('{s}000,{s}900,"{words}"\n', "start,end,text\n"), NOBODY, TIMES),
    "seconds.csv": (written("{s}.5,{s}.9,{who},{words}\n", "start,end,speaker,text\n"), NAMES, TIMES),
    "whisper.csv.zip": (zipped({"a.csv": written("{s}000,{s}900,{words}\n", "start,end,text\n")}), NOBODY, TIMES),
    "highlighted.srt": (written(SRT + "<u>{words}</u>\n\n" + SRT + "{words}<u></u>\n\n"), NOBODY, TIMES),
    "text-first.json": (segments("segments", lambda w, s: {"text": w + " " * 500, "start": s}), NOBODY, TIMES),
    "whisper.json": (segments("segments", lambda w, s: {"id": 0, "start": s, "text": " " + w}), NOBODY, TIMES),
    "whisper-cpp.json": (
        segments("transcription", lambda w, s: {"timestamps": {}, "offsets": {"from": s * 1000}, "text": w}),
        NOBODY,
        TIMES,
    ),
    "transformers.json": (segments("chunks", lambda w, s: {"timestamp": [s, None], "text": w}), NOBODY, TIMES),
    "whisper-log.txt": (written("[00:{s:02}.000 --> 00:{s:02}.900]  {words}\n", "Language: ja\n"), NOBODY, TIMES),
    "council.txt": (
        written(
            "○{n}番（{solid}君）　{words}\n　　〔総務課長　上田健君登壇〕\n（「異議なし」と呼ぶ者あり）\n",
            "令和６年第１回定例会\n○出席議員（２名）\n１番　青木一郎君\n○議事日程\n午前１０時００分　開議\n",
            "――――――\n△日程第２　給食について\n午後零時１５分　散会\n",
        ),
        SOLID,
        NEVER,
    ),
    "council-marks.txt": (written("P.{n} ◆総務部長（{who}議員）{words}\n"), NAMES, NEVER),
    "diet.txt": (written("○{solid}委員　{words}\n"), [name + "委員" for name in SOLID], NEVER),
    "diet-members.txt": (written("○{solid}君　{words}\n"), SOLID, NEVER),
    "council-numbered.txt": (written("{n} : ◯市　長（{who}君）〔自席〕　{words}\n"), NAMES, NEVER),
    "council-seats.txt": (written("○{n}番　{who}君　{words}\n"), NAMES, NEVER),
    "committee.txt": (written("◆{solid}　委員　　{words}\n"), [name + " 委員" for name in SOLID], NEVER),
    "table.md": (written("|{n}|{words}|{who}|\n", "|No.|発言内容|発言者|\n|-|-|-|\n"), NAMES, NEVER),
    "headings.md": (written("## 議題{n}: 予約の件\n\n{who}：{words}\n\n"), NAMES, NEVER),
    "brackets.txt": (written("（{who}）{words}\n"), NAMES, NEVER),
    "talk.jsonl": (
        json_lines(
            {"utterances": [{"speaker": a, "text": b, "ts": c} for a, b, c in zip(NAMES, WORDS, TIMES, strict=True)]}
        ),
        NAMES,
        TIMES,
    ),
}


def skipped_in(name, content):
    return +read_documents(saved(name, content), TOKYO, TableOptions()).skipped


def cues(*texts):
    return VTT + "".join(f"00:{at:02}.000 --> 00:{at:02}.900\n{text}\n\n" for at, text in enumerate(texts))


def words_in(name, content):
    return [(speaker, text) for speaker, text, _ in turns_in(name, content)]


@pytest.mark.parametrize("name", MEETINGS)
def test_flow_and_import_read_the_same_turns(name):
    content, names, times = MEETINGS[name]
    turns = list(zip(names, WORDS, times, strict=True))
    assert turns_in(name, content) == turns
    assert [(one.text, list(one.turns)) for one in documents_in(name, content)] == [("\n".join(WORDS), turns)]


def test_why_quotes_a_meeting_with_its_speakers_and_times(naze):
    reasons = {
        "青木 一郎": "経費精算は領収書を台紙に貼らないといけないから面倒です",
        "井口 花子": "承認が三段階もあるので経費精算は面倒だ",
        "上田 健": "経費精算は社内のパソコンからしか申請できないから面倒",
    }
    naze("import", str(saved("a.vtt", cues(*(f"<v {who}>{words}</v>" for who, words in reasons.items())))))
    answer = json.loads(naze("why", "なぜ経費精算は面倒なのか", "--json").stdout)
    assert {(quote["source"], quote["text"]) for reason in answer["reasons"] for quote in reason["quotes"]} == {
        (f"{who} · a.vtt · 00:0{at}", words) for at, (who, words) in enumerate(reasons.items())
    }


def test_captions_without_speakers_have_their_topics(naze):
    said = (
        "会議室の予約が毎週取れません 会議室は三階の分も使えますよ 会議室の予約表が古いままです 予約表は総務が直します "
        "会議室を増やす案もあります 会議室の予約は一時間までにしましょう 次は歓迎会の店を決めましょう "
        "歓迎会は駅前の居酒屋がいいです 居酒屋の予算は四千円です 歓迎会の幹事は私がやります "
        "居酒屋に人数を伝えておきます 歓迎会の案内は明日出します"
    )
    flow = json.loads(naze("flow", str(saved("a.vtt", cues(*(f"\n{one}" for one in said.split())))), "--json").stdout)
    assert [topic["start"] for topic in flow["topics"]] == [0, 6]


@pytest.mark.parametrize(
    ("cue", "said"),
    [
        ("予定は Google\nCalendar で\n共有", [("", "予定は Google Calendar で共有")]),
        ("<v 青木>はい</v> <v.loud 井口>いいえ</v>", [("青木", "はい"), ("井口", "いいえ")]),
        ("青木: はい\n井口: いいえ", [("青木", "はい"), ("井口", "いいえ")]),
        ("- はい\n- いいえ", [("", "はい"), ("", "いいえ")]),
        ("申請 --> 承認の順", [("", "申請 --> 承認の順")]),
        ("10:00 --> 11:00 に変えます", [("", "10:00 --> 11:00 に変えます")]),
        ("理由：a < b &amp; c > d", [("", "理由：a < b & c > d")]),
        ("<ruby>経費<rt>けいひ</rt></ruby>です[拍手]", [("", "経費です")]),
        ("はい[br]いいえ", [("", "はい いいえ")]),
        ("2024", [("", "2024")]),
    ],
)
def test_a_cue(cue, said):
    assert words_in("a.vtt", cues(cue, cue)) == said * 2


def test_scrolling_lines_count_once_unless_said_again():
    timed = "は<00:00:01.000><c>い</c>"
    content = cues(f" \n{timed}", "はい\n ", f"はい\n{timed}", "はい\n ", "はい\n次です", "次です\n ")
    assert turns_in("a.vtt", content) == [("", "はい", 0), ("", "はい", 2), ("", "次です", 4)]
    assert skipped_in("a.vtt", content) == {"repeats of scrolling lines": 5}


def test_a_chats_direct_messages_and_reactions_are_left_out():
    content = (
        "10:00:00 From 青木 to Everyone:\n\t遅いです\n\t理由: 回線\n"
        "10:00:01 From 井口 to 青木(Direct Message):\n\t内緒です\n"
        "10:00:02 開始 井口 終了 青木(プライベート) : 内緒です\n"
        '10:00:03 From 井口 to Everyone:\n\tReacted to "遅いです" with 👍\n'
        '10:00:04 From 上田 to Everyone:\n\tReplying to "遅いです"\n\t\n\t直します\n'
    )
    assert words_in("a.txt", content) == [("青木", "遅いです\n理由: 回線"), ("上田", "直します")]
    assert skipped_in("a.txt", content) == {
        "direct messages": 2,
        "reactions, and quotations of what a reply answers": 2,
    }


def test_an_assemblys_long_speeches_are_whole():
    speech = "　給食の費用について伺い\nます。\n" + "　材料費が上がりました。\n" * 20
    content = f"○議長（青木一郎君）{speech}○井口（花）委員　はい。（拍手）\n"
    assert words_in("a.txt", content) == [
        ("青木一郎", "給食の費用について伺います。" + "\n材料費が上がりました。" * 20),
        ("井口（花）委員", "はい。"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "価格: 千円\n色: 赤\n価格: 二千円\n色: 青",
        "10:00 開会\n10:30 予算の説明\n11:00 閉会",
        "Q: なぜ遅いのですか\nA: 回線のせいです\nQ: いつ直りますか\nA: 来週です",
        "【目的】経費を減らす\n【方法】紙をやめる",
        "受付 9:00\n正面玄関にて\n昼食 12:00\n食堂にて",
    ],
)
def test_other_text_is_imported_as_it_is(text):
    assert [(document.text, document.turns) for document in documents_in("a.txt", text)] == [(text, ())]


def test_a_clerks_notes_are_imported_as_nobodys_words():
    content = "日時: 4/1\n紙が多いので精算は面倒だと確認した。\n青木: はい\n井口: ええ"
    assert words_in("a.txt", content) == [("青木", "はい"), ("井口", "ええ")]
    assert documents_in("a.txt", content)[0].turns[0] == ("", "紙が多いので精算は面倒だと確認した。", None)


def test_word_is_read_with_its_changes_accepted_and_without_what_it_hides():
    document = docx.Document()
    document.add_heading("精算の手引き")
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Heir", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Secret"]
    paragraph = document.add_paragraph("精算は")
    paragraph.add_run("内緒").font.hidden = True
    paragraph.add_run("内緒", "Heir")
    paragraph.add_run("毎週").font.strike = True
    paragraph.add_run("毎月", "Secret").font.hidden = False
    for tag, inner in [
        ("sdt", "<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>ここに入力</w:t></w:r></w:sdtContent>"),
        ("del", "<w:r><w:delText>十日</w:delText></w:r>"),
        ("moveFrom", "<w:r><w:t>です</w:t></w:r>"),
        ("ins", "<w:r><w:t>五日</w:t></w:r>"),
        (
            "r",
            "<w:ruby><w:rt><w:r><w:t>しめ</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>締</w:t></w:r></w:rubyBase></w:ruby>",
        ),
        ("moveTo", "<w:r><w:t>です</w:t></w:r>"),
    ]:
        paragraph._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}>{inner}</w:{tag}>"))
    [read] = documents_in("a.docx", bytes_of(document))
    assert (read.title, read.text) == ("精算の手引き", "精算の手引き\n精算は毎月五日締です")
    assert skipped_in("a.docx", bytes_of(document)) == {
        "runs of hidden text": 2,
        "runs of struck-out text": 1,
        "tracked deletions": 1,
        "prompts of fields that were left empty": 1,
    }


@pytest.mark.parametrize(
    "rows",
    [
        [("日時", "4月1日"), ("発言者", "発言内容"), *zip(NAMES, WORDS, strict=True)],
        list(zip(NAMES, WORDS, strict=True)),
        [("No.", "議題", "氏名", "要旨"), *zip("1234", ["予約", "", "掲示", ""], NAMES, WORDS, strict=True)],
        [("内容", "発言者"), *((words, who.replace(" ", "\n")) for who, words in zip(NAMES, WORDS, strict=True))],
        [("発言者", "内容"), ("\n\n".join(NAMES), "\n\n".join(WORDS))],
    ],
)
def test_minutes_in_a_word_table(rows):
    assert words_in("a.docx", word_table(rows)) == list(zip(NAMES, WORDS, strict=True))


def test_a_tables_remarks_and_what_follows_it_are_nobodys_words():
    rows = [
        ("時刻", "発言者", "内容", "備考"),
        ("10:00", "青木", "はい", ""),
        ("10:05", "井口", "ええ", "後で訂正した。"),
    ]
    [read] = documents_in("a.docx", word_table(rows, "紙は廃止"))
    assert read.turns == (
        ("青木", "はい", 36000),
        ("", "後で訂正した。", None),
        ("井口", "ええ", 36300),
        ("", "紙は廃止", None),
    )


@pytest.mark.parametrize(
    "turn",
    ["[{who}] 10:00:01\n{words}\n", "{who}   0:01\n{words}\n", "00:00:01\t{who}:\t{words}\n"],
)
def test_a_programs_layout_takes_any_name_and_any_words(turn):
    said = [("青木", "1時間30分"), ("3階会議室", "以上"), ("営業部、井口", "はい"), ("まつなが", "ええ")] * 2
    assert words_in("a.txt", "".join(turn.format(who=who, words=words) for who, words in said)) == said


def test_a_name_may_end_like_a_particle():
    assert words_in("a.vtt", cues("かえで: はい", "こが: ええ")) == [("かえで", "はい"), ("こが", "ええ")]


def test_an_assemblys_brackets_and_bullets_are_speech_and_anyone_may_speak():
    content = (
        "○出席議員（なし）\n○議長（森君）　どうぞ。\n○青木委員　資料（別紙）のとおりです。\n○　一点目は費用\n"
        "○説明員（上田健君）　はい。\n◎議案第１号（予算）\n○井口教授　ええ。\n◆青木議員（登壇）　伺います。\n"
    )
    assert words_in("a.txt", content) == [
        ("森", "どうぞ。"),
        ("青木委員", "資料（別紙）のとおりです。\n○　一点目は費用"),
        ("上田健", "はい。"),
        ("井口教授", "ええ。"),
        ("青木議員", "伺います。"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0", "has a password, or is in another format"),
        ("a.srt", "ただの文章です", "has no cue"),
        ("a.srt", "1\n00:00:01,000 --> 00:61:00,000\nはい", "line 2: times must look like"),
        ("a.json", '{"segments": [{"start": 0, "text": "は', "line 1: not JSON"),
        ("a.json", '{"segments": [{"start": 0}]}', "segment 1: expected"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(NazeError, match=cause):
        turns_in(name, content)


def test_a_long_run_of_spaces_does_not_stall_the_reader():
    assert words_in("a.txt", f"○{' ' * 100_000}議事\n青木: はい\n井口: ええ") == [("青木", "はい"), ("井口", "ええ")]


def test_a_table_of_tasks_keeps_every_column():
    [read] = documents_in(
        "a.docx", word_table([("氏名", "内容", "期限"), ("青木", "見積", "4/30"), ("井口", "稟議", "5/10")])
    )
    assert "見積\t4/30" in read.text
