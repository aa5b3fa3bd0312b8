"""Opening Socket Mode's WebSocket, which a firewall may block while the Web API works."""

import asyncio
import logging

from slack_sdk.socket_mode.aiohttp import SocketModeClient

from bot.slack.api import FAILURES, Api, error_name
from engine.errors import NazeError
from engine.sources.web.network import certificate_fault, proxy_for

log = logging.getLogger(__name__)
ATTEMPT_SECONDS = 10
_PING_SECONDS = 10
_ATTEMPTS_AT_START = 3
_LONGEST_PAUSE = 60
_ADVICE = (
    "Let WebSockets to *.slack.com through the firewall and any proxy, or run `naze serve --http`, which needs none."
)


class Socket(SocketModeClient):
    """The SDK would try one URL for ever, though it soon expires. Here each attempt ends, and has its own."""

    def __init__(self, api: Api) -> None:
        super().__init__(api.app_token, web_client=api.reader, ping_interval=_PING_SECONDS)
        self._api = api

    async def open(self) -> None:
        """The first connection. Raises NazeError, with the cause."""
        for _ in range(_ATTEMPTS_AT_START):
            self.wss_uri = await self._api.open_socket_url()
            if await self._attempt():
                return
        await check_socket(self._api)  # the SDK keeps the cause to itself
        raise NazeError(f"The WebSocket to Slack opens only now and then. {_ADVICE}")

    async def connect(self) -> None:
        """The SDK calls this to reconnect."""
        pause = min(1, _LONGEST_PAUSE)
        while not await self._attempt() and not self.closed:
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
            self.wss_uri = None

    async def _attempt(self) -> bool:
        if self.closed:
            return False
        try:
            self.wss_uri = self.wss_uri or await self._api.open_socket_url()
            self.proxy = proxy_for(self.wss_uri)
            async with asyncio.timeout(ATTEMPT_SECONDS):
                await super().connect()  # type: ignore[no-untyped-call]
        except NazeError as error:
            log.warning("Could not open the socket. %s", error)
        except TimeoutError:
            log.warning("The socket to Slack did not open in %d s. `naze doctor` says why", ATTEMPT_SECONDS)
        else:
            return True
        return False


async def check_socket(api: Api) -> None:
    """Raises NazeError unless Slack greets a new socket. That is closed at once, since it would be sent events."""
    url = await api.open_socket_url()
    try:
        async with asyncio.timeout(ATTEMPT_SECONDS), api.session.ws_connect(url, proxy=proxy_for(url)) as socket:
            greeting = await socket.receive_json()
    except (*FAILURES, TypeError, ValueError) as error:  # those two, if it closes or something else answers
        blocked = f"SLACK_APP_TOKEN works, but the WebSocket to Slack does not open ({error_name(error)}). {_ADVICE}"
        raise NazeError(certificate_fault(error) or blocked) from error
    if greeting.get("type") != "hello":
        raise NazeError(
            f"Slack closed the socket ({greeting.get('reason')}). Turn Socket Mode on in the app's settings."
        )
