"""From a request to its reply, in the light of naze's last answer there and of what people were saying."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.requests.anaphora import about, lacks_subject, readings, without_context
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.follow_ups import (
    FollowUp,
    Step,
    about_another,
    asks_of_an_aspect,
    overheard_request,
    read_follow_up,
    rescoped,
    subject_of,
)
from bot.requests.parse import parse_command
from bot.requests.types import (
    Command,
    DetailCommand,
    FurtherCommand,
    HelpCommand,
    ImpressionsCommand,
    MoreQuotesCommand,
    QuestionCommand,
    Remark,
    RemarkCommand,
    ScopedCommand,
    SearchCommand,
    WhyCommand,
)
from bot.slack.context import AppContext
from bot.slack.handlers.checking import checked
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.dispatch import dispatch
from bot.slack.handlers.earlier import Earlier, earlier_answer, is_meant_for_naze
from bot.slack.handlers.scope import among, joined_channels, with_default_scope
from bot.slack.replies.entries import Request
from bot.views.slack import conversation as view
from bot.views.slack import misreadings
from bot.views.slack.blocks import Block, Reply
from engine.period import Period, day_of
from engine.saliency.history import REACH
from engine.store.channels.messages import Message
from engine.store.store import Store
from engine.text.conversation import Conversation, Utterance

_STILL_ON = 3 * 3600  # seconds for which a DM's or a timeline's talk lends its subject to the next message


async def handler_for(
    request: Request, received: float, app: AppContext
) -> Callable[[HandlerContext], Awaitable[Reply | None]] | None:
    """None if it was not said to naze."""
    earlier = None
    if request.is_overheard:
        follow_up, earlier = overheard_request(str(request.content)), await earlier_answer(request, app)
        if not follow_up or not earlier or not is_meant_for_naze(follow_up, earlier):
            return None
        await app.write(_hold_as_request, request, app.store)
    return partial(_reply, request, received, earlier)


def _hold_as_request(request: Request, store: Store) -> None:
    to = request.to
    with store.database.transaction():
        if store.memberships.includes(to.channel):
            store.messages.hold_as_request(to.channel, Message(request.ts, str(request.content), to.person, to.thread))


async def _reply(request: Request, received: float, earlier: Earlier | None, context: HandlerContext) -> Reply | None:
    notes: list[Block] = []
    try:
        if isinstance(command := request.content, str):
            command, notes = await _understood(command, request, received, earlier, context)
    except ParseError as error:
        return None if request.is_overheard else misreadings.not_understood(error)
    if request.is_overheard and isinstance(command, HelpCommand):
        return None
    command = with_default_scope(command, request, received)
    if not (reply := await dispatch(command, context)):
        return None
    if isinstance(command, ScopedCommand) and all(map(context.audience.reads, command.channels)):
        reply = replace(reply, asked=command.continues if isinstance(command, FurtherCommand) else command)
    return reply.followed_by(*notes)


async def _understood(
    typed: str, request: Request, received: float, earlier: Earlier | None, context: HandlerContext
) -> tuple[Command, list[Block]]:
    """The command, and notes on how it was read. Raises ParseError."""
    app, zone = context.app, context.formatter.zone
    typed = await app.compute(_with_channels_linked, typed, context)
    if follow_up := read_follow_up(typed):
        earlier = earlier or await earlier_answer(request, app)
        if earlier and (follow_up.is_plain or _is_still_on(earlier, request, received)):
            if continued := await app.compute(_continued, earlier, follow_up, received, context):
                return continued, []
        elif follow_up.step in (Step.MORE, Step.SCOPE) and follow_up.is_plain:
            raise ParseError(ParseProblem.NOTHING_EARLIER)
    command = await app.compute(parse_command, typed, day_of(received, zone), zone, in_thread=request.is_in_thread)
    if not (lacks_subject(command) or asks_of_an_aspect(command, typed.strip())):
        return command, []
    earlier = earlier if follow_up else await earlier_answer(request, app)
    subject = subject_of(earlier.command) if earlier and _is_still_on(earlier, request, received) else ""
    if isinstance(command, SearchCommand) and command.object:
        return (replace(command, object=subject, detail=command.object) if subject else command), []
    if not request.to.is_in_a_dm and not (subject and earlier and earlier.is_last and earlier.items):
        talk = await _checked_talk(request, received, context)
        if meant := await app.compute(readings, command, talk, context.formatter.people.values()):
            return meant[0], view.taken_from_talk(meant)
    return (about(command, subject) if subject else without_context(command)), []


def _is_still_on(earlier: Earlier, request: Request, received: float) -> bool:
    return bool(request.to.thread) or received - earlier.time < _STILL_ON


def _continued(earlier: Earlier, follow_up: FollowUp, received: float, context: HandlerContext) -> Command | None:
    command, zone = earlier.command, context.formatter.zone
    if follow_up.step is Step.SCOPE:
        return rescoped(command, follow_up, day_of(received, zone), zone)
    if follow_up.step is Step.SUBJECT:
        return about_another(command, follow_up)
    if follow_up.step is Step.WHY and earlier.is_last and isinstance(command, ImpressionsCommand):
        return earlier.offered if isinstance(earlier.offered, WhyCommand) else None  # of its commonest verdict
    is_why_again = earlier.is_last and isinstance(command, QuestionCommand)
    if follow_up.step is Step.ASK or (follow_up.step is Step.WHY and not is_why_again):
        return None
    if follow_up.step is not Step.MORE:
        chosen = earlier.items[follow_up.nth :][:1] if follow_up.nth is not None else []
        if messages := chosen or [item for item in earlier.items if item not in earlier.since.messages]:
            return DetailCommand(messages=tuple(messages))
        if isinstance(command, WhyCommand) and not earlier.items:  # its quotes are of documents
            return MoreQuotesCommand(**vars(command))
    if not subject_of(command):
        return RemarkCommand(Remark.NO_MORE)
    return FurtherCommand(continues=command, shown=earlier.shown, channels=command.channels, period=command.period)


async def _checked_talk(request: Request, received: float, context: HandlerContext) -> Conversation:
    """Its words come back in the reply, so after a gap they must still be in Slack."""
    talk, thread = Conversation(()), request.to.thread if request.is_in_thread else ""

    async def read(narrowed: HandlerContext) -> None:
        nonlocal talk
        talk = await context.app.compute(_talk_before, request, received, narrowed)
        for said in talk.utterances:
            narrowed.formatter.quote(said.text, said)

    await checked(read, context, among(await joined_channels(context), [request.to.channel]), thread)
    return talk


def _talk_before(request: Request, received: float, context: HandlerContext) -> Conversation:
    read, to, lately = context.store.read, request.to, Period(received - _STILL_ON, received + 1)

    def before(*, bots: bool) -> tuple[Utterance, ...]:
        if request.is_in_thread:
            talk = read.thread(context.audience, to.channel, to.thread, bots=bots, last=REACH)
        else:
            talk = read.timeline(context.audience, to.channel, lately, bots=bots, last=REACH)
        return tuple(said for said in talk.utterances if not request.ts or float(said.ts) < float(request.ts))

    return Conversation(before(bots=False) or before(bots=True))  # under an alert, only a bot has spoken


def _with_channels_linked(typed: str, context: HandlerContext) -> str:
    """Slack links a channel's name only if it is picked from the list, or typed in half width with a space after it."""
    if not re.search("(?<!<)#", typed := typed.replace("＃", "#")):
        return typed
    for origin in sorted(context.store.read.channels(context.audience), key=lambda origin: -len(origin.name)):
        name = rf"(?<![<0-9A-Za-z/])#{re.escape(origin.name)}(?:(?![-\w])|(?=[ぁ-ん]))"
        typed = re.sub(name, f"<#{origin.channel}>", typed)
    return typed
