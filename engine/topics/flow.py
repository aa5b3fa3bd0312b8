"""A conversation's flow: its stretches, and the topics that they belong to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.saliency.model import Saliency, saliency_of
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Conversation
from engine.topics.bags import Bags, bags_of
from engine.topics.linking import link, similarities
from engine.topics.naming import member_names, name_candidates, nameable
from engine.topics.quoting import Said, representative
from engine.topics.shifts import ShiftModel, find_shifts

WEIGHTS = WeightsFile("topics.npz", ANALYSER_VERSION, features=1)
FEWEST_UTTERANCES = 10  # for a chart
MOST_TOPICS = 7
_TERMS = 3  # for each stretch and topic
_AS_GOOD = 0.6
_NAMELESS = 0.12  # a stretch with no likelier name is greetings or small talk


class TopicModel(NamedTuple):
    shifts: ShiftModel
    names: Forest


@loaded_once
def shipped_model() -> TopicModel:
    arrays = WEIGHTS.read()
    shifts = ShiftModel(arrays["cues"], forest_in(arrays, "shifts"), float(arrays["threshold"]))
    return TopicModel(shifts, forest_in(arrays, "names"))


class Stretch(NamedTuple):
    start: int
    end: int
    topic: int
    terms: list[str]  # its topic's name first


@dataclass(frozen=True)
class Topic:
    number: int
    terms: list[int]  # its name first
    names: list[str]
    spans: list[tuple[int, int]]
    quote: Said

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.spans)


@dataclass(frozen=True)
class Flow:
    conversation: Conversation
    saliency: Saliency
    stretches: list[Stretch]
    topics: list[Topic]  # the largest named ones, in order of appearance


def flow_of(conversation: Conversation, members: Iterable[str] = (), model: TopicModel | None = None) -> Flow:
    utterances, model = conversation.utterances, model or shipped_model()
    saliency = saliency_of(conversation)
    if not utterances:
        return Flow(conversation, saliency, [], [])
    names = saliency.mentions.names
    people = member_names({*members, *(utterance.speaker for utterance in utterances)})
    bags = bags_of(utterances, people)
    starts = [0, *find_shifts(utterances, bags, saliency, model.shifts)]
    spans = list(zip(starts, [*starts[1:], len(utterances)], strict=True))
    candidates = name_candidates(utterances, bags, saliency, starts, nameable(saliency.mentions, people))
    chances = np.zeros((len(starts), len(names)), np.float32)
    table = np.column_stack(list(candidates.columns.values()))
    chances[candidates.stretch, candidates.term] = model.names.probabilities(list(candidates.columns), table)
    chances[chances.max(axis=1, initial=0) < _NAMELESS] = 0
    weighted = chances * np.sqrt([end - start for start, end in spans])[:, None]
    groups = _groups(bags, starts, chances, weighted)
    topics = []
    for number in range(groups.max() + 1):
        if terms := _best_terms(weighted[groups == number].sum(axis=0), names):
            own = _joined([span for span, group in zip(spans, groups, strict=True) if group == number])
            quote = representative(conversation, saliency.mentions, bags, own, terms)
            topics.append(Topic(number, terms, [names[term] for term in terms], own, quote))
    leading = {topic.number: topic.terms[:1] for topic in topics}
    stretches = [
        Stretch(*span, group, [names[term] for term in _best_terms(row, names, leading.get(group, []))])
        for span, group, row in zip(spans, groups.tolist(), chances, strict=True)
    ]
    largest = sorted(topics, key=lambda topic: -topic.size)[:MOST_TOPICS]
    return Flow(conversation, saliency, stretches, sorted(largest, key=lambda topic: topic.number))


def _groups(bags: Bags, starts: list[int], chances: Floats, weighted: Floats) -> Ints:
    """Number the topics in order of appearance. In a long talk, groups that could share a name are one."""
    groups = link(similarities(bags, starts, chances), MOST_TOPICS).tolist()
    totals = {group: weighted[np.equal(groups, group)].sum(axis=0) for group in groups}
    names = {group: int(total.argmax()) for group, total in totals.items() if total.any()}
    identity = {group: -1 - group for group in groups} | names
    for group, name in names.items() if len(starts) > MOST_TOPICS else ():
        rivals = [
            other for other in set(names.values()) - {name} if totals[group][other] >= _AS_GOOD * totals[group][name]
        ]
        if rivals and all(other in identity.values() for other in rivals):
            identity[group] = max(rivals, key=totals[group].__getitem__)
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(identity[group], len(numbers)) for group in groups])


def _best_terms(scores: Floats, names: list[str], leading: Iterable[int] = ()) -> list[int]:
    """The best terms, without one that only repeats another (寿司 after 回転寿司)."""
    chosen = list(leading)
    for term in np.argsort(-scores, kind="stable")[: 4 * _TERMS].tolist():
        name = names[term].casefold()
        is_repeat = any(name in names[other].casefold() or names[other].casefold() in name for other in chosen)
        if scores[term] > 0.15 * scores.max() and not is_repeat:
            chosen.append(term)
    return chosen[:_TERMS]


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return joined
