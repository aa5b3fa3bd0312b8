"""What a job is given."""

from dataclasses import dataclass

from bot.commands.types import Ask
from bot.settings import Settings
from bot.views.formatting import Formatter
from engine.store.privacy.audience import Audience
from engine.store.store import Store


@dataclass(frozen=True)
class Task:
    ask: Ask
    audience: Audience
    store: Store
    settings: Settings
    formatter: Formatter
