"""A period's digest across channels: its news, its main stories, and what has faded."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import TYPE_CHECKING

from engine.digest.candidates import Candidates, gather
from engine.digest.llm_chooser import chosen_by
from engine.digest.news import listed
from engine.digest.ranking import RankedStoryline, apart
from engine.digest.stories import Choice, Story, Storyteller
from engine.digest.storylines import Storyline
from engine.discussions.titles import Title
from engine.llm import with_fallback
from engine.period import Period
from engine.store.privacy.audience import Audience
from engine.store.store import Store
from engine.text.conversation import Said, Utterance
from engine.text.terms import Term

if TYPE_CHECKING:
    from engine.llm.client import LLM

_MOST_FADING = 2


@dataclass(frozen=True)
class Digest:
    period: Period
    stories: list[Story]  # the most needed first; then those that faded
    news: list[Said]
    has_more: bool  # stories for another page
    messages: list[Utterance]  # all of the period's
    lead_in: list[Utterance]  # from just before it, so that a chart can show what faded
    is_judged: bool = False  # by an LLM
    judge_fault: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.stories and not self.news

    @property
    def judge(self) -> str | None:
        return "failed" if self.judge_fault else "used" if self.is_judged else None


def digest_of(
    store: Store, audience: Audience, channels: Sequence[str], period: Period, zone: tzinfo, llm: "LLM | None" = None
) -> Digest:
    """Both steps."""
    return choose(gather(store, audience, channels, period, zone), llm)


def choose(
    candidates: Candidates, llm: "LLM | None" = None, withheld: Collection[str] = (), seconds: float | None = None
) -> Digest:
    """`seconds` shortens the LLM's deadline."""
    (stories, news, has_more), is_judged, fault = with_fallback(
        llm if candidates.storylines else None,
        lambda llm: chosen_by(llm, candidates, withheld, seconds),
        lambda: _built_in(candidates),
    )
    if candidates.teller.seeks_decisions:
        stories.sort(key=lambda story: not story.is_decided)
    taken = {key for story in stories for key in story.terms}
    gone = apart([own for own in candidates.fading if own.trend.key not in taken])
    fading, _ = _told(candidates.teller, gone, _MOST_FADING)
    since = min((story.messages[0].time or 0 for story in fading), default=candidates.period.start)
    lead_in = [message for message in candidates.usual if since <= (message.time or 0)]
    return Digest(candidates.period, stories + fading, news, has_more, candidates.messages, lead_in, is_judged, fault)


def _built_in(candidates: Candidates) -> Choice:
    stories, has_more = _told(candidates.teller, candidates.storylines, candidates.most)
    return Choice(stories, listed(candidates.news), has_more)


def _told(teller: Storyteller, choices: Iterable[RankedStoryline], most: int) -> tuple[list[Story], bool]:
    """The stories, and whether another comes after them.

    Those that come out with one title are one story, and so are those whose titles name one new or rising subject.
    """
    told: dict[str, tuple[RankedStoryline, list[Title]]] = {}
    for choice in choices:
        if titles := teller.titles_of(*choice):
            moving = {term.key: key for key, (own, named) in told.items() for term in _trends_named(own, named[0])}
            key = next((moving[term.key] for term in titles[0].terms if term.key in moving), titles[0].text.casefold())
            first, titles = told.setdefault(key, (choice, titles))
            if first is not choice and not set(map(id, first.storyline.told)) & set(map(id, choice.storyline.told)):
                whole = Storyline(first.storyline.discussions + choice.storyline.discussions)
                told[key] = RankedStoryline(whole, first.trends + choice.trends), titles
        if len(told) > most:
            break
    return [teller.story_of(*choice, titles) for choice, titles in [*told.values()][:most]], len(told) > most


def _trends_named(choice: RankedStoryline, title: Title) -> list[Term]:
    return [term for term in title.terms if any(trend.key == term.key for trend in choice.trends)]
