"""Why what a member typed is no command."""

from enum import Enum, auto

from bot.requests.types import Command


class ParseProblem(Enum):
    SUBJECT = auto()  # neither the message nor the talk says what it is about
    NOTHING_EARLIER = auto()  # a follow-up, with no answer to follow
    SCHEDULE = auto()
    PERIOD = auto()  # it does not exist
    UNREAD_PERIOD = auto()  # it may exist, but naze cannot tell its days
    CHANNEL = auto()
    TOO_LONG = auto()


class ParseError(Exception):
    def __init__(self, problem: ParseProblem, part: str = "", meant: type[Command] = Command) -> None:
        """`part` is what was not understood, and `meant` the command that it was part of."""
        super().__init__(problem)
        self.problem = problem
        self.part = part
        self.meant = meant
