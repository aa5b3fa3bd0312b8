"""One request to a server that speaks OpenAI's chat completions. Neither the prompt nor the key is ever logged."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Annotated, Any

import aiohttp
from pydantic import BaseModel, Field, StrictInt, ValidationError
from yarl import URL

from engine.evidence.judge.ruling import JudgeFailed

_LARGEST_REPLY = 1 << 20  # bytes
_NUMBERS = {"type": "array", "items": {"type": "integer"}}


def _object(**properties: Any) -> dict[str, Any]:
    """Closed, with every key required, as OpenAI's strict mode asks."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_SCHEMA = _object(
    reasons={"type": "array", "items": _object(sentences=_NUMBERS, label={"type": "string"})}, against=_NUMBERS
)


class Ground(BaseModel):
    sentences: list[StrictInt]
    label: str = ""


class Verdict(BaseModel):
    reasons: list[Ground]
    against: list[StrictInt] = []


class _Message(BaseModel):
    content: str


class _Choice(BaseModel):
    message: _Message


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]


@dataclass(frozen=True)
class Judge:
    url: str  # ends in /v1
    model: str
    key: str = field(repr=False)
    seconds: float

    def verdict(self, instructions: str, case: str) -> Verdict:
        """Call it off the event loop."""
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": case}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "grounds", "strict": True, "schema": _SCHEMA},
            },
        }
        try:
            body = asyncio.run(asyncio.wait_for(self._completed(request), self.seconds))
            return Verdict.model_validate_json(_Completion.model_validate_json(body).choices[0].message.content)
        except TimeoutError:
            raise JudgeFailed(f"The LLM did not answer within {self.seconds:g} seconds.") from None
        except aiohttp.ClientError as error:
            raise JudgeFailed(f"The LLM could not be reached ({type(error).__name__}).") from None
        except ValidationError:
            raise JudgeFailed("The LLM's reply was not the JSON that naze asked for.") from None

    async def _completed(self, request: dict[str, Any]) -> bytes:
        status, body = await self._post(request | {"temperature": 0})
        if status == 400 and b"temperature" in body:  # reasoning models take only their own
            status, body = await self._post(request)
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
