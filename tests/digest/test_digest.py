import random
from datetime import date

import pytest

from bot.views.slack.digest import counts
from engine.digest.digest import digest_of
from engine.period import DAY, Period, midnight
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from tests.conftest import TOKYO

START = midnight(date(2026, 3, 1), TOKYO)
TODAY = Period(START + 14 * DAY, START + 15 * DAY)
USUAL = (
    "レビューをお願いします",
    "リリースしました",
    "資料を更新しました",
    "了解です",
    "会議室を取りました",
    "お昼に行きます",
)
NEWS = (
    "複合機が壊れたみたいです",
    "複合機のトナーを替えても動きません",
    "複合機の業者を呼びました",
    "複合機が直りました、トナーの詰まりでした",
    "複合機ありがとう",
)


def post(store, channel, day, texts, people=3, offset=0, **fields):
    store.messages.name_channel(channel, channel.lower())
    moments = (START + day * DAY + 36000 + offset + 60 * at for at in range(len(texts)))
    store.messages.put(
        channel,
        [
            Message(f"{t:.6f}", text, f"U{at % people}", **fields)
            for at, (t, text) in enumerate(zip(moments, texts, strict=True))
        ],
    )


@pytest.fixture
def usual(store):
    for channel in ("C1", "C2"):
        for day in range(15):
            post(store, channel, day, USUAL)
    return store


def told(store, channels=("C1",), period=TODAY):
    return digest_of(store, OPERATOR, channels, period, TOKYO).stories


def stories(store, channels=("C1",), period=TODAY):
    """Those that moved against the usual talk."""
    return [story for story in told(store, channels, period) if story.movement != "continuing"]


def name(story):
    return next(iter(story.terms.values()))


def test_the_demo_s_last_week(demo_store):
    found = stories(demo_store, ["C0DEMO002"], Period.of_days(date(2026, 4, 20), date(2026, 4, 24), TOKYO))
    assert sorted((story.movement, name(story)) for story in found) == [
        ("fading", "サーバー移行"),
        ("new", "決済エラー"),
        ("rising", "在庫連携"),
    ]


def test_a_new_subject_is_named_with_its_counts_and_quotes(usual):
    assert stories(usual) == []
    post(usual, "C1", 14, NEWS, offset=3600)
    [story] = stories(usual)
    assert (story.movement, name(story), len(story.messages), story.people) == ("new", "複合機", 5, 3)
    assert story.beginning.text == NEWS[0] and story.outcome.said.text == NEWS[3]


@pytest.mark.parametrize("who", [{"people": 1}, {"is_bot": True}])
def test_one_person_or_a_bot_makes_no_news(usual, who):
    post(usual, "C1", 14, NEWS, offset=3600, **who)
    assert stories(usual) == []


def test_a_word_of_every_day_is_not_news(usual):
    post(usual, "C1", 14, ["レビューしました"] * 8, offset=3600)
    assert stories(usual) == []


def test_a_late_reply_counts_on_the_day_it_was_posted(usual):
    post(usual, "C1", 14, NEWS, offset=3600, thread=f"{START + 36000:.6f}")
    assert [name(story) for story in stories(usual)] == ["複合機"]


def test_a_story_that_spans_channels_is_told_once(usual):
    for channel in ("C1", "C2"):
        post(usual, channel, 14, NEWS, offset=3600)
    [story] = stories(usual, ["C1", "C2"])
    assert story.channels == ["c1", "c2"] and len(story.messages) == 10


def test_a_first_digest_needs_no_earlier_talk(store):
    post(store, "C1", 14, NEWS)
    [story] = told(store)
    assert (story.movement, story.beginning.text, story.outcome.said.text) == ("new", NEWS[0], NEWS[3])
    assert "複合機" in story.title


def test_a_debate_in_everyday_words_is_still_told(usual):
    debate = ["レビューの順番を変えませんか", "朝がいいです", "夕方がいいです", "レビューは朝にすることに決めました"]
    post(usual, "C1", 15, debate)
    [story] = told(usual, period=Period(START + 15 * DAY, START + 16 * DAY))
    assert (story.movement, story.beginning.text, story.outcome.said.text) == ("continuing", debate[0], debate[3])


def test_one_announcement_is_news_and_greetings_are_none(store):
    post(store, "C1", 14, ["おはようございます", "おはようございます!", "お疲れさまです"])
    assert digest_of(store, OPERATOR, ["C1"], TODAY, TOKYO).is_empty
    announcement = "@channel 来月から入館証が新しくなります。今月中に受け取ってください。"
    post(store, "C1", 14, [announcement], offset=7200)
    assert [said.text for said in digest_of(store, OPERATOR, ["C1"], TODAY, TOKYO).news] == [
        "@channel 来月から入館証が新しくなります。"
    ]


def test_a_warning_is_listed_once_beside_larger_stories(usual):
    warning = "@here 共有ドライブは金曜に初期化されます。"
    for channel in ("C1", "C2"):
        post(usual, channel, 14, NEWS * 4, offset=3600)
        post(usual, channel, 14, [warning], offset=30_000)
    news = [said.text for said in digest_of(usual, OPERATOR, ["C1", "C2"], TODAY, TOKYO).news]
    assert news[0] == warning and warning not in news[1:]


@pytest.mark.parametrize(
    "ending",
    [
        "皆さんのおかげで多くの方と話せる良い機会となりました！",
        "素晴らしいですね！",
        "お疲れさまでした、楽しかったです",
        "引き続きよろしくお願いします",
    ],
)
def test_a_pleasantry_is_no_outcome(store, ending):
    post(store, "C1", 14, ["交流会の写真を共有します。交流会には30人が来ました。", "ありがとうございます！", ending])
    [story] = told(store)
    assert not story.has_outcome and story.outcome.said.text and not story.outcome.status


@pytest.mark.parametrize(
    "decision", ["今回は導入を見送ります。", "ではA案で進めます。", "担当は田中さんにお願いすることになりました。"]
)
def test_a_decision_is_marked_and_the_thanks_after_it_are_passed_over(store, decision):
    talk = ["勤怠システムを入れ替えませんか", "勤怠システムの費用が気になります", f"ありがとうございます。{decision}"]
    post(store, "C1", 14, [*talk, "ありがとうございました！"])
    [story] = told(store)
    assert story.has_outcome and story.is_decided and story.outcome.said.text.endswith(decision)


def test_a_title_keeps_its_number(store):
    post(store, "C1", 14, ["第二回勉強会を開きます", "第二回勉強会に出ます", "第二回勉強会は金曜に決めました"])
    assert [story.title for story in told(store)] == ["第二回勉強会"]


def test_shuffled_days_stay_silent(demo_store, store):
    said = demo_store.read.timeline(OPERATOR, "C0DEMO002", replies=True).utterances
    week, shuffler, spoken = Period.of_days(date(2026, 4, 20), date(2026, 4, 24), TOKYO), random.Random(0), 0
    for trial in range(40):
        times = shuffler.sample([u.ts for u in said], len(said))
        store.messages.put(f"C{trial}", [Message(ts, u.text, u.speaker) for ts, u in zip(times, said, strict=True)])
        spoken += bool(stories(store, [f"C{trial}"], week))
    assert spoken <= 4


def test_quoting_a_claim_does_not_make_it_news(usual):
    post(usual, "C1", 15, [*USUAL, "複合機が壊れました", *["> 複合機が壊れました\nなるほど"] * 5])
    assert not stories(usual, period=Period(START + 15 * DAY, START + 16 * DAY))


def test_a_rising_subject_is_compared_by_its_share_of_the_talk(usual):
    for day in (2, 5, 9):
        post(usual, "C1", day, NEWS[:1], offset=3600)
    post(usual, "C1", 14, NEWS * 2, offset=3600)
    [story] = stories(usual)
    assert (story.movement, story.earlier, story.growth) == ("rising", 3, pytest.approx(10 / 16 / (3 / 87)))
    assert counts(story).endswith("増えた話題（ふだんの10倍以上）") and story.outcome.status == "solved"


def test_a_new_subject_that_runs_beside_a_larger_one_is_told_too(usual):
    larger = ("引っ越しの段ボールが届きました", "引っ越しの座席表です", "引っ越しは金曜です") * 5
    post(usual, "C1", 14, larger, offset=3600)
    post(usual, "C1", 14, NEWS, offset=3630)
    assert {name(story) for story in told(usual)} >= {"引っ越し", "複合機"}


def test_courtesies_make_no_story(store):
    post(store, "C1", 14, ["ご確認ありがとうございます。", "ご確認お願いします。", "ご参加ありがとうございました。"])
    assert told(store) == []


def test_an_answer_that_comes_the_next_day_is_told_under_its_thread_s_title(store):
    post(store, "C1", 13, ["複合機が紙詰まりで止まっています。複合機の業者はいつ来ますか?"])
    post(store, "C1", 14, ["明日の10時に来ます。"], thread=f"{START + 13 * DAY + 36000:.6f}")
    [story] = told(store)
    assert (
        "複合機" in story.title and "複合機" in story.parent.text and story.outcome.said.text == "明日の10時に来ます。"
    )


def test_discussions_with_one_title_are_one_story(store):
    for day in range(8, 15, 2):
        post(store, "C1", day, ["経費精算を確認しました。", "経費精算は今日中に出します。", "経費精算、出しました。"])
    [story] = told(store, period=Period(START, TODAY.end))
    assert len(story.messages) == 12


def test_a_busy_channel_is_counted_on_samples_and_told_in_full(usual, monkeypatch):
    monkeypatch.setattr("engine.digest.gathering._MOST_COUNTED", 30)
    post(usual, "C1", 3, ["そういえば複合機ってどこでしたっけ"], offset=30)
    post(usual, "C1", 14, NEWS * 10, offset=3600)
    [story] = stories(usual)
    assert (name(story), len(story.messages), story.movement, story.earlier) == ("複合機", 50, "rising", 1)


def test_a_story_begins_with_the_sentence_that_raises_it(store):
    opening = "先週は出張で大阪の支社と名古屋の工場を回っていました。\n複合機の契約はどうすればいいでしょうか？"
    post(
        store,
        "C1",
        14,
        ["差し入れありがとうございます！", opening, "複合機は更新しましょう", "複合機の見積もりを取ります"],
    )
    [story] = told(store)
    assert story.beginning.text == "複合機の契約はどうすればいいでしょうか？"


def test_remarks_on_an_announcement_are_no_outcome(store):
    post(store, "C1", 14, ["経費アプリの新版をリリースしました。今日から使えます。", "おお", "アイコンが青い"])
    [story] = told(store)
    assert not story.has_outcome and story.outcome.said.utterance is story.beginning.utterance


def test_one_matter_that_is_announced_in_other_words_is_listed_once(store):
    post(store, "C1", 14, ["@channel 経費アプリの新版を公開しました。申請画面と承認フローが変わります。"])
    post(store, "C2", 14, ["@channel 経費アプリの新版を本日公開しました！マニュアルはポータルにあります。"], offset=600)
    post(store, "C2", 14, ["@channel 来月から入館証が新しくなります。"], offset=30_000)
    news = [said.text for said in digest_of(store, OPERATOR, ["C1", "C2"], TODAY, TOKYO).news]
    assert len(news) == 2 and sum("経費アプリ" in text for text in news) == 1
