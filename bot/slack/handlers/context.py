"""What a handler is, and what it is given besides its command."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.requests.types import Command
from bot.slack.access import Readers
from bot.slack.context import AppContext
from bot.slack.replies.entries import Destination
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.formatting import Formatter
from bot.views.slack.blocks import Reply
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Utterance

_Command = TypeVar("_Command", bound=Command)


@dataclass(frozen=True)
class HandlerContext:
    app: AppContext
    sync: Synchronizer
    to: Destination
    readers: Readers
    formatter: Formatter
    settled: Callable[[], Awaitable[None]]  # waits until the store shows every deletion and edit so far
    screen: Callable[[Sequence[Utterance]], list[Utterance]] = (
        lambda _: []
    )  # for the judge, which gets nothing outside `checked`

    @property
    def store(self) -> Store:
        return self.app.store

    @property
    def audience(self) -> Audience:
        return self.readers.audience


# It may run again, after a failure or if its readers change meanwhile. With None, nothing is posted.
Handler = Callable[[_Command, HandlerContext], Awaitable[Reply | None]]
