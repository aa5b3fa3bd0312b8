"""After a gap, a reply must not quote what was deleted or edited meanwhile."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bot.slack.api import FAILURES, error_name
from bot.slack.handlers.context import HandlerContext
from bot.views.slack.blocks import Reply
from engine.store.channels.memberships import Membership

log = logging.getLogger(__name__)
_PATIENCE = 15  # seconds for a channel's quotes
_MOST_CORRECTIONS = 4  # of one channel, for one reply


async def checked(
    compose: Callable[[HandlerContext], Awaitable[Reply | None]],
    context: HandlerContext,
    drawn_on: Sequence[Membership],
    thread: str = "",
) -> tuple[Reply | None, list[Membership]]:
    """The reply, and the channels that it leaves out because Slack did not show their latest talk, or its quotes."""
    sync, channels = context.sync, {member.channel for member in drawn_on}
    await sync.wait_for(channels)
    kept = set(filter(sync.may_quote, channels))
    if thread:
        kept -= {channel for channel in kept if not await _succeeds(channel, sync.check_thread(channel, thread))}
    tries = 0
    while True:
        audience = replace(context.audience, channels=context.audience.channels - (channels - kept))
        formatter, before = replace(context.formatter), sync.history.corrections.copy()
        reply = await compose(
            replace(context, readers=context.readers._replace(audience=audience), formatter=formatter)
        )
        quoted = sorted(kept & {utterance.origin.channel for utterance in formatter.quoted})
        checks = (_succeeds(channel, sync.check_quotes(channel, formatter.quoted)) for channel in quoted)
        failed = {channel for channel, ok in zip(quoted, await asyncio.gather(*checks), strict=True) if not ok}
        corrected = {channel for channel in quoted if sync.history.corrections[channel] > before[channel]}
        if not failed and not corrected:
            return reply, [member for member in drawn_on if member.channel not in kept]
        tries += 1
        kept -= failed | (corrected if tries > _MOST_CORRECTIONS else set())


async def _succeeds(channel: str, check: Awaitable[None]) -> bool:
    try:
        await asyncio.wait_for(check, _PATIENCE)
    except FAILURES as error:
        log.warning("Could not check a reply against %s (%s), so it is left out", channel, error_name(error))
        return False
    return True
