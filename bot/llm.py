"""The team's LLM, for the jobs that the settings let use it."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot.settings import Settings

if TYPE_CHECKING:
    from engine.llm.client import LLM


# The jobs that ask the LLM.
_SENT = {
    "why": "why-questions with the text that may answer them",
    "answer": "other questions with the text that may answer them",
    "impressions": "the names of things with the talk about them",
    "flow": "the threads and the talk that it is asked to chart or sum up",
    "digest": "excerpts of the talk that a digest covers",
    "requests": "messages to naze other than its short commands",
}


def sent_to_llm(settings: Settings) -> list[str]:
    return [_SENT[job] for job in jobs_with_llm(settings)]


def jobs_with_llm(settings: Settings) -> list[str]:
    return [job for job in _SENT if settings.llm_url and job in settings.llm_for]


def llm_for(settings: Settings, job: str) -> "LLM | None":
    if not settings.llm_url or job not in settings.llm_for:
        return None
    key = settings.llm_key.get_secret_value()
    return _llm(str(settings.llm_url), settings.llm_model, key, settings.llm_seconds, settings.data / "llm.json")


@cache
def _llm(url: str, model: str, key: str, seconds: float, memory: Path) -> "LLM":
    """One for the process, so that it remembers the server even where the file cannot be written."""
    from engine.llm.client import LLM

    return LLM(url, model, key, seconds, memory)
