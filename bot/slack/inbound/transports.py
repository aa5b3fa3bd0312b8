"""The two ways in from Slack: a socket, and signed HTTP."""

import contextlib
import json
from collections.abc import AsyncIterator

from aiohttp import WSMessage, web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier
from slack_sdk.socket_mode.aiohttp import SocketModeClient

from bot.settings import Settings
from bot.slack.api import Json
from bot.slack.sync.synchronizer import Synchronizer
from engine.errors import NazeError


@contextlib.asynccontextmanager
async def connected(app: AsyncApp, settings: Settings, url: str, sync: Synchronizer) -> AsyncIterator[SocketModeClient]:
    """The SDK reconnects by itself. Each time it does, `sync` is told of the gap."""
    socket = AsyncSocketModeHandler(app, settings.app_token.get_secret_value() if settings.app_token else None).client
    greetings, is_planned = 0, False

    async def notice_gaps(_client: object, message: Json, _raw: str | None) -> None:
        nonlocal greetings, is_planned
        if message.get("type") == "hello":
            if greetings:
                sync.want(after_gap=True, is_brief=is_planned)
            greetings, is_planned = greetings + 1, False

    async def notice_refresh(frame: WSMessage) -> None:
        nonlocal is_planned
        if isinstance(frame.data, str) and '"disconnect"' in frame.data[:200]:
            is_planned = json.loads(frame.data).get("type") == "disconnect"

    socket.message_listeners.append(notice_gaps)
    socket.on_message_listeners.append(notice_refresh)
    socket.wss_uri = url
    try:
        await socket.connect()  # type: ignore[no-untyped-call]
        yield socket
    finally:
        await socket.close()  # type: ignore[no-untyped-call]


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
