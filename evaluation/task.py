"""What every task has: cases, naze's replies, a baseline's replies of the same shape, and one way to mark both."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from evaluation.command import Naze
from evaluation.data import Data, EvaluationError, Row
from evaluation.figures import Figure, Marks, Statistic, estimate, mean


class Task(ABC):
    statistics: ClassVar[Mapping[str, Statistic]] = {}  # for the figures that are not means

    def __init__(self, data: Data, naze: Naze, part: str = "", only: Collection[str] | None = None) -> None:
        self.data, self.naze, self.part = data, naze, part
        self.cases = [case for case in self.load() if only is None or case_name(case) in only]
        if not self.cases:
            raise EvaluationError("--only names none of its cases.")

    @abstractmethod
    def load(self) -> list[Row]:
        """The cases, with the text that their ids and offsets point to."""

    @abstractmethod
    def run(self) -> list[Row]:
        """naze's reply to each case."""

    @abstractmethod
    def baseline(self) -> list[Row]:
        """The baseline's reply to each case."""

    @abstractmethod
    def mark(self, case: Row, reply: Row) -> Marks:
        """It names every figure of the task, in the order in which they are printed."""

    @abstractmethod
    def show(self, case: Row, reply: Row) -> Iterator[str]:
        """Lines that set the reply beside its labels."""

    @cached_property
    def replies(self) -> list[Row]:
        return self.run()

    @property
    def questions(self) -> list[str]:
        return [case["question"] for case in self.cases]

    def figures(self, replies: list[Row]) -> dict[str, Figure]:
        marks = [self.mark(case, reply) for case, reply in zip(self.cases, replies, strict=True)]
        return {name: estimate([own[name] for own in marks], self.statistics.get(name, mean)) for name in marks[0]}


def case_name(case: Row) -> str:
    return str(case.get("question") or case.get("id"))
