"""From an entry in the queue to its handler, and on to the publisher."""

import contextlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.slack.access import Readers
from bot.slack.api import FAILURES, error_name
from bot.slack.context import AppContext
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.conversation import handler_for
from bot.slack.handlers.coverage import Obstructed, destination_of
from bot.slack.handlers.digest import scheduled_digest
from bot.slack.handlers.help import greet
from bot.slack.inbound.indexer import Indexer
from bot.slack.memory import release_memory
from bot.slack.replies.audience import may_post
from bot.slack.replies.delivery import Delivery, Refused
from bot.slack.replies.entries import Attempt, Destination, DueDigest, Entry, Invitation, Request
from bot.slack.replies.publisher import Publisher, may_pass
from bot.slack.replies.queue import RetryLater
from bot.slack.replies.status import working
from bot.slack.replies.troubles import Troubles
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.formatting import Formatter
from bot.views.slack import notices
from bot.views.slack.blocks import Block, Reply
from engine.period import Period
from engine.store.channels.schedules import Obstacle, Schedule

log = logging.getLogger(__name__)
_LATE = 60  # seconds
_Handle = Callable[[HandlerContext], Awaitable[Reply | None]]  # a handler that already has its command


class Responder:
    def __init__(self, context: AppContext, indexer: Indexer, sync: Synchronizer, troubles: Troubles) -> None:
        self._context = context
        self._sync = sync
        self._troubles = troubles
        self._settled = indexer.settled_enough
        self._publisher = Publisher(context, self._settled)

    async def respond(self, entry: Entry, attempt: Attempt) -> None:
        """Raises where trying again may help."""
        match entry:
            case Request():
                await self._answer(entry, attempt)
            case DueDigest():
                await self._post_digest(entry, attempt)
            case Invitation():
                await self._greet(entry, attempt)
        await self._context.compute(release_memory)

    async def _answer(self, request: Request, attempt: Attempt) -> None:
        context, to = self._context, request.to
        if attempt.is_hopeless:
            return await self._give_up(request, attempt)
        if request.ts and attempt.received - float(request.ts) > _LATE:
            # Found in history, so it may have been answered by a naze whose inbox is gone.
            attempt = attempt._replace(posted_since=float(request.ts))
        async with self._publisher.reporting_failures(attempt, to):
            async with self._publisher.in_time():
                handle = await handler_for(request, attempt.received, context)
            if not handle:
                return
            if await may_post(to, context.access, context.me.user):
                async with working(context.api, request):
                    await self._publish(attempt, to, handle)
            else:
                await self._publish(attempt, replace(to, is_private=True), handle, notices.cannot_share())

    async def _give_up(self, request: Request, attempt: Attempt) -> None:
        log.warning("Gave up on a request in %s", request.to.channel)
        delivery = Delivery(self._context)
        if not request.is_overheard and request.to.channel:
            with contextlib.suppress(*FAILURES):
                if not (await delivery.already_posted(attempt.key, request.to, attempt.received)).text:
                    await delivery.apologise(attempt.key, request.to, notices.given_up())

    async def _post_digest(self, due: DueDigest, attempt: Attempt) -> None:
        """A period that is not reported here stays owed, and the scheduler queues it again."""
        context, schedules = self._context, self._context.store.schedules
        schedule = next(filter(due.is_of, await context.write(schedules.all)), None)
        if not schedule or schedule.reported_until >= due.period.end:
            return  # stopped meanwhile, or reported just before a crash
        if attempt.is_hopeless:
            return await self._postpone(schedule, Obstacle.FAILED, "interrupted")
        period = Period(schedule.reported_until, due.period.end)
        try:
            await self._publish(attempt, destination_of(schedule), partial(scheduled_digest, schedule, period))
        except Obstructed as error:
            await self._postpone(schedule, error.obstacle)
        except Refused as refusal:
            await self._postpone(schedule, Obstacle.REFUSED, str(refusal))
        except Exception as error:
            if may_pass(error):
                raise
            if isinstance(error, FAILURES):
                # Only this entry can find its earlier post, so it must stay until Slack lets it look.
                await self._postpone(schedule, Obstacle.REFUSED, error_name(error))
                raise RetryLater("Slack would not say whether the digest was posted") from error
            log.exception("Could not make a digest for %s (%s)", schedule.channel, error_name(error))
            await self._postpone(schedule, Obstacle.FAILED, error_name(error))
        else:
            await context.write(schedules.mark_reported, schedule.id, period.end)

    async def _postpone(self, schedule: Schedule, obstacle: Obstacle, error: str = "") -> None:
        await self._context.write(self._context.store.schedules.count_failure, schedule.id)
        await self._troubles.note(schedule, obstacle, error)
        await self._troubles.tell_owners()

    async def _greet(self, invitation: Invitation, attempt: Attempt) -> None:
        to = Destination(channel=invitation.channel)
        async with self._publisher.reporting_failures(attempt, to):
            await self._publish(attempt, to, greet)

    async def _publish(self, attempt: Attempt, to: Destination, handle: _Handle, *notes: Block) -> None:
        context = self._context

        async def compose(readers: Readers) -> Reply | None:
            people = await context.compute(context.store.read.people)
            formatter = Formatter(people, context.settings.zone, context.clock())
            if not (reply := await handle(HandlerContext(context, self._sync, to, readers, formatter, self._settled))):
                return None
            return reply.followed_by(*([notices.picture_in_dm()] if reply.picture and to.is_ephemeral else []), *notes)

        await self._publisher.publish(attempt, to, compose)
