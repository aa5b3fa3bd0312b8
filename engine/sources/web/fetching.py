"""Fetch search results: only public addresses, within robots.txt and a size cap."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import aiohttp
from aiohttp.abc import AbstractResolver
from protego import Protego
from yarl import URL

from engine.errors import NazeError
from engine.sources.decoding import decode, storable
from engine.sources.files.pages import Page, read_html
from engine.sources.web.cache import PageCache
from engine.sources.web.guard import public_socket
from engine.sources.web.network import proxy_for, tls_context
from engine.store.documents.document import Document

# Those from ValueError on come of a reply in an unexpected shape.
FAILURES = (aiohttp.ClientError, OSError, NazeError, ValueError, LookupError, TypeError, AttributeError)
LARGEST_PAGE = 2 * 2**20  # bytes, unpacked
LONGEST_TEXT = 30_000  # characters kept of a page
_MOST_REDIRECTS = 5
_READABLE = ("text/html", "application/xhtml+xml", "text/plain")


class _Response(NamedTuple):
    status: int
    kind: str
    body: bytes
    location: str | None


class Fetcher:
    def __init__(
        self,
        trusted: aiohttp.ClientSession,
        guarded: aiohttp.ClientSession,
        own: Iterable[str],
        cache: PageCache,
    ) -> None:
        self._trusted, self._guarded = trusted, guarded
        self._own = {(url.host, url.port) for url in map(URL, own)}
        self._robots: dict[URL, asyncio.Future[Protego]] = {}
        # One at a time: side by side, pages would all be ready late, and so all miss the deadline.
        self._extractor = ThreadPoolExecutor(1)
        self.cache = cache
        self.hidden = 0  # parts of pages that were left out
        self.turn = asyncio.Lock()  # for a back end that takes one call at a time

    async def ask(self, url: str, parameters: dict[str, str | int]) -> Any:
        """JSON from a configured back end."""
        response = await self._get(URL(url).update_query(parameters))
        if response.status != 200:
            raise NazeError(f"HTTP {response.status}")
        return json.loads(response.body)

    async def page(self, address: str) -> Document | None:
        if cached := self.cache.get(address):
            return cached
        url = URL(address).with_user(None)
        for _ in range(_MOST_REDIRECTS):
            if url.scheme not in ("http", "https") or not (await self._rules(url.origin())).can_fetch(str(url), "naze"):
                return None
            response = await self._get(url)
            if not response.location:
                break
            url = url.join(URL(response.location)).with_user(None)
        if response.status != 200 or response.kind not in _READABLE:
            return None
        text = decode(response.body, "The page")
        page = Page("", text) if response.kind == "text/plain" else await self.extract(text)
        document = Document(address, storable(page.text[:LONGEST_TEXT]), storable(page.title), address)
        self.cache.put(address, document)
        return document

    async def extract(self, html: str) -> Page:
        page = await asyncio.get_running_loop().run_in_executor(self._extractor, read_html, html)
        self.hidden += page.hidden
        return page

    async def close(self) -> None:
        self._extractor.shutdown(wait=False, cancel_futures=True)
        for rules in self._robots.values():
            rules.cancel()
        await asyncio.gather(*self._robots.values(), return_exceptions=True)

    async def _rules(self, origin: URL) -> Protego:
        if origin not in self._robots:
            self._robots[origin] = asyncio.ensure_future(self._read_rules(origin / "robots.txt"))
        return await asyncio.shield(self._robots[origin])

    async def _read_rules(self, url: URL) -> Protego:
        """RFC 9309: no file allows everything, and a server error allows nothing."""
        for _ in range(_MOST_REDIRECTS):
            if not (response := await self._get(url)).location:
                break
            url = url.join(URL(response.location))
        if response.status >= 500:
            return Protego.parse("User-agent: *\nDisallow: /")
        return Protego.parse(response.body.decode(errors="replace") if response.status == 200 else "")

    async def _get(self, url: URL) -> _Response:
        is_own = (url.host, url.port) in self._own
        # A proxy looks names up itself, past the guard. And a back end without TLS is on the local network.
        proxy = proxy_for(url) if is_own and url.scheme == "https" else None
        session = self._trusted if is_own else self._guarded
        async with session.get(url, allow_redirects=False, proxy=proxy) as response:
            body = bytearray()
            async for chunk in response.content.iter_chunked(2**16):
                body += chunk
                if len(body) > LARGEST_PAGE:
                    raise NazeError("too large")
            location = response.headers.get("Location") if 300 <= response.status < 400 else None
            return _Response(response.status, response.content_type, bytes(body), location)


@asynccontextmanager
async def fetching(
    own: Iterable[str], cache: PageCache, contact: str, resolver: AbstractResolver | None = None
) -> AsyncIterator[Fetcher]:
    """`own` are the back ends' addresses, the only private ones that may be reached."""
    shared: dict[str, Any] = {
        "headers": {"User-Agent": f"naze/0.1 ({contact or 'a self-hosted Slack bot'})"},
        "cookie_jar": aiohttp.DummyCookieJar(),
    }
    tls = tls_context()
    async with (
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(resolver=resolver, ssl=tls), **shared) as trusted,
        aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=resolver, ssl=tls, socket_factory=public_socket), **shared
        ) as guarded,
    ):
        fetcher = Fetcher(trusted, guarded, own, cache)
        try:
            yield fetcher
        finally:
            await fetcher.close()
