"""Why-questions, and the buttons and follow-ups of their answers."""

import logging
from collections.abc import Collection
from dataclasses import replace

from bot.jobs.job import Job
from bot.llm import llm_for
from bot.requests.types import FurtherLeadsCommand, QuestionCommand, WhyCommand
from bot.search import with_web
from bot.views.slack import why as view
from bot.views.slack.blocks import Reply
from bot.views.slack.conversation import further_reply
from engine.search.leads import Found
from engine.search.question import Question
from engine.text.clipping import clip
from engine.text.conversation import Utterance
from engine.why.answer import Answer, Evidence, choose, gather
from engine.why.further_leads import further_leads

log = logging.getLogger(__name__)
_LABEL_WIDTH = 37  # of a quote that stands in for a label in the picture


class Why(Job[QuestionCommand, Evidence, Answer]):
    name = "why"

    @property
    def asked(self) -> WhyCommand:
        """The question as it is searched: a button may ask for the Web after that was turned off."""
        return replace(WhyCommand(**vars(self.command)), web=self.command.web and bool(self.context.settings.web))

    def gather(self) -> Evidence:
        question = Question(self.command.object, self.command.impression)
        with with_web(self.library(), self.context.settings, question if self.asked.web else None) as library:
            return gather(library, question)

    def for_llm(self, gathered: Evidence) -> list[Utterance]:
        return gathered.for_llm() if self.uses_llm else []

    def choose(self, gathered: Evidence, withheld: Collection[str]) -> Answer:
        llm = llm_for(self.context.settings, self.name)
        answer = choose(gathered, llm=llm, typed=self.command.typed, withheld=withheld)
        if answer.judge_fault:
            log.warning("%s Answering without it.", answer.judge_fault)
        return answer

    def show(self, choice: Answer) -> Reply:
        formatter = self.context.formatter
        formatter.cited.extend(opinion.quote.said.utterance for opinion in choice.opinions)  # on buttons
        reply = view.answer_reply(choice, self.asked, formatter, offers_web=bool(self.context.settings.web))
        judge = "failed" if choice.judge_fault else "used" if choice.is_judged else None
        return replace(reply, claims=bool(choice.reasons), judge=judge)


class MoreQuotes(Why):
    def show(self, choice: Answer) -> Reply:
        return view.quotes_reply(choice, self.asked, self.context.formatter) if choice.reasons else super().show(choice)


class ReasonGraph(Why):
    def show(self, choice: Answer) -> Reply:
        from engine.charts.reasons import draw_reasons

        if not choice.reasons:
            return super().show(choice)
        sayings = (reason.quotes[0].said for reason in choice.reasons)
        quotes = [clip(self.context.formatter.quote(said.text, said.utterance), _LABEL_WIDTH) for said in sayings]
        labels = [reason.label or quote for reason, quote in zip(choice.reasons, quotes, strict=True)]
        reply = view.graph_reply(choice, labels, draw_reasons(choice, labels))
        return view.with_range(reply, self.command, self.context.formatter)


class FurtherLeads(Job[FurtherLeadsCommand, Evidence, Found]):
    name = "why"

    def gather(self) -> Evidence:
        asked = self.command.continues
        return gather(self.library(), Question(asked.object, asked.impression))

    def choose(self, gathered: Evidence, withheld: Collection[str]) -> Found:
        return further_leads(gathered, self.command.shown.holds)

    def show(self, choice: Found) -> Reply:
        return further_reply(choice, self.command.continues, self.context.formatter)
