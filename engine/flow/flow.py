"""A conversation's flow: its segments, the topics that they belong to, and the moments that sum it up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from engine.discussions.key_terms import Rarity, member_names
from engine.discussions.segmentation import as_slack_shows, is_timeline, segment_starts
from engine.discussions.skimming import skimmed
from engine.discussions.titles import Title, TitleContext, main_terms, titles_of
from engine.flow.bag_of_words import BagsOfWords, bags_of
from engine.flow.moments import Moment, moments_of
from engine.flow.shifts import find_shifts
from engine.flow.topics import Span, joined, link, representative, similarities
from engine.saliency.model import Saliency, saliency_of
from engine.text.conversation import Conversation, Said, Utterance

FEWEST_UTTERANCES = 10  # for a chart
MOST_TOPICS = 7
_TERMS = 3  # for each segment and topic
_FURTHER_TERMS = 12
_NAMELESS = 0.1  # a segment with no likelier title is greetings or small talk
_TOO_LONG_FOR_SMALL_TALK = 20  # messages of one discussion in a channel
_LONGEST_KEPT = 4  # segments, whose topics are shown even if others add up to more
_MOST_TITLED = 120  # the longest segments; a shorter one would not be seen on the chart


class Segment(NamedTuple):
    start: int
    end: int
    topic: int
    title: str  # its topic's; empty for greetings and small talk
    terms: list[str]


@dataclass(frozen=True)
class Topic:
    title: str
    terms: list[int]  # as numbered in the mentions; the most telling first
    names: list[str]
    further: list[str]  # the terms most worth plotting
    spans: list[Span]
    quote: Said

    @property
    def size(self) -> int:
        return _size(self.spans)

    def holds(self, at: int) -> bool:
        return any(start <= at < end for start, end in self.spans)


@dataclass(frozen=True)
class Flow:
    conversation: Conversation
    saliency: Saliency
    segments: list[Segment]
    topics: list[Topic]  # the largest named ones, in order of appearance
    others: list[tuple[str, list[Span]]]  # the rest of them, the largest first
    moments: list[Moment]  # none unless it is one discussion in Slack
    is_judged: bool = False  # an LLM chose
    judge_fault: str = ""

    @property
    def covered(self) -> int:
        """How many of the utterances belong to its topics."""
        return sum(topic.size for topic in self.topics)

    @property
    def main_terms(self) -> list[str]:
        """Each topic's first, then each one's second, and so on."""
        rounds = zip_longest(*(topic.further for topic in sorted(self.topics, key=lambda topic: -topic.size)))
        return list(dict.fromkeys(name for names in rounds for name in names if name))


class Group(NamedTuple):
    spans: list[Span]
    titles: list[Title]


class Talk:
    """A conversation, read once for either chooser."""

    def __init__(
        self,
        conversation: Conversation,
        members: Iterable[str] = (),
        channel: Rarity | None = None,
        *,
        is_one_discussion: bool = False,
    ) -> None:
        """`channel` is the usual talk of the channel that it took place in. A thread is always one discussion."""
        self.conversation = as_slack_shows(
            replace(conversation, utterances=tuple(map(skimmed, conversation.utterances)))
        )
        self.utterances = said = self.conversation.utterances
        self.is_timeline = is_timeline(said)
        self.has_moments = len(said) > 1 and bool(said[0].ts) and (is_one_discussion or not self.is_timeline)
        self.saliency = saliency_of(self.conversation)
        self._people = member_names({*members, *(utterance.speaker for utterance in said)})
        self._channel = channel or Rarity()
        self.bags = bags_of(said, self._people)
        self.spoken = [utterance.in_own_words() for utterance in said]

    @cached_property
    def prose(self) -> list[Utterance]:
        """What may be quoted as a moment: no code, and no title of a file."""
        return [utterance.without_asides() for utterance in self.spoken]

    @cached_property
    def spans(self) -> list[Span]:
        """Its segments, as naze cuts them itself."""
        return self.cut_at(find_shifts(self.utterances, self.bags, self.saliency)) if self.utterances else []

    def cut_at(self, shifts: Sequence[int]) -> list[Span]:
        return list(pairwise([*segment_starts(self.utterances, shifts), len(self.utterances)]))

    def titler(self, spans: Sequence[Span]) -> Callable[[list[Span]], list[Title]]:
        """For talk that is cut into those segments: the titles of any few of them together."""
        setting = TitleContext(self._people, self._channel, Rarity(self.spoken[start:end] for start, end in spans))
        return lambda own: titles_of([said for start, end in own for said in self.spoken[start:end]], setting)

    def if_named(self, span: Span, titles: list[Title]) -> list[Title]:
        """None for greetings and small talk."""
        is_long = self.is_timeline and _size([span]) >= _TOO_LONG_FOR_SMALL_TALK
        return titles if titles and (titles[0].chance >= _NAMELESS or is_long) else []

    def flow(self, groups: list[Group], moments: list[Moment] | None = None) -> Flow:
        """Without `moments`, naze finds them itself."""
        ranked = _largest_first(groups, self.spans if self.is_timeline else [])
        topics = [_topic(group, self.conversation, self.saliency, self.bags) for group in sorted(ranked[:MOST_TOPICS])]
        if moments is None:
            weights = {self.saliency.mentions.keys[term]: 0.6 for topic in topics for term in topic.terms}
            moments = moments_of(self.prose, [topic.spans for topic in topics], weights) if self.has_moments else []
        others = [(group.titles[0].text, group.spans) for group in ranked[MOST_TOPICS:]]
        return Flow(self.conversation, self.saliency, _segments(len(self.utterances), groups), topics, others, moments)

    def own_flow(self) -> Flow:
        return self.flow(_groups(self))


def flow_of(conversation: Conversation, members: Iterable[str] = (), channel: Rarity | None = None) -> Flow:
    return Talk(conversation, members, channel).own_flow()


def longest(spans: Iterable[Span], most: int) -> list[Span]:
    """In order of speech."""
    return sorted(sorted(spans, key=lambda span: span[0] - span[1])[:most])


def _largest_first(groups: list[Group], discussions: list[Span]) -> list[Group]:
    """Many scraps that share a word must not push out a channel's longest discussions."""
    kept = [(start + end) // 2 for start, end in longest(discussions, _LONGEST_KEPT)]

    def claim(group: Group) -> tuple[bool, int]:
        return any(start <= at < end for at in kept for start, end in group.spans), _size(group.spans)

    return sorted(groups, key=claim, reverse=True)


def _groups(talk: Talk) -> list[Group]:
    """No two share a title, and each segment of a group speaks of its title."""
    titled, bags = talk.titler(talk.spans), talk.bags
    seen = longest(talk.spans, _MOST_TITLED)
    alone = {span: titles for span in seen if (titles := talk.if_named(span, titled([span])))}
    if not alone:
        return []
    linked = defaultdict(list)
    for span, number in zip(
        alone, link(similarities(bags, list(alone), list(alone.values())), MOST_TOPICS), strict=True
    ):
        linked[number].append(span)
    groups: dict[str, Group] = {}
    for own in linked.values():
        shared = titled(own) if len(own) > 1 else alone[own[0]]
        for span in own:
            titles = shared if shared and _is_about(shared[0], alone[span]) else alone[span]
            groups.setdefault(titles[0].text.casefold(), Group([], titles)).spans.append(span)
    return [group._replace(spans=joined(group.spans)) for group in groups.values()]


def _is_about(title: Title, own: list[Title]) -> bool:
    """The segment could have been titled by one of the title's terms."""
    names = [term.text.casefold() for term in title.terms]
    return any(name in other.text.casefold() for other in own if other.chance >= 0.25 * own[0].chance for name in names)


def _topic(group: Group, conversation: Conversation, saliency: Saliency, bags: BagsOfWords) -> Topic:
    names = main_terms(group.titles, _TERMS)
    terms = [saliency.mentions.keys.index(key) for key in names]
    mentions, likely = saliency.mentions, main_terms(group.titles, _FURTHER_TERMS)
    # A word that one message used would draw a line that only falls.
    spread = {key: len(set(mentions.utterance[mentions.term == mentions.keys.index(key)].tolist())) for key in likely}
    further = [likely[key] for key in sorted(likely, key=lambda key: -min(spread[key], 3))]
    quote = representative(conversation, saliency.mentions, bags, group.spans, terms)
    return Topic(group.titles[0].text, terms, list(names.values()), further, group.spans, quote)


def _segments(length: int, groups: list[Group]) -> list[Segment]:
    """Topics are numbered in order of appearance. Each run of nameless talk has a number of its own."""
    named = {span: group for group in groups for span in group.spans}
    gaps = pairwise([0, *(bound for span in sorted(named) for bound in span), length])
    numbers: dict[object, int] = {}
    segments = []
    for span in (span for span in gaps if span[0] < span[1]):
        titles = named[span].titles if span in named else []
        title = titles[0].text if titles else ""
        number = numbers.setdefault(title or span, len(numbers))
        segments.append(Segment(*span, number, title, list(main_terms(titles, _TERMS).values())))
    return segments


def _size(spans: Sequence[Span]) -> int:
    return sum(end - start for start, end in spans)
