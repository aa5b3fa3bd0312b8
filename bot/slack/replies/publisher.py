"""Work a reply out for those who will read it, post it, and say so if that fails."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable

from bot.slack.access import Readers
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.replies.audience import readers_of
from bot.slack.replies.delivery import Delivery, Posted, Refused
from bot.slack.replies.entries import Attempt, Destination
from bot.slack.replies.queue import RetryLater
from bot.views.slack import notices
from bot.views.slack.blocks import Reply
from engine.store.database import StoreError

log = logging.getLogger(__name__)
DEADLINE = 120  # seconds to work a reply out, besides those that an LLM is given


class Overdue(Exception):
    """A reply was not ready by its deadline."""


def may_pass(error: Exception) -> bool:
    """Whether the queue should keep the entry, and try it again soon."""
    return isinstance(error, RetryLater | StoreError) or (isinstance(error, FAILURES) and is_passing(error))


class Publisher:
    def __init__(self, context: AppContext, settled: Callable[[], Awaitable[None]]) -> None:
        """`settled` waits until the store shows every deletion and edit so far."""
        self._access = context.access
        self._settled = settled
        self._llm_seconds = context.settings.llm_seconds if context.settings.llm_url else 0
        self._delivery = Delivery(context)

    async def publish(
        self, attempt: Attempt, to: Destination, compose: Callable[[Readers], Awaitable[Reply | None]]
    ) -> None:
        # Looked up first, so that nothing slow comes between the check of the readers and the post.
        since = attempt.posted_since or (attempt.received if attempt.earlier else 0)
        posted = await self._delivery.already_posted(attempt.key, to, since) if since else Posted()
        try:
            async with self.in_time():
                reply = await self._composed(to, compose)
        except Exception as error:
            if not posted.text or may_pass(error):
                raise
            log.warning("A reply in %s stays without its picture (%s)", to.channel, error_name(error))
            return
        if reply:
            await self._delivery.send(attempt.key, to, reply, posted)

    @contextlib.asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Raises Overdue. Posting stays outside it, since a post that is cut short may still go through."""
        try:
            async with asyncio.timeout(DEADLINE + self._llm_seconds) as deadline:
                yield
        except TimeoutError:
            if deadline.expired():
                raise Overdue from None
            raise

    async def _composed(self, to: Destination, compose: Callable[[Readers], Awaitable[Reply | None]]) -> Reply | None:
        while True:
            await self._settled()
            readers = await readers_of(to, self._access)
            reply = await compose(readers)
            if readers.audience <= (await readers_of(to, self._access)).audience:  # access may have narrowed meanwhile
                return reply

    @contextlib.asynccontextmanager
    async def reporting_failures(self, attempt: Attempt, to: Destination) -> AsyncIterator[None]:
        """Lets an error through only where trying again may help."""
        try:
            yield
        except StoreError:
            if not attempt.earlier:
                await self._delivery.notify(to, notices.store_failing())
            raise
        except Refused as refusal:
            await self._delivery.notify(to, notices.not_posted(str(refusal), to.channel))
        except Overdue:
            log.error("A reply in %s was not ready by its deadline", to.channel)
            await self._delivery.apologise(attempt.key, to, notices.too_slow())
        except Exception as error:
            if may_pass(error):
                raise
            log.exception("Could not answer a request in %s (%s)", to.channel, error_name(error))
            await self._delivery.apologise(attempt.key, to, notices.failed())
