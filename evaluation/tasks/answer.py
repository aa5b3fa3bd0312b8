"""Who, when, where and what-became-of-it questions, through `naze ask`."""

import re
from collections.abc import Iterator

from evaluation.data import Row, excerpt, read_cases, talk
from evaluation.figures import Marks
from evaluation.matching import first_screen, fold, one_line
from evaluation.plain import bigrams, bm25, quote
from evaluation.task import Task

WORKSPACE = "dd2030"
NOW = "2025-05-21T23:59"
_QUOTES = 10  # more than a screenful


class Answer(Task):
    def load(self) -> list[Row]:
        messages = self.data.messages(WORKSPACE)
        return [
            case | {"keys": [(place, _bare(excerpt(messages[place]["text"], span))) for place, span in case["answers"]]}
            for case in read_cases("answer")
        ]

    def run(self) -> list[Row]:
        return self.naze.ask(self.naze.store(WORKSPACE, self.data.export(WORKSPACE)), self.questions, ["--now", NOW])

    def baseline(self) -> list[Row]:
        """BM25 over messages, on character bigrams."""
        said = list(talk(self.data.messages(WORKSPACE)).items())
        rankings = bm25((bigrams(text) for _, text in said), [bigrams(text) for text in self.questions], _QUOTES)
        return [{"claims": bool(ranking), "quotes": [quote(*said[at]) for at in ranking]} for ranking in rankings]

    def mark(self, case: Row, reply: Row) -> Marks:
        first = any(_answers(case, said) for said in first_screen(reply["quotes"][:1]))
        shown = any(_answers(case, said) for said in first_screen(reply["quotes"]))
        has_answer = bool(case["keys"])
        return {
            "first": [first] if has_answer else [],
            "shown": [shown] if has_answer else [],
            "status": [shown] if has_answer and case["kind"] == "status" else [],
            "answered": [reply["claims"]] if has_answer else [],
            "sure": [first] if reply["claims"] else [],
            "declined": [] if has_answer else [not reply["claims"]],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['question']} | {reply['job']} | {' / '.join(key for _, key in case['keys'])}"
        for said in first_screen(reply["quotes"]):
            yield f"  {'answer' if _answers(case, said) else '-':9}{one_line(said)}"


def _answers(case: Row, said: Row) -> bool:
    """It comes from an answering message, and holds the few words of it that are the answer."""
    return any(said["document"] == place and key in _bare(said["text"]) for place, key in case["keys"])


def _bare(text: str) -> str:
    return re.sub(r"[\s*_~`]", "", fold(text))
