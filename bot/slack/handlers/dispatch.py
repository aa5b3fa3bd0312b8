"""What the reply to an ask says, for given readers."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from dataclasses import replace

from bot.commands.types import Ask, Job, Request
from bot.slack.access import Readers
from bot.slack.api import FAILURES, error_name
from bot.slack.context import AppContext
from bot.slack.handlers import digest, flow, why
from bot.slack.handlers.context import Task
from bot.slack.handlers.schedules import change_schedule, visible_schedules
from bot.slack.sync.synchronizer import PATIENCE, Synchronizer
from bot.stores import document_stores
from bot.views.formatting import Formatter
from bot.views.slack import notices
from bot.views.slack.blocks import SHARE_ACTION, Reply, buttons
from bot.views.slack.digest import schedules_reply
from bot.views.slack.home import home_blocks
from engine.store.search.query import SourceDown

log = logging.getLogger(__name__)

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
ABOUT_A_PLACE = (Job.FLOW, Job.AROUND, Job.ZOOM, Job.NOW, Job.PREVIEW_DIGEST)
_SHAREABLE = (Job.WHY, Job.GRAPH, Job.IMPRESSIONS, Job.FLOW, Job.AROUND, Job.ZOOM, Job.NOW)


class Composer:
    def __init__(self, context: AppContext, sync: Synchronizer) -> None:
        self._context = context
        self._store = context.store
        self._sync = sync

    async def reply(self, request: Request, ask: Ask, readers: Readers) -> Reply | None:
        context, audience = self._context, readers.audience
        if ask.job in _NOTICES:
            return _NOTICES[ask.job]()
        if ask.job is Job.GREET:
            name = (await context.access.channel_info(request.channel))["name"]
            is_kept = await context.write(self._store.messages.name_channel, request.channel, name)
            return notices.greeting() if is_kept else notices.not_reading(request.channel)
        formatter = Formatter(await context.compute(self._store.read.people), context.settings.zone, context.clock())
        task = Task(ask, audience, self._store, context.settings, formatter)
        if ask.job is Job.HOME:
            blocks = await context.compute(_home, task)
            await context.api.reader.views_publish(user_id=request.person, view={"type": "home", "blocks": blocks})
            return None
        if ask.job is Job.LIST_DIGESTS:
            return schedules_reply(await context.compute(visible_schedules, self._store, audience))
        if ask.job in (Job.SET_DIGEST, Job.STOP_DIGEST):
            return _for_readers(await change_schedule(context, request, task), request, ask, [])
        return await self._job_reply(request, task, readers)

    async def _job_reply(self, request: Request, task: Task, readers: Readers) -> Reply | None:
        context, ask = self._context, task.ask
        joined = [m for m in await context.compute(self._store.memberships.all) if task.audience.reads(m.channel)]
        if ask.job is Job.POST_DIGEST:
            if not readers.is_confirmed and ask.channels != (request.channel,):
                raise TimeoutError  # better late than with channels missing
        elif ask.job in ABOUT_A_PLACE and not ask.channels:
            return notices.name_a_channel()
        elif not all(map(task.audience.reads, ask.channels)):
            return notices.unreadable_channel()
        elif unknown := set(ask.channels) - {m.channel for m in joined} - await context.compute(_held_channels, task):
            channel = min(unknown)
            return notices.not_reading(channel) if channel in self._sync.barred else notices.not_in_channel(channel)
        elif ask.thread and any(member.channel in ask.channels[:1] for member in joined):
            await self._complete_thread(ask.channels[0], ask.thread)
        reply = await (context.fetch if ask.web else context.compute)(_JOBS[ask.job], task)
        drawn_on = [member for member in joined if not ask.channels or member.channel in ask.channels]
        complete = sum(member.is_complete for member in drawn_on)
        notes = [notices.partly_read(complete, len(drawn_on))] if complete < len(drawn_on) else []
        return reply and _for_readers(
            reply, request, ask, notes + ([] if readers.is_confirmed else [notices.unconfirmed()])
        )

    async def _complete_thread(self, channel: str, thread: str) -> None:
        """The history sync may not have reached it yet."""
        if not self._sync.has_read(channel) or not await self._context.compute(
            self._store.memberships.holds, channel, thread
        ):
            try:
                await asyncio.wait_for(self._sync.history.read_thread(channel, thread), PATIENCE)
            except FAILURES as error:
                log.warning("Could not fetch a thread in %s (%s)", channel, error_name(error))


def _for_readers(reply: Reply, request: Request, ask: Ask, notes: list[dict[str, object]]) -> Reply:
    if request.is_ephemeral:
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
    for source in document_stores(task.store, task.settings):
        with contextlib.suppress(SourceDown):
            documents += sum(holding.documents for holding in source.files(task.audience))
    return home_blocks(
        task.store.inventory.channels(task.audience),
        documents,
        visible_schedules(task.store, task.audience),
        task.formatter,
    )
