"""Why-questions, their quotes and picture, and impressions."""

from bot.commands.types import Job
from bot.search import library_of, with_web
from bot.slack.handlers.context import Task
from bot.views.slack import why
from bot.views.slack.blocks import Reply
from engine.charts.reasons import draw_reasons
from engine.evidence.answer import answer
from engine.evidence.opinions import opinions_of
from engine.evidence.question import Question
from engine.evidence.reading import Library


def why_reply(task: Task) -> Reply:
    ask, has_web = task.ask, bool(task.settings.web)
    ask = ask.but(web=ask.web and has_web)
    question = Question(ask.object, ask.impression)
    with with_web(_library(task), task.settings, question if ask.web else None) as library:
        found = answer(library, question)
    if ask.job is Job.QUOTES and found.reasons:
        return why.quotes_reply(found, ask, task.formatter)
    if ask.job is Job.GRAPH and found.reasons:
        return why.graph_reply(found, draw_reasons(found))
    return why.answer_reply(found, ask.but(job=Job.WHY), task.formatter, offers_web=has_web)


def impressions_reply(task: Task) -> Reply:
    return why.opinions_reply(opinions_of(_library(task), task.ask.object), task.ask, task.formatter)


def _library(task: Task) -> Library:
    audience = task.audience.within(frozenset(task.ask.channels)) if task.ask.channels else task.audience
    return library_of(task.store, task.settings, audience, task.ask.when)
