"""Retrieval on a generated workspace, in which far more messages match each word than a search reads."""

import random
from itertools import count

import pytest

from engine.answer import lookup
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import search
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from tests.why.libraries import chat_with, library_with

THINGS = ("複合機", "倉庫", "食堂", "名刺")
TROUBLES = ("故障", "値上げ", "移転", "紛失")
REMARKS = ("{}の件、確認しました", "{}について共有します", "{}の資料を置きました", "{}は担当に聞いてみます")
SMALL_TALK = ("おはようございます", "お昼に行ってきます", "承知しました", "今日は雨ですね")
SHAPES = ("thread", "timeline", "channel")
CASES = list(zip(THINGS, TROUBLES, SHAPES, strict=False))
HOUR = 3600


def answer_on(trouble):
    return f"{trouble}は先方の手違いによるものでした"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A thing and its trouble meet once, in the oldest talk, and never in one message. Each comes up 80 times more."""
    draw, hours = random.Random(0), count(1_700_000_000, 6 * HOUR)

    def said(time, text, thread=""):
        return Message(f"{time}.000100", text, f"U{draw.randrange(9)}", thread)

    def small_talk(time):
        return [said(time + 60 * step, draw.choice(SMALL_TALK)) for step in range(2, 20)]

    with Store(tmp_path_factory.mktemp("workspace")) as store:
        for thing, trouble, shape in CASES:
            time = next(hours)
            opening = said(time, "相談です" if shape == "channel" else f"{thing}のことで相談です")
            reply = said(time + 60, answer_on(trouble), opening.ts if shape == "thread" else "")
            store.messages.name_channel(f"C{shape}", f"{thing}-連絡" if shape == "channel" else shape)
            store.messages.put(f"C{shape}", [opening, reply, *small_talk(time)])
        for number, word in enumerate(THINGS + TROUBLES):
            store.messages.name_channel(f"C{number}", f"team-{number}")
            store.messages.put(f"C{number}", [said(next(hours), draw.choice(REMARKS).format(word)) for _ in range(80)])
        yield Library([store.search], OPERATOR)


@pytest.mark.parametrize(("thing", "trouble", "shape"), CASES, ids=SHAPES)
def test_words_that_meet_only_in_the_context_find_their_discussion(library, thing, trouble, shape):
    read = [utterance.text for utterance in search(library, Question(thing, trouble)).table.utterances]

    assert answer_on(trouble) in read
    assert sum(trouble in text or thing in text for text in read) < 160  # so it did not simply read everything


def test_a_sample_of_mentions_holds_those_near_the_impression_and_counts_the_rest(store):
    texts = [f"複合機の点検は{number}番です" for number in range(200)] + ["複合機を見た。\n故障している。"] * 3
    talk = search(library_with(store, [*texts, "空調が故障した"]), Question("複合機", "故障"), mentions=12)

    assert (talk.x.mention.sum(), talk.y.voiced.sum(), talk.unread) == (12, 3, 191)


def test_a_sample_of_mentions_spans_the_whole_history(store):
    store.messages.put(
        "C1",
        [
            Message(f"{1_700_000_000 + HOUR * at}.000100", "複合機の点検です" if at % 30 == 0 else "承知しました", "U1")
            for at in range(1200)
        ],
    )
    talk = search(Library([store.search], OPERATOR), Question("複合機", ""), mentions=8)
    times = talk.table.time[talk.x.mention]

    assert len(times) == 8 and times.max() - times.min() > 900 * HOUR


@pytest.mark.parametrize(("asked", "other"), [(2, 3), (3, 2)])
def test_another_number_comes_after_the_one_asked_for(store, asked, other):
    lines = [f"A 第{other}工場の設備点検の日程は4月10日です", f"B 第{asked}工場の点検は来月にします"]
    found = lookup.choose(lookup.gather(chat_with(store, lines), f"第{asked}工場の設備点検の日程"))

    assert f"第{asked}工場" in found.matches[0].lead.quote.said.text
