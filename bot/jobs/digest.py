"""A digest of some channels for a period, when asked for and when due."""

from collections.abc import Collection

from bot.jobs.flow import picture_of
from bot.jobs.job import Job
from bot.requests.types import DigestCommand
from bot.views.slack import digest as view
from bot.views.slack.blocks import Reply
from engine.charts.graph import digest_graph
from engine.digest import digest
from engine.flow.flow import FEWEST_UTTERANCES
from engine.impressions.opinions import voiced_question

_MOST_BUTTONS = 3


class Digest(Job[DigestCommand, digest.PeriodTalk, digest.Digest]):
    name = "digest"

    def gather(self) -> digest.PeriodTalk:
        return digest.gather(self.context.store, self.context.audience, self.command.channels, self.command.period)

    def choose(self, gathered: digest.PeriodTalk, withheld: Collection[str]) -> digest.Digest:
        return digest.choose(gathered, self.context.formatter.zone)

    def show(self, choice: digest.Digest) -> Reply | None:
        context, formatter = self.context, self.context.formatter
        readable = list(filter(context.audience.reads, self.command.channels))
        if not choice.stories:
            return view.nothing_discussed(choice, readable, formatter)
        graph = digest_graph(choice, formatter.digest_title(choice.period), formatter.zone)
        png = picture_of(graph, context.draws and len(graph.utterances) >= FEWEST_UTTERANCES)
        vocabulary = context.store.vocabulary
        asked = (voiced_question(story.messages, list(story.terms.values()), vocabulary) for story in choice.stories)
        questions = [question for question in asked if question][:_MOST_BUTTONS]
        reply = view.digest_reply(choice, graph, png, questions, readable, formatter)
        for story in choice.stories:
            buttons = (words for question in questions if question.object in story.terms.values() for words in question)
            formatter.cite([story.title, *buttons], story.messages)
        return reply


class DueDigest(Digest):
    def show(self, choice: digest.Digest) -> Reply | None:
        """Nobody asked for it just now, so it is silent if nothing was discussed."""
        return super().show(choice) if choice.stories else None
