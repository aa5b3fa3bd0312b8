"""The channels and period that a command reads: their defaults, and whether naze can read them for these readers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.requests.types import (
    Command,
    DigestCommand,
    MoreQuotesCommand,
    PlaceCommand,
    QuestionCommand,
    ScopedCommand,
    uses_web,
)
from bot.slack.handlers.checking import checked
from bot.slack.handlers.context import Handler, HandlerContext
from bot.slack.replies.entries import Request
from bot.views.slack import notices
from bot.views.slack.blocks import Block, Reply
from engine.period import ALWAYS, DAY, Period
from engine.store.channels.memberships import Membership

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
        waits = uses_web(command) or (isinstance(command, QuestionCommand) and app.settings.llm_url)
        drawn_on, pool = among(joined, command.channels), app.fetch if waits else app.compute
        thread = command.thread if isinstance(command, PlaceCommand) else ""

        async def compose(narrowed: HandlerContext) -> Reply:
            return await pool(work, command, narrowed)

        reply, left_out = await checked(compose, context, drawn_on, thread)
        names = [member.name for member in left_out]
        if not reply or (left_out and len(left_out) == len(set(command.channels))):
            return notices.nothing_checked(names)
        if to.is_ephemeral and not to.is_in_a_dm and not isinstance(command, _UNSHAREABLE):
            reply = reply.followed_by(*notices.share_button(command))
        notes = caveats(command.channels, [member for member in drawn_on if member not in left_out], context)
        return reply.followed_by(*([notices.unchecked(names)] if names else []), *notes)

    return handler


async def joined_channels(context: HandlerContext) -> dict[str, Membership]:
    """Those that naze is in and the readers may read."""
    memberships = await context.app.compute(context.store.memberships.all)
    return {member.channel: member for member in memberships if context.audience.reads(member.channel)}


def among(joined: dict[str, Membership], channels: Sequence[str]) -> list[Membership]:
    """Those named, or all if none is."""
    return [member for channel, member in joined.items() if not channels or channel in channels]


def caveats(named: Sequence[str], drawn_on: Sequence[Membership], context: HandlerContext) -> list[Block]:
    complete = sum(context.sync.has_read(member.channel) for member in drawn_on)
    notes = [notices.partly_read(complete, len(drawn_on))] if complete < len(drawn_on) else []
    if context.readers.is_confined and not named:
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
