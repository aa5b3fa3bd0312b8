"""The one path from an entry in the queue to its reply in Slack.

Work out the readers, understand the request, gather, confirm with Slack, choose, show, check again, and post.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import replace

from bot.jobs.job import JobContext
from bot.jobs.table import JOBS, set_reply
from bot.requests.errors import ParseError
from bot.requests.types import (
    Command,
    DigestCommand,
    DueDigestCommand,
    FurtherCommand,
    GreetCommand,
    MoreQuotesCommand,
    PlaceCommand,
    ScopedCommand,
)
from bot.requests.understanding import Situation, Understood, leans_on_context, understand, with_default_scope
from bot.slack.actions import Actions, NewSchedule
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.confirmation import Confirmation
from bot.slack.context import AppContext
from bot.slack.follow_ups import earlier_answer, is_for_naze
from bot.slack.inbound.indexer import Indexer
from bot.slack.replies.delivery import Delivery, Posted, Refused
from bot.slack.replies.entries import Attempt, Destination, DueDigest, Entry, Invitation, Request, destination_of
from bot.slack.replies.queue import RetryLater
from bot.slack.replies.status import working
from bot.slack.scheduling import Obstructed, Troubles, due_channels
from bot.slack.scope import Scope, may_post, readers_of, scope_of
from bot.slack.sync.synchronizer import Synchronizer
from bot.slack.workers import release_memory
from bot.views.formatting import Formatter
from bot.views.slack import misreadings, notices
from bot.views.slack.blocks import Block, Reply
from bot.views.slack.conversation import taken_from_talk
from engine.period import Period
from engine.store.channels.schedules import Obstacle
from engine.store.database import StoreError

log = logging.getLogger(__name__)
DEADLINE = 120  # seconds to work a reply out, besides those that an LLM is given
_LATE = 60  # seconds
_UNSHAREABLE = (MoreQuotesCommand, DigestCommand)


class Overdue(Exception):
    """A reply was not ready by its deadline."""


class Pipeline:
    def __init__(self, app: AppContext, indexer: Indexer, sync: Synchronizer, troubles: Troubles) -> None:
        self._app, self._indexer, self._sync, self._troubles = app, indexer, sync, troubles
        self._delivery = Delivery(app)

    async def run(self, entry: Entry, attempt: Attempt) -> None:
        """Raises only where trying again may help, which is up to the queue."""
        match entry:
            case Request():
                await self._answer(entry, attempt)
            case Invitation():
                await self._answer(Request(entry.key, GreetCommand(), Destination(channel=entry.channel)), attempt)
            case DueDigest():
                await self._post_digest(entry, attempt)
        await self._app.compute(release_memory)

    async def _post(self, request: Request, attempt: Attempt, *notes: Block) -> None:
        to = request.to
        # Looked up first, so that nothing slow comes between the last check of the readers and the post.
        since = attempt.posted_since or (attempt.received if attempt.earlier else 0)
        posted = await self._delivery.already_posted(attempt.key, to, since) if since else Posted()
        try:
            async with self._deadline():
                reply = await self._work_out(request, attempt.received)
        except Exception as error:
            if not posted.text or _may_pass(error):
                raise
            log.warning("A reply in %s stays without its picture (%s)", to.channel, error_name(error))
            return
        if reply:
            by_dm = [notices.picture_in_dm()] if reply.picture and to.is_ephemeral else []
            await self._delivery.send(attempt.key, to, reply.followed_by(*by_dm, *notes), posted)
        elif request.is_overheard:  # it made no sense as a request, so it was a remark after all
            await self._app.write(self._app.store.messages.release_request, to.channel, request.ts)

    async def _work_out(self, request: Request, received: float) -> Reply | None:
        """The loop. It starts again if Slack corrects what was read, or the readers may now see less."""
        app, confirmation = self._app, Confirmation(self._app, self._sync, self._indexer)
        while True:
            await self._indexer.settled_enough()
            scope = await scope_of(request.to, app)
            formatter = Formatter(await app.compute(app.store.read.people), app.settings.zone, app.clock())
            try:
                command, readings, talk = await self._understand(request, received, scope, confirmation)
            except ParseError as error:
                return None if request.is_overheard else misreadings.not_understood(error)
            formatter.cited.extend(talk)

            if reply := set_reply(command):
                return None if request.is_overheard and reply == notices.help_() else reply
            if not isinstance(command, ScopedCommand):
                reply = await self._act(command, Actions(app, request.to, scope.readers.audience, formatter))
            elif not (reply := await scope.refusal(command, app, self._sync)):
                thread = command.thread if isinstance(command, PlaceCommand) else ""
                await confirmation.catch_up(scope.among(command.channels), thread)
                audience = confirmation.narrowed(scope.readers.audience)
                job = JOBS[type(command)](command, JobContext(app.settings, app.store, audience, formatter))
                pool = app.fetch if job.waits_on_a_server else app.compute

                gathered = await pool(job.gather)
                for_llm = await pool(job.for_llm, gathered)
                if not await confirmation.confirms([*talk, *confirmation.worth_confirming(for_llm)], audience):
                    continue
                choice = await pool(job.choose, gathered, await confirmation.unconfirmed(for_llm, audience))
                reply = await pool(job.show, choice)
                if not await confirmation.confirms(formatter.cited, audience):
                    continue
                reply = self._with_notes(reply, command, scope, confirmation.left_out)
                reply = reply and reply.followed_by(*(taken_from_talk(readings) if readings else ()))
            if scope.readers.audience <= (await readers_of(request.to, app)).audience:
                return reply

    async def _understand(
        self, request: Request, received: float, scope: Scope, confirmation: Confirmation
    ) -> Understood:
        """With its default channels and period. Raises ParseError."""
        app, to, content = self._app, request.to, request.content
        if isinstance(content, DueDigestCommand):
            return Understood(replace(content, channels=due_channels(content.channels, scope)))
        here, thread = "" if to.is_in_a_dm else to.channel, to.thread if request.is_in_thread else ""
        audience = scope.readers.audience
        situation = Situation(app.store.read, audience, received, app.settings.zone, here, thread, request.ts)
        if isinstance(content, str) and await app.compute(leans_on_context, content, situation):
            if here in scope.joined:
                await confirmation.catch_up([here], thread)
            earlier = await earlier_answer(request, received, app)
            situation = situation._replace(audience=confirmation.narrowed(audience), earlier=earlier)
        understood = (
            await app.compute(understand, content, situation) if isinstance(content, str) else Understood(content)
        )
        command = with_default_scope(understood.command, situation)
        if isinstance(command, DigestCommand) and not command.channels:
            command = replace(command, channels=scope.own_channels)
        return understood._replace(command=command)

    async def _act(self, command: Command, actions: Actions) -> Reply | None:
        done = await actions.carry_out(command)
        if not isinstance(done, NewSchedule):
            return done
        # The preview is a request of its own, for the readers of the digests to come.
        preview = await self._work_out(Request("", done.preview, destination_of(done.schedule)), self._app.clock())
        return preview and await actions.set(done.schedule, preview)

    def _with_notes(
        self, reply: Reply | None, command: ScopedCommand, scope: Scope, left_out: set[str]
    ) -> Reply | None:
        """Add what it may lack, the share button, and the command that a follow-up goes on from."""
        to, unchecked = scope.to, scope.names_of(command.channels, left_out)
        if isinstance(command, DueDigestCommand) and (unchecked or not all(map(self._sync.has_read, command.channels))):
            raise RetryLater("Slack has not shown the digest's channels since naze was away")
        if unchecked and len(unchecked) == len(set(command.channels)):
            reply = notices.nothing_checked(unchecked)
        elif reply:
            is_shareable = to.is_ephemeral and not to.is_in_a_dm and not isinstance(command, _UNSHAREABLE)
            share = notices.share_button(command) if is_shareable else []
            reply = reply.followed_by(*share, *scope.caveats(command.channels, left_out, self._sync))
        return reply and replace(reply, asked=command.continues if isinstance(command, FurtherCommand) else command)

    @contextlib.asynccontextmanager
    async def _deadline(self) -> AsyncIterator[None]:
        """Raises Overdue. Posting stays outside it, since a post that is cut short may still go through."""
        settings = self._app.settings
        try:
            async with asyncio.timeout(DEADLINE + (settings.llm_seconds if settings.llm_url else 0)) as deadline:
                yield
        except TimeoutError:
            if deadline.expired():
                raise Overdue from None
            raise

    async def _answer(self, request: Request, attempt: Attempt) -> None:
        """Post the reply to a request, or an apology."""
        app, to, delivery = self._app, request.to, self._delivery
        if request.ts and attempt.received - float(request.ts) > _LATE:
            # Found in history, so it may have been answered by a naze whose inbox is gone.
            attempt = attempt._replace(posted_since=float(request.ts))
        if attempt.is_hopeless:
            return await self._give_up(request, attempt)
        try:
            async with self._deadline():
                if not await is_for_naze(request, attempt.received, app):
                    return
            if await may_post(to, app):
                async with working(app.api, request):
                    await self._post(request, attempt)
            else:
                await self._post(replace(request, to=replace(to, is_private=True)), attempt, notices.cannot_share())
        except StoreError:
            if not attempt.earlier:
                await delivery.notify(to, notices.store_failing())
            raise
        except Refused as refusal:
            await delivery.notify(to, notices.not_posted(str(refusal), to.channel))
        except Overdue:
            log.error("A reply in %s was not ready by its deadline", to.channel)
            await delivery.apologise(attempt.key, to, notices.too_slow())
        except Exception as error:
            if _may_pass(error):
                raise
            log.exception("Could not answer a request in %s (%s)", to.channel, error_name(error))
            await delivery.apologise(attempt.key, to, notices.failed())

    async def _give_up(self, request: Request, attempt: Attempt) -> None:
        log.warning("Gave up on a request in %s", request.to.channel)
        if not request.is_overheard and request.to.channel:
            with contextlib.suppress(*FAILURES):
                if not (await self._delivery.already_posted(attempt.key, request.to, attempt.received)).text:
                    await self._delivery.apologise(attempt.key, request.to, notices.given_up())

    async def _post_digest(self, due: DueDigest, attempt: Attempt) -> None:
        """Post a scheduled digest. A period that is not reported stays owed, and the scheduler queues it again."""
        app, postpone = self._app, self._troubles.postpone
        schedule = next(filter(due.is_of, await app.write(app.store.schedules.all)), None)
        if not schedule or schedule.reported_until >= due.period.end:
            return  # stopped meanwhile, or reported just before a crash
        if attempt.is_hopeless:
            return await postpone(schedule, Obstacle.FAILED, "interrupted")
        command = DueDigestCommand(channels=schedule.covers, period=Period(schedule.reported_until, due.period.end))
        try:
            await self._post(Request(due.key, command, destination_of(schedule)), attempt)
        except Obstructed as error:
            await postpone(schedule, error.obstacle)
        except Refused as refusal:
            await postpone(schedule, Obstacle.REFUSED, str(refusal))
        except Exception as error:
            if _may_pass(error):
                raise
            if isinstance(error, FAILURES):
                # Only this entry can find its earlier post, so it must stay until Slack lets it look.
                await postpone(schedule, Obstacle.REFUSED, error_name(error))
                raise RetryLater("Slack would not say whether the digest was posted") from error
            log.exception("Could not make a digest for %s (%s)", schedule.channel, error_name(error))
            await postpone(schedule, Obstacle.FAILED, error_name(error))
        else:
            await app.write(app.store.schedules.mark_reported, schedule.id, due.period.end)


def _may_pass(error: Exception) -> bool:
    """Whether the queue should keep the entry, and try it again soon."""
    return isinstance(error, RetryLater | StoreError) or (isinstance(error, FAILURES) and is_passing(error))
