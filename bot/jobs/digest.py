"""A digest of some channels for a period, when asked for and when due."""

import logging
from collections.abc import Collection
from dataclasses import replace

from bot.jobs.flow import picture_of
from bot.jobs.job import Job
from bot.llm import llm_for
from bot.requests.types import DigestCommand
from bot.views.slack import digest as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import digest_graph
from engine.digest import digest
from engine.digest.candidates import Candidates, gather
from engine.digest.llm_chooser import messages_for_llm
from engine.flow.flow import FEWEST_UTTERANCES
from engine.impressions.opinions import voiced_question
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_MOST_BUTTONS = 3
_ON_TIME = 60  # seconds after its time for which a scheduled digest may wait on the LLM
_SHORTEST_WAIT = 15  # and for one that is later than that already


class Digest(Job[DigestCommand, Candidates, digest.Digest]):
    name = "digest"

    def gather(self) -> Candidates:
        context, command = self.context, self.command
        scope = (context.store, context.audience, command.channels, command.period, context.formatter.zone)
        return gather(*scope, told=command.told, decisions=command.decisions)

    def for_llm(self, gathered: Candidates) -> list[Utterance]:
        return messages_for_llm(gathered) if self.uses_llm else []

    def choose(self, gathered: Candidates, withheld: Collection[str]) -> digest.Digest:
        choice = digest.choose(gathered, llm_for(self.context.settings, self.name), withheld, self._patience)
        if choice.judge_fault:
            log.warning("%s Making the digest without it.", choice.judge_fault)
        return choice

    @property
    def _patience(self) -> float | None:
        """Seconds, if it cannot wait for the LLM as long as the settings allow."""
        return None

    def show(self, choice: digest.Digest) -> Reply | None:
        context, formatter = self.context, self.context.formatter
        command = replace(self.command, channels=tuple(filter(context.audience.reads, self.command.channels)))
        if choice.is_empty:
            return view.nothing_discussed(choice, command, formatter)
        choice, vocabulary = view.as_shown(choice, command, formatter), context.store.vocabulary
        asked = (voiced_question(story.messages, list(story.terms.values()), vocabulary) for story in choice.stories)
        questions = [question for question in asked if question][:_MOST_BUTTONS]
        reply = view.digest_reply(choice, questions, command, formatter)
        for story in choice.stories:
            buttons = (words for question in questions if question.object in story.terms.values() for words in question)
            earlier = [story.parent.utterance] if story.parent else []
            formatter.cite([story.title, *buttons], [*story.messages, *earlier])
        if not choice.stories or command.told or command.decisions:
            return reply
        graph = digest_graph(choice, formatter.digest_title(choice.period), formatter.zone)
        png = picture_of(graph, context.draws and len(graph.utterances) >= FEWEST_UTTERANCES)
        return view.with_chart(reply, graph, png)


class DueDigest(Digest):
    @property
    def _patience(self) -> float:
        """Counted from its time, so that digests which are due together do not each wait out an LLM that hangs."""
        return max(_SHORTEST_WAIT, self.command.period.end + _ON_TIME - self.context.formatter.now)

    def show(self, choice: digest.Digest) -> Reply | None:
        """Nobody asked for it just now, so it is silent if nothing was discussed."""
        return None if choice.is_empty else super().show(choice)
