"""One request to a server that speaks OpenAI's chat completions. Neither the prompt nor the key is ever logged."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Annotated, Any

import aiohttp
from pydantic import BaseModel, Field, StrictInt, ValidationError
from yarl import URL

from engine.why.judge.ruling import LONGEST_LABEL, JudgeFailed

_LARGEST_REPLY = 1 << 20  # bytes
_MOST_REASONS, _MOST_SENTENCES, _MOST_AGAINST = 8, 200, 3


def _response_format(sentences: int, *, is_bounded: bool) -> dict[str, Any]:
    """Objects are closed, with every key required, as OpenAI's strict mode asks. Bounds stop rambling."""

    def node(kind: str, bounds: dict[str, int], **parts: Any) -> dict[str, Any]:
        return {"type": kind, **parts, **(bounds if is_bounded else {})}

    def closed(**properties: Any) -> dict[str, Any]:
        return node("object", {}, properties=properties, required=list(properties), additionalProperties=False)

    def listed(items: dict[str, Any], most: int) -> dict[str, Any]:
        return node("array", {"maxItems": min(most, sentences)}, items=items)

    number = node("integer", {"minimum": 1, "maximum": sentences})
    reason = closed(sentences=listed(number, _MOST_SENTENCES), label=node("string", {"maxLength": LONGEST_LABEL}))
    schema = closed(reasons=listed(reason, _MOST_REASONS), against=listed(number, _MOST_AGAINST))
    return {"type": "json_schema", "json_schema": {"name": "grounds", "strict": True, "schema": schema}}


class Ground(BaseModel):
    sentences: list[StrictInt]
    label: str | None = None


class Verdict(BaseModel):
    reasons: list[Ground]
    against: list[StrictInt] | None = None


class _Message(BaseModel):
    content: str


class _Choice(BaseModel):
    message: _Message


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]


def _unwrapped(message: _Message) -> str:
    """A server that does not enforce the schema passes on the model's thoughts, or a code fence."""
    answer = message.content.rpartition("</think>")[2]
    return answer[answer.find("{") : answer.rfind("}") + 1]


@dataclass(frozen=True)
class Judge:
    url: str  # ends in /v1
    model: str
    key: str = field(repr=False)
    seconds: float

    def verdict(self, instructions: str, case: str, sentences: int) -> Verdict:
        """On a case with that many sentences. Call it off the event loop."""
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": case}],
        }
        try:
            body = asyncio.run(self._in_time(request, sentences))
            return Verdict.model_validate_json(_unwrapped(_Completion.model_validate_json(body).choices[0].message))
        except TimeoutError:
            raise JudgeFailed(f"The LLM did not answer within {self.seconds:g} seconds.") from None
        except aiohttp.ClientError as error:
            raise JudgeFailed(f"The LLM could not be reached ({type(error).__name__}).") from None
        except ValidationError:
            raise JudgeFailed("The LLM's reply was not the JSON that naze asked for.") from None

    async def _in_time(self, request: dict[str, Any], sentences: int) -> bytes:
        async with asyncio.timeout(self.seconds):
            return await self._completed(request, sentences)

    async def _completed(self, request: dict[str, Any], sentences: int) -> bytes:
        bounded, plain = (_response_format(sentences, is_bounded=is_bounded) for is_bounded in (True, False))
        status, body = await self._post(request | {"response_format": bounded, "temperature": 0})
        if status in (400, 422):  # reasoning models take no temperature, and some services no bounds
            status, body = await self._post(request | {"response_format": plain})
        if status != 200:
            raise JudgeFailed(f"The LLM answered with HTTP {status}.")
        return body

    async def _post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        base = URL(self.url)
        address = base.with_path(base.path.rstrip("/") + "/chat/completions").with_query(base.query)
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        data = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        # Plain HTTP stays off any proxy, and a redirect is not followed: either would hand the text to someone else.
        async with (
            aiohttp.ClientSession(trust_env=base.scheme == "https", timeout=aiohttp.ClientTimeout()) as session,
            session.post(address, data=data, headers=headers, allow_redirects=False) as response,
        ):
            body = b""
            while len(body) < _LARGEST_REPLY and (part := await response.content.readany()):
                body += part
            return response.status, body
