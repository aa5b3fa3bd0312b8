"""Getting payloads to the app, over Socket Mode or signed HTTP, and waiting for the ack."""

import asyncio
import contextlib
import hashlib
import hmac
import json
import time
from urllib.parse import urlencode

import aiohttp
from aiohttp import web


class Delivery:
    http_url = None
    ack_timeout = 3
    socket_fault = None  # "refused" or "silent", as a firewall does it; "disabled", as the app's settings do

    def __init__(self):
        super().__init__()
        self.missed = []  # events that came up while the app was offline
        self._withheld = None
        self._sockets = []
        self._socket_open = asyncio.Event()
        self._tickets = set()
        self._acks = {}
        self._echoes = set()

    def api_apps_connections_open(self, args):
        self._tickets.add(ticket := self.new_id("W"))
        return {"url": f"{self.base_url.replace('http', 'ws', 1)}/socket/{ticket}"}

    async def connected(self, timeout=20):
        try:
            await asyncio.wait_for(self._socket_open.wait(), timeout)
        except TimeoutError:
            raise AssertionError(f"the app opened no socket in {timeout} s") from None

    async def drop_sockets(self):
        for socket in self._retire_sockets():
            await socket.close()

    async def refresh_sockets(self):
        """Ask the app to reconnect, as Slack does every few hours."""
        for socket in self._retire_sockets():
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    @contextlib.contextmanager
    def withholding(self):
        """Collect the events instead of sending them, to lose, repeat or reorder them."""
        self._withheld = events = []
        try:
            yield events
        finally:
            self._withheld = None

    async def send_event(self, event, *, event_id=None, retry=0):
        """Returns the event id, so that a test can send the same event again as a retry."""
        event_id = event_id or self.new_id("Ev")
        if not self.http_url and not self._sockets:
            self.missed.append(event)
            return event_id
        channel = self.channels.get(event["channel"]) if isinstance(event.get("channel"), str) else None
        payload = {
            "type": "event_callback",
            "team_id": self.team_id,
            "api_app_id": self.app_id,
            "event_id": event_id,
            "event_time": int(self.now()),
            "event": event,
            "authorizations": [{"team_id": self.team_id, "user_id": self.bot_user, "is_bot": True}],
            "is_ext_shared_channel": bool(channel and channel.shared),
        }
        await self._deliver("events_api", payload, retry)
        return event_id

    async def _send_all(self, events):
        if self._withheld is not None:
            return self._withheld.extend(events)
        for event in events:
            await self.send_event(event)

    def _echo(self, events):
        """Send in the background: Slack answers the bot's call without waiting for its ack."""

        async def send():
            with contextlib.suppress(AssertionError):  # the app may stop right after posting
                for event in events:
                    await self.send_event(event)

        task = asyncio.create_task(send())
        self._echoes.add(task)
        task.add_done_callback(self._echoes.discard)

    async def _deliver(self, kind, payload, retry=0):
        """Returns the ack's payload, if it has one."""
        what = payload.get("event", payload).get("type", kind)
        send = self._over_http if self.http_url else self._over_socket
        try:
            return await asyncio.wait_for(send(kind, payload, retry), self.ack_timeout)
        except TimeoutError:
            raise AssertionError(f"{what} was not acked within {self.ack_timeout} s") from None
        except (aiohttp.ClientError, ConnectionError) as error:
            raise AssertionError(f"{what} could not be delivered: {error}") from error

    async def _over_socket(self, kind, payload, retry):
        assert self._sockets, "the app has no open socket"
        id = self.new_id("E")
        envelope = {"type": kind, "envelope_id": id, "payload": payload}
        envelope["accepts_response_payload"] = kind == "slash_commands"
        if kind == "events_api":
            envelope.update(retry_attempt=retry, retry_reason="timeout" if retry else "")
        # Each payload goes to one socket only, so a second instance steals events.
        socket = self._sockets.pop(0)
        self._sockets.append(socket)
        self._acks[id] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_json(envelope)
            return await self._acks[id]
        finally:
            del self._acks[id]

    async def _over_http(self, kind, payload, retry):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        stamp = str(int(time.time()))  # not self.now: Bolt checks the skew against the real clock
        digest = hmac.new(self.signing_secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": stamp,
            "X-Slack-Signature": f"v0={digest.hexdigest()}",
        }
        if retry:
            headers.update({"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"})
        async with aiohttp.request("POST", self.http_url, data=body, headers=headers) as response:
            text = await response.text()
            assert response.status == 200, f"{kind} was not acked: HTTP {response.status} {text}"
            if not text:
                return None
            return json.loads(text) if response.content_type == "application/json" else {"text": text}

    async def _serve_socket(self, request):
        is_fresh = request.match_info["ticket"] in self._tickets
        self._tickets.discard(request.match_info["ticket"])  # a URL is good for one attempt
        if self.socket_fault == "silent":
            await asyncio.Event().wait()
        if self.socket_fault == "refused" or not is_fresh:
            return web.Response(status=403)
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        if self.socket_fault == "disabled":
            await socket.send_json({"type": "disconnect", "reason": "link_disabled"})
            return socket
        await socket.send_json({"type": "hello", "connection_info": {"app_id": self.app_id}})
        self._sockets.append(socket)
        self._socket_open.set()
        try:
            async for frame in socket:
                ack = frame.json() if frame.type == aiohttp.WSMsgType.TEXT else {}
                waiter = self._acks.get(ack.get("envelope_id"))
                if waiter and not waiter.done():
                    waiter.set_result(ack.get("payload"))
        finally:
            if socket in self._sockets:
                self._sockets.remove(socket)
            if not self._sockets:
                self._socket_open.clear()
        return socket

    def _retire_sockets(self):
        """Forget them first, so that connected() waits for a new one."""
        sockets, self._sockets = self._sockets, []
        self._socket_open.clear()
        return sockets

    async def _stop_delivery(self):
        for task in self._echoes:
            task.cancel()
        await asyncio.gather(*self._echoes, return_exceptions=True)
        await self.drop_sockets()
