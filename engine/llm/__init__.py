"""The team's own LLM, which only chooses among numbered items. This package knows no job.

A job writes a `Task` with its instructions and its result's type (`results`), lists its `Item`s (`prompt`), and calls
`LLM.ask` (`client`) inside `with_fallback`. Only `client` and `server` load aiohttp, so a job imports `LLM` for type
checking alone.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from engine.errors import NazeError

if TYPE_CHECKING:
    from engine.llm.client import LLM

_Choice = TypeVar("_Choice")


class LLMFailed(NazeError):
    """Its message names the cause, and holds no text that was sent or received."""


def with_fallback(
    llm: "LLM | None", by_llm: "Callable[[LLM], _Choice]", built_in: Callable[[], _Choice]
) -> tuple[_Choice, bool, str]:
    """The choice, whether the LLM made it, and the LLM's fault if it failed."""
    if not llm:
        return built_in(), False, ""
    try:
        return by_llm(llm), True, ""
    except LLMFailed as fault:
        return built_in(), False, str(fault)
