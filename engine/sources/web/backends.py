"""The search services. Each turns a few words into pages still to be read."""

from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Protocol

from engine.errors import NazeError
from engine.sources.decoding import storable
from engine.sources.web.fetching import LONGEST_TEXT, Fetcher
from engine.store.documents.document import Document

Pending = Coroutine[Any, Any, Document | None]


class Backend(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def url(self) -> str: ...
    async def search(self, fetcher: Fetcher, words: str, most: int) -> list[Pending]: ...


@dataclass(frozen=True)
class SearXNG:
    url: str
    name: str = "SearXNG"

    async def search(self, fetcher: Fetcher, words: str, most: int) -> list[Pending]:
        # A word that begins with ! or : would choose an engine or a language, and !! would redirect.
        query = " ".join(word.lstrip("!:<?") for word in words.split())
        address = self.url.rstrip("/").removesuffix("/search") + "/search"
        reply = await fetcher.ask(address, {"q": query, "format": "json", "language": "ja", "pageno": 1})
        if not reply["results"] and reply.get("unresponsive_engines"):
            raise NazeError("its engines did not respond")
        urls = dict.fromkeys(
            storable(result["url"]) for result in reply["results"] if isinstance(result.get("url"), str)
        )
        return [fetcher.page(url) for url in list(urls)[:most]]


@dataclass(frozen=True)
class MediaWiki:
    url: str
    name: str = "MediaWiki"
    _MOST = 8  # pages are read one at a time, as Wikimedia asks

    async def search(self, fetcher: Fetcher, words: str, most: int) -> list[Pending]:
        # In quotes, so that insource:, - and * are text.
        query = " ".join(f'"{word}"' for word in words.replace('"', " ").replace("\\", " ").split())
        reply = await self._call(
            fetcher,
            action="query",
            list="search",
            srsearch=query,
            srwhat="text",
            srlimit=min(most, self._MOST),
        )
        return [self._page(fetcher, int(hit["pageid"])) for hit in reply["query"]["search"]]

    async def _page(self, fetcher: Fetcher, number: int) -> Document:
        if cached := fetcher.cache.get(name := f"{self.url} {number}"):
            return cached
        reply = await self._call(
            fetcher,
            action="query",
            prop="extracts|info",
            inprop="url",
            explaintext=1,
            exsectionformat="plain",
            pageids=number,
        )
        page = reply["query"]["pages"][str(number)]
        if (text := page.get("extract")) is None:  # the wiki lacks the TextExtracts extension
            parsed = await self._call(fetcher, action="parse", prop="text", disableeditsection=1, pageid=number)
            text = (await fetcher.extract(parsed["parse"]["text"]["*"])).text
        url = storable(page["fullurl"])
        fetcher.cache.put(name, document := Document(url, storable(text[:LONGEST_TEXT]), storable(page["title"]), url))
        return document

    async def _call(self, fetcher: Fetcher, **parameters: str | int) -> Any:
        async with fetcher.turn:
            reply = await fetcher.ask(self.url, parameters | {"format": "json", "maxlag": 5})
        if "error" in reply:  # with HTTP 200, as when its database lags
            raise NazeError(reply["error"].get("code", "error"))
        return reply
