"""The three steps that every job has: gather, choose and show."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from bot.llm import llm_for
from bot.requests.types import ScopedCommand, uses_web
from bot.search import library_of
from bot.settings import Settings
from bot.views.formatting import Formatter
from bot.views.slack.blocks import Reply
from engine.search.library import Library
from engine.search.question import Question
from engine.search.respelling import respelled
from engine.search.search import WidenedLibrary
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance

_Command = TypeVar("_Command", bound=ScopedCommand)
_Gathered = TypeVar("_Gathered")
_Choice = TypeVar("_Choice")


@dataclass(frozen=True)
class JobContext:
    settings: Settings
    store: Store
    audience: Audience
    formatter: Formatter
    draws: bool = True  # false where nobody would see a picture
    suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other words for some of the question's


@dataclass(frozen=True)
class Job(ABC, Generic[_Command, _Gathered, _Choice]):
    """One command, carried out for one audience. Its steps block, and write nothing, so they can be run again."""

    name: ClassVar[str]  # as in NAZE_LLM_FOR and the JSON of `naze ask`
    command: _Command
    context: JobContext

    @abstractmethod
    def gather(self) -> _Gathered:
        """Read the talk that may matter."""

    def for_llm(self, gathered: _Gathered) -> list[Utterance]:
        """The messages that `choose` would send to an LLM, best first, so that the caller can confirm them."""
        return []

    @abstractmethod
    def choose(self, gathered: _Gathered, withheld: Collection[str]) -> _Choice:
        """Pick from it. No message whose `document` is `withheld` goes to an LLM."""

    @abstractmethod
    def show(self, choice: _Choice) -> Reply | None:
        """Word the choice. With None, nothing is posted."""

    @property
    def uses_llm(self) -> bool:
        return llm_for(self.context.settings, self.name) is not None

    @property
    def waits_on_a_server(self) -> bool:
        return self.uses_llm or uses_web(self.command)

    def respelled(self, words: str) -> str:
        """As they are searched for, so that the asker can see a wrong guess."""
        return respelled(self.library(), Question(words, "")).object

    def library(self) -> Library:
        """The stores, narrowed to the command's channels and period."""
        command, context = self.command, self.context
        audience = context.audience.within(frozenset(command.channels)) if command.channels else context.audience
        library = library_of(context.store, context.settings, audience, command.period)
        return WidenedLibrary(**vars(library), suggestions=context.suggestions) if context.suggestions else library
