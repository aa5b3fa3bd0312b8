"""Neither a reply nor the judge may get words that were deleted or edited: in a gap, or while the reply was made."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from bot.slack.api import FAILURES, error_name
from bot.slack.handlers.context import HandlerContext
from bot.views.slack.blocks import Reply
from engine.store.channels.memberships import Membership
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_PATIENCE = 15  # seconds for a channel's quotes
_MOST_CORRECTIONS = 4  # for one reply
_MOST_FOR_THE_JUDGE = 12  # calls to Slack for one question: a quarter of a minute's


class _Unchecked(Exception):
    """Check these messages, and make the reply again."""

    def __init__(self, messages: list[Utterance]) -> None:
        self.messages = messages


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
        kept -= {one for one in kept if not await _succeeds(one, partial(sync.check_thread, one, thread), context)}
    tries, may_ask = 0, True
    while True:
        audience = replace(context.audience, channels=context.audience.channels - (channels - kept))
        narrowed = replace(
            context,
            readers=context.readers._replace(audience=audience),
            formatter=replace(context.formatter),
            screen=partial(_screened, context, frozenset(kept), may_ask),
        )
        try:
            reply = await compose(narrowed)
        except _Unchecked as unchecked:
            kept, may_ask = kept - await _failing(unchecked.messages, kept, context), False
            continue
        failed = await _failing(narrowed.formatter.quoted, kept, context)
        await context.settled()
        outdated = await context.app.compute(context.store.read.outdated, audience, narrowed.formatter.quoted)
        corrected = kept & {message.origin.channel for message in outdated}
        if not failed and not corrected:
            return reply, [member for member in drawn_on if member.channel not in kept]
        tries += 1
        kept -= failed | (corrected if tries > _MOST_CORRECTIONS else set())


def _screened(
    context: HandlerContext, channels: Collection[str], may_ask: bool, best_first: Sequence[Utterance]
) -> list[Utterance]:
    """Slack is asked about the best. The other doubtful ones are held back."""
    doubtful = _doubtful(best_first, channels, context)
    calls = {(message.origin.channel, message.thread or message.ts): message for message in doubtful}
    if calls and may_ask:
        raise _Unchecked(list(calls.values())[:_MOST_FOR_THE_JUDGE])
    held_back = set(map(id, doubtful + context.store.read.outdated(context.audience, best_first)))
    return [message for message in best_first if id(message) not in held_back]


def _doubtful(messages: Sequence[Utterance], channels: Collection[str], context: HandlerContext) -> list[Utterance]:
    return [one for one in messages if one.origin.channel in channels and not context.sync.is_checked(one)]


async def _failing(messages: Sequence[Utterance], channels: Collection[str], context: HandlerContext) -> set[str]:
    """Have Slack confirm or correct the messages. Returns the channels where it did not answer."""
    doubtful = _doubtful(messages, channels, context)
    asked = sorted({message.origin.channel for message in doubtful})
    checks = (_succeeds(one, partial(context.sync.check_quotes, one, doubtful), context) for one in asked)
    return {channel for channel, ok in zip(asked, await asyncio.gather(*checks), strict=True) if not ok}


async def _succeeds(channel: str, check: Callable[[], Awaitable[None]], context: HandlerContext) -> bool:
    await context.app.write(context.store.database.wait_for_writers)  # an erasure's time is not Slack's delay
    try:
        async with asyncio.timeout(_PATIENCE):
            await check()
    except FAILURES as error:
        log.warning("Could not check a reply against %s (%s), so it is left out", channel, error_name(error))
        return False
    return True
