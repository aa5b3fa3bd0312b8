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
from bot.llm import jobs_with_llm, llm_for
from bot.requests.errors import ParseError
from bot.requests.follow_ups import NO_REQUEST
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
from bot.requests.understanding import (
    Consulted,
    Situation,
    Understood,
    consult,
    leans_on_context,
    needs_reading,
    understand,
    with_default_scope,
)
from bot.slack.actions import Actions, NewSchedule
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.confirmation import Confirmation
from bot.slack.context import AppContext
from bot.slack.follow_ups import Exchange, exchange_before, is_for_naze
from bot.slack.inbound.indexer import Indexer
from bot.slack.replies.delivery import Delivery, Posted, Refused
from bot.slack.replies.entries import Attempt, Destination, DueDigest, Entry, Invitation, Request, destination_of
from bot.slack.replies.queue import RetryLater
from bot.slack.replies.status import working
from bot.slack.scheduling import Obstructed, Troubles, as_due
from bot.slack.scope import Scope, may_post, readers_of, scope_of
from bot.slack.sync.synchronizer import Synchronizer
from bot.slack.workers import release_memory
from bot.views.formatting import Formatter
from bot.views.slack import digest, misreadings, notices
from bot.views.slack.blocks import Block, Reply
from bot.views.slack.readings import with_judge, with_other_readings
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
        self._consulted: dict[str, Consulted] = {}  # by request, so that no further try asks the LLM again

    async def run(self, entry: Entry, attempt: Attempt) -> None:
        """Raises only where trying again may help, which is up to the queue."""
        match entry:
            case Request():
                await self._answer(entry, attempt)
            case Invitation():
                await self._answer(Request(entry.key, GreetCommand(), Destination(channel=entry.channel)), attempt)
            case DueDigest():
                await self._post_digest(entry, attempt)
        self._consulted.pop(entry.key, None)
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
            reply = with_judge(reply, self._consulted.get(request.key, Consulted()))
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
            situation, exchange = await self._situation(request, received, scope, confirmation)
            if request.is_overheard and situation.verdict and situation.verdict.job in NO_REQUEST:
                return None
            try:
                understood = await self._understand(request.content, situation, scope)
            except ParseError as error:
                return None if request.is_overheard and not exchange.is_askers else misreadings.not_understood(error)
            command, talk = understood.command, understood.talk
            formatter.cited.extend(talk)

            if reply := set_reply(command):
                return with_other_readings(reply, understood, formatter)
            if not isinstance(command, ScopedCommand):
                reply = await self._act(command, Actions(app, request.to, scope.readers.audience, formatter))
            elif not (reply := await scope.refusal(command, app, self._sync)):
                thread = command.thread if isinstance(command, PlaceCommand) else ""
                await confirmation.catch_up(scope.among(command.channels), thread)
                audience = confirmation.narrowed(scope.readers.audience)
                suggestions = situation.verdict.suggestions if situation.verdict else {}
                context = JobContext(app.settings, app.store, audience, formatter, suggestions=suggestions)
                job = JOBS[type(command)](command, context)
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
                reply = reply and with_other_readings(reply, understood, formatter)
            if scope.readers.audience <= (await readers_of(request.to, app)).audience:
                return reply

    async def _situation(
        self, request: Request, received: float, scope: Scope, confirmation: Confirmation
    ) -> tuple[Situation, Exchange]:
        """With what was said before and the LLM's reading, where those may matter."""
        app, to, typed = self._app, request.to, request.content
        here, thread = "" if to.is_in_a_dm else to.channel, to.thread if request.is_in_thread else ""
        audience = scope.readers.audience
        situation = Situation(app.store.read, audience, received, app.settings.zone, here, thread, request.ts)
        if not isinstance(typed, str):
            return situation, Exchange()
        llm = llm_for(app.settings, "requests")
        if llm and not await app.compute(needs_reading, typed, situation):
            llm = None
        if not (llm or request.is_overheard or await app.compute(leans_on_context, typed, situation)):
            return situation, Exchange()
        if here in scope.joined:
            await confirmation.catch_up([here], thread)
        exchange = await exchange_before(request, received, app)
        audience = confirmation.narrowed(audience)
        situation = situation._replace(audience=audience, earlier=exchange.earlier, schedule=exchange.schedule)
        if llm and request.key not in self._consulted:
            consulted = self._consulted[request.key] = await app.fetch(consult, llm, typed, situation)
            if consulted.fault:
                log.warning("%s Reading the request without it.", consulted.fault)
        return situation._replace(verdict=self._consulted.get(request.key, Consulted()).verdict), exchange

    async def _understand(self, content: Command | str, situation: Situation, scope: Scope) -> Understood:
        """With its default channels and period. Raises ParseError."""
        if isinstance(content, DueDigestCommand):
            return Understood(as_due(content, scope, self._sync))
        understood = (
            await self._app.compute(understand, content, situation) if isinstance(content, str) else Understood(content)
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
        return preview and await actions.set(done, preview)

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
            if isinstance(command, DueDigestCommand) and command.lost:
                reply = reply.followed_by(digest.lost_channels(len(command.lost), scope.names_of((), command.lost)))
            reply = reply.followed_by(*share, *scope.caveats(command.channels, left_out, self._sync))
        return reply and replace(reply, asked=command.continues if isinstance(command, FurtherCommand) else command)

    @contextlib.asynccontextmanager
    async def _deadline(self) -> AsyncIterator[None]:
        """Raises Overdue. Posting stays outside it, since a post that is cut short may still go through."""
        settings = self._app.settings
        jobs = jobs_with_llm(settings)
        questions = ("requests" in jobs) + any(job != "requests" for job in jobs)  # one to read, and one to choose
        try:
            async with asyncio.timeout(DEADLINE + questions * settings.llm_seconds) as deadline:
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
