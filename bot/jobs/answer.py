"""Any other question, what its answer left out, and the talk around a quote."""

import logging
from collections.abc import Callable, Collection
from dataclasses import replace

from bot.jobs.job import Job
from bot.llm import llm_for
from bot.requests.follow_ups import subject_of
from bot.requests.parse import searched_for
from bot.requests.types import DetailCommand, FurtherCommand, SearchCommand
from bot.views.formatting import Formatter
from bot.views.slack import conversation as view
from bot.views.slack.blocks import Reply
from engine.answer.llm_chooser import messages_for_llm
from engine.answer.lookup import Answer, answer, choose, gather
from engine.answer.ranker import Ranking
from engine.period import Period
from engine.search.leads import Found
from engine.text.conversation import Said, Utterance

log = logging.getLogger(__name__)
_DETAILED = 2  # discussions in one reply
_BEFORE, _AFTER = 2, 4  # messages around a quote
_SAME_TALK = 3600  # seconds


class Search(Job[SearchCommand, Ranking | None, Answer]):
    name = "answer"

    def gather(self) -> Ranking | None:
        command, is_wanted = self.command, _by_author(self.command, self.context.formatter)
        return gather(self.library(), searched_for(command), command.sought, is_wanted, command.asked_in, self.uses_llm)

    def for_llm(self, gathered: Ranking | None) -> list[Utterance]:
        return messages_for_llm(gathered) if gathered and self.uses_llm and not self.command.author else []

    def choose(self, gathered: Ranking | None, withheld: Collection[str]) -> Answer:
        # What one person said is a list, and no question for a judge.
        llm = None if self.command.author else llm_for(self.context.settings, self.name)
        choice = answer(gathered, llm, withheld, self.command.typed)
        if choice.judge_fault:
            log.warning("%s Answering without it.", choice.judge_fault)
        return choice

    def show(self, choice: Answer) -> Reply:
        words = self.command.words
        is_as_typed = all(word in choice.searched for word in self.command.object.split())
        searched = replace(self.command, object=words if is_as_typed else self.respelled(words), detail="")
        return view.answer_reply(choice, searched, self.context.formatter)


class Further(Job[FurtherCommand, Ranking | None, Found]):
    name = "answer"

    def gather(self) -> Ranking | None:
        """After a list of impressions, it is a search for their object."""
        asked = self.command.continues
        asked = asked if isinstance(asked, SearchCommand) else SearchCommand(object=subject_of(asked))
        return gather(self.library(), searched_for(asked), asked.sought, _by_author(asked, self.context.formatter))

    def choose(self, gathered: Ranking | None, withheld: Collection[str]) -> Found:
        return choose(gathered, self._is_shown)

    def show(self, choice: Found) -> Reply:
        return view.further_reply(choice, self.command.continues, self.context.formatter)

    def _is_shown(self, said: Said) -> bool:
        """A quote's context has no link, so it is known only by its words."""
        whole, shown = said.utterance.text.strip(), self.command.shown
        return shown.holds(said) or f"{self.context.formatter.text(whole, said.utterance)}\n↳" in shown.text


class Detail(Job[DetailCommand, list[view.Excerpt], list[view.Excerpt]]):
    name = "answer"

    def gather(self) -> list[view.Excerpt]:
        return [view.Excerpt(talk, ts) for channel, ts in self.command.messages if (talk := self._around(channel, ts))]

    def choose(self, gathered: list[view.Excerpt], withheld: Collection[str]) -> list[view.Excerpt]:
        """The first few, without one whose message an earlier one shows."""
        chosen: list[view.Excerpt] = []
        for excerpt in gathered:
            quoted = next(said for said in excerpt.talk if said.ts == excerpt.quoted)
            if not any(quoted in other.talk for other in chosen):
                chosen.append(excerpt)
        return chosen[:_DETAILED]

    def show(self, choice: list[view.Excerpt]) -> Reply:
        return view.detail_reply(choice, self.context.formatter)

    def _around(self, channel: str, ts: str) -> list[Utterance]:
        """Nothing if the message is gone, or these readers may not read it."""
        read, audience = self.context.store.read, self.context.audience
        talk = read.thread(audience, channel, ts).utterances
        if len(talk) == 1:
            talk = read.timeline(audience, channel, Period(float(ts) - _SAME_TALK, float(ts) + _SAME_TALK)).utterances
        at = next((at for at, said in enumerate(talk) if said.ts == ts), None)
        return [] if at is None else list(talk[max(0, at - _BEFORE) : at + _AFTER + 1])


def _by_author(command: SearchCommand, formatter: Formatter) -> Callable[[Utterance], bool]:
    name = command.author.casefold()
    return lambda said: command.author == f"@{said.speaker}" or name in formatter.speaker(said).casefold()
