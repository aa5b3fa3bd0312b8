"""Why-questions on free-text surveys, where each row is a person and the commonest ground is the answer."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.data import Row, read_cases
from evaluation.figures import Marks
from evaluation.matching import SHOWN, one_line
from evaluation.plain import as_reasons, quote, search
from evaluation.task import Task

_BACKING = 3  # quotes that a count of at least as many must come with


class Survey(Task):
    def load(self) -> list[Row]:
        return [question for survey in read_cases("survey") for question in survey["questions"]]

    def _answers(self) -> list[Row]:
        """All the surveys share one store."""
        return [self.data.survey_answers[row] for survey in read_cases("survey") for row in survey["answers"]]

    def run(self) -> list[Row]:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "answers.jsonl"
            path.write_text("".join(json.dumps(answer) + "\n" for answer in self._answers()), encoding="utf-8")
            return self.naze.why(self.naze.store("survey", path), self.questions)

    def baseline(self) -> list[Row]:
        """BM25 over answers, each with the name of its place."""
        texts = {answer["id"]: f"{answer['title']}\n{answer['text']}" for answer in self._answers()}
        return [as_reasons(quote(row, texts[row]) for row in rows) for rows in search(texts, self.questions, SHOWN)]

    def mark(self, case: Row, reply: Row) -> Marks:
        groups, reasons = case["reasons"], reply["reasons"][:SHOWN]
        found = [_group_of(reason, groups) for reason in reasons]
        purity, counted = [], []
        for reason, group in zip(reasons, found, strict=True):
            if group:
                purity += [said["document"] in group for said in reason["quotes"][1:]]
                purity += [False] * (min(reason["count"], _BACKING) - len(reason["quotes"]))
            if len(group) > 1:
                counted.append(min(reason["count"], len(group)) / max(reason["count"], len(group)))
        commonest = sorted((len(group) for group in groups if len(group) > 1), reverse=True)[:SHOWN]
        common = {group for group in found if commonest and len(group) >= commonest[-1]}
        return {
            "first": [any(found[:1])] if groups else [],
            "main": [max(map(len, groups)) in map(len, found[:2])] if groups else [],
            "distinct": [len(common) / len(commonest)] if commonest else [],
            "purity": purity,
            "counted": counted,
            "declined": [] if groups else [not reasons],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['question']} | grounds of {sorted(map(len, case['reasons']), reverse=True)} people"
        for reason in reply["reasons"][:SHOWN]:
            verdict = f"of {len(group)}" if (group := _group_of(reason, case["reasons"])) else "wrong"
            yield f"  {verdict:9}{reason['label']} {reason['count']}  {one_line(reason['quotes'][0])}"


def _group_of(reason: Row, groups: list[list[str]]) -> frozenset[str]:
    """Of the labelled groups that hold its first quote, the one that holds most of its quotes. Empty if none does."""
    quoted = [said["document"] for said in reason["quotes"]]
    holding = [frozenset(group) for group in groups if quoted[0] in group]
    return max(holding, key=lambda group: len(group.intersection(quoted)), default=frozenset())
