"""From a request to its reply: who reads it, when it is safe to work out, and what if that fails."""

import logging
from dataclasses import replace

from bot.commands.parse import read_ask
from bot.commands.types import Ask, Job, Request
from bot.slack.access import Readers
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.handlers.dispatch import ABOUT_A_PLACE, Composer
from bot.slack.inbound.indexer import Indexer
from bot.slack.memory import release_memory
from bot.slack.replies.delivery import Delivery, Posted
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.slack import notices
from engine.period import ALWAYS, DAY, Period, day_of
from engine.store.database import StoreError

log = logging.getLogger(__name__)


class Responder:
    def __init__(self, context: AppContext, indexer: Indexer, sync: Synchronizer) -> None:
        self._context = context
        self._indexer = indexer
        self._sync = sync
        self._composer = Composer(context, sync)
        self._delivery = Delivery(context)

    async def answer(self, request: Request, received: float, attempts: int) -> None:
        """Raises where trying again may help."""
        context, schedules = self._context, self._context.store.schedules
        await self._sync.recent_read()
        if digest := request.ask if request.ask and request.ask.job is Job.POST_DIGEST else None:
            owners = [s.owner for s in await context.write(schedules.all) if s.channel == request.channel]
            if not owners:
                return  # stopped meanwhile
            request = request.model_copy(update={"person": owners[0]})  # who hears of a failure
        try:
            await self._answer(request, received, attempts)
        except StoreError:
            if not attempts:
                await self._delivery.notify(request, notices.store_failing())
            raise
        except Exception as error:
            if isinstance(error, FAILURES) and is_passing(error):
                raise
            log.exception("Could not answer a request in %s (%s)", request.channel, error_name(error))
            await self._delivery.notify(request, notices.failed())
        if digest:
            await context.write(schedules.mark_reported, request.channel, digest.when.end)
        await context.compute(release_memory)

    async def _answer(self, request: Request, received: float, attempts: int) -> None:
        context = self._context
        ask = request.ask or await context.compute(
            read_ask, request.typed, day_of(received, context.settings.zone), context.settings.zone
        )
        # Nobody posts through naze where they are not.
        is_barred = (
            request.is_pressed
            and not request.is_private
            and not await context.access.has_all(request.channel, request.person, context.me.user)
        )
        if is_barred:
            request = request.model_copy(update={"is_private": True})
        # Looked up first, so that nothing slow comes between the check of the readers and the post.
        posted = await self._delivery.already_posted(request, received) if attempts else Posted()
        while True:
            await self._indexer.settled()
            readers = await self._readers(request)
            reply = await self._composer.reply(request, _placed(ask, request, received), readers)
            if readers.audience <= (await self._readers(request)).audience:  # access may have narrowed meanwhile
                break
        if reply:
            reply = replace(reply, blocks=[*reply.blocks, notices.cannot_share()]) if is_barred else reply
            await self._delivery.send(request, reply, posted)

    async def _readers(self, request: Request) -> Readers:
        access = self._context.access
        if not request.is_private:
            return await access.of_channel(request.channel)
        person = await access.of_person(request.person)
        if not request.is_about_post:
            return person
        post = await access.of_channel(request.channel)  # so that more quotes match the answer above them
        return Readers(person.audience & post.audience, person.is_confirmed and post.is_confirmed)


def _placed(ask: Ask, request: Request, received: float) -> Ask:
    """Unless it names a place, an ask is about the thread or channel where it was made."""
    if ask.job is Job.PREVIEW_DIGEST and ask.when == ALWAYS:
        ask = ask.but(period=Period(received - DAY, received))
    if ask.job not in ABOUT_A_PLACE or ask.channels or request.channel.startswith("D"):
        return ask
    is_thread = request.is_in_thread and ask.when == ALWAYS
    return ask.but(channels=(request.channel,), thread=request.thread if is_thread else "")
