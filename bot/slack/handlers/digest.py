"""A digest of some channels for a period, when asked for and when due."""

from collections.abc import Sequence
from dataclasses import replace

from bot.requests.types import DigestCommand
from bot.slack.handlers.checking import checked
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.coverage import Obstructed, obstacle_to, own_channels
from bot.slack.handlers.scope import among, caveats, joined_channels, scoped
from bot.slack.replies.queue import RetryLater
from bot.views.slack import digest as view
from bot.views.slack import notices
from bot.views.slack.blocks import Reply
from engine.charts.graph import digest_graph
from engine.charts.image import draw
from engine.digest.digest import Digest, digest_of
from engine.flow.flow import FEWEST_UTTERANCES
from engine.impressions.opinions import voiced_question
from engine.period import Period
from engine.store.channels.schedules import Schedule

_MOST_BUTTONS = 3


async def digest(command: DigestCommand, context: HandlerContext) -> Reply | None:
    if channels := command.channels or own_channels(context.readers, await joined_channels(context)):
        return await _digest(replace(command, channels=channels), context)
    return notices.no_channels_in_common() if context.readers.is_confirmed else notices.channels_unconfirmed()


@scoped
def _digest(command: DigestCommand, context: HandlerContext) -> Reply:
    return _once(command.channels, command.period, context)


async def preview(channels: Sequence[str], period: Period, context: HandlerContext) -> Reply:
    async def compose(narrowed: HandlerContext) -> Reply:
        return await context.app.compute(_once, channels, period, narrowed)

    reply, left_out = await checked(
        compose, context, among(await joined_channels(context), channels) if channels else []
    )
    return notices.nothing_checked([member.name for member in left_out]) if left_out or not reply else reply


def _once(channels: Sequence[str], period: Period, context: HandlerContext) -> Reply:
    found = digest_of(context.store, context.audience, channels, period, context.formatter.zone)
    return _reply(found, channels, context) if found.stories else view.nothing_discussed(found, context.formatter)


async def scheduled_digest(schedule: Schedule, period: Period, context: HandlerContext) -> Reply | None:
    """If nothing was discussed, nothing is posted. Raises Obstructed."""
    if not context.readers.is_confirmed and schedule.covers != (schedule.channel,):
        raise RetryLater("Slack did not confirm who reads the digest")  # better late than with channels missing
    compute, zone, joined = context.app.compute, context.formatter.zone, await joined_channels(context)
    channels = schedule.covers or own_channels(context.readers, joined)
    if obstacle := obstacle_to(channels, context.readers, joined):
        raise Obstructed(obstacle)

    async def compose(context: HandlerContext) -> Reply | None:
        found = await compute(digest_of, context.store, context.audience, channels, period, zone)
        return await compute(_reply, found, channels, context) if found.stories else None

    drawn_on = among(joined, channels) if channels else []
    reply, left_out = await checked(compose, context, drawn_on)
    if left_out or not all(context.sync.has_read(member.channel) for member in drawn_on):
        raise RetryLater("Slack has not shown the digest's channels since naze was away")
    return reply and reply.followed_by(*caveats(channels, drawn_on, context))


def _reply(found: Digest, channels: Sequence[str], context: HandlerContext) -> Reply:
    formatter = context.formatter
    graph = digest_graph(found, formatter.digest_title(found.period), formatter.zone)
    asked = (
        voiced_question(story.messages, list(story.terms.values()), context.store.vocabulary) for story in found.stories
    )
    questions = [question for question in asked if question][:_MOST_BUTTONS]
    readable = list(filter(context.audience.reads, channels))
    png = draw(graph) if len(graph.utterances) >= FEWEST_UTTERANCES else None
    reply = view.digest_reply(found, graph, png, questions, readable, formatter)
    for story in found.stories:
        buttons = (words for question in questions if question.object in story.terms.values() for words in question)
        formatter.cite([story.title, *buttons], story.messages)
    return reply
