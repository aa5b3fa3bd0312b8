"""Where a question may look, as the settings say."""

from contextlib import AbstractContextManager, nullcontext

from bot.settings import Settings
from bot.stores import cluster_of
from engine.errors import NazeError
from engine.period import Period
from engine.search.library import Library
from engine.search.question import Question
from engine.store.privacy.audience import Audience
from engine.store.store import Store


def library_of(store: Store, settings: Settings, audience: Audience, period: Period) -> Library:
    cluster = cluster_of(store, settings)
    return Library([store.search, cluster] if cluster else [store.search], audience, store.vocabulary, period)


def with_web(library: Library, settings: Settings, question: Question | None) -> AbstractContextManager[Library]:
    """Adds Web pages about the question, if there is one."""
    if question is None:
        return nullcontext(library)
    if not settings.web:
        raise NazeError("The Web source is off. To turn it on, set NAZE_WEB to mediawiki, searxng or both.")
    from engine.sources.web.backends import Backend, MediaWiki, SearXNG
    from engine.sources.web.cache import PageCache
    from engine.why.web import Web, with_pages

    known: dict[str, Backend] = {
        "searxng": SearXNG(str(settings.searxng_url)),
        "mediawiki": MediaWiki(str(settings.mediawiki_url)),
    }
    backends = [backend for name, backend in known.items() if name in settings.web]
    return with_pages(library, Web(backends, PageCache(settings.data / "web-cache"), settings.web_contact), question)
