import json

import pytest

from engine.answer import lookup
from engine.answer.answer_types import Sought, sought_in
from engine.llm.client import LLM
from engine.search.library import Library
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from tests.fake_judge import numbers_of

REPORT = "請求書のPDF出力で文字化けするバグがあります。どなたか見てもらえますか？"
FIXED = "フォントの指定を修正して、マージしました！"
BUG = "請求書のPDF出力の文字化け"
NOTICE = "\n".join(
    [
        "新人歓迎会のお知らせです。",
        *(f"今年も{who}の皆さんのご協力をいただき、にぎやかな集まりにしたいと考えています。" for who in "東西南北中"),
        *(
            f"{what}については、幹事が責任を持って用意しますので心配はいりません。"
            for what in ("料理", "飲み物", "名札")
        ),
        "日時：5/20 19:00〜",
        "よろしくお願いします。",
    ]
)


def threads_with(store, *threads):
    """Each thread is a day after the one before, and each of its lines is "speaker text"."""
    store.messages.name_channel("C1", "dev")
    for day, lines in enumerate(threads):
        stamps = [f"{1700000000 + 86400 * day + 600 * at}.000100" for at in range(len(lines))]
        said = zip(stamps, (line.split(" ", 1) for line in lines), strict=True)
        store.messages.put("C1", [Message(ts, text, who, stamps[0] * (ts != stamps[0])) for ts, (who, text) in said])
    return Library([store.search], OPERATOR, store.vocabulary)


def quotes_of(found):
    return [quote for match in found.matches for quote in match.lead.quotes]


@pytest.fixture
def library(store):
    return threads_with(
        store,
        [f"U1 {REPORT}", "U2 見てみます", f"U2 {FIXED}", "U1 ありがとうございます"],
        [f"U3 {NOTICE}"],
        ["U1 駐車場の契約更新っていくらかかりますか？"],
    )


@pytest.fixture
def llm(judge, tmp_path):
    return LLM(judge.url, "model", "", 5, tmp_path / "llm.json")


def test_a_later_reply_in_other_words_comes_first_under_the_report(library):
    first = quotes_of(lookup.answer(lookup.gather(library, BUG, Sought.OUTCOME)).found)[0]

    assert first.said.text == FIXED and "文字化け" in first.context.text


def test_a_long_message_keeps_the_line_that_answers(library):
    first = quotes_of(lookup.answer(lookup.gather(library, "新人歓迎会", Sought.TIME)).found)[0]

    assert "5/20 19:00" in first.said.text and first.said.text in NOTICE and len(first.said.text) <= 300 < len(NOTICE)


@pytest.mark.parametrize(("words", "sought"), [("駐車場の契約更新", Sought.PRICE), ("歓迎会", Sought.ANYTHING)])
def test_an_unanswered_question_and_a_bare_subject_get_leads_and_no_claim(library, words, sought):
    answer = lookup.answer(lookup.gather(library, words, sought))

    assert answer.found.matches and not answer.claims


def test_further_quotes_repeat_no_message_even_as_a_context(library):
    found = lookup.choose(lookup.gather(library, BUG, Sought.OUTCOME), lambda said: said.utterance.text == REPORT)

    assert [quote.context for quote in quotes_of(found) if quote.said.text == FIXED] == [None]
    assert REPORT not in [quote.said.text for quote in quotes_of(found)]


def test_a_history_is_seven_quotes_in_order_from_its_beginning(store):
    steps = (
        "提案しました",
        "見積もりました",
        "延期しました",
        "再開しました",
        "試しました",
        "承認しました",
        "始めました",
    )
    library = threads_with(store, *([f"U1 倉庫の移転を{step}"] for step in (*steps, "続けています", "終えました")))
    answer = lookup.answer(lookup.gather(library, "倉庫の移転", sought_in("倉庫の移転を時系列で")))

    times = [quote.said.utterance.time for quote in quotes_of(answer.found)]
    assert answer.is_history and not answer.claims
    assert len(times) == 7 and times == sorted(times) and times[0] < 1700000001


def test_the_llm_chooses_the_quote_and_is_not_sent_what_is_withheld(library, judge, llm):
    judge.decide = lambda case: {"sentences": numbers_of(case, "見てみます")}
    answer = lookup.answer(lookup.gather(library, BUG, Sought.OUTCOME), llm, {"dev/1700001200.000100"})

    assert answer.claims and [quote.said.text for quote in quotes_of(answer.found)] == ["見てみます"]
    assert "what became of it" in judge.cases[0] and "マージ" not in judge.cases[0]


@pytest.mark.parametrize(
    ("verdict", "judged", "words"),
    [
        (lambda case: {"sentences": numbers_of(case, "マージ")}, "used", "答えになりそうです（2023/11/15 時点）"),
        (lambda _: {"sentences": []}, "used", "答えている発言は見つかりませんでした"),
        (lambda _: (500, ""), "failed", FIXED),
    ],
)
def test_the_reply_says_what_the_llm_found(naze, tmp_path, library, judge, monkeypatch, verdict, judged, words):
    judge.decide = verdict
    monkeypatch.setenv("NAZE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    question = f"{BUG}って直った？"
    assert json.loads(naze("ask", "--json", question).stdout)["judge"] is None and not judge.cases

    monkeypatch.setenv("NAZE_LLM_FOR", "answer")
    reply = json.loads(naze("ask", "--json", question).stdout)
    assert reply["judge"] == judged and reply["quotes"][0]["text"] == FIXED
    assert words in naze("ask", question).stdout
    assert judged == "failed" or reply["claims"] == ("答えになりそう" in words)


@pytest.mark.parametrize("day", [0, 1])
def test_a_question_in_a_thread_is_answered_from_that_thread_first(store, day):
    replies = ["U2 備品のマイクは総務の佐藤さんが用意します", "U4 備品の名札は私が用意します"]
    library = threads_with(
        store, ["U1 説明会の備品を決めましょう", replies[0]], ["U3 懇親会の備品の相談です", replies[1]]
    )

    ranking = lookup.gather(
        library, "備品は誰が用意する?", Sought.PERSON, asked_in=("C1", f"{1700000000 + 86400 * day}.000100")
    )

    assert quotes_of(lookup.answer(ranking).found)[0].said.text == replies[day][3:]


@pytest.mark.parametrize("words", ["@example/tool-x64 could not be found 対処", "@U12345 2件目の請求書"])
def test_a_question_may_hold_an_at_sign(library, words):
    assert not lookup.answer(lookup.gather(library, words)).claims
