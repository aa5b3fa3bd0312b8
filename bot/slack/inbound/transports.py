"""The two ways in from Slack: a socket, and signed HTTP."""

import contextlib
import json
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiohttp import WSMessage, web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.settings import Settings
from bot.slack.api import Json
from bot.slack.sockets import ATTEMPT_SECONDS, Socket
from engine.errors import NazeError


async def connect(app: AsyncApp, socket: Socket, on_gap: Callable[[bool], None]) -> None:
    """The socket reconnects by itself. Each time it does, `on_gap` is told whether the gap was brief."""
    greetings, refreshed = 0, -math.inf

    async def dispatch(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        start = time.time()
        response = await run_async_bolt_app(app, request)
        with suppress(ConnectionResetError):  # the socket closed first, so Slack will send it again
            await send_async_response(client, request, response, start)

    async def notice_gaps(_client: object, message: Json, _raw: str | None) -> None:
        nonlocal greetings, refreshed
        if message.get("type") == "hello":
            if greetings:
                on_gap(time.monotonic() - refreshed < ATTEMPT_SECONDS)
            greetings, refreshed = greetings + 1, -math.inf

    async def notice_refresh(frame: WSMessage) -> None:
        nonlocal refreshed
        if '"disconnect"' in frame.data[:200] and json.loads(frame.data).get("type") == "disconnect":
            refreshed = time.monotonic()

    socket.socket_mode_request_listeners.append(dispatch)
    socket.message_listeners.append(notice_gaps)
    socket.on_message_listeners.append(notice_refresh)
    await socket.open()


def slack_route(app: AsyncApp, settings: Settings) -> web.RouteDef:
    if not settings.signing_secret:
        raise NazeError(
            "SLACK_SIGNING_SECRET is not set, and --http needs it. Copy it from the app's Basic Information page."
        )
    verifier = SignatureVerifier(settings.signing_secret.get_secret_value())

    async def receive(request: web.Request) -> web.Response:
        # Checked here first, since Bolt parses a stranger's body before it looks at the signature.
        try:
            is_signed = verifier.is_valid_request(await request.read(), dict(request.headers))
        except (ValueError, TypeError, OverflowError):
            is_signed = False
        if not is_signed:
            return web.Response(status=401)
        return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))

    return web.post("/slack/events", receive)


@contextlib.asynccontextmanager
async def listening(host: str, port: int, routes: list[web.RouteDef]) -> AsyncIterator[int]:
    """Yields the port, which the system chooses if given 0."""
    site = web.Application()
    site.add_routes(routes)
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise NazeError(
                f"Cannot listen on {host}:{port}: {error.strerror}. If no other naze is running, choose another --port."
            ) from error
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
