import json

import pytest

from engine.digest.candidates import gather
from engine.digest.digest import choose
from engine.digest.llm_chooser import messages_for_llm
from engine.llm.client import LLM
from engine.store.privacy.audience import OPERATOR
from tests.conftest import TOKYO
from tests.digest.test_digest import NEWS, TODAY, post
from tests.fake_judge import numbers_of

PARTY = ("忘年会の会場を決めたいです", "忘年会は駅前がいいです", "忘年会は社内でやります", "楽しみです")


@pytest.fixture
def candidates(store):
    post(store, "C1", 14, NEWS)
    post(store, "C1", 14, PARTY, offset=20_000)
    return gather(store, OPERATOR, ["C1"], TODAY, TOKYO)


@pytest.fixture
def llm(judge):
    return LLM(judge.url, "model", "", 5)


def editing(*stories, news="\0"):
    """Each story is the words of its starts, its title, the words of its outcome, and its status."""
    return lambda case: {
        "stories": [
            {
                "discussions": [numbers_of(case, start)[0] for start in starts],
                "title": title,
                "outcome": numbers_of(case, outcome)[0] if outcome else None,
                "status": status,
            }
            for starts, title, outcome, status in stories
        ],
        "news": numbers_of(case, news),
    }


def test_it_chooses_the_order_titles_outcomes_statuses_and_news(candidates, judge, llm):
    judge.decide = editing(
        ([PARTY[0]], "忘年会の会場", PARTY[2], "decided"), ([NEWS[0]], "複合機のトナー", "", "solved"), news=NEWS[2]
    )
    digest = choose(candidates, llm)
    party, copier = digest.stories
    assert (party.title, party.outcome.said.text, party.is_decided) == ("忘年会の会場", PARTY[2], True)
    assert (copier.title, copier.has_outcome, copier.outcome.status) == ("複合機のトナー", False, None)
    assert [said.text for said in digest.news] == [NEWS[2]] and digest.judge == "used" and len(judge.requests) == 1


@pytest.mark.parametrize("title", ["年末の宴会", "複合機の業者"])
def test_a_title_or_an_outcome_from_outside_the_story_is_not_used(candidates, judge, llm, title):
    judge.decide = editing(([PARTY[0]], title, NEWS[3], "solved"))
    [story] = choose(candidates, llm).stories
    assert "忘年会" in story.title and not story.has_outcome


def test_it_joins_discussions_and_splits_one(candidates, judge, llm):
    judge.decide = editing(
        ([NEWS[0], PARTY[0]], "複合機", "", "none"), ([NEWS[2]], "業者", "", "none"), ([NEWS[2]], "業者", "", "none")
    )
    first, second = ([message.text for message in story.messages] for story in choose(candidates, llm).stories)
    assert (first, second) == ([*NEWS[:2], *PARTY], [*NEWS[2:]])


@pytest.mark.parametrize("reply", ["わかりません", (500, ""), editing(([], "複合機", "", "none"))("")])
def test_an_unusable_reply_gives_the_built_in_digest(candidates, judge, llm, reply):
    judge.decide = lambda case: reply
    digest = choose(candidates, llm)
    assert digest.judge == "failed" and digest.stories == choose(candidates).stories


def test_a_withheld_message_is_not_sent(candidates, judge, llm):
    [hidden] = (message for message in messages_for_llm(candidates) if message.text == NEWS[1])
    choose(candidates, llm, {hidden.document})
    assert NEWS[0] in judge.cases[0] and NEWS[1] not in judge.cases[0]


def test_a_busy_channel_takes_one_bounded_request_of_the_messages_that_were_declared(store, judge, llm):
    for number in range(60):
        post(store, "C1", 14, [f"案件{number}番の{text}" for text in NEWS * 3], offset=0.001 * number + 700 * number)
    candidates = gather(store, OPERATOR, ["C1"], TODAY, TOKYO)
    judge.decide = editing()
    choose(candidates, llm)
    [case], declared = judge.cases, {message.text for message in messages_for_llm(candidates)}
    assert len(case) < 14_000 and {one.text for one in candidates.messages if one.text in case} <= declared


def test_the_command_says_who_chose(naze, demo_store, judge, monkeypatch):
    def digest():
        return json.loads(naze("digest", "--channel=dev", "--since=2026-04-20", "--until=2026-04-24", "--json").stdout)

    monkeypatch.setenv("NAZE_LLM_URL", judge.url)
    assert digest()["judge"] is None and not judge.requests
    monkeypatch.setenv("NAZE_LLM_FOR", "digest")
    assert digest()["judge"] == "failed"
    judge.decide = editing((["決済エラー"], "決済エラー", "", "none"))
    [topic] = (found := digest())["new"]
    assert (found["judge"], topic["has_outcome"]) == ("used", False) and topic["latest"]["text"]


def test_a_story_never_begins_after_its_outcome(candidates, judge, llm):
    judge.decide = editing(([PARTY[2]], "忘年会", PARTY[1], "none"))
    [story] = choose(candidates, llm).stories
    assert (story.beginning.text, story.outcome.said.text) == PARTY[:2]


def test_a_pleasantry_is_no_outcome_and_one_title_is_one_story(store, judge, llm):
    post(store, "C1", 14, (*PARTY, "お返事ありがとうございます。"))
    judge.decide = editing(([PARTY[0]], "忘年会", "お返事", "decided"), ([PARTY[2]], "忘年会", "", "none"))
    [story] = choose(gather(store, OPERATOR, ["C1"], TODAY, TOKYO), llm).stories
    assert len(story.messages) == 5 and not story.has_outcome and not story.is_decided


def test_a_busy_period_is_told_though_the_llm_finds_nothing_in_it(store, judge, llm):
    post(store, "C1", 14, [f"{text}（{floor}階）" for floor in (1, 2, 3) for text in NEWS])
    judge.decide = editing()
    digest = choose(gather(store, OPERATOR, ["C1"], TODAY, TOKYO), llm)
    assert digest.stories and digest.judge == "failed"
