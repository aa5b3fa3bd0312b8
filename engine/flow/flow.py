"""A conversation's flow: its segments, and the topics that they belong to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from engine.discussions.key_terms import Rarity, member_names
from engine.discussions.outcomes import Outcome, outcome_of
from engine.discussions.segmentation import as_slack_shows, is_timeline, segment_starts
from engine.discussions.titles import Title, TitleContext, main_terms, titles_of
from engine.flow.bag_of_words import BagsOfWords, bags_of
from engine.flow.shifts import find_shifts
from engine.flow.topics import Span, joined, link, representative, similarities
from engine.saliency.model import Saliency, saliency_of
from engine.text.conversation import Conversation, Said, Utterance

FEWEST_UTTERANCES = 10  # for a chart
MOST_TOPICS = 7
_TERMS = 3  # for each segment and topic
_FURTHER_TERMS = 12
_NAMELESS = 0.1  # a segment with no likelier title is greetings or small talk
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


@dataclass(frozen=True)
class Flow:
    conversation: Conversation
    saliency: Saliency
    segments: list[Segment]
    topics: list[Topic]  # the largest named ones, in order of appearance

    @property
    def main_terms(self) -> list[str]:
        """Each topic's first, then each one's second, and so on."""
        rounds = zip_longest(*(topic.further for topic in sorted(self.topics, key=lambda topic: -topic.size)))
        return list(dict.fromkeys(name for names in rounds for name in names if name))

    @cached_property
    def ending(self) -> Outcome | None:
        """How a thread ended."""
        utterances, keys = self.conversation.utterances, self.saliency.mentions.keys
        spoken = [own for utterance in utterances if (own := utterance.in_own_words()).sentences]
        if is_timeline(utterances) or len(spoken) < 2 or not spoken[0].ts:
            return None
        return outcome_of(spoken, spoken[0], {keys[term]: 0.6 for topic in self.topics for term in topic.terms})


class _Group(NamedTuple):
    spans: list[Span]
    titles: list[Title]


def flow_of(conversation: Conversation, members: Iterable[str] = (), channel: Rarity | None = None) -> Flow:
    """`channel` is the usual talk of the channel that it took place in."""
    conversation = as_slack_shows(conversation)
    utterances, saliency = conversation.utterances, saliency_of(conversation)
    if not utterances:
        return Flow(conversation, saliency, [], [])
    people = member_names({*members, *(utterance.speaker for utterance in utterances)})
    bags = bags_of(utterances, people)
    starts = segment_starts(utterances, find_shifts(utterances, bags, saliency))
    spans = list(pairwise([*starts, len(utterances)]))
    spoken = [utterance.in_own_words() for utterance in utterances]
    setting = TitleContext(people, channel or Rarity(), Rarity(spoken[start:end] for start, end in spans))
    groups = _groups(spoken, bags, spans, setting)
    largest = sorted(groups, key=lambda group: -_size(group.spans))[:MOST_TOPICS]
    topics = [_topic(group, conversation, saliency, bags) for group in sorted(largest)]
    return Flow(conversation, saliency, _segments(spans, groups), topics)


def _groups(spoken: list[Utterance], bags: BagsOfWords, spans: list[Span], setting: TitleContext) -> list[_Group]:
    """No two share a title, and each segment of a group speaks of its title."""

    def titled(own: list[Span]) -> list[Title]:
        return titles_of([utterance for start, end in own for utterance in spoken[start:end]], setting)

    longest = sorted(sorted(spans, key=lambda span: span[0] - span[1])[:_MOST_TITLED])
    alone = {span: titles for span in longest if (titles := titled([span])) and titles[0].chance >= _NAMELESS}
    if not alone:
        return []
    linked = defaultdict(list)
    for span, number in zip(
        alone, link(similarities(bags, list(alone), list(alone.values())), MOST_TOPICS), strict=True
    ):
        linked[number].append(span)
    groups: dict[str, _Group] = {}
    for own in linked.values():
        shared = titled(own) if len(own) > 1 else alone[own[0]]
        for span in own:
            titles = shared if shared and _is_about(shared[0], alone[span]) else alone[span]
            groups.setdefault(titles[0].text.casefold(), _Group([], titles)).spans.append(span)
    return [group._replace(spans=joined(group.spans)) for group in groups.values()]


def _is_about(title: Title, own: list[Title]) -> bool:
    """The segment could have been titled by one of the title's terms."""
    names = [term.text.casefold() for term in title.terms]
    return any(name in other.text.casefold() for other in own if other.chance >= 0.25 * own[0].chance for name in names)


def _topic(group: _Group, conversation: Conversation, saliency: Saliency, bags: BagsOfWords) -> Topic:
    names = main_terms(group.titles, _TERMS)
    terms = [saliency.mentions.keys.index(key) for key in names]
    mentions, likely = saliency.mentions, main_terms(group.titles, _FURTHER_TERMS)
    # A word that one message used would draw a line that only falls.
    spread = {key: len(set(mentions.utterance[mentions.term == mentions.keys.index(key)].tolist())) for key in likely}
    further = [likely[key] for key in sorted(likely, key=lambda key: -min(spread[key], 3))]
    quote = representative(conversation, saliency.mentions, bags, group.spans, terms)
    return Topic(group.titles[0].text, terms, list(names.values()), further, group.spans, quote)


def _segments(spans: list[Span], groups: list[_Group]) -> list[Segment]:
    """Topics are numbered in order of appearance. Each run of nameless talk has a number of its own."""
    named = {span: group for group in groups for span in group.spans}
    gaps = pairwise([0, *(bound for span in sorted(named) for bound in span), spans[-1][1]])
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
