"""A digest of some channels for a period, when asked for and when due."""

from collections.abc import Sequence

from bot.commands.types import DigestCommand
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.scope import caveats, joined_channels, scoped
from bot.slack.replies.entries import DueDigest
from bot.slack.replies.queue import RetryLater
from bot.views.slack import digest as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import digest_graph
from engine.charts.image import draw
from engine.digest.digest import Digest, digest_of
from engine.evidence.opinions import voiced_question
from engine.period import Period
from engine.topics.flow import FEWEST_UTTERANCES

_MOST_BUTTONS = 3


@scoped
def digest(command: DigestCommand, context: HandlerContext) -> Reply:
    return preview(command.channels, command.period, context)


def preview(channels: Sequence[str], period: Period, context: HandlerContext) -> Reply:
    found = digest_of(context.store, context.audience, channels, period, context.formatter.zone)
    return _reply(found, channels, context) if found.stories else view.nothing_discussed(found, context.formatter)


async def scheduled_digest(due: DueDigest, context: HandlerContext) -> Reply | None:
    """If nothing was discussed, nothing is posted."""
    if not context.readers.is_confirmed and due.covers != (due.channel,):
        raise RetryLater("Slack did not confirm who reads the digest")  # better late than with channels missing
    compute, zone, joined = context.app.compute, context.formatter.zone, await joined_channels(context)
    found = await compute(digest_of, context.store, context.audience, due.covers, due.period, zone)
    if not found.stories:
        return None
    return (await compute(_reply, found, due.covers, context)).followed_by(*caveats(due.covers, context, joined))


def _reply(found: Digest, channels: Sequence[str], context: HandlerContext) -> Reply:
    formatter = context.formatter
    graph = digest_graph(found, formatter.digest_title(found.period), formatter.zone)
    asked = (
        voiced_question(story.messages, list(story.terms.values()), context.store.vocabulary) for story in found.stories
    )
    questions = [question for question in asked if question][:_MOST_BUTTONS]
    readable = list(filter(context.audience.reads, channels))
    png = draw(graph) if len(graph.utterances) >= FEWEST_UTTERANCES else None
    return view.digest_reply(found, graph, png, questions, readable, formatter)
