"""A period's discussions, joined where they are on one subject, and what makes each matter to an absent member."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.discussions.key_terms import Rarity
from engine.discussions.segmentation import Discussion, cut_at_pauses, discussions_in, telling_words
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Utterance

_SAME_SUBJECT = 0.7
_MOST_JOINED = 300  # the largest discussions; a smaller one would not change the news
_TO_ALL = ("@channel", "@here", "@everyone")

_SHORT = 20  # added to each squared length, so that two short remarks do not join over one word
_OTHER_CHANNEL = 12  # hours apart that two channels count as, at least

WEIGHTS = WeightsFile("digest.npz", ANALYSER_VERSION, features=2)


@dataclass(frozen=True)
class Storyline:
    discussions: tuple[Discussion, ...]  # the largest first
    is_discussion: bool = True  # or it is the messages that name one word

    @cached_property
    def messages(self) -> list[Utterance]:
        return sorted((u for discussion in self.discussions for u in discussion.utterances), key=lambda u: u.time or 0)

    @property
    def told(self) -> list[Utterance]:
        """Its messages as one would read them: the main discussion first."""
        return [utterance for discussion in self.discussions for utterance in discussion.utterances]

    @property
    def opening(self) -> Utterance:
        main = self.discussions[0].utterances
        return next((message for message in main if telling_words(message)), main[0])


def parts_in(talks: Iterable[Sequence[Utterance]]) -> list[Discussion]:
    """The channels' largest discussions, the largest first. A run that rambles on is cut at its pauses."""
    parts = (part for talk in talks for whole in discussions_in(talk) for part in cut_at_pauses(whole))
    longest = heapq.nlargest(2 * _MOST_JOINED, parts, key=lambda part: sum(len(u.text) for u in part.utterances))
    return sorted(longest, key=lambda part: -_characters(part.utterances))[:_MOST_JOINED]  # without links and code


def storylines_of(parts: Sequence[Discussion], likeness: Floats) -> tuple[list[Storyline], Floats]:
    """Each part joins the larger one that it is most like, if it is likely enough. And the storylines' likeness."""
    import networkx as nx  # slow to import, and the views import this module too

    larger = np.tril(likeness, -1)
    graph = nx.empty_graph(len(parts))
    graph.add_edges_from((at, int(row.argmax())) for at, row in enumerate(larger) if row.max() >= _SAME_SUBJECT)
    groups = sorted(map(sorted, nx.connected_components(graph)))
    mains = [group[0] for group in groups]
    return [Storyline(tuple(parts[at] for at in group)) for group in groups], likeness[np.ix_(mains, mains)]


def importance_features(storylines: Sequence[Storyline]) -> dict[str, list[float]]:
    rows = list(map(_features, storylines))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for name in ("messages", "people", "characters"):
        values = np.array(columns[name])
        columns[f"{name}_rank"] = np.searchsorted(np.sort(-values), -values).tolist()
        columns[f"{name}_share"] = (values / max(1, values.max())).tolist()
    return columns


def _features(storyline: Storyline) -> dict[str, float]:
    messages, opening = storyline.messages, storyline.opening
    return {
        "messages": len(messages),
        "people": len({message.voice for message in messages}),
        "characters": _characters(messages),
        "telling_words": len(set[str]().union(*map(telling_words, messages))),
        "opening_characters": _characters([opening]),
        "reactions": sum(message.reactions for message in messages),
        "opening_reactions": opening.reactions,
        "to_all": any(name in message.text for message in messages for name in _TO_ALL),
        "is_thread": storyline.discussions[0].is_thread,
        "began_earlier": bool(storyline.discussions[0].utterances[0].thread),
        "hours": ((messages[-1].time or 0) - (messages[0].time or 0)) / 3600,
        "links": sum("://" in message.text for message in messages),
    }


def _characters(messages: Iterable[Utterance]) -> int:
    return len("".join([word.surface for one in messages for sentence in one.sentences for word in sentence.words]))


def pair_inputs(discussions: Sequence[Discussion], rarity: Rarity) -> Floats:
    """Discussions × discussions × inputs; the last is the constant."""
    if not discussions:
        return np.empty((0, 0, 6))
    counts = (Counter(key for u in discussion.utterances for key in telling_words(u)) for discussion in discussions)
    words = _products({key: (1 + math.log(n)) * rarity.idf(key) for key, n in own.items()} for own in counts)
    lengths = np.sqrt(words.diagonal() + _SHORT)
    people = _products({u.voice: 1.0 for u in discussion.utterances} for discussion in discussions)
    starts, ends = (np.array([d.utterances[at].time for d in discussions], float) / 3600 for at in (0, -1))
    channels = np.array([discussion.utterances[0].origin.channel for discussion in discussions])
    hours = np.maximum(starts[:, None] - ends, starts - ends[:, None]).clip(
        _OTHER_CHANNEL * (channels[:, None] != channels)
    )
    shared = people / (people.diagonal() + people.diagonal()[:, None] - people)
    # Two long threads share many words whatever they are about, and were started apart on purpose.
    sizes, is_thread = np.log(lengths), np.array([discussion.is_thread for discussion in discussions])
    apart = [np.minimum.outer(sizes, sizes), np.outer(is_thread, is_thread)]
    return np.dstack(
        [np.sqrt(words / lengths / lengths[:, None]), np.log1p(hours), shared, *apart, np.ones_like(hours)]
    )


def _products(rows: Iterable[Mapping[str, float]]) -> Floats:
    numbers: dict[str, int] = {}
    columns, values, ends = list[int](), list[float](), [0]
    for row in rows:
        columns += [numbers.setdefault(key, len(numbers)) for key in row]
        values += row.values()
        ends.append(len(values))
    table = csr_array((np.array(values), np.array(columns, int), np.array(ends)), (len(ends) - 1, len(numbers) + 1))
    return np.asarray((table @ table.T).toarray())


class DigestModel(NamedTuple):
    joining: Floats  # weights on `pair_inputs`: the log odds that two discussions are one story
    importance: Forest  # on `importance_features`: the chance that an editor would tell a storyline


@loaded_once
def shipped_model() -> DigestModel:
    arrays = WEIGHTS.read()
    return DigestModel(arrays["joining"], forest_in(arrays, "importance"))
