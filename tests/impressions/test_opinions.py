import json

import pytest

from engine.impressions.appraisals import verdicts_in
from engine.impressions.opinions import choose, impressions_of
from engine.impressions.remarks import gather
from engine.llm.client import LLM
from engine.search.library import Library
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.text.analysis import words_of
from tests.fake_judge import numbers_of
from tests.why.libraries import chat_with, library_with

SCREEN = "新しい予約画面のデザイン案を作りました。ご意見ください。"
THREADS = [
    [
        f"U1 {SCREEN}",
        "U2 すごい！！",
        "U3 めっちゃ見やすくていいですね！",
        "U4 ボタンが小さくて押しにくいのが気になります",
        "B1 素晴らしい！",
        "U1 明日の定例で共有します",
    ],
    ["U5 駅前のカレー屋に行ってきました", "U6 最高ですね！", "U7 あそこは混んでいて嫌いです"],
    ["U2 定例を隔週にするのはどうでしょうか", "U3 賛成です！", "U4 共有が遅れそうで、私は反対です"],
]


@pytest.fixture
def library(store):
    store.messages.name_channel("C1", "general")
    for day, lines in enumerate(THREADS):
        stamps = [f"{1700000000 + 86400 * day + 60 * n}.000100" for n in range(len(lines))]
        said = [
            Message(ts, line[3:], line[:2], thread=stamps[0] if n else "", is_bot=line[0] == "B")
            for n, (ts, line) in enumerate(zip(stamps, lines, strict=True))
        ]
        store.messages.put("C1", said)
    return Library([store.search], OPERATOR, store.vocabulary)


def opinions_of(library, name):
    return impressions_of(library, name).opinions


def side(found, *, is_praise):
    own = [one for one in found.opinions if one.is_praise == is_praise]
    return {quote.said.text for one in own for quote in (one.quote, *one.further)}


def asking(judge):
    return LLM(judge.url, "fake", "", 10)


def pointing(praise=(), complaints=()):
    """Each point is its label, and the words of its sentences."""
    return lambda case: {
        name: [
            {"label": label, "sentences": [n for one in words for n in numbers_of(case, one)]} for label, *words in own
        ]
        for name, own in (("praise", praise), ("complaints", complaints))
    }


def test_replies_count_for_what_their_thread_is_about(library):
    found = impressions_of(library, "予約画面のデザイン")
    assert side(found, is_praise=True) == {"すごい！！", "めっちゃ見やすくていいですね！"}
    assert side(found, is_praise=False) == {"ボタンが小さくて押しにくいのが気になります"}
    assert (found.praising, found.complaining) == (2, 1)
    assert all("予約画面" in one.quote.context.text for one in found.opinions)


def test_support_and_objection_count_under_a_half_remembered_name(library):
    found = impressions_of(library, "定例を隔週にする案")
    assert side(found, is_praise=True) == {"賛成です！"}
    assert side(found, is_praise=False) == {"共有が遅れそうで、私は反対です"}


@pytest.mark.parametrize("name", ["ビザ申請", "人事評価の画面", "の", "？"])
def test_a_thing_that_never_came_up_has_no_opinions(library, name):
    assert not opinions_of(library, name)


def test_one_large_group_still_fills_its_side_with_three_quotes(naze, store):
    chat_with(store, [f"U{n} 申請は{how}面倒" for n, how in enumerate(["", "本当に", "かなり", "とても", "すごく"])])
    found = json.loads(naze("impressions", "申請", "--json").stdout)
    assert [(item["label"], item["count"]) for item in found["impressions"]] == [("面倒", 5), ("", 1), ("", 1)]
    assert found["people"] == {"praise": 0, "complaint": 5} and found["judge"] is None


def test_the_llm_chooses_sides_and_groups_but_no_words_of_its_own(library, judge):
    judge.decide = pointing(
        [("高評価", "すごい", "見やすくて", "素晴らしい")], [("押しにくい", "押しにくい"), ("", "すごい")]
    )
    found = impressions_of(library, "予約画面", asking(judge))
    assert [one[:3] for one in found.opinions] == [("", 2, True), ("押しにくい", 1, False)]
    assert found.is_judged and len(judge.cases) == 1 and "予約画面のデザイン案" in judge.cases[0]


def test_a_withheld_message_is_not_sent(library, judge):
    judge.decide, remarks = pointing(), gather(library, "予約画面")
    withheld = {said.document for said in remarks.table.utterances if "押しにくい" in said.text}
    found = choose(remarks, asking(judge), withheld)
    assert "すごい" in judge.cases[0] and "押しにくい" not in judge.cases[0]
    assert found.came_up and not found.opinions


def test_equal_answers_are_sent_once_and_all_counted(store, judge):
    library = library_with(store, ["値段が高い"] * 30 + ["味がよい"] * 2, "社員食堂について", "survey.csv")
    judge.decide = pointing([("", "味がよい")], [("値段が高い", "値段が高い")])
    found = impressions_of(library, "社員食堂", asking(judge))
    assert [one[:3] for one in found.opinions] == [("値段が高い", 30, False), ("", 2, True)]
    assert judge.cases[0].count("値段が高い") == 1 and not any(one.further for one in found.opinions)


@pytest.mark.parametrize(
    ("decide", "judged", "note"),
    [(pointing([("", "見やすくて")]), "used", "LLM を使って"), (lambda _: "no", "failed", "LLM なしで")],
)
def test_both_commands_say_who_chose(naze, library, judge, monkeypatch, decide, judged, note):
    judge.decide = decide
    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    assert json.loads(naze("impressions", "予約画面", "--json").stdout)["judge"] is None and not judge.cases

    monkeypatch.setenv("NAZE_LLM_FOR", "impressions")
    for command in (("impressions", "予約画面"), ("ask", "予約画面の印象")):
        assert json.loads(naze(*command, "--json").stdout)["judge"] == judged
    assert all(words in naze("ask", "予約画面の印象").stdout for words in (note, "見やすくて"))


def test_impressions_count_people_and_join_synonyms(store):
    talk = [
        "U1 申請は面倒",
        "U1 申請は本当に面倒です",
        "U2 申請めんどくさい",
        "U3 申請は画面が見にくい",
        "U4 申請は便利ですか?",
        "U5 申請を出した",
    ]
    found = opinions_of(chat_with(store, [*talk, "U6 申請は速くて助かります", "U7 ビザ申請は最悪"]), "申請")
    assert {opinion[:3] for opinion in found} == {("面倒", 2, False), ("画面が見にくい", 1, False), ("速い", 1, True)}
    assert found[0].label == "面倒" and "面倒" in found[0].quote.said.text


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        ("申請って毎回ほんと面倒なんですよ", ["面倒"]),
        ("申請は紙に印刷するから面倒", ["面倒"]),
        ("申請の入力画面の配色が見にくい", ["入力画面の配色が見にくい"]),
        ("申請を取り消すのが大変です", ["取り消すのが大変"]),
        ("申請はホイヤで出しました", []),
        ("申請は課長や部長に回ります", []),
        ("申請を出したあとのランチはおいしい", []),
        ("申請より電話が便利", []),
        ("申請が簡単になるといいですね", []),
        ("申請が簡単なら助かるのに", []),
        ("申請は簡単でしょうか", []),
        ("申請は複雑なものだけ紙です", []),
        ("申請好きの人に向いています", []),
        ("申請率が高い", []),
        ("申請を使った", []),
    ],
)
def test_a_verdict_is_whole_asserted_and_said_of_the_object(sentence, labels):
    words = words_of(sentence)
    assert [verdict.label for verdict in verdicts_in(words, [word.key == "申請" for word in words])] == labels


def test_a_verdict_on_a_longer_name_is_not_on_the_object(store):
    talk = ["U1 Kumo Driveは便利", "U2 Super Kumoは最高", "U3 kumo-syncは最悪", "U4 Kumoは使いにくい"]
    assert [opinion.label for opinion in opinions_of(chat_with(store, talk), "Kumo")] == ["使いにくい"]


def test_busy_talk_takes_one_bounded_request(store, judge):
    talk = [f"U{n % 40} 申請の{n}番目の画面は、項目が多くて本当に面倒だと思いました" for n in range(900)]
    judge.decide = pointing()
    assert impressions_of(chat_with(store, talk), "申請", asking(judge)).is_judged
    [sent] = judge.cases
    assert 5_000 < len(sent) < 14_000


def test_reviews_are_counted_as_documents(store):
    texts = ["複合機は便利です。", "うちの複合機はとても便利だ。", "複合機は遅い。", "複合機は3階にある。"]
    found = impressions_of(library_with(store, texts), "複合機")
    assert [one[:3] for one in found.opinions] == [("便利", 2, True), ("遅い", 1, False)]


def test_any_copy_of_a_thread_s_first_message_can_be_chosen(library, judge):
    for copy in (0, -1):
        judge.decide = lambda case, copy=copy: {
            "praise": [{"label": "", "sentences": [numbers_of(case, "予約画面のデザイン案")[copy]]}],
            "complaints": [],
        }
        assert len(impressions_of(library, "予約画面", asking(judge)).opinions) == 1
