"""Work a reply out for those who will read it, post it, and say so if that fails."""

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


def may_pass(error: Exception) -> bool:
    """Whether the queue should keep the entry, and try it again soon."""
    return isinstance(error, RetryLater | StoreError) or (isinstance(error, FAILURES) and is_passing(error))


class Publisher:
    def __init__(self, context: AppContext, settled: Callable[[], Awaitable[None]]) -> None:
        """`settled` waits until the store shows every deletion and edit so far."""
        self._access = context.access
        self._settled = settled
        self._delivery = Delivery(context)

    async def publish(
        self, attempt: Attempt, to: Destination, compose: Callable[[Readers], Awaitable[Reply | None]]
    ) -> None:
        # Looked up first, so that nothing slow comes between the check of the readers and the post.
        since = attempt.posted_since or (attempt.received if attempt.earlier else 0)
        posted = await self._delivery.already_posted(attempt.key, to, since) if since else Posted()
        while True:
            await self._settled()
            readers = await readers_of(to, self._access)
            try:
                reply = await compose(readers)
            except Exception as error:
                if not posted.text or may_pass(error):
                    raise
                log.warning("A reply in %s stays without its picture (%s)", to.channel, error_name(error))
                return
            if readers.audience <= (await readers_of(to, self._access)).audience:  # access may have narrowed meanwhile
                break
        if reply:
            await self._delivery.send(attempt.key, to, reply, posted)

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
        except Exception as error:
            if may_pass(error):
                raise
            log.exception("Could not answer a request in %s (%s)", to.channel, error_name(error))
            await self._delivery.notify(to, notices.failed())
