"""Slack's Web API: clients with the right retries, paging, and what its errors mean."""

import contextlib
import json
from collections.abc import AsyncIterator
from typing import Any, Literal, NamedTuple, TypeGuard

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
    AsyncServerErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.settings import Settings
from engine.errors import NazeError
from engine.sources.web.network import certificate_fault, proxy_for, tls_context

Json = dict[str, Any]
FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError, OSError)
BAD_TOKEN = frozenset({"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"})
_RATE_LIMITS = frozenset({"ratelimited", "rate_limited"})
_PASSING = BAD_TOKEN | _RATE_LIMITS | {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_TIMEOUT = 20
_APP_TOKEN_ADVICE = "Under Basic Information, make an app-level token with the scope connections:write."
SCOPES = frozenset(
    "app_mentions:read channels:history channels:read groups:history groups:read im:history im:read im:write "
    "chat:write commands files:write reactions:read team.billing:read users:read".split()
)


class Identity(NamedTuple):
    team: str
    user: str
    bot: str
    url: str
    scopes: frozenset[str] | None  # None if Slack did not list them


class _RateLimitHandler(AsyncRateLimitErrorRetryHandler):
    async def _can_retry_async(self, *, response: Any = None, **_: Any) -> bool:
        return response is not None and _is_rate_limit(response.status_code, response.body)


class Api:
    def __init__(self, settings: Settings, session: aiohttp.ClientSession) -> None:
        if not settings.bot_token:
            raise NazeError(
                "SLACK_BOT_TOKEN is not set. Copy the Bot User OAuth Token from the app's OAuth & Permissions page."
            )
        self.session = session
        self._app_token = settings.app_token
        token, url = settings.bot_token.get_secret_value(), str(settings.slack_api_url).rstrip("/") + "/"
        patient = _RateLimitHandler(max_retry_count=8)
        again = [AsyncConnectionErrorRetryHandler(), AsyncServerErrorRetryHandler(max_retry_count=2)]
        self.reader = AsyncWebClient(token, url, _TIMEOUT, session=session, retry_handlers=[patient, *again])
        # A reply is never sent again as it was: it may have gone through, or its readers may have changed meanwhile.
        self.poster = AsyncWebClient(token, url, _TIMEOUT, session=session, retry_handlers=[])
        self.reader.proxy = self.poster.proxy = proxy_for(url)  # the SDK's own choice ignores NO_PROXY
        self.reader.ssl = tls_context()  # for the socket, which has a session of its own

    @property
    def app_token(self) -> str:
        if not self._app_token:
            raise NazeError(f"SLACK_APP_TOKEN is not set. {_APP_TOKEN_ADVICE}")
        return self._app_token.get_secret_value()

    async def call(self, method: str, **arguments: Any) -> Json:
        response = await self.reader.api_call(method, http_verb="GET", params=arguments)
        return dict(response.data) if isinstance(response.data, dict) else {}

    async def pages(self, method: str, **arguments: Any) -> AsyncIterator[Json]:
        cursor = None
        while True:
            page = await self.call(method, limit=999, cursor=cursor, **arguments)
            yield page
            if not (cursor := next_cursor(page)):
                return

    async def listed(self, method: str, field: str, **arguments: Any) -> list[Any]:
        return [item async for page in self.pages(method, **arguments) for item in page[field]]

    async def own_channels(self) -> list[Json]:
        return await self.listed("users.conversations", "channels", types="public_channel,private_channel")

    async def respond(self, url: str, message: Json) -> None:
        await self._post(url, json=message)

    async def upload(self, content: bytes, name: str, title: str, alt_text: str, channel: str, thread: str) -> None:
        """The SDK's `files_upload_v2` would not tell a rate limit on the file itself from a refusal."""
        place = await self.poster.files_getUploadURLExternal(filename=name, length=len(content), alt_txt=alt_text)
        await self._post(place["upload_url"], data=content)
        await self.poster.files_completeUploadExternal(
            files=[{"id": place["file_id"], "title": title}], channel_id=channel, thread_ts=thread or None
        )

    async def _post(self, url: str, **content: Any) -> None:
        """To a URL that Slack gave out. Fails as the Web API does: it too may send an error with HTTP 200."""
        async with self.session.post(url, proxy=proxy_for(url), **content) as response:
            body = await response.read()
        data = {"ok": response.status == 200}
        with contextlib.suppress(ValueError, TypeError):  # a success may be plain text
            data |= json.loads(body)
        AsyncSlackResponse(
            client=self.poster,
            http_verb="POST",
            api_url="a URL from Slack",
            req_args={},
            data=data,
            headers={name.title(): value for name, value in response.headers.items()},
            status_code=response.status,
        ).validate()  # type: ignore[no-untyped-call]

    async def block_faults(self, kind: Literal["blocks", "view"], payload: object) -> list[str]:
        """What Slack finds wrong with it. Sent as a form: the SDK's own method would put it all in the URL."""
        try:
            await self.reader.api_call("blocks.validate", data={kind: json.dumps(payload)})
        except SlackApiError as error:
            if error_name(error) != f"invalid_{kind}":
                raise
            faults = error.response.get("errors") or ()
            return [f"{fault.get('message')} at {fault.get('pointer')}" for fault in faults] or [error_name(error)]
        return []

    async def identify(self) -> Identity:
        try:
            response = await self.reader.auth_test()
        except FAILURES as error:
            advice = "Copy it again from the app's OAuth & Permissions page."
            raise _explained(error, "SLACK_BOT_TOKEN", advice) from error
        if not response.get("bot_id"):
            raise NazeError("SLACK_BOT_TOKEN is not a bot's token. Use the one that starts with xoxb-.")
        scopes = {name.lower(): value for name, value in response.headers.items()}.get("x-oauth-scopes")
        granted = frozenset(scope.strip() for scope in scopes.split(",")) if scopes is not None else None
        return Identity(response["team_id"], response["user_id"], response["bot_id"], response["url"], granted)

    async def open_socket_url(self) -> str:
        try:
            return str((await self.reader.apps_connections_open(app_token=self.app_token))["url"])
        except FAILURES as error:
            raise _explained(error, "SLACK_APP_TOKEN", _APP_TOKEN_ADVICE) from error


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=tls_context()), timeout=aiohttp.ClientTimeout(total=_TIMEOUT)
    )


def next_cursor(page: Json) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def error_name(error: BaseException) -> str:
    """Safe to log: an exception's own message may quote a payload."""
    response: Any = error.response if isinstance(error, SlackApiError) else None
    if isinstance(data := getattr(response, "data", None), dict) and data.get("error"):
        return str(data["error"])
    if certificate_fault(error):
        return "untrusted certificate"
    return f"HTTP {status}" if (status := _status(response) or _status(error)) else type(error).__name__


def is_passing(error: BaseException) -> bool:
    """Whether the same call may work later, if need be with a new token."""
    if not isinstance(error, SlackApiError):
        return True
    return _status(error.response) != 200 or error_name(error) in _PASSING or error_name(error).startswith("HTTP")


def retry_after(error: BaseException) -> float:
    """The seconds that Slack asks a caller to wait, or 0."""
    return float(error.response.headers.get("Retry-After", 1)) if is_rate_limited(error) else 0


def is_rate_limited(error: BaseException) -> TypeGuard[SlackApiError]:
    return isinstance(error, SlackApiError) and _is_rate_limit(
        _status(error.response), getattr(error.response, "data", None)
    )


def _is_rate_limit(status: int | None, body: object) -> bool:
    """Slack says so with HTTP 429, or with an error in an HTTP 200."""
    return status == 429 or (isinstance(body, dict) and body.get("error") in _RATE_LIMITS)


def _status(response: object) -> int | None:
    return getattr(response, "status_code", None) or getattr(response, "status", None)


def _explained(error: BaseException, setting: str, advice: str) -> NazeError:
    if fault := certificate_fault(error):
        return NazeError(fault)
    name = error_name(error)
    if is_passing(error) and name not in BAD_TOKEN:
        return NazeError(f"Cannot reach Slack ({name}). Check the network, any proxy, and NAZE_SLACK_API_URL.")
    return NazeError(f"Slack refused {setting} ({name}). {advice}")
