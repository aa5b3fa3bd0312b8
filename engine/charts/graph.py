"""What a SaliencyGraph shows, whichever way it is drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.discussions.key_terms import terms_like
from engine.discussions.segmentation import as_slack_shows
from engine.flow.flow import MOST_TOPICS, Flow, Topic
from engine.flow.moments import Moment, Part
from engine.flow.topics import joined
from engine.period import DAY, clock_of
from engine.saliency.model import Saliency, saliency_of
from engine.text.conversation import Conversation, Said, Utterance
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

if TYPE_CHECKING:
    from engine.digest.digest import Digest

_MOST_STORIES = 5  # lines in a digest's chart
NUMERALS = "①②③④⑤⑥⑦"
HEIGHT = "次の発言で話題になる見込み"  # saliency, in plain words
PART_NAMES = {Part.QUESTION: "発端", Part.PROPOSAL: "案", Part.CONCLUSION: "結論", Part.TODO: "TODO"}
_MAIN_TERMS = 4
_MOST_CHARTED = 2000


class Line(NamedTuple):
    name: str
    numeral: str  # as in the list of topics; none for a chosen term
    colour: int
    curve: Floats  # smoothed, for display only
    spans: Sequence[tuple[int, int]] = ()  # where its label belongs, if not anywhere
    words: Sequence[str] = ()  # as written: the terms whose saliency it shows
    mentions: Sequence[int] = ()  # the utterances that hold one of them

    @property
    def label(self) -> str:
        return self.numeral + self.name


class Band(NamedTuple):
    start: int
    end: int
    name: str
    numeral: str
    colour: int | None  # None where the colours belong to chosen terms


class ListedTopic(NamedTuple):
    title: str
    numeral: str
    colour: int | None
    spans: Sequence[tuple[int, int]]  # the strongest first
    quote: Said


@dataclass(frozen=True)
class Graph:
    title: str
    utterances: Sequence[Utterance]
    lines: list[Line]
    bands: list[Band]
    zone: tzinfo
    topics: Sequence[ListedTopic] = ()
    moments: Sequence[Moment] = ()

    @cached_property
    def _span(self) -> tuple[float | None, float | None]:
        times = [utterance.time for utterance in self.utterances if utterance.time is not None]
        return min(times, default=None), max(times, default=None)

    def moment(self, at: int) -> str:
        """When an utterance was made, as briefly as the span of the talk allows; else its number."""
        (first, last), now = self._span, self.utterances[at].time
        if first is None or last is None or now is None:
            return str(at + 1)
        if last < DAY:  # captions count from the start of a recording
            return clock_of(now)
        start, end, when = (datetime.fromtimestamp(time, self.zone) for time in (first, last, now))
        clock, day = f"{when.hour}:{when.minute:02d}", f"{when.month}/{when.day}"
        if start.date() == end.date():
            return clock
        return f"{day} {clock}" if last - first < 4 * DAY else day if last - first < 300 * DAY else f"{when.year}/{day}"


def name_of(moment: Moment) -> str:
    return PART_NAMES[moment.part] + "の候補" * moment.is_a_guess


def smooth(curve: Floats, sigma: float = 0) -> Floats:
    """By default, so that a talk of any length has a few dozen bends."""
    from scipy.ndimage import gaussian_filter1d  # slow to import

    return np.asarray(gaussian_filter1d(curve.astype(float), sigma or max(1.0, len(curve) / 60)))


def term_lines(saliency: Saliency, words: Sequence[str], vocabulary: Vocabulary = NO_VOCABULARY) -> list[Line]:
    """A line for each of the words that came up."""
    found = [
        (word, terms) for word in dict.fromkeys(words) if (terms := terms_like(saliency.mentions, word, vocabulary))
    ]
    return [_line(word, "", at % MOST_TOPICS, saliency, terms) for at, (word, terms) in enumerate(found)]


def _line(
    name: str, numeral: str, colour: int, saliency: Saliency, terms: list[int], spans: Sequence[tuple[int, int]] = ()
) -> Line:
    mentions = saliency.mentions
    holding = np.unique(mentions.utterance[np.isin(mentions.term, terms)]).tolist()
    words = [mentions.names[term] for term in terms]
    return Line(name, numeral, colour, smooth(saliency.curve(terms)), spans, words, holding)


def graph_of(flow: Flow, title: str, zone: tzinfo, chosen: list[Line] | None = None) -> Graph:
    """A line for each topic; or the chosen lines, or a lone topic's main terms, over the topics' bands."""
    if not chosen and len(flow.topics) == 1:
        chosen = term_lines(flow.saliency, flow.main_terms[:_MAIN_TERMS])
    names = {topic.terms[0] for topic in flow.topics}
    own = [[topic.terms[0], *(set(topic.terms) - names)] for topic in flow.topics]  # no line borrows another's name
    lines = chosen or [
        _line(topic.title, NUMERALS[at], at, flow.saliency, own[at], topic.spans)
        for at, topic in enumerate(flow.topics)
    ]
    bands = [
        Band(start, end, topic.title, NUMERALS[at], None if chosen else at)
        for at, topic in enumerate(flow.topics)
        for start, end in topic.spans
    ]
    listed = [
        ListedTopic(topic.title, NUMERALS[at], None if chosen else at, _strongest_first(flow, topic), topic.quote)
        for at, topic in enumerate(flow.topics)
    ]
    bands.sort(key=lambda band: band.start)
    return Graph(title, flow.conversation.utterances, lines, bands, zone, listed, flow.moments)


def _strongest_first(flow: Flow, topic: Topic) -> list[tuple[int, int]]:
    curve = flow.saliency.curve(topic.terms)
    return sorted(topic.spans, key=lambda span: -curve[slice(*span)].sum())


def digest_graph(digest: "Digest", title: str, zone: tzinfo) -> Graph:
    """The period; and the time just before, if the only news is what faded."""
    moving = [story for story in digest.stories if story.movement != "fading"]
    said = digest.messages if moving else digest.lead_in + digest.messages
    told = {id(message) for story in digest.stories for message in story.messages[:_MOST_CHARTED]}
    step = math.ceil(len(said) / _MOST_CHARTED)  # the talk between the stories is thinned
    talk = as_slack_shows(Conversation(tuple(u for at, u in enumerate(said) if at % step == 0 or id(u) in told)))
    utterances, saliency = talk.utterances, saliency_of(talk)
    numbers = {key: number for number, key in enumerate(saliency.mentions.keys)}
    places = {id(utterance): at for at, utterance in enumerate(utterances)}
    lines, bands = [], []
    for at, story in enumerate((moving or digest.stories)[:_MOST_STORIES]):
        spans = joined([(place, place + 1) for u in story.messages if (place := places.get(id(u))) is not None])
        terms = [numbers[key] for key in story.terms if key in numbers]
        lines.append(_line(story.title, NUMERALS[at], at, saliency, terms, spans))
        bands += [Band(*span, story.title, NUMERALS[at], at) for span in spans]
    return Graph(title, utterances, lines, sorted(bands), zone)
