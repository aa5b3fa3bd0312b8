"""The flow of a thread or a channel, and what is salient now."""

from bot.commands.types import Job
from bot.slack.handlers.context import Task
from bot.views.slack import flow as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import graph_of, term_lines
from engine.charts.image import draw
from engine.period import Period
from engine.saliency.history import REACH
from engine.text.conversation import MOST_UTTERANCES, Conversation
from engine.topics.flow import FEWEST_UTTERANCES, flow_of
from engine.topics.naming import NOW, leading_terms, salient_terms
from engine.topics.selection import talk_to_chart, without_bots

_AROUND = 40  # messages on each side of a short thread
_ZOOMED_TERMS = 5
_SALIENT_TERMS = 5


def flow_reply(task: Task) -> Reply:
    ask, formatter = task.ask, task.formatter
    conversation = without_bots(_conversation(task))
    utterances = conversation.utterances
    if len(utterances) > MOST_UTTERANCES:
        return view.too_much()
    flow = flow_of(conversation, formatter.people.values())
    wanted = (
        leading_terms(flow.saliency, formatter.people.values(), _ZOOMED_TERMS) if ask.job is Job.ZOOM else ask.terms
    )
    chosen = term_lines(flow.saliency, wanted, task.store.vocabulary)
    if len(utterances) < FEWEST_UTTERANCES or not (flow.topics or chosen):
        return view.too_little(len(utterances), ask)
    place = "スレッド" if ask.thread and ask.job is Job.FLOW else f"#{utterances[0].origin.name} "
    title = view.title_of(place, formatter.days_of(utterances), zoomed=ask.object)
    graph = graph_of(flow, title, formatter.zone, chosen)
    missing = [term for term in ask.terms if not term_lines(flow.saliency, [term], task.store.vocabulary)]
    return view.flow_reply(flow, graph, draw(graph), ask, formatter, missing)


def _conversation(task: Task) -> Conversation:
    ask, read, audience = task.ask, task.store.read, task.audience
    channel = ask.channels[0]
    if ask.job is Job.AROUND:
        return read.around(audience, channel, ask.thread, _AROUND)
    spans = [Period(float(first or 0), float(last or 0) + 1e-6) for first, last in ask.spans]
    return talk_to_chart(read, audience, channel, ask.thread, spans or [ask.when], task.formatter.zone)


def now_reply(task: Task) -> Reply:
    ask, read = task.ask, task.store.read
    if ask.thread:
        recent = read.thread(task.audience, ask.channels[0], ask.thread, last=REACH + NOW)
    else:
        recent = read.timeline(task.audience, ask.channels[0], last=REACH + NOW)
    recent = without_bots(recent)
    terms = salient_terms(recent, task.formatter.people.values(), _SALIENT_TERMS)
    return view.now_reply(terms, recent.utterances[-1].time if recent.utterances else None, task.formatter)
