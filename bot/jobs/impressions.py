"""What people praise in a thing and complain of."""

import logging
from collections.abc import Collection
from dataclasses import replace

from bot.jobs.job import Job
from bot.llm import llm_for
from bot.requests.types import ImpressionsCommand
from bot.views.slack.blocks import Reply
from bot.views.slack.conversation import no_opinions_reply, with_chooser
from bot.views.slack.impressions import impressions_reply
from engine.answer import lookup
from engine.impressions import opinions
from engine.impressions.llm_chooser import messages_for_llm
from engine.impressions.remarks import Remarks, gather
from engine.search.leads import Found
from engine.text.conversation import Utterance

log = logging.getLogger(__name__)
_Choice = tuple[opinions.Impressions, Found | None]


class Impressions(Job[ImpressionsCommand, Remarks | None, _Choice]):
    name = "impressions"

    def gather(self) -> Remarks | None:
        return gather(self.library(), self.command.object)

    def for_llm(self, gathered: Remarks | None) -> list[Utterance]:
        return messages_for_llm(gathered) if gathered and self.uses_llm else []

    def choose(self, gathered: Remarks | None, withheld: Collection[str]) -> _Choice:
        """Where nobody voices an opinion, also the discussions that mention the thing."""
        found = opinions.choose(gathered, llm_for(self.context.settings, self.name), withheld)
        if found.judge_fault:
            log.warning("%s Answering without it.", found.judge_fault)
        return found, None if found.opinions else lookup.choose(lookup.ranking_of(gathered.talk if gathered else None))

    def show(self, choice: _Choice) -> Reply:
        (found, mentions), formatter = choice, self.context.formatter
        searched = replace(self.command, object=self.respelled(self.command.object))
        reply = (
            no_opinions_reply(mentions, searched, formatter)
            if mentions
            else impressions_reply(found, searched, formatter)
        )
        return with_chooser(reply, found.is_judged, found.judge_fault)
