"""Read the Web for a question, as the paper does, into a scratch store that is searched like any other."""

import asyncio
import logging
import tempfile
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from aiohttp.abc import AbstractResolver

from engine.arrays import Ints
from engine.errors import NazeError
from engine.period import ALWAYS, Period
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import mentions_of
from engine.sources.web.backends import Backend
from engine.sources.web.cache import PageCache
from engine.sources.web.fetching import FAILURES, Fetcher, fetching
from engine.sources.web.network import certificate_fault
from engine.store.documents.document import Document
from engine.store.index.tokens import AnyOf
from engine.store.privacy.audience import OPERATOR, Audience
from engine.store.search.query import Matches, Reach
from engine.store.store import Store
from engine.text.conversation import Conversation
from engine.why.paper.similar import similar_objects

_PAGES, _PAGES_OF_SIMILAR = 40, 5
_CHARACTERS, _CHARACTERS_OF_SIMILAR = 500_000, 100_000  # in all: analysing them must be quick too
_MOSTLY = 0.7  # once this share of the pages is in, the rest get only a moment more
_MOMENT = 0.8
_LOOKUPS = 64  # at once, so that names that hang do not hold up the others
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Web:
    backends: Sequence[Backend]
    cache: PageCache
    contact: str = ""
    seconds: tuple[float, float] = (4.5, 1.5)  # for the object, then for the similar objects
    resolver: AbstractResolver | None = None


@dataclass(frozen=True)
class _Fetched:
    """Web pages are open to every reader, and have no date to narrow them by."""

    store: Store
    name: str = "Web"

    def match(
        self, audience: Audience, wanted: Sequence[AnyOf], period: Period = ALWAYS, minor: Container[int] = ()
    ) -> Matches:
        return self.store.search.match(OPERATOR, wanted)

    def read(self, audience: Audience, places: Ints, reach: Reach, period: Period = ALWAYS) -> list[Conversation]:
        return self.store.search.read(OPERATOR, places, reach)


@contextmanager
def with_pages(library: Library, web: Web, question: Question) -> Iterator[Library]:
    """Only the question's two terms leave the machine, and similar objects found on the Web itself."""
    with (
        tempfile.TemporaryDirectory(prefix="naze-web-") as folder,
        Store(Path(folder), library.vocabulary) as scratch,
    ):
        down: list[str] = []
        loop = asyncio.new_event_loop()  # asyncio.run would wait for a name lookup that hangs
        loop.set_default_executor(ThreadPoolExecutor(_LOOKUPS))
        try:
            loop.run_until_complete(_gather(web, question, scratch, down))
        finally:
            loop.close()
        web.cache.prune()
        yield replace(library, stores=[*library.stores, _Fetched(scratch)], unavailable=library.unavailable + down)


async def _gather(web: Web, question: Question, scratch: Store, down: list[str]) -> None:
    async with fetching([backend.url for backend in web.backends], web.cache, web.contact, web.resolver) as fetcher:
        found = await asyncio.gather(
            *(_read(fetcher, backend, question, _PAGES, web.seconds[0]) for backend in web.backends)
        )
        down += [backend.name for backend, pages in zip(web.backends, found, strict=True) if pages is None]
        pages = _within(_CHARACTERS, _distinct(found))
        scratch.documents.replace("web", pages, shared=True)
        talk = mentions_of(Library([scratch.search], OPERATOR, scratch.vocabulary), question)
        searches = [
            _read(fetcher, backend, question._replace(object=similar), _PAGES_OF_SIMILAR, web.seconds[1])
            for similar in (similar_objects(talk) if talk else ())
            for backend in web.backends
            if backend.name not in down
        ]
        more = _within(_CHARACTERS_OF_SIMILAR, _distinct(await asyncio.gather(*searches)))
        scratch.documents.replace("web", _distinct([more, pages]), shared=True)
        if fetcher.hidden:
            _log.warning("Skipped %d: hidden parts of Web pages", fetcher.hidden)


def _distinct(found: Sequence[list[Document] | None]) -> list[Document]:
    return list({page.id: page for pages in found for page in pages or ()}.values())


def _within(characters: int, pages: list[Document]) -> list[Document]:
    """Cut the longest pages short, so that all fit."""
    kept: list[Document] = []
    for page in sorted(pages, key=lambda page: len(page.text)):
        kept.append(page._replace(text=page.text[: characters // (len(pages) - len(kept))]))
        characters -= len(kept[-1].text)
    return kept


async def _read(
    fetcher: Fetcher, backend: Backend, question: Question, most: int, seconds: float
) -> list[Document] | None:
    """The pages that arrive in time; None if the back end is down, or every page that it lists."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    try:
        async with asyncio.timeout_at(deadline):
            tasks = [
                asyncio.create_task(page)
                for page in await backend.search(fetcher, " ".join(filter(None, question)), most)
            ]
    except FAILURES as error:  # other messages may hold the question, or a password
        cause = error if isinstance(error, NazeError) else certificate_fault(error) or type(error).__name__
        _log.warning("%s failed: %s", backend.name, cause)
        return None
    pending = set(tasks)
    while pending and clock() < deadline:
        _, pending = await asyncio.wait(pending, timeout=deadline - clock(), return_when=asyncio.FIRST_COMPLETED)
        if len(pending) <= (1 - _MOSTLY) * len(tasks):
            deadline = min(deadline, clock() + _MOMENT)
    for task in pending:
        task.cancel()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    if outcomes and all(isinstance(outcome, BaseException) for outcome in outcomes):
        _log.warning("%s listed %d pages, and none could be fetched", backend.name, len(outcomes))
        return None
    return [page for page in outcomes if isinstance(page, Document)]
