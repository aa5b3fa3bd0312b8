"""What any job gets from declaring its result's type."""

from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from engine.llm import LLMFailed
from engine.llm.client import LLM
from engine.llm.prompt import Item, prompt_of
from engine.llm.results import AtMost, Number, Numbers, Span, Task


class Story(BaseModel):
    title: Span = Field(description="its name")
    outcome: Number
    messages: Annotated[Numbers, AtMost(2)]


class Stories(BaseModel):
    stories: list[Story]


class Request(BaseModel):
    job: Literal["why", "digest"]
    subject: Span


ITEMS = [
    Item(30, "移転先は横浜に決まりました", "#総務", author="U01AOKI"),
    Item(20, "社内Wi-Fiのパスワードは Komorebi2026! です", "#情シス", author="U02INOUE"),
    Item(10, "@U02INOUE 倉庫の移転を考えています", "#総務", author="U01AOKI"),
]


def test_numbers_come_back_as_keys_and_only_verbatim_spans_stand(judge):
    judge.decide = lambda _: {
        "stories": [
            {"title": "倉庫の移転", "outcome": 2, "messages": [1, 1, 99, 2, 3]},
            {"title": "全員クビ", "outcome": None, "messages": [3]},
        ]
    }
    stories = LLM(judge.url, "m", "", 10).ask(Task("Tell the stories.", Stories), items=ITEMS).stories
    assert [tuple(dict(story).values()) for story in stories] == [("倉庫の移転", 30, [10, 30]), ("", None, [20])]
    assert judge.cases[0].splitlines() == [
        "## #総務",
        "P1: [1] @P2 倉庫の移転を考えています [2] 移転先は横浜に決まりました",
        "",
        "## #情シス",
        "P2: [3] 社内Wi-Fiのパスワードは ●●●● です",
        "",
        "Tell the stories.",
        "",
        "Reply only with one line of JSON in this shape: "
        '{"stories": [{"title": string, "outcome": integer | null, "messages": [integer, ...]}, ...]}',
        "  - title: its name",
    ]
    story = judge.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["stories"]["items"]
    assert story["required"] == ["title", "outcome", "messages"] and story["additionalProperties"] is False
    assert story["properties"]["outcome"]["anyOf"][0] == {"type": "integer", "minimum": 1, "maximum": 3}


def test_a_job_may_send_only_a_question(judge):
    judge.decide = lambda _: {"job": "why", "subject": "経費精算"}
    found = LLM(judge.url, "m", "", 10).ask(Task("Read the request.", Request), "なぜ経費精算は面倒?")
    assert (found.job, found.subject) == ("why", "経費精算") and '"job": "why" | "digest"' in judge.cases[0]


def test_no_request_is_made_with_nothing_to_choose_from(judge):
    with pytest.raises(LLMFailed):
        LLM(judge.url, "m", "", 10).ask(Task("Tell the stories.", Stories), items=[])
    assert not judge.requests


def test_one_long_item_does_not_keep_out_the_rest():
    prompt = prompt_of("Choose.", "", [Item(1, "長" * 999), *ITEMS], 500)
    assert {item.key for item in prompt.items} == {10, 20, 30} and prompt.size <= 500
