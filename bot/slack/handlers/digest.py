"""A digest of some channels for a period."""

from bot.slack.handlers.context import Task
from bot.views.slack import digest as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import digest_graph
from engine.charts.image import draw
from engine.digest.digest import Digest, digest_of
from engine.evidence.opinions import voiced_question

_MOST_BUTTONS = 3


def preview_reply(task: Task) -> Reply:
    digest = _digest(task)
    return _reply(digest, task) if digest.stories else view.nothing_moved(digest, task.formatter)


def scheduled_reply(task: Task) -> Reply | None:
    """If nothing moved, nothing is posted."""
    digest = _digest(task)
    return _reply(digest, task) if digest.stories else None


def _digest(task: Task) -> Digest:
    return digest_of(task.store, task.audience, task.ask.channels, task.ask.when, task.formatter.zone)


def _reply(digest: Digest, task: Task) -> Reply:
    graph = digest_graph(digest, task.formatter.digest_title(digest.period), task.formatter.zone)
    asked = (voiced_question(story.messages, story.terms, task.store.vocabulary) for story in digest.stories)
    questions = [question for question in asked if question][:_MOST_BUTTONS]
    readable = task.ask.but(channels=tuple(channel for channel in task.ask.channels if task.audience.reads(channel)))
    return view.digest_reply(digest, graph, draw(graph), questions, readable, task.formatter)
