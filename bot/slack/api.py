"""Slack's Web API: clients with the right retries, paging, and what its errors mean."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
    AsyncServerErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient

from bot.settings import Settings
from engine.errors import NazeError

Json = dict[str, Any]
FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError, OSError)
BAD_TOKEN = frozenset({"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"})
_PASSING = BAD_TOKEN | {
    "ratelimited",
    "rate_limited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
}
_TIMEOUT = 20
SCOPES = frozenset(
    "app_mentions:read channels:history channels:read groups:history groups:read im:history im:read im:write "
    "chat:write commands files:write reactions:read users:read".split()
)


class Identity(NamedTuple):
    team: str
    user: str
    bot: str
    url: str
    scopes: frozenset[str] | None  # None if Slack did not list them


class Api:
    def __init__(self, settings: Settings, session: aiohttp.ClientSession) -> None:
        if not settings.bot_token:
            raise NazeError(
                "SLACK_BOT_TOKEN is not set. Copy the Bot User OAuth Token from the app's OAuth & Permissions page."
            )
        self.session = session
        token, url = settings.bot_token.get_secret_value(), str(settings.slack_api_url).rstrip("/") + "/"
        patient = AsyncRateLimitErrorRetryHandler(max_retry_count=8)
        again = [AsyncConnectionErrorRetryHandler(), AsyncServerErrorRetryHandler(max_retry_count=2)]
        self.reader = AsyncWebClient(token, url, _TIMEOUT, session=session, retry_handlers=[patient, *again])
        # A reply is never sent again as it was: it may have gone through, or its readers may have changed meanwhile.
        self.poster = AsyncWebClient(token, url, _TIMEOUT, session=session, retry_handlers=[])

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

    async def open_socket_url(self, settings: Settings) -> str:
        """Checked before connecting, since the SDK retries a bad app token for ever."""
        advice = "Under Basic Information, make an app-level token with the scope connections:write."
        if not settings.app_token:
            raise NazeError(f"SLACK_APP_TOKEN is not set. {advice}")
        try:
            return str(
                (await self.reader.apps_connections_open(app_token=settings.app_token.get_secret_value()))["url"]
            )
        except FAILURES as error:
            raise _explained(error, "SLACK_APP_TOKEN", advice) from error


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT))


def next_cursor(page: Json) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def error_name(error: BaseException) -> str:
    """Safe to log: an exception's own message may quote a payload."""
    response: Any = error.response if isinstance(error, SlackApiError) else None
    if isinstance(data := getattr(response, "data", None), dict) and data.get("error"):
        return str(data["error"])
    return f"HTTP {status}" if (status := _status(response)) else type(error).__name__


def is_passing(error: BaseException) -> bool:
    """Whether the same call may work later, if need be with a new token."""
    if not isinstance(error, SlackApiError):
        return True
    return _status(error.response) != 200 or error_name(error) in _PASSING or error_name(error).startswith("HTTP")


def retry_after(error: BaseException) -> float:
    """The seconds that Slack asks a caller to wait, or 0."""
    if isinstance(error, SlackApiError) and _status(error.response) == 429:
        return float(error.response.headers.get("Retry-After", 1))
    return 0


def _status(response: object) -> int | None:
    return getattr(response, "status_code", None) or getattr(response, "status", None)


def _explained(error: BaseException, setting: str, advice: str) -> NazeError:
    name = error_name(error)
    if is_passing(error) and name not in BAD_TOKEN:
        return NazeError(f"Cannot reach Slack ({name}). Check the network, any proxy, and NAZE_SLACK_API_URL.")
    return NazeError(f"Slack refused {setting} ({name}). {advice}")
