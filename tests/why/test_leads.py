from datetime import UTC

import numpy as np
import pytest

from bot.views.formatting import Formatter
from bot.views.json import answer_json
from bot.views.slack.quotes import lead_block
from bot.views.terminal import answer_lines
from engine.search.leads import leads_of, worth_showing
from engine.search.library import Library
from engine.search.question import Question, read_question
from engine.search.quotes import Quoter
from engine.search.search import search
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.why.answer import Answer, answer

QUESTION = Question("複合機", "高い")


def threads_with(store, *threads):
    for number, texts in enumerate(threads):
        stamps = [f"{1700000000 + 90000 * number + 60 * at}.000100" for at in range(len(texts))]
        parents = ["", *[stamps[0]] * len(texts)]
        store.messages.put("C1", [Message(stamps[at], text, f"U{at}", parents[at]) for at, text in enumerate(texts)])
    return search(Library([store.search], OPERATOR), QUESTION)


def sentences(talk, texts):
    numbers = {talk.table.text(at): at for at in np.flatnonzero(talk.table.is_quotable).tolist()}
    return [numbers[text] for text in texts]


def leads_among(talk, *best_first, shown=()):
    return leads_of(talk, Quoter(talk), sentences(talk, best_first), set(sentences(talk, shown)))


def texts_of(leads):
    return [[quote.said.text for quote in lead.quotes] for lead in leads]


def test_three_discussions_give_their_best_two_messages(store):
    a, b, c, d = ([f"複合機の{thing}の{part}です" for part in ("相談", "見積", "結論")] for thing in "紙色音熱")
    leads = leads_among(threads_with(store, a, b, c, d), a[2], a[1], a[0], b[1], c[0], d[0], d[1], b[2])
    assert texts_of(leads) == [[a[2], a[1]], [b[1], b[2]], [c[0]]]
    assert [lead.opening and lead.opening.text for lead in leads] == [a[0], b[0], None]


def test_a_discussion_with_a_claimed_reason_still_gives_its_other_messages(store):
    said = ["複合機の相談です", "複合機は保守料が高い", "複合機はトナーも別料金"]
    assert texts_of(leads_among(threads_with(store, said), said[1], said[2], shown=[said[1]])) == [[said[2]]]


def test_a_reply_that_quotes_the_lead_is_not_its_second_message(store):
    said = ["複合機は保守料が高い", "> 複合機は保守料が高い", "トナーも別料金です"]
    assert texts_of(leads_among(threads_with(store, said), *said)) == [[said[0], said[2]]]


def test_a_lead_reads_in_the_order_said_and_is_listed_best_first(store):
    first, reply = said = ["複合機の入れ替えについて相談です", "それは保守料のせいですね"]
    [lead] = leads_among(threads_with(store, said), reply, first)
    found, formatter = Answer(QUESTION, leads=[lead], came_up=True), Formatter({}, UTC, 0)
    in_slack = str(lead_block(formatter, lead, formatter.discussion(lead)))

    assert [quote.said.text for quote in formatter.shown] == [reply, first]
    assert {utterance.text for utterance in formatter.cited} == set(said)
    for shown in (in_slack, "\n".join(answer_lines(found, formatter))):
        assert shown.count(first) == shown.count(reply) == 1 and shown.index(first) < shown.index(reply)
    [mention] = answer_json(found, formatter)["mentions"]
    assert (mention["text"], [also["text"] for also in mention["also"]]) == (reply, [first])
    assert mention["discussion"] == "スレッドの最初の投稿と、その返信"


@pytest.mark.parametrize(
    ("text", "chance", "is_kept_alone", "is_kept_beside_a_better_one"),
    [
        ("5分待って", 0.06, False, False),
        ("5分待って", 0.15, False, True),
        ("5分待って", 0.3, True, True),
        ("保守料があるから", 0.06, True, True),
        ("保守料があるので", 0.06, True, True),
        ("業者の営業がカタログと見積書と契約書とトナーを総務の窓口に届けます", 0.06, True, True),
        ("業者の営業がカタログと見積書と契約書とトナーを総務の窓口に届けます", 0.01, False, False),
        ("複合機は高い", 0.01, True, False),
    ],
)
def test_the_less_a_message_says_the_likelier_it_must_be(
    store, text, chance, is_kept_alone, is_kept_beside_a_better_one
):
    talk = threads_with(store, ["複合機の相談です", text])
    both = talk.table.index[sentences(talk, ["複合機の相談です", text])]
    for other, is_kept in ((0, is_kept_alone), (0.9, is_kept_beside_a_better_one)):
        assert (both[1] in worth_showing(talk, both.tolist(), both, np.array([other, chance]))) == is_kept


def test_small_talk_in_the_demo_is_no_lead(demo_store):
    found = answer(Library([demo_store.search], OPERATOR), read_question("なぜ社員食堂は人気なのか"))
    assert found.came_up and not found.reasons and not found.leads
    assert "社員食堂 came up, but nobody" in "".join(answer_lines(found, Formatter({}, UTC, 0)))
