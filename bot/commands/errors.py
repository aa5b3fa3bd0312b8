"""Why what a member typed is no command."""

from enum import Enum, auto


class ParseProblem(Enum):
    QUESTION = auto()
    SCHEDULE = auto()
    PERIOD = auto()
    CHANNEL = auto()
    TOO_LONG = auto()


class ParseError(Exception):
    def __init__(self, problem: ParseProblem) -> None:
        super().__init__(problem)
        self.problem = problem
