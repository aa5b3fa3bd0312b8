"""Show that naze is at work, where a reply takes more than a moment."""

import asyncio
import contextlib
import logging
import warnings
from collections.abc import AsyncIterator

from bot.slack.api import FAILURES, Api, error_name
from bot.slack.replies.entries import Request
from bot.views.slack import notices

log = logging.getLogger(__name__)
MOMENT = 1.0  # seconds
_PATIENCE = 2
# The SDK points to agents.sessions.setStatus, which is only for apps that are declared as agents.
warnings.filterwarnings("ignore", "assistant.threads.setStatus is deprecated")


@contextlib.asynccontextmanager
async def working(api: Api, request: Request) -> AsyncIterator[None]:
    """A status belongs to a thread and shows to all in it, so an ephemeral reply has none.

    Setting one opens its thread, so a DM that is answered outside a thread has none either.
    """
    to, is_shown = request.to, False

    async def show(status: str) -> None:
        try:
            async with asyncio.timeout(_PATIENCE):
                await api.poster.assistant_threads_setStatus(channel_id=to.channel, thread_ts=to.thread, status=status)
        except FAILURES as error:
            log.debug("Could not set the status in %s (%s)", to.channel, error_name(error))

    async def show_soon() -> None:
        nonlocal is_shown
        await asyncio.sleep(MOMENT)
        if is_shown := not to.is_ephemeral and bool(to.thread):
            await show(notices.WORKING)

    showing = asyncio.create_task(show_soon())
    try:
        yield
    finally:
        if is_shown:
            await showing  # or it might arrive after its own removal
            await show("")
        showing.cancel()
