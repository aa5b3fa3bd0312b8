import tomllib
from pathlib import Path

import pytest

from engine.search.question import read_question
from engine.why.answer import answer
from tests.why.libraries import chat_with, library_with

CASES = tomllib.loads(Path(__file__).with_name("regressions.toml").read_text())["case"]


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_right_quote_comes_first(store, case):
    if "chat" in case:
        library = chat_with(store, case["chat"], case.get("channel", "general"))
    else:
        library = library_with(store, case["rows"], case.get("title", ""))
    found = answer(library, read_question(case["question"]))
    reasons = [reason.quotes[0].said.text for reason in found.reasons]
    quoted = [quote.said.text for reason in found.reasons for quote in reason.quotes]
    shown = reasons + [lead.quote.said.text for lead in found.leads]

    assert case["first"] in shown[0] if "first" in case else not reasons, (case["question"], shown)
    assert not any(case.get("never", "\0") in reason for reason in quoted), (case["question"], quoted)
    assert reasons or not case.get("claimed"), (case["question"], shown)
    assert found.came_up == case.get("came_up", found.came_up), case["question"]
