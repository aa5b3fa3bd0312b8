"""The channels and period that a command reads: their defaults, and whether naze can read them for these readers."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.commands.types import (
    Command,
    DigestCommand,
    MoreQuotesCommand,
    PlaceCommand,
    QuestionCommand,
    ScopedCommand,
    uses_web,
)
from bot.slack.api import FAILURES, error_name
from bot.slack.handlers.context import Handler, HandlerContext
from bot.slack.replies.entries import Request
from bot.slack.sync.synchronizer import PATIENCE
from bot.views.slack import notices
from bot.views.slack.blocks import Block, Reply
from engine.period import ALWAYS, DAY, Period
from engine.store.channels.memberships import Membership

log = logging.getLogger(__name__)
_Scoped = TypeVar("_Scoped", bound=ScopedCommand)
_UNSHAREABLE = (MoreQuotesCommand, DigestCommand)


def with_default_scope(command: Command, request: Request, received: float) -> Command:
    """Unless it names a place, a command is about the thread or channel where it was asked."""
    if isinstance(command, DigestCommand) and command.period == ALWAYS:
        command = replace(command, period=Period(received - DAY, received))
    if not isinstance(command, PlaceCommand) or command.channels or request.to.is_in_a_dm:
        return command
    is_thread = request.is_in_thread and command.period == ALWAYS
    return replace(command, channels=(request.to.channel,), thread=request.to.thread if is_thread else "")


def scoped(work: Callable[[_Scoped, HandlerContext], Reply]) -> Handler[_Scoped]:
    """Make a handler that checks the scope, does `work` off the event loop, and notes what the reply may lack."""

    async def handler(command: _Scoped, context: HandlerContext) -> Reply:
        app, to, joined = context.app, context.to, await joined_channels(context)
        if refusal := await _refusal(command, context, joined):
            return refusal
        if isinstance(command, PlaceCommand) and command.thread and command.channels[0] in joined:
            await _complete_thread(command.channels[0], command.thread, context)
        waits = uses_web(command) or (isinstance(command, QuestionCommand) and app.settings.llm_url)
        reply = await (app.fetch if waits else app.compute)(work, command, context)
        if to.is_ephemeral and not to.is_in_a_dm and not isinstance(command, _UNSHAREABLE):
            reply = reply.followed_by(*notices.share_button(command))
        return reply.followed_by(*caveats(command.channels, context, joined))

    return handler


async def joined_channels(context: HandlerContext) -> dict[str, Membership]:
    """Those that naze is in and the readers may read."""
    memberships = await context.app.compute(context.store.memberships.all)
    return {member.channel: member for member in memberships if context.audience.reads(member.channel)}


def caveats(channels: Sequence[str], context: HandlerContext, joined: dict[str, Membership]) -> list[Block]:
    drawn_on = [member for channel, member in joined.items() if not channels or channel in channels]
    complete = sum(member.is_complete for member in drawn_on)
    notes = [notices.partly_read(complete, len(drawn_on))] if complete < len(drawn_on) else []
    if context.readers.is_confined and not channels:
        notes.append(notices.confined(is_personal=context.to.is_private and not context.to.is_about_post))
    return notes if context.readers.is_confirmed else [*notes, notices.unconfirmed()]


async def _refusal(command: ScopedCommand, context: HandlerContext, joined: dict[str, Membership]) -> Reply | None:
    if isinstance(command, PlaceCommand) and not command.channels:
        return notices.name_a_channel()
    if not all(map(context.audience.reads, command.channels)):
        return notices.unreadable_channel()
    for channel in sorted(set(command.channels) - set(joined)):
        imported = await context.app.compute(
            context.store.read.timeline, context.audience, channel, replies=True, last=1
        )
        if not imported.utterances:
            return notices.not_reading(channel) if channel in context.sync.barred else notices.not_in_channel(channel)
    return None


async def _complete_thread(channel: str, thread: str, context: HandlerContext) -> None:
    """The history sync may not have reached it yet."""
    sync = context.sync
    if not sync.has_read(channel) or not await context.app.compute(context.store.memberships.holds, channel, thread):
        try:
            await asyncio.wait_for(sync.history.read_thread(channel, thread), PATIENCE)
        except FAILURES as error:
            log.warning("Could not fetch a thread in %s (%s)", channel, error_name(error))
