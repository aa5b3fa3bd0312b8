"""Any other question, what its answer left out, and the talk around a quote."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.jobs.job import Job
from bot.requests.follow_ups import subject_of
from bot.requests.types import DetailCommand, FurtherCommand, SearchCommand
from bot.views.formatting import Formatter
from bot.views.slack import conversation as view
from bot.views.slack.blocks import Reply
from engine.answer.lookup import choose, gather
from engine.period import Period
from engine.search.leads import Found
from engine.search.search import SearchedTalk
from engine.text.conversation import Utterance

_DETAILED = 2  # discussions in one reply
_BEFORE, _AFTER = 2, 4  # messages around a quote
_SAME_TALK = 3600  # seconds


class Search(Job[SearchCommand, SearchedTalk | None, Found]):
    name = "answer"

    def gather(self) -> SearchedTalk | None:
        return gather(self.library(), self.command.words)

    def choose(self, gathered: SearchedTalk | None, withheld: Collection[str]) -> Found:
        return choose(gathered, self.command.sought, is_wanted=_by_author(self.command, self.context.formatter))

    def show(self, choice: Found) -> Reply:
        searched = replace(self.command, object=self.respelled(self.command.words), detail="")
        return view.search_reply(choice, searched, self.context.formatter)


class Further(Job[FurtherCommand, SearchedTalk | None, Found]):
    name = "answer"

    @property
    def asked(self) -> SearchCommand:
        """After a list of impressions, it is a search for their object."""
        asked = self.command.continues
        return asked if isinstance(asked, SearchCommand) else SearchCommand(object=subject_of(asked))

    def gather(self) -> SearchedTalk | None:
        return gather(self.library(), self.asked.words)

    def choose(self, gathered: SearchedTalk | None, withheld: Collection[str]) -> Found:
        is_wanted = _by_author(self.asked, self.context.formatter)
        return choose(gathered, self.asked.sought, self.command.shown.holds, is_wanted)

    def show(self, choice: Found) -> Reply:
        return view.further_reply(choice, self.command.continues, self.context.formatter)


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
