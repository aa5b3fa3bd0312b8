"""What people praise in a thing and complain of."""

from collections.abc import Collection
from dataclasses import replace

from bot.jobs.job import Job
from bot.requests.types import ImpressionsCommand
from bot.views.slack.blocks import Reply
from bot.views.slack.conversation import no_opinions_reply
from bot.views.slack.why import opinions_reply
from engine.answer import lookup
from engine.impressions.opinions import Opinion, choose, gather
from engine.search.leads import Found
from engine.search.search import SearchedTalk


class Impressions(Job[ImpressionsCommand, SearchedTalk | None, list[Opinion] | Found]):
    name = "impressions"

    def gather(self) -> SearchedTalk | None:
        return gather(self.library(), self.command.object)

    def choose(self, gathered: SearchedTalk | None, withheld: Collection[str]) -> list[Opinion] | Found:
        """Where nobody passes a verdict, the discussions that mention the thing."""
        opinions = choose(gathered) if gathered else []
        return opinions or lookup.choose(lookup.gather(self.library(), self.command.object))

    def show(self, choice: list[Opinion] | Found) -> Reply:
        searched = replace(self.command, object=self.respelled(self.command.object))
        if isinstance(choice, Found):
            return no_opinions_reply(choice, searched, self.context.formatter)
        return opinions_reply(choice, searched, self.context.formatter)
