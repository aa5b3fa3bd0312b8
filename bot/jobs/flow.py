"""The flow of a thread or a channel, and what is salient now."""

import logging
from collections.abc import Collection, Sequence
from typing import TypeVar

from bot.jobs.job import Job
from bot.llm import llm_for
from bot.requests.types import FlowAroundCommand, FlowCommand, NowCommand, ZoomCommand
from bot.views.slack import flow as view
from bot.views.slack.blocks import Reply
from bot.views.slack.why import with_range
from engine.charts.graph import Graph, graph_of, term_lines
from engine.discussions.key_terms import NOW, salient_terms
from engine.flow.flow import FEWEST_UTTERANCES, Flow, Talk
from engine.flow.gathering import latest_discussion, only_spans, talk_to_chart, usual_talk
from engine.flow.llm_chooser import FlowChooser
from engine.period import ALWAYS, Period
from engine.saliency.history import REACH
from engine.text.conversation import MOST_UTTERANCES, Conversation, Utterance

log = logging.getLogger(__name__)
_AROUND = 40  # messages on each side of a short thread
_ZOOMED_TERMS = 5
_SALIENT_TERMS = 5
_Charted = TypeVar("_Charted", bound=FlowCommand | FlowAroundCommand | ZoomCommand)


class Chart(Job[_Charted, FlowChooser | None, Flow | None]):
    name = "flow"

    def gather(self) -> FlowChooser | None:
        """None if there is too much to chart."""
        talk, context, command = self._read(), self.context, self.command
        if len(talk.utterances) > MOST_UTTERANCES:
            return None
        # In a channel, 結論は? asks about the talk at hand.
        is_at_hand = bool(view.parts_asked(command)) and not command.thread and command.period == ALWAYS
        talk = latest_discussion(talk) if is_at_hand else talk
        usual = usual_talk(context.store.read, context.audience, talk)
        return FlowChooser(Talk(talk, context.formatter.people.values(), usual, is_one_discussion=is_at_hand))

    def for_llm(self, gathered: FlowChooser | None) -> list[Utterance]:
        return gathered.messages_for_llm() if gathered and self.uses_llm else []

    def choose(self, gathered: FlowChooser | None, withheld: Collection[str]) -> Flow | None:
        flow = gathered.choose(llm_for(self.context.settings, self.name), withheld) if gathered else None
        if flow and flow.judge_fault:
            log.warning("%s Answering without it.", flow.judge_fault)
        return flow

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
            reply = view.without_a_chart(choice, command, formatter)
        else:
            graph = graph_of(choice, view.title_of(talk, command, formatter), formatter.zone, lines)
            missing = [term for term in asked if not term_lines(choice.saliency, [term], vocabulary)]
            reply = view.flow_reply(choice, graph, picture_of(graph, self.context.draws), command, formatter, missing)
            named = [name for topic in choice.topics for name in (topic.title, *topic.names)]
            others = (title for title, _ in choice.others[: view.MOST_OTHERS])
            formatter.cite(dict.fromkeys([*named, *others, *(line.name for line in graph.lines)]), talk.utterances)
        formatter.shown.sort(key=lambda quote: quote.said.utterance.time or 0)
        return view.with_judge_noted(reply, choice)

    def _read(self) -> Conversation:
        return self._talk(self.command.period)

    def _talk(self, period: Period) -> Conversation:
        context, [channel, *_] = self.context, self.command.channels
        read, zone = context.store.read, context.formatter.zone
        return talk_to_chart(read, context.audience, channel, self.command.thread, period, zone)


class ChartAround(Chart[FlowAroundCommand]):
    def _read(self) -> Conversation:
        context, command = self.context, self.command
        return context.store.read.around(context.audience, command.channels[0], command.thread, _AROUND)


class Zoom(Chart[ZoomCommand]):
    def _read(self) -> Conversation:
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
