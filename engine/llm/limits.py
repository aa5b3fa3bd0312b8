"""What naze has learned about a server, and how it finds that out. Neither involves any of the team's text.

Ollama cuts a long prompt and answers as if nothing had happened. The only sign is its count of the prompt's tokens, and
a low count may also come from a cache or a good tokenizer. But a server cuts every prompt to the same count. So when a
count looks like a cut, naze sends filler that is surely longer, and sees whether the same count comes back.
"""

import hashlib
import random
import string
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from engine.llm.server import Refused, Server, TooLong

REPLY_TOKENS = 400  # of the context are kept for the reply
_KEPT_FOR = 7 * 86_400  # seconds; the server may have been changed since
_FULL_PROMPT = 12_000  # tokens; more than most tokenizers need
_FEWEST_CUT = 500  # tokens; no context is smaller
_SPARSE = 0.2  # tokens a byte; most tokenizers need more
_DENSE = 0.5  # and few need more than this
_SLACK = 4  # tokens that a server keeps from the start of a prompt, or leaves free
_SAMPLE = "\n".join(
    f"P{at}: [{at}1] 来週の打ち合わせは、資料の準備が間に合わないので延期しませんか? [{at}2] 承知しました、確認します!"
    for at in range(1, 7)
)


class Limits(BaseModel, frozen=True):
    server: str = ""  # a hash of its address and model
    since: float = 0
    refused: frozenset[str] = frozenset()  # options
    room: int | None = None  # bytes of a prompt
    context: int | None = None  # tokens
    cut_to: int | None = None  # the count of tokens that a cut prompt gets
    whole_below: int = 0  # a smaller count was seen not to be a cut


class Memory:
    """Kept in a file, if there is one, so that each command starts from what the others learned."""

    def __init__(self, server: Server, file: Path | None) -> None:
        self._server = hashlib.sha256(f"{server.url} {server.model}".encode()).hexdigest()[:16]
        self._file, self._limits = file, Limits()

    def recall(self) -> Limits:
        if self._file:
            with suppress(OSError, ValidationError):
                saved = Limits.model_validate_json(self._file.read_bytes())
                if saved.server == self._server and saved.since > self._limits.since:
                    self._limits = saved
        return self._limits if time.time() - self._limits.since < _KEPT_FOR else Limits()

    def learn(self, **found: Any) -> None:
        self._keep(self.recall().model_copy(update=found))

    def forget(self) -> None:
        self._keep(Limits())

    def _keep(self, limits: Limits) -> None:
        self._limits = limits.model_copy(update={"server": self._server, "since": time.time()})
        if self._file:
            with suppress(OSError):  # the process still remembers
                self._file.write_text(self._limits.model_dump_json(), encoding="utf-8")


async def check_whole(server: Server, memory: Memory, size: int, tokens: int) -> None:
    """Raises TooLong if a prompt of `size` bytes, of which the server read `tokens`, was cut."""
    limits = memory.recall()
    if not _is_at(tokens, limits.cut_to) and _looks_cut(size, tokens, limits):
        await _probe(server, memory, 5 * tokens // 2)  # a cut keeps at least half of the context
    if _is_at(tokens, memory.recall().cut_to):
        raise TooLong(_context_of(tokens))


async def measure(server: Server, memory: Memory) -> None:
    """Learn afresh whether the server cuts, without waiting for its answer to a cut prompt, which may ramble."""
    memory.forget()
    await _probe(server, memory, _FULL_PROMPT)
    if cut_to := memory.recall().cut_to:
        await _learn_room(server, memory, _context_of(cut_to))


async def shrink(server: Server, memory: Memory, size: int, context: int | None) -> int:
    """The room in bytes for the next try, after a prompt of `size` bytes did not fit."""
    limits = memory.recall()
    if context and not (limits.context and abs(context - limits.context) <= _SLACK):
        return min(await _learn_room(server, memory, context), size * 9 // 10)
    room = size * 3 // 4 if context else size // 2
    # A prompt far below the known room was unusually dense, or met the count of a cut by chance.
    if context and not (limits.room and size < limits.room * 3 // 4):
        memory.learn(room=room)
    return room


async def _learn_room(server: Server, memory: Memory, context: int) -> int:
    sampled = await _count(server, _SAMPLE) / len(_SAMPLE.encode())
    room = int((context - REPLY_TOKENS) / (sampled if sampled > _SPARSE / 2 else _DENSE))
    memory.learn(room=room, context=context)
    return room


async def _probe(server: Server, memory: Memory, letters: int) -> None:
    """Each letter is at least a token in any tokenizer, and random ones are in no cache."""
    counted = await _count(server, " ".join(random.choices(string.ascii_lowercase, k=letters)))
    cut = {"cut_to": counted} if _FEWEST_CUT <= counted < letters else {}
    memory.learn(whole_below=max(memory.recall().whole_below, letters // 2), **cut)


def _context_of(cut_to: int) -> int:
    """Newer versions of Ollama keep half of the context, and two or three tokens more."""
    context = _round_near(cut_to) or cut_to
    return 2 * context if cut_to > context else context


def _looks_cut(size: int, tokens: int, limits: Limits) -> bool:
    """The usual contexts are always checked, since the operator may have made the server's smaller."""
    near = _round_near(tokens)
    is_usual = near is not None and near.bit_count() == 1
    is_odd = tokens >= limits.whole_below and (near is not None or tokens < _SPARSE * size)
    return tokens >= _FEWEST_CUT and (is_usual or is_odd)


def _round_near(tokens: int) -> int | None:
    return next((near for step in (512, 250) if _is_at(tokens, near := round(tokens / step) * step)), None)


def _is_at(tokens: int, mark: int | None) -> bool:
    return bool(mark and abs(tokens - mark) <= _SLACK)


async def _count(server: Server, text: str) -> int:
    """Zero if the server does not say, or refuses. One that refuses a long prompt does not cut."""
    try:
        return (await server.complete(text, {"max_tokens": 1})).tokens_read
    except (Refused, TooLong):
        return 0
