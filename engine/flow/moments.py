"""The moments that sum up a discussion: what it raised, what was proposed, what it came to, and who took on what."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import StrEnum, auto
from itertools import count
from typing import NamedTuple, TypeVar

from engine.discussions.acts import Act, sentence_acts
from engine.discussions.outcomes import Status, decision_in, ending_of
from engine.discussions.quoting import answered, led_up_to, passage, sentence_merit
from engine.flow.topics import Span
from engine.text.analysis import Sentence, analyse
from engine.text.conversation import Said, Utterance

MOST_PROPOSALS, MOST_TODOS = 3, 5
_PROPOSES, _TAKES_ON = 0.2, 0.3  # chances; the labels agree with over half of the sentences above them
_PLEASANT = 0.5
_Ranked = TypeVar("_Ranked")


class Part(StrEnum):
    QUESTION = auto()
    PROPOSAL = auto()
    CONCLUSION = auto()
    TODO = auto()


class Moment(NamedTuple):
    part: Part
    at: int  # the utterance's number
    said: Said
    context: Said | None = None  # what it answers, if it says little alone
    status: Status | None = None  # of a conclusion
    is_a_guess: bool = False  # a conclusion that is only the nearest thing to one


class Place(NamedTuple):
    at: int
    sentence: Sentence


def places_in(spoken: Sequence[Utterance]) -> list[Place]:
    return [Place(at, sentence) for at, message in enumerate(spoken) for sentence in message.sentences]


def moment_at(spoken: Sequence[Utterance], part: Part, place: Place) -> Moment:
    said = passage(spoken[place.at], place.sentence)
    return Moment(part, place.at, said, answered(spoken, said, {}))


def moments_of(spoken: Sequence[Utterance], topics: Sequence[list[Span]], weights: dict[str, float]) -> list[Moment]:
    """In order of speech. `weights` are for the keys of the terms that name the subject."""
    if not (places := places_in(spoken)):
        return []
    acts = dict(zip(places, sentence_acts([place.sentence for place in places]), strict=True))
    if not (telling := [place for place in places if acts[place][Act.PLEASANTRY] < _PLEASANT]):
        return []

    def raising(place: Place) -> float:
        opens = 3 * float(acts[place][Act.QUESTION] + acts[place][Act.NEWS]) + 0.8 * (place is telling[0])
        return sentence_merit(spoken[place.at], place.sentence, weights) + opens

    def likeliest(part: Part, act: Act, least: float) -> Iterator[Moment]:
        """Proposals take turns by topic, and tasks by speaker, so that a few quotes cover the most."""

        def group(place: Place) -> Hashable:
            return spoken[place.at].speaker if part is Part.TODO else topic_of.get(place.at)

        likely = sorted((place for place in telling if acts[place][act] >= least), key=lambda place: -acts[place][act])
        return (moment_at(spoken, part, place) for place in in_turns(likely, group))

    topic_of = {at: number for number, spans in enumerate(topics) for span in spans for at in range(*span)}
    opening = max((place for place in telling if place.at == telling[0].at), key=raising)
    question = Moment(Part.QUESTION, opening.at, led_up_to(spoken[opening.at], telling[0].sentence, opening.sentence))
    found = [question, *_conclusions(spoken, opening.at, topics, weights)]
    found += further(found, likeliest(Part.TODO, Act.TODO, _TAKES_ON), MOST_TODOS)
    found += further(found, likeliest(Part.PROPOSAL, Act.PROPOSAL, _PROPOSES), MOST_PROPOSALS)
    return in_order(found)


def in_turns(ranked: Iterable[_Ranked], group: Callable[[_Ranked], Hashable]) -> list[_Ranked]:
    """The best of each group, then the next of each, and so on."""
    turns = defaultdict[Hashable, Iterator[int]](count)
    return sorted(ranked, key=lambda one: next(turns[group(one)]))


def further(found: Sequence[Moment], offered: Iterable[Moment], most: int) -> list[Moment]:
    """The first few, one from each message, that repeat no quote. A conclusion may also be a task that was taken on."""
    chosen: dict[int, Moment] = {}
    for moment in offered:
        rivals = (one for one in found if (one.part, moment.part) != (Part.CONCLUSION, Part.TODO))
        if not any(overlap(moment, one) for one in rivals):
            chosen.setdefault(moment.at, moment)
        if len(chosen) == most:
            break
    return list(chosen.values())


def overlap(one: Moment, other: Moment) -> bool:
    return one.at == other.at and (one.said.text in other.said.text or other.said.text in one.said.text)


def in_order(moments: Sequence[Moment]) -> list[Moment]:
    return sorted(moments, key=lambda moment: (moment.at, list(Part).index(moment.part)))


def _conclusions(
    spoken: Sequence[Utterance], opening: int, topics: Sequence[list[Span]], weights: dict[str, float]
) -> Iterator[Moment]:
    """What the whole came to, and what its other topics decided or solved on the way."""
    if last := _conclusion(spoken, [(opening, len(spoken))], weights):
        yield last
    for spans in topics if len(topics) > 1 else ():
        is_told = last and any(start <= last.at < end for start, end in spans)
        if not is_told and (own := _conclusion(spoken, spans, weights)) and own.status:
            yield own


def _conclusion(spoken: Sequence[Utterance], spans: list[Span], weights: dict[str, float]) -> Moment | None:
    numbers = {spoken[at].ts: at for span in spans for at in range(*span) if spoken[at].sentences}
    if len(messages := [spoken[at] for at in numbers.values()]) < 2:
        return None
    outcome, is_stated = ending_of(messages, messages[0], weights)
    if not is_stated or outcome.status == "open":
        return None
    status = None if outcome.status == "decided" and not _is_a_decision(outcome.said) else outcome.status
    at = numbers[outcome.said.utterance.ts]
    return Moment(Part.CONCLUSION, at, outcome.said, outcome.context, status, is_a_guess=not status)


def _is_a_decision(said: Said) -> bool:
    """Beside a list of tasks, 「あとで回します」 is one of those, and no decision."""
    acts = sentence_acts(analyse(said.text)).max(axis=0)
    return bool(decision_in([said.utterance]) and acts[Act.TODO] < max(acts[Act.DECISION], _TAKES_ON))
