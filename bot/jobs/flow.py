"""The flow of a thread or a channel, and what is salient now."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from bot.jobs.job import Job
from bot.requests.types import FlowAroundCommand, FlowCommand, NowCommand, ZoomCommand
from bot.views.slack import flow as view
from bot.views.slack.blocks import Reply
from bot.views.slack.why import with_range
from engine.charts.graph import Graph, graph_of, term_lines
from engine.discussions.key_terms import NOW, salient_terms
from engine.flow.flow import FEWEST_UTTERANCES, Flow, flow_of
from engine.flow.gathering import only_spans, talk_to_chart, usual_talk
from engine.period import ALWAYS, Period
from engine.saliency.history import REACH
from engine.text.conversation import MOST_UTTERANCES, Conversation

_AROUND = 40  # messages on each side of a short thread
_ZOOMED_TERMS = 5
_SALIENT_TERMS = 5
_Charted = TypeVar("_Charted", bound=FlowCommand | FlowAroundCommand | ZoomCommand)


class Chart(Job[_Charted, Conversation, Flow | None]):
    name = "flow"

    def gather(self) -> Conversation:
        return self._talk(self.command.period)

    def choose(self, gathered: Conversation, withheld: Collection[str]) -> Flow | None:
        """None if there is too much to chart."""
        if len(gathered.utterances) > MOST_UTTERANCES:
            return None
        usual = usual_talk(self.context.store.read, self.context.audience, gathered)
        return flow_of(gathered, self.context.formatter.people.values(), usual)

    def show(self, choice: Flow | None) -> Reply:
        if not choice:
            return with_range(view.too_much(), self.command, self.context.formatter)
        command: FlowCommand | FlowAroundCommand | ZoomCommand = self.command
        formatter, vocabulary = self.context.formatter, self.context.store.vocabulary
        talk = choice.conversation
        asked: Sequence[str] = () if isinstance(command, ZoomCommand) else command.terms
        plotted = choice.main_terms[:_ZOOMED_TERMS] if isinstance(command, ZoomCommand) else asked
        lines = term_lines(choice.saliency, plotted, vocabulary)
        if len(talk.utterances) < FEWEST_UTTERANCES or not (choice.topics or lines):
            return with_range(view.too_little(len(talk.utterances), command), command, formatter)
        graph = graph_of(choice, view.title_of(talk, command, formatter), formatter.zone, lines)
        missing = [term for term in asked if not term_lines(choice.saliency, [term], vocabulary)]
        reply = view.flow_reply(choice, graph, picture_of(graph, self.context.draws), command, formatter, missing)
        named = [name for topic in choice.topics for name in (topic.title, *topic.names)]
        formatter.cite(dict.fromkeys([*named, *(line.name for line in graph.lines)]), talk.utterances)
        return reply

    def _talk(self, period: Period) -> Conversation:
        context, [channel, *_] = self.context, self.command.channels
        read, zone = context.store.read, context.formatter.zone
        return talk_to_chart(read, context.audience, channel, self.command.thread, period, zone)


class ChartAround(Chart[FlowAroundCommand]):
    def gather(self) -> Conversation:
        context, command = self.context, self.command
        return context.store.read.around(context.audience, command.channels[0], command.thread, _AROUND)


class Zoom(Chart[ZoomCommand]):
    def gather(self) -> Conversation:
        command = self.command
        spans = [Period(float(first or 0), float(last or 0) + 1e-6) for first, last in command.spans]
        period = Period(spans[0].start, spans[-1].end) if spans and command.period == ALWAYS else command.period
        return only_spans(self._talk(period), spans or [ALWAYS], in_thread=bool(command.thread))


class Now(Job[NowCommand, Conversation, tuple[Conversation, list[str]]]):
    name = "flow"

    def gather(self) -> Conversation:
        read, audience, channel = self.context.store.read, self.context.audience, self.command.channels[0]
        if self.command.thread:
            return read.thread(audience, channel, self.command.thread, bots=False, last=REACH + NOW)
        return read.timeline(audience, channel, bots=False, last=REACH + NOW)

    def choose(self, gathered: Conversation, withheld: Collection[str]) -> tuple[Conversation, list[str]]:
        return gathered, salient_terms(gathered, self.context.formatter.people.values(), _SALIENT_TERMS)

    def show(self, choice: tuple[Conversation, list[str]]) -> Reply:
        talk, terms = choice
        self.context.formatter.cite(terms, talk.utterances)
        last_time = talk.utterances[-1].time if talk.utterances else None
        return with_range(
            view.now_reply(terms, last_time, self.context.formatter), self.command, self.context.formatter
        )


def picture_of(graph: Graph, is_wanted: bool) -> bytes:
    """matplotlib takes half a second to load."""
    if not is_wanted:
        return b""
    from engine.charts.image import draw

    return draw(graph)
