"""The HTTP front: routing, tokens and injected faults."""

import math
from dataclasses import dataclass

from aiohttp import web

from .delivery import Delivery
from .errors import Refusal
from .events import MessageEvents
from .members import Members
from .read_api import ReadApi
from .workspace import Workspace
from .write_api import WriteApi


@dataclass
class Fault:
    method: str
    error: str
    status: int
    times: float
    retry_after: int | None
    takes_effect: bool


class FakeSlack(Members, MessageEvents, ReadApi, WriteApi, Delivery, Workspace):
    """Use as `async with FakeSlack() as slack`. The parts are mixins so that tests see one flat object."""

    def __init__(self, tls=None):
        super().__init__()
        self._tls = tls
        self.calls = []
        self.refusals = []  # (method, reply), as the SDK's respond() hides errors
        self._faults = []

    async def __aenter__(self):
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_post("/upload/{id}", self._serve_upload)
        app.router.add_post("/respond/{id}", self._serve_response_url)
        app.router.add_get("/socket/{ticket}", self._serve_socket)
        # Uploads put whole comments in the query string, which outgrows aiohttp's default line size.
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5, max_line_size=2**17)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self._tls).start()
        self.base_url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"{self.base_url}/api/"
        return self

    async def __aexit__(self, *exc):
        for site in self._runner.sites:  # first, or a running app would reconnect
            await site.stop()
        await self._stop_delivery()
        await self._runner.cleanup()

    def fail(self, method, error=None, *, status=200, times=1, retry_after=None, takes_effect=False):
        """Refuse the next calls of a Web API method, of any ("*"), of "upload" or of "response_url".

        With `takes_effect`, a Web API call is carried out and only its reply is lost.
        """
        if status == 200 and (retry_after is not None or error == "ratelimited"):
            status = 429
        if status == 429 and retry_after is None:
            retry_after = 1
        error = error or ("ratelimited" if status == 429 else "internal_error")
        self._faults.append(
            Fault(method, error, status, math.inf if times is None else times, retry_after, takes_effect)
        )

    def heal(self):
        self._faults.clear()

    def _injected(self, method, *, takes_effect=False):
        for fault in self._faults:
            if fault.method in (method, "*") and fault.times > 0 and fault.takes_effect == takes_effect:
                fault.times -= 1
                headers = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
                return self._refuse(method, Refusal(fault.error), fault.status, headers)
        return None

    def _refuse(self, method, refusal, status, headers=None):
        self.refusals.append((method, refusal.body))
        return web.json_response(refusal.body, status=status, headers=headers)

    def _check_token(self, method, token):
        if not token:
            raise Refusal("not_authed")
        if token not in (self.bot_token, self.app_token):
            raise Refusal("invalid_auth")
        if (token == self.app_token) != (method == "apps.connections.open"):
            raise Refusal("not_allowed_token_type")

    async def _serve_api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        body = await (request.json() if is_json else request.post())
        args = {key: value for key, value in {**request.query, **body}.items() if value is not None}
        in_args = args.pop("token", None)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or in_args
        self.calls.append((method, args))
        if (fault := self._injected(method)) is not None:
            return fault
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes))} if token == self.bot_token else {}
        handler = getattr(self, f"api_{method.replace('.', '_')}", None) if "." in method else None
        try:
            if handler is None:
                raise Refusal("unknown_method")
            self._check_token(method, token)
            reply = web.json_response({"ok": True, **handler(args)}, headers=headers)
            lost = self._injected(method, takes_effect=True)
            return reply if lost is None else lost
        except Refusal as refusal:
            return self._refuse(method, refusal, 200, headers)

    async def _serve_upload(self, request):
        return self._hook("upload", self._receive_upload, request, await request.read())

    async def _serve_response_url(self, request):
        return self._hook("response_url", self._receive_response, request, await request.json())

    def _hook(self, name, receive, request, body):
        """These URLs are their own credential, and report most errors by HTTP status."""
        if (fault := self._injected(name)) is not None:
            if fault.status == 200 and "rate_limited" not in fault.text:
                fault.set_status(500)
            return fault
        try:
            receive(request.match_info["id"], body)
        except Refusal as refusal:
            missing = refusal.body["error"] in ("used_url", "expired_url", "file_not_found")
            return self._refuse(name, refusal, 404 if missing else 400)
        return web.Response(text="ok")
