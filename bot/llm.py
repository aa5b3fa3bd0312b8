"""The team's LLM, for the jobs that the settings let use it."""

from typing import TYPE_CHECKING

from bot.settings import Settings

if TYPE_CHECKING:
    from engine.why.judge.client import Judge


def llm_for(settings: Settings, job: str) -> "Judge | None":
    if not settings.llm_url or job != "why":
        return None
    from engine.why.judge.client import Judge

    return Judge(str(settings.llm_url), settings.llm_model, settings.llm_key.get_secret_value(), settings.llm_seconds)
