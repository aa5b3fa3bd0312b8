"""Commands that leave their subject to the context, as なんで? and それ誰が決めたの do. Their object is empty."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeGuard

from bot.requests.claim import last_claim
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.pointing import referents
from bot.requests.types import Command, ImpressionsCommand, SearchCommand, WhyCommand
from engine.text.conversation import Conversation

AboutSomething = WhyCommand | ImpressionsCommand | SearchCommand


def lacks_subject(command: Command) -> TypeGuard[AboutSomething]:
    return isinstance(command, AboutSomething) and not command.object


def about(command: AboutSomething, subject: str) -> AboutSomething:
    if isinstance(command, WhyCommand):
        return replace(command, object=subject, typed="")  # a judge would not know what それ was
    return replace(command, object=subject)


def readings(command: AboutSomething, talk: Conversation, members: Iterable[str]) -> list[AboutSomething]:
    """What it may mean after this talk, likeliest first."""
    subjects = referents(talk, members, besides=_predicate(command)) if talk.utterances else []
    if subjects and isinstance(command, WhyCommand) and not command.impression:
        first, impression = last_claim(talk, subjects)
        subjects = [first, *(other for other in subjects if other not in first + impression)]
        command = replace(command, impression=impression)
    return [about(command, subject) for subject in subjects]


def without_context(command: AboutSomething) -> AboutSomething:
    """なぜ延期したの can still be searched for. Raises ParseError."""
    if isinstance(command, WhyCommand) and command.impression and command.typed:
        return replace(command, object=command.impression, impression="")
    if isinstance(command, SearchCommand) and command.detail:
        return replace(command, object=command.detail, detail="")
    raise ParseError(ParseProblem.SUBJECT, meant=type(command))


def _predicate(command: AboutSomething) -> str:
    if isinstance(command, WhyCommand):
        return command.impression
    return command.detail if isinstance(command, SearchCommand) else ""
