"""Ask the LLM one thing, within one deadline, in a form and at a size that its server takes."""

import asyncio
import re
import time
from collections.abc import Awaitable, Iterable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from engine.llm import LLMFailed
from engine.llm.limits import REPLY_TOKENS, Memory, check_whole, measure, shrink
from engine.llm.prompt import Item, Prompt, prompt_of, sendable
from engine.llm.results import Result, Task
from engine.llm.server import Completion, Refused, Server, TooLong

_Done = TypeVar("_Done")
# The options that a server may refuse, in the order of giving them up, with the words by which an error names each.
_OPTIONS = {
    "reasoning_effort": "reasoning|think",
    "bounds": "max_?items|max_?length|'(?:minimum|maximum)'|too many states",
    "temperature": "temperature",
    "response_format": "response_format|json_schema",
}


class Consultation(NamedTuple, Generic[Result]):
    result: Result
    sent: int  # items
    tokens: int  # of the prompt; zero if the server does not say
    seconds: float  # of the request that was answered


class LLM:
    def __init__(self, url: str, model: str, key: str, seconds: float, memory: Path | None = None) -> None:
        """`memory` is a file for what is learned about the server."""
        self._server, self.seconds = Server(url, model, key), seconds
        self.memory = Memory(self._server, memory)

    def ask(self, task: Task[Result], question: str = "", items: Iterable[Item] | None = None) -> Result:
        """Items come best first, and as many are sent as fit. Raises LLMFailed. Call it off the event loop."""
        return self.consult(task, question, items, self.seconds).result

    def consult(
        self, task: Task[Result], question: str, items: Iterable[Item] | None, seconds: float
    ) -> Consultation[Result]:
        """As `ask`, with its own deadline, and with measurements."""
        allowed = sendable(items or ())
        if items is not None and not allowed:
            raise LLMFailed("None of the text could be sent to the LLM.")
        return _within(seconds, self._answered(task, question, allowed))

    def measure(self, seconds: float) -> None:
        """Forget what was learned, and find out whether the server cuts long prompts."""
        _within(seconds, measure(self._server, self.memory))

    async def _answered(self, task: Task[Result], question: str, items: list[Item]) -> Consultation[Result]:
        """Each turn of the loop gives up an option or some room, so it ends."""
        limits = self.memory.recall()
        room, refused, is_guessed = limits.room, limits.refused, False
        while True:
            prompt, started = prompt_of(task.wording(), question, items, room), time.monotonic()
            try:
                reply = await self._server.complete(prompt.text, _options(task, prompt, refused))
                taken = time.monotonic() - started
                await self._check(prompt, reply)
            except TooLong as fault:
                room = await shrink(self._server, self.memory, prompt.size, fault.context)
                is_guessed = not fault.context
            except Refused as fault:
                refused = await self._negotiate(task, prompt, refused, fault)
            else:
                if is_guessed:  # only now, since a server that is failing may refuse every size
                    self.memory.learn(room=room)
                result = task.read(reply.text, question, prompt.items)
                return Consultation(result, len(prompt.items), reply.tokens_read, taken)

    async def _check(self, prompt: Prompt, reply: Completion) -> None:
        await check_whole(self._server, self.memory, prompt.size, reply.tokens_read)
        limits, total = self.memory.recall(), reply.tokens_read + reply.tokens_written
        # A server that cuts also drops the prompt's start when the reply fills the context.
        has_shifted = bool(limits.cut_to and limits.context and total > limits.context)
        if (reply.is_unfinished or has_shifted) and reply.tokens_read and reply.tokens_written < REPLY_TOKENS:
            raise TooLong(limits.context if has_shifted else total)
        if reply.is_unfinished or has_shifted:
            raise LLMFailed("The LLM ran out of tokens before it finished. Raise its context, or use a better model.")

    async def _negotiate(
        self, task: Task[Any], prompt: Prompt, before: frozenset[str], fault: Refused
    ) -> frozenset[str]:
        """The options that the server refuses. They are tried on a prompt with none of the team's text."""
        refused = before
        while True:
            try:
                await self._server.complete("Reply with the shortest JSON.", _options(task, prompt, refused))
                break
            except Refused as refusal:
                if not (left := [option for option in _OPTIONS if option not in refused]):
                    raise fault from None
                refused |= {next((option for option in left if re.search(_OPTIONS[option], refusal.said)), left[0])}
        if refused == before:  # the options were not the cause
            raise fault
        self.memory.learn(refused=refused)
        return refused


def _within(seconds: float, work: Awaitable[_Done]) -> _Done:
    async def timed() -> _Done:
        async with asyncio.timeout(seconds):
            return await work

    try:
        return asyncio.run(timed())
    except TimeoutError:
        raise LLMFailed(f"The LLM did not answer within {seconds:g} seconds. Check NAZE_LLM_SECONDS.") from None


def _options(task: Task[Any], prompt: Prompt, refused: frozenset[str]) -> dict[str, Any]:
    schema = task.schema(len(prompt.items), is_bounded="bounds" not in refused)
    options = {
        "temperature": 0,
        "reasoning_effort": "none",  # thoughts would use up the deadline, and a small context
        "response_format": {"type": "json_schema", "json_schema": {"name": "choice", "strict": True, "schema": schema}},
    }
    return {name: value for name, value in options.items() if name not in refused}
