"""The flow of a thread or a channel, and what is salient now."""

from collections.abc import Sequence

from bot.requests.types import FlowAroundCommand, FlowCommand, NowCommand, PlaceCommand, ZoomCommand
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.scope import scoped
from bot.views.slack import flow as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import graph_of, term_lines
from engine.charts.image import draw
from engine.discussions.key_terms import NOW, salient_terms
from engine.flow.flow import FEWEST_UTTERANCES, flow_of
from engine.flow.gathering import only_spans, talk_to_chart, usual_talk
from engine.period import ALWAYS, Period
from engine.saliency.history import REACH
from engine.text.conversation import MOST_UTTERANCES, Conversation

_AROUND = 40  # messages on each side of a short thread
_ZOOMED_TERMS = 5
_SALIENT_TERMS = 5


@scoped
def flow(command: FlowCommand, context: HandlerContext) -> Reply:
    return _chart(_talk(command, context, command.period), command, context, command.terms)


@scoped
def flow_around(command: FlowAroundCommand, context: HandlerContext) -> Reply:
    talk = context.store.read.around(context.audience, command.channels[0], command.thread, _AROUND)
    return _chart(talk, command, context, command.terms)


@scoped
def zoom(command: ZoomCommand, context: HandlerContext) -> Reply:
    spans = [Period(float(first or 0), float(last or 0) + 1e-6) for first, last in command.spans]
    period = Period(spans[0].start, spans[-1].end) if spans and command.period == ALWAYS else command.period
    talk = only_spans(_talk(command, context, period), spans or [ALWAYS], in_thread=bool(command.thread))
    return _chart(talk, command, context)


@scoped
def now(command: NowCommand, context: HandlerContext) -> Reply:
    read, channel = context.store.read, command.channels[0]
    if command.thread:
        recent = read.thread(context.audience, channel, command.thread, bots=False, last=REACH + NOW)
    else:
        recent = read.timeline(context.audience, channel, bots=False, last=REACH + NOW)
    terms = salient_terms(recent, context.formatter.people.values(), _SALIENT_TERMS)
    context.formatter.cite(terms, recent.utterances)
    return view.now_reply(terms, recent.utterances[-1].time if recent.utterances else None, context.formatter)


def _talk(command: PlaceCommand, context: HandlerContext, period: Period) -> Conversation:
    read, zone = context.store.read, context.formatter.zone
    return talk_to_chart(read, context.audience, command.channels[0], command.thread, period, zone)


def _chart(talk: Conversation, command: PlaceCommand, context: HandlerContext, terms: Sequence[str] = ()) -> Reply:
    formatter, vocabulary, people = context.formatter, context.store.vocabulary, context.formatter.people.values()
    if len(talk.utterances) > MOST_UTTERANCES:
        return view.too_much()
    found = flow_of(talk, people, usual_talk(context.store.read, context.audience, talk))
    wanted = found.main_terms[:_ZOOMED_TERMS] if isinstance(command, ZoomCommand) else terms
    chosen = term_lines(found.saliency, wanted, vocabulary)
    if len(talk.utterances) < FEWEST_UTTERANCES or not (found.topics or chosen):
        return view.too_little(len(talk.utterances), command)
    graph = graph_of(found, view.title_of(talk, command, formatter), formatter.zone, chosen)
    missing = [term for term in terms if not term_lines(found.saliency, [term], vocabulary)]
    reply = view.flow_reply(found, graph, draw(graph), command, formatter, missing)
    named = [name for topic in found.topics for name in (topic.title, *topic.names)]
    formatter.cite(dict.fromkeys([*named, *(line.name for line in graph.lines)]), talk.utterances)
    return reply
