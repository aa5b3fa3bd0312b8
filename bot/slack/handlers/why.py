"""Why-questions, their quotes and picture, and impressions."""

import logging
from dataclasses import replace

from bot.llm import llm_for
from bot.requests.types import (
    ImpressionsCommand,
    MoreQuotesCommand,
    QuestionCommand,
    ReasonGraphCommand,
    ScopedCommand,
    WhyCommand,
)
from bot.search import library_of, with_web
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.scope import scoped
from bot.views.slack import why as view
from bot.views.slack.blocks import Reply
from bot.views.slack.conversation import no_opinions_reply
from engine.answer import lookup
from engine.charts.reasons import draw_reasons
from engine.impressions.opinions import opinions_of
from engine.search.library import Library
from engine.search.question import Question
from engine.text.clipping import clip
from engine.why.answer import Answer, choose, gather

log = logging.getLogger(__name__)


@scoped
def why(command: WhyCommand, context: HandlerContext) -> Reply:
    return _answer_reply(*_search(command, context), context)


@scoped
def more_quotes(command: MoreQuotesCommand, context: HandlerContext) -> Reply:
    found, asked = _search(command, context)
    return view.quotes_reply(found, asked, context.formatter) if found.reasons else _answer_reply(found, asked, context)


@scoped
def reason_graph(command: ReasonGraphCommand, context: HandlerContext) -> Reply:
    found, asked = _search(command, context)
    if not found.reasons:
        return _answer_reply(found, asked, context)
    sayings = (reason.quotes[0].said for reason in found.reasons)
    quotes = [clip(context.formatter.quote(said.text, said.utterance), 37) for said in sayings]
    labels = [reason.label or quote for reason, quote in zip(found.reasons, quotes, strict=True)]
    return view.graph_reply(found, labels, draw_reasons(found, labels))


@scoped
def impressions(command: ImpressionsCommand, context: HandlerContext) -> Reply:
    library = library_for(command, context)
    if opinions := opinions_of(library, command.object):
        return view.opinions_reply(opinions, command, context.formatter)
    return no_opinions_reply(lookup.choose(lookup.gather(library, command.object)), command, context.formatter)


def _search(command: QuestionCommand, context: HandlerContext) -> tuple[Answer, WhyCommand]:
    """The answer, and the question as it was searched: a button may ask for the Web after that was turned off."""
    settings = context.app.settings
    asked = replace(WhyCommand(**vars(command)), web=command.web and bool(settings.web))
    question = Question(asked.object, asked.impression)
    with with_web(library_for(asked, context), settings, question if asked.web else None) as library:
        evidence = gather(library, question)
    sent = evidence.for_llm() if (llm := llm_for(settings, "why")) else []
    withheld = {one.document for one in sent} - {one.document for one in context.screen(sent)}
    found = choose(evidence, llm=llm, typed=asked.typed, withheld=withheld)
    if found.judge_fault:
        log.warning("%s Answering without it.", found.judge_fault)
    return found, asked


def _answer_reply(found: Answer, asked: WhyCommand, context: HandlerContext) -> Reply:
    context.formatter.quoted.extend(opinion.quote.said.utterance for opinion in found.opinions)  # on buttons
    return view.answer_reply(found, asked, context.formatter, offers_web=bool(context.app.settings.web))


def library_for(command: ScopedCommand, context: HandlerContext) -> Library:
    audience = context.audience.within(frozenset(command.channels)) if command.channels else context.audience
    return library_of(context.store, context.app.settings, audience, command.period)
