"""From a request to its reply: who reads it, what it asks, the job, and the post."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from dataclasses import replace

from bot.slack.access import Readers
from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.asks import Ask, Job, Request
from bot.slack.context import Context
from bot.slack.delivery import Delivery
from bot.slack.digests import change_schedule, visible_schedules
from bot.slack.indexer import Indexer
from bot.slack.jobs import digest, flow, why
from bot.slack.jobs.task import Task
from bot.slack.parsing import read_ask
from bot.slack.sync import Sync
from bot.views import notices
from bot.views.blocks import SHARE_ACTION, Reply, buttons
from bot.views.digest import schedules_reply
from bot.views.home import home_blocks
from bot.views.telling import Teller
from bot.wiring import document_stores
from engine.period import ALWAYS, DAY, Period, day_of
from engine.store.database import StoreError
from engine.store.query import SourceDown

log = logging.getLogger(__name__)
_STARTUP_PATIENCE = 20  # seconds that a request waits for recent history to be reconciled

_JOBS: dict[Job, Callable[[Task], Reply | None]] = {
    **dict.fromkeys((Job.WHY, Job.QUOTES, Job.GRAPH), why.why_reply),
    **dict.fromkeys((Job.FLOW, Job.AROUND, Job.ZOOM), flow.flow_reply),
    Job.IMPRESSIONS: why.impressions_reply,
    Job.NOW: flow.now_reply,
    Job.PREVIEW_DIGEST: digest.preview_reply,
    Job.POST_DIGEST: digest.scheduled_reply,
}
_NOTICES: dict[Job, Callable[[], Reply]] = {
    Job.HELP: notices.help_,
    Job.UNREADABLE_QUESTION: notices.unreadable_question,
    Job.UNREADABLE_SCHEDULE: notices.unreadable_schedule,
    Job.UNREADABLE_CHANNEL: notices.unreadable_channel,
    Job.TOO_LONG: notices.too_long,
}
_ABOUT_A_PLACE = (Job.FLOW, Job.AROUND, Job.ZOOM, Job.NOW, Job.PREVIEW_DIGEST)
_SHAREABLE = (Job.WHY, Job.GRAPH, Job.IMPRESSIONS, Job.FLOW, Job.AROUND, Job.ZOOM, Job.NOW)


class Responder:
    def __init__(self, context: Context, indexer: Indexer, sync: Sync) -> None:
        self._context = context
        self._store = context.store
        self._indexer = indexer
        self._sync = sync
        self._delivery = Delivery(context)

    async def answer(self, request: Request, received: float, attempts: int) -> None:
        """Raises where trying again may help."""
        context = self._context
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(
                self._sync.is_recent_read.wait(), max(0, _STARTUP_PATIENCE - (context.clock() - received))
            )
        try:
            await self._answer(request, received, attempts)
        except StoreError:
            if not attempts:
                await self._delivery.whisper(request, notices.store_failing())
            raise
        except Exception as error:
            if isinstance(error, FAILURES) and is_passing(error):
                raise
            log.exception("Could not answer a request in %s (%s)", request.channel, error_name(error))
            await self._delivery.whisper(request, notices.failed())
        if request.ask and request.ask.job is Job.POST_DIGEST:
            await context.write(self._store.schedules.mark_reported, request.channel, request.ask.when.end)

    async def _answer(self, request: Request, received: float, attempts: int) -> None:
        context = self._context
        ask = request.ask or await context.think(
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
        if ask.job is Job.POST_DIGEST:
            owners = [s.owner for s in await context.write(self._store.schedules.all) if s.channel == request.channel]
            if not owners:
                return
            request = request.model_copy(update={"person": owners[0]})  # who hears of a failure
        while True:
            await self._indexer.settled()
            readers = await self._readers(request)
            reply = await self._reply(request, _placed(ask, request, received), readers)
            if readers.audience <= (await self._readers(request)).audience:  # access may have narrowed meanwhile
                break
        if reply:
            reply = replace(reply, blocks=[*reply.blocks, notices.cannot_share()]) if is_barred else reply
            await self._delivery.send(request, reply, since=received if attempts else None)

    async def _readers(self, request: Request) -> Readers:
        access = self._context.access
        if not request.is_private:
            return await access.of_channel(request.channel)
        person = await access.of_person(request.person)
        if not request.is_about_post:
            return person
        post = await access.of_channel(request.channel)  # so that more quotes match the answer above them
        return Readers(person.audience & post.audience, person.is_confirmed and post.is_confirmed)

    async def _reply(self, request: Request, ask: Ask, readers: Readers) -> Reply | None:
        context, audience = self._context, readers.audience
        if ask.job in _NOTICES:
            return _NOTICES[ask.job]()
        if ask.job is Job.GREET:
            name = (await context.access.channel_info(request.channel))["name"]
            is_kept = await context.write(self._store.messages.name_channel, request.channel, name)
            return notices.greeting() if is_kept else notices.not_reading_here()
        teller = Teller(await context.think(self._store.read.people), context.settings.zone, context.clock())
        task = Task(ask, audience, self._store, context.settings, teller)
        if ask.job is Job.HOME:
            blocks = await context.think(_home, task)
            await context.api.reader.views_publish(user_id=request.person, view={"type": "home", "blocks": blocks})
            return None
        if ask.job is Job.LIST_DIGESTS:
            return schedules_reply(await context.think(visible_schedules, self._store, audience))
        if ask.job in (Job.SET_DIGEST, Job.STOP_DIGEST):
            return _for_readers(await change_schedule(context, request, task), request, ask, [])
        return await self._job_reply(request, task, readers)

    async def _job_reply(self, request: Request, task: Task, readers: Readers) -> Reply | None:
        context, ask = self._context, task.ask
        joined = [m for m in await context.think(self._store.memberships.all) if task.audience.reads(m.channel)]
        if ask.job is Job.POST_DIGEST:
            if not readers.is_confirmed and ask.channels != (request.channel,):
                raise TimeoutError  # better late than with channels missing
        elif ask.job in _ABOUT_A_PLACE and not ask.channels:
            return notices.name_a_channel()
        elif not all(map(task.audience.reads, ask.channels)):
            return notices.unreadable_channel()
        elif unknown := set(ask.channels) - {m.channel for m in joined} - await context.think(_held_channels, task):
            return notices.not_in_channel(min(unknown))
        elif ask.thread and any(member.channel == ask.channels[0] for member in joined):
            await self._complete_thread(ask.channels[0], ask.thread)
        reply = await (context.fetch if ask.web else context.think)(_JOBS[ask.job], task)
        drawn_on = [member for member in joined if not ask.channels or member.channel in ask.channels]
        complete = sum(member.is_complete for member in drawn_on)
        notes = [notices.partly_read(complete, len(drawn_on))] if complete < len(drawn_on) else []
        return reply and _for_readers(
            reply, request, ask, notes + ([] if readers.is_confirmed else [notices.unconfirmed()])
        )

    async def _complete_thread(self, channel: str, thread: str) -> None:
        """The history sync may not have reached it yet."""
        if not self._sync.is_caught_up.is_set() or not await self._context.think(
            self._store.memberships.holds, channel, thread
        ):
            try:
                await asyncio.wait_for(self._sync.history.read_thread(channel, thread), _STARTUP_PATIENCE)
            except FAILURES as error:
                log.warning("Could not fetch a thread in %s (%s)", channel, error_name(error))


def _placed(ask: Ask, request: Request, received: float) -> Ask:
    """Unless it names a place, an ask is about the thread or channel where it was made."""
    if ask.job is Job.PREVIEW_DIGEST and ask.when == ALWAYS:
        ask = ask.but(period=Period(received - DAY, received))
    if ask.job not in _ABOUT_A_PLACE or ask.channels or request.channel.startswith("D"):
        return ask
    is_thread = request.is_in_thread and ask.when == ALWAYS
    return ask.but(channels=(request.channel,), thread=request.thread if is_thread else "")


def _for_readers(reply: Reply, request: Request, ask: Ask, notes: list[dict[str, object]]) -> Reply:
    if request.is_private and not request.is_dm:
        can_share = ask.job in _SHAREABLE and not request.channel.startswith("D")
        share = buttons(("チャンネルに共有", SHARE_ACTION, ask)) if can_share else []
        notes = [*share, *notes, *([notices.picture_in_dm()] if reply.picture else [])]
    return replace(reply, blocks=reply.blocks + notes)


def _held_channels(task: Task) -> set[str]:
    return {
        channel
        for channel in task.ask.channels
        if task.store.read.timeline(task.audience, channel, replies=True, last=1).utterances
    }


def _home(task: Task) -> list[dict[str, object]]:
    documents = 0
    for shelf in document_stores(task.store, task.settings):
        with contextlib.suppress(SourceDown):
            documents += sum(holding.documents for holding in shelf.files(task.audience))
    return home_blocks(
        task.store.inventory.channels(task.audience),
        documents,
        visible_schedules(task.store, task.audience),
        task.teller,
    )
