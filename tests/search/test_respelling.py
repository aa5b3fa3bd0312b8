"""A misspelt name finds the one spelling that its readers can see."""

from dataclasses import replace

import pytest

from engine.answer import lookup
from engine.impressions.opinions import impressions_of
from engine.period import Period
from engine.search.question import Question
from engine.search.respelling import respelled
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR, Audience
from engine.store.store import Store
from engine.text.vocabulary import Vocabulary
from engine.why.answer import answer
from tests.why.libraries import chat_with, library_with


def talk_of(name):
    return [f"A {name}は便利ですね", f"C {name}が便利なのは、スマホから使えるからです", f"D {name}は速いので便利です"]


def searched_for(library, name):
    return respelled(library, Question(name, "便利")).object


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("経費清算", "経費精算"),
        ("けいひせいさん", "経費精算"),
        ("校正AI", "構成AI"),
        ("沼端ナビ", "ぬまばたナビ"),
        ("ぬまばた", "沼端"),
        ("星空便", "ほしぞらびん"),
        ("ほしぞらびん", "星空便"),
        ("ホシゾラビン", "星空便"),
        ("健康新断", "健康診断"),
        ("かわばた", "川端"),
        ("齋藤さん", "斉藤さん"),
        ("ダッシュボート", "ダッシュボード"),
        ("オンボーデング", "オンボーディング"),
        ("Kumoboadr", "Kumoboard"),
        ("Kumobord", "Kumoboard"),
        ("Kumoboarrd", "Kumoboard"),
        ("Kumoboerdの通知", "Kumoboardの通知"),
    ],
)
def test_a_misspelt_name_is_answered_as_the_written_one_is(store, typed, written):
    library = chat_with(store, talk_of(written))
    found = answer(library, Question(typed, "便利"))

    assert found.question.object == written and found.came_up
    assert found == answer(library, Question(written, "便利"))


@pytest.mark.parametrize("written", ["くもぼーど", "クモボード"])
def test_a_hiragana_name_is_found_in_either_kana(store, written):
    assert answer(chat_with(store, talk_of(written)), Question("くもぼーど", "便利")).came_up


def test_other_questions_and_impressions_find_it_too(store):
    library = chat_with(store, talk_of("Kumoboard"))

    assert (found := impressions_of(library, "Kumobord")).opinions and found == impressions_of(library, "Kumoboard")
    assert lookup.choose(lookup.gather(library, "Kumobord スマホ")).came_up


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("公園", "講演"),
        ("鉱泉", "光線"),
        ("Notion", "motion"),
        ("Slick", "Slack"),
        ("Kumoboard2", "Kumoboard3"),
        ("Kumobrod", "Kumoboard"),
        ("カードリーダー", "カードローダー"),
    ],
)
def test_a_thing_that_never_came_up_is_not_taken_for_another(store, typed, written):
    library = chat_with(store, talk_of(written))

    assert searched_for(library, typed) == typed


def test_an_everyday_word_gets_no_reasons_about_its_homophone(store):
    found = answer(chat_with(store, talk_of("講演")), Question("公園", "便利"))

    assert not found.came_up and not found.reasons


def test_a_spelling_that_was_written_stays_even_outside_the_period(store):
    library = chat_with(store, ["A Kumobordを試した", *talk_of("Kumoboard")])

    assert searched_for(replace(library, period=Period(start=1700000030)), "Kumobord") == "Kumobord"


def test_two_spellings_that_fit_leave_it_as_typed(store):
    library = library_with(store, ["Kumoboardは便利", "Kumobirdは便利", "経費精算は面倒", "経費生産とは"])

    assert [searched_for(library, name) for name in ("Kumobord", "経費清算")] == ["Kumobord", "経費清算"]


def test_the_teams_own_synonym_is_no_mistake(tmp_path):
    with Store(tmp_path, vocabulary=Vocabulary(synonyms=[["勤怠表", "Kumobord"]])) as store:
        assert searched_for(library_with(store, ["勤怠表は便利", "Kumoboardは便利"]), "Kumobord") == "Kumobord"


@pytest.mark.parametrize(
    ("typed", "seen", "hidden"),
    [
        ("Kumobord", "日報", "Kumoboard"),  # the only spelling that fits
        ("Kumobord", "Kumoboard", "Kumobird"),  # a second one
        ("Kumobord", "Kumoboard", "Kumobord"),  # the typed one
        ("Kumobord", "Kumoboard", "KUMOBOARD"),  # a commoner way to write it
        ("経費清算", "日報", "経費精算"),
        ("経費清算", "経費精算", "経費生産"),
        ("経費清算", "経費精算", "経費清算"),
    ],
)
def test_a_channel_that_the_readers_cannot_see_changes_nothing(store, typed, seen, hidden):
    library = replace(chat_with(store, talk_of(seen)), audience=Audience(frozenset({"C1"})))
    before = answer(library, Question(typed, "便利"))
    store.messages.put("C2", [Message(f"{1700000000 + at}.000200", f"{hidden}は便利", "U9") for at in range(300)])

    assert before.question.object == (typed if seen == "日報" else seen)
    assert answer(library, Question(typed, "便利")) == before
    assert searched_for(replace(library, audience=OPERATOR), typed) != before.question.object
