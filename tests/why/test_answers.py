import re

import pytest

from engine.errors import NazeError
from engine.impressions.opinions import impressions_of
from engine.llm.client import LLM
from engine.search.library import Library
from engine.search.question import Question, read_question
from engine.search.search import mentions_of
from engine.store.channels.messages import Message
from engine.store.documents.document import Document
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.vocabulary import Vocabulary
from engine.why.answer import answer
from engine.why.paper.names import Method
from tests.fake_judge import choosing
from tests.why.libraries import chat_with, library_with


def ask(library, text):
    return answer(library, read_question(text))


def quoted(found):
    return " ".join(quote.said.text for reason in found.reasons for quote in reason.quotes)


@pytest.mark.parametrize(
    ("question", "grounds"),
    [
        ("なぜ経費精算は面倒なのか", ("領収書", "承認", "手入力", "パソコン", "科目", "糊付け", "下書き")),
        ("なぜ経費精算は評判が悪いのか", ("領収書", "承認", "手入力", "パソコン", "科目", "糊付け", "下書き")),
        ("なぜデプロイは遅いのか", ("テスト", "画像", "キャッシュ")),
    ],
)
def test_every_reason_in_the_demo_is_a_real_one(demo_store, question, grounds):
    reasons = ask(Library([demo_store.search], OPERATOR), question).reasons
    assert len(reasons) >= 3
    assert all(any(ground in reason.quotes[0].said.text for ground in grounds) for reason in reasons[:3])


@pytest.mark.parametrize(
    "question", ["なぜ社員食堂は人気なのか", "なぜ複合機は使いにくいのか", "なぜ方眼ノートは評判が悪いのか"]
)
def test_talk_without_grounds_gives_no_reasons(demo_store, question):
    found = ask(Library([demo_store.search], OPERATOR), question)
    assert not found.reasons and found.came_up


@pytest.mark.parametrize("question", ["なぜデプロイは危険なのか", "なぜ経費精算は高いのか"])
def test_complaints_about_something_else_are_no_reasons(demo_store, question):
    assert not ask(Library([demo_store.search], OPERATOR), question).reasons


@pytest.mark.parametrize(
    "sentence",
    [
        "申請は項目が多いから面倒です",
        "承認が3段階もあるので申請は面倒",
        "申請が面倒なのは、紙で出すからです",
        "申請が面倒な理由は押印です",
    ],
)
def test_one_stated_cause_is_enough(store, sentence):
    assert [reason.voices for reason in ask(library_with(store, [sentence]), "なぜ申請は面倒なのか").reasons] == [1]


@pytest.mark.parametrize(
    "sentence", ["申請は本当に面倒です", "項目が多いから申請は面倒なんですか?", "申請は簡単だから掃除のほうが面倒"]
)
def test_a_restatement_a_question_or_another_subject_is_not(store, sentence):
    assert not ask(library_with(store, [sentence]), "なぜ申請は面倒なのか").reasons


def test_a_denied_cause_is_no_reason(store):
    text = "申請が面倒なのは、画面が古いからではありません。"
    assert not ask(library_with(store, [text]), "なぜ申請は面倒なのか").reasons


def test_a_hedged_denial_is_no_praise(store):
    talk = [
        "U1 複合機は便利とは言えない",
        "U2 複合機は便利だと思わない",
        "U3 複合機は速いわけじゃない",
        "U4 複合機は快適とは程遠い",
    ]
    library = chat_with(store, talk)
    opinions = impressions_of(library, "複合機").opinions
    assert opinions and not any(opinion.is_praise or opinion.label in ("便利", "速い", "快適") for opinion in opinions)
    assert not ask(library, "なぜ複合機は便利なのか").reasons


def test_short_answers_under_a_survey_s_question_are_about_it(store):
    texts = ["昼は20分も待たされるので不満です。", "値段が高いのに量が少なくて困る", "特になし", "味はおいしいです"]
    store.documents.replace(
        "survey", [Document(text, text, "社員食堂についてのご意見") for text in texts], shared=False
    )
    library = Library([store.search], OPERATOR)

    assert {reason.quotes[0].said.text for reason in ask(library, "なぜ社員食堂は評判が悪いのか").reasons} == set(
        texts[:2]
    )
    assert ask(library, "なぜ社員食堂は危険なのか").leads
    assert {(one.quote.said.text, one.is_praise) for one in impressions_of(library, "社員食堂").opinions} >= {
        (texts[1], False),
        (texts[3], True),
    }


def test_a_ground_needs_neither_the_object_nor_the_impression(store):
    talk = [
        "U1 新しい勤怠システム、どうですか",
        "U2 打刻のたびにログインし直さないといけなくてつらい",
        "U3 しかもスマホだと画面が崩れて押せないんですよね",
        "U1 なるほど",
    ]
    assert "ログインし直さない" in quoted(ask(chat_with(store, talk), "なぜ勤怠システムは評判が悪いのか"))


def test_people_are_counted_not_repeats_copies_or_bots(store):
    copied = "経費精算は領収書を台紙に貼らないといけないから面倒です"
    talk = [
        f"U1 {copied}",
        f"U1 {copied}",
        f"U2 {copied}",
        f"B1 {copied}",
        "U3 領収書を台紙に貼るのに時間がかかるので、経費精算は面倒",
    ]
    [reason] = ask(chat_with(store, talk), "なぜ経費精算は面倒なのか").reasons
    assert sorted(quote.said.utterance.speaker for quote in reason.quotes) == ["U1", "U3"] and reason.voices == 2


def test_a_denial_is_shown_apart(demo_store):
    found = ask(Library([demo_store.search], OPERATOR), "なぜ経費精算は面倒なのか")
    assert "面倒じゃない" not in quoted(found)
    assert re.search("面倒(じゃ|では|だと思ったこと)ない", found.counter.said.text)


@pytest.mark.parametrize(
    ("name", "text", "comes_up"),
    [
        ("猫", "ネコが好きです", True),
        ("ぷりんた", "ﾌﾟﾘﾝﾀが壊れた", True),
        ("京都", "東京都に住んでいます", False),
        ("Go", "Googleで調べた", False),
        ("VSCode", "VS Code を入れた", True),
        ("billing", "`billing.Invoice` を呼ぶ", True),
        ("kumo", "https://example.com/someone/kumo を見た", True),
    ],
)
def test_what_counts_as_naming_the_object(store, name, text, comes_up):
    assert bool(mentions_of(library_with(store, [text]), Question(name, "便利"))) == comes_up


def test_a_channel_implies_part_of_the_object(store):
    library = chat_with(store, ["U1 ストリームの話です"], channel="nodejs")
    implied = mentions_of(library, Question("Nodeのストリーム", "難しい")).x.best
    assert implied > 0.85 > 0.7 > mentions_of(library, Question("Javaのストリーム", "難しい")).x.best


def test_near_synonyms_and_denials_of_the_impression(store):
    talk = [
        "U1 申請は面倒",
        "U2 申請めんどくさい",
        "U3 申請は手間がかかる",
        "U4 申請は面倒ではない",
        "U5 申請は楽です",
    ]
    y = mentions_of(chat_with(store, talk), Question("申請", "面倒")).y
    assert (y.voiced.tolist(), y.against.tolist()) == ([True] * 3 + [False] * 2, [False] * 3 + [True] * 2)


def test_the_vocabulary_applies_to_what_is_already_stored(store, tmp_path):
    library_with(store, ["テレワは通勤がないから楽です", "京都銀行に行った"])
    vocabulary = Vocabulary(compounds=["京都銀行"], synonyms=[["在宅勤務", "テレワ"]])
    with Store(tmp_path / "data", vocabulary) as reopened:
        before, after = Library([store.search], OPERATOR), Library([reopened.search], OPERATOR, vocabulary)
        assert not mentions_of(before, Question("在宅勤務", "楽")) and "通勤がない" in quoted(
            ask(after, "なぜ在宅勤務は楽なのか")
        )
        assert mentions_of(before, Question("京都", "好き")) and not mentions_of(after, Question("京都", "好き"))


def test_equal_rows_are_people_and_a_copied_article_is_one(store):
    answer_text = "紙の申請書に三人分の押印を集めないといけないので、申請は面倒です"
    library = library_with(store, [answer_text] * 30, file="survey.csv")
    assert [reason.voices for reason in ask(library, "なぜ申請は面倒なのか").reasons] == [30]

    store.documents.forget("survey.csv")
    library = library_with(
        store, ["\n".join(["総務部からのお知らせです。", answer_text, "来月見直します。", "以上です。"])] * 30
    )
    assert [reason.voices for reason in ask(library, "なぜ申請は面倒なのか").reasons] == [1]


def test_a_survey_is_read_whole_and_ranked_by_how_many_say_so(store):
    texts = ["昼は行列が長くて待たされる"] * 400 + ["値段が高すぎるので社員食堂は評判が悪い"] * 20 + ["特になし"] * 300
    reasons = ask(library_with(store, texts, "社員食堂について", "survey.csv"), "なぜ社員食堂は評判が悪いのか").reasons
    assert [(reason.quotes[0].said.text, reason.voices) for reason in reasons] == [(texts[0], 400), (texts[400], 20)]


def test_a_lead_needs_a_telling_word_of_the_question(demo_store):
    found = ask(Library([demo_store.search], OPERATOR), "なぜ量子暗号は遅いのか")
    assert not (found.reasons or found.leads or found.came_up)


def test_the_papers_methods_ask_for_both_terms(demo_store):
    with pytest.raises(NazeError, match="「X」「Y」"):
        answer(Library([demo_store.search], OPERATOR), read_question("なぜやめたの"), Method.DEP)


def tally(found):
    return [(reason.label, reason.voices) for reason in found.reasons]


def survey_with(store, rows):
    return library_with(store, [text for text, times in rows.items() for _ in range(times)], file="answers.csv")


def test_rows_in_everyday_words_are_counted_and_their_opposites_are_not(store):
    rows = {
        "代わりの人がいないので有給が取りにくい": 30,
        "上司が嫌な顔をするので有給が取りにくい": 8,
        "上司が嫌な顔をしないので有給が取りやすい": 5,
    }
    found = ask(survey_with(store, rows), "なぜ有給は取りにくいのか")
    assert tally(found) == [("代わりの人がいない", 30), ("上司が嫌な顔をする", 8)]
    shown = [quote.said.text for quote in (found.counter, *(lead.quote for lead in found.leads)) if quote]
    assert shown == ["上司が嫌な顔をしないので有給が取りやすい"]


def test_opposite_grounds_for_one_impression_stay_apart(store):
    rows = {"研修は時間が長いので不満です": 6, "研修は時間が短いので不満です": 4}
    assert tally(ask(survey_with(store, rows), "なぜ研修は不満なのか")) == [("時間が長い", 6), ("時間が短い", 4)]


def test_another_day_s_complaint_about_something_else_is_neither_reason_nor_lead(store):
    texts = [
        "プリンタが止まったのはトナーが切れたからです。",
        "会議室の予約は、管理者がいないと変更できないので不便です。",
    ]
    store.messages.put(
        "C1", [Message(f"{1700000000 + 90000 * at}.000100", text, f"U{at}") for at, text in enumerate(texts)]
    )
    found = ask(Library([store.search], OPERATOR), "なぜ会議室の予約は不便なのか")
    assert tally(found) == [("管理者がいないと変更できない", 1)] and not found.leads


def test_a_form_s_heading_is_no_further_reason(store):
    said = (
        "経費精算は領収書を台紙に貼るのが面倒です",
        "領収書を一枚ずつ台紙に貼らないといけないから経費精算は面倒",
        "経費精算は紙の領収書を貼って出すので面倒だ",
    )
    library = chat_with(store, [f"U{n} 提出者\n@U{n}\n困っていること\n{text}" for n, text in enumerate(said)])
    assert [reason.voices for reason in answer(library, Question("経費精算", "面倒")).reasons] == [3]


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        (
            "なぜ新しい会議室は快適なのか",
            [
                "新しい会議室は窓が大きくて明るいので快適です。",
                "椅子が柔らかくて腰が痛くならないから、会議室は快適です。",
                "会議室は防音で外の声が聞こえないので快適です。",
            ],
        ),
        ("なぜ社用車は人気なのか", ["社用車は人気らしいですね。", "人気の社用車の鍵は総務にあります。"]),
    ],
)
def test_an_answer_shows_no_line_of_a_document_twice(store, question, lines):
    found = ask(library_with(store, ["\n".join(lines)]), question)
    shown = quoted(found) + " ".join(quote.said.text for lead in found.leads for quote in lead.quotes)
    assert max(map(shown.count, lines)) == 1


def test_a_sentence_about_another_number_is_no_reason_though_the_judge_picks_it(store, judge):
    library = chat_with(
        store,
        ["A 第2工場が止まったのは、変圧器が故障したからです。", "C 第3工場が止まったのは、入荷が遅れたからです。"],
    )
    judge.decide = choosing(("入荷", "入荷が遅れた"), ("変圧器", "変圧器が故障した"))

    def labels(question):
        found = answer(library, read_question(question), llm=LLM(judge.url, "m", "", 10), typed=question)
        assert found.is_judged
        return [reason.label for reason in found.reasons]

    assert labels("なぜ第二工場は止まったのか") == ["変圧器が故障した"]
    assert labels("なぜ第4工場は止まったのか") == []


def test_a_quote_does_not_run_on_into_another_number_s_sentence(store):
    said = "A 第2工場が止まったのは、変圧器が故障したからです。第3工場が止まったのは、入荷が遅れたからです。"
    found = answer(chat_with(store, [said]), read_question("なぜ第2工場は止まったのか"))
    quotes = [quote.said.text for reason in found.reasons for quote in reason.quotes]
    assert quotes == ["第2工場が止まったのは、変圧器が故障したからです。"]


CAMPING = [
    "キャンプは荷物が多くて大変です",
    "テントを張るのに時間がかかって、キャンプは大変でした",
    "キャンプ、帰ってからの片付けが大変ですよね",
    "雨が降るとキャンプは道具が濡れて大変",
    "キャンプは虫が多くて大変でした",
    "キャンプって火起こしが大変なんですよ",
]


def test_what_many_people_say_in_passing_is_answered_in_threads_as_in_documents(store, tmp_path):
    talks = [
        ["週末は何をしていましたか", "キャンプに行きました", "いいですね", said, "そうなんですね"] for said in CAMPING
    ]
    store.messages.name_channel("C1", "random")
    for number, talk in enumerate(talks):
        times = [f"{1700000000 + 86400 * number + 60 * turn}.000100" for turn in range(len(talk))]
        turns = enumerate(zip(times, talk, strict=True))
        store.messages.put(
            "C1", [Message(ts, said, f"U{number}{at % 2}", times[0] * bool(at)) for at, (ts, said) in turns]
        )
    with Store(tmp_path / "documents") as other:
        libraries = [Library([store.search], OPERATOR), library_with(other, map("\n".join, talks))]
        for library in libraries:
            reasons = ask(library, "なぜキャンプは大変なのか").reasons
            assert len(reasons) >= 3 and all(reason.quotes[0].said.text in CAMPING for reason in reasons)


def test_a_sure_reason_is_not_padded_with_doubtful_ones(demo_store):
    found = ask(Library([demo_store.search], OPERATOR), "なんでデプロイって遅いの?")
    assert found.reasons and "サーバー移行" not in quoted(found)


def test_a_neighbours_reason_for_another_thing_is_not_claimed(store):
    library = chat_with(store, ["A 第3工場は設備が古いので生産が遅い", "C B棟は空調が壊れているから暑い"])
    found = ask(library, "なぜ第三工場は遅いのか")
    assert found.came_up and "B棟" not in quoted(found)


def test_a_bot_that_states_the_cause_is_a_lead_and_no_reason(store):
    talk = ["B1 Issue #12: 画像を毎回変換し直すため、デプロイが遅い", "A デプロイ遅いですね", "C あとで見ます"]
    found = ask(chat_with(store, talk), "なぜデプロイは遅いのか")
    assert not found.reasons and "画像" in found.leads[0].quote.said.text


@pytest.mark.parametrize(
    "said",
    [
        "デプロイが遅いのは、キャッシュが効いていないせいかな",
        "デプロイが遅いのは、キャッシュが効いていないからですか",
        "キャッシュが効いていないのでデプロイが遅いです。それは誤解でした。",
    ],
)
def test_a_guess_or_a_retracted_cause_is_not_claimed(store, said):
    assert not ask(chat_with(store, [f"A {said}"]), "なぜデプロイは遅いのか").reasons
