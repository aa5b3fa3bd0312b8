"""Neither a reply nor an LLM may get words that were deleted or edited, in a gap or while the reply was being made."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from bot.slack.api import FAILURES, error_name
from bot.slack.context import AppContext
from bot.slack.inbound.indexer import Indexer
from bot.slack.sync.synchronizer import Synchronizer
from engine.store.privacy.audience import Audience
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_PATIENCE = 15  # seconds for a channel's quotes
_MOST_CORRECTIONS = 4  # for one reply
_MOST_FOR_THE_LLM = 12  # calls to Slack for one request: a quarter of a minute's


class Confirmation:
    """What Slack has and has not confirmed for one reply."""

    def __init__(self, app: AppContext, sync: Synchronizer, indexer: Indexer) -> None:
        self._app, self._sync, self._indexer = app, sync, indexer
        self._channels: set[str] = set()  # that naze is in, and the reply may draw on
        self.left_out: set[str] = set()  # those of them that Slack did not answer for
        self._corrections = 0
        self._has_asked_for_llm = False

    async def catch_up(self, channels: Collection[str], thread: str = "") -> None:
        """Wait for the latest talk of these channels, and leave out any that does not come."""
        await self._sync.wait_for(channels)
        self._channels.update(channels)
        self.left_out.update(channel for channel in channels if not self._sync.may_quote(channel))
        for channel in set(channels) - self.left_out if thread else ():
            await self._ask(channel, partial(self._sync.check_thread, channel, thread))

    def narrowed(self, audience: Audience) -> Audience:
        return replace(audience, channels=audience.channels - self.left_out)

    async def confirms(self, messages: Sequence[Utterance], audience: Audience) -> bool:
        """If not, the store has been corrected or a channel is left out, and the reply must be made again."""
        if not messages:
            return True
        left_out, doubtful = len(self.left_out), self._doubtful(messages)
        channels = sorted({message.origin.channel for message in doubtful})
        await asyncio.gather(*(self._ask(one, partial(self._sync.check_quotes, one, doubtful)) for one in channels))
        await self._indexer.settled_enough()
        outdated = await self._app.compute(self._app.store.read.outdated, audience, messages)
        if corrected := self._channels & {message.origin.channel for message in outdated}:
            self._corrections += 1
            if self._corrections > _MOST_CORRECTIONS:
                self.left_out |= corrected
        return not corrected and len(self.left_out) == left_out

    def worth_confirming(self, for_llm: Sequence[Utterance]) -> list[Utterance]:
        """An LLM is sent too much to confirm it all, so Slack is asked about the best, once."""
        calls = {(one.origin.channel, one.thread or one.ts): one for one in self._doubtful(for_llm)}
        if self._has_asked_for_llm or not calls:
            return []
        self._has_asked_for_llm = True
        return list(calls.values())[:_MOST_FOR_THE_LLM]

    async def unconfirmed(self, for_llm: Sequence[Utterance], audience: Audience) -> set[str]:
        """The `document` of each message that must be withheld."""
        outdated = await self._app.compute(self._app.store.read.outdated, audience, for_llm) if for_llm else []
        return {message.document for message in (*self._doubtful(for_llm), *outdated)}

    def _doubtful(self, messages: Sequence[Utterance]) -> list[Utterance]:
        return [one for one in messages if one.origin.channel in self._channels and not self._sync.is_checked(one)]

    async def _ask(self, channel: str, check: Callable[[], Awaitable[None]]) -> None:
        await self._app.write(self._app.store.database.wait_for_writers)  # an erasure's time is not Slack's delay
        try:
            async with asyncio.timeout(_PATIENCE):
                await check()
        except FAILURES as error:
            log.warning("Could not check a reply against %s (%s), so it is left out", channel, error_name(error))
            self.left_out.add(channel)
