"""A period's discussions, joined where they are on one subject, and what makes each matter to an absent member."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np

from engine.discussions.discussion import Discussion
from engine.discussions.runs import telling_words
from engine.text.conversation import Utterance

_SAME_SUBJECT = 0.35  # the cosine of two discussions' telling words
_MOST_JOINED = 300  # the largest discussions; a smaller one would not change the news
_TO_ALL = ("@channel", "@here", "@everyone")


class Rarity:
    """How rare a word is in the channels' own talk. 議論 and AI may be everywhere there, and then name nothing."""

    def __init__(self, discussions: Sequence[Discussion]) -> None:
        self._total = len(discussions)
        self._counts = Counter(key for discussion in discussions for key in _words_in(discussion.utterances))

    def share(self, key: str) -> float:
        return self._counts[key] / (self._total + 5)

    def idf(self, key: str) -> float:
        return math.log((self._total + 5) / (self._counts[key] + 1))


@dataclass(frozen=True)
class Storyline:
    discussions: tuple[Discussion, ...]  # the largest first

    @cached_property
    def messages(self) -> list[Utterance]:
        return sorted((u for discussion in self.discussions for u in discussion.utterances), key=lambda u: u.time or 0)

    @property
    def opening(self) -> Utterance:
        main = self.discussions[0].utterances
        return next((message for message in main if telling_words(message)), main[0])


def storylines_of(discussions: Sequence[Discussion], rarity: Rarity) -> list[Storyline]:
    """Each discussion joins the larger one that it is most like, if any is like it enough."""
    ordered = sorted(discussions, key=lambda discussion: -_characters(discussion.utterances))[:_MOST_JOINED]
    if not ordered:
        return []
    likeness = np.tril(_likeness(ordered, rarity), -1)
    joining = np.flatnonzero(likeness.max(axis=1) >= _SAME_SUBJECT)
    graph = nx.empty_graph(len(ordered))
    graph.add_edges_from(zip(joining.tolist(), likeness.argmax(axis=1)[joining].tolist(), strict=True))
    return [Storyline(tuple(ordered[at] for at in sorted(group))) for group in nx.connected_components(graph)]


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
        "telling_words": len(_words_in(messages)),
        "opening_characters": _characters([opening]),
        "reactions": sum(message.reactions for message in messages),
        "opening_reactions": opening.reactions,
        "to_all": any(name in message.text for message in messages for name in _TO_ALL),
        "is_thread": storyline.discussions[0].is_thread,
        "began_earlier": bool(storyline.discussions[0].utterances[0].thread),
        "hours": ((messages[-1].time or 0) - (messages[0].time or 0)) / 3600,
        "links": sum("://" in message.text for message in messages),
    }


def _likeness(discussions: Sequence[Discussion], rarity: Rarity) -> np.ndarray:
    counts = [Counter(key for u in discussion.utterances for key in telling_words(u)) for discussion in discussions]
    numbers = {key: at for at, key in enumerate(sorted({key for own in counts for key in own}))}
    table = np.zeros((len(counts), len(numbers) + 1), np.float32)
    for row, own in zip(table, counts, strict=True):
        row[[numbers[key] for key in own]] = [(1 + math.log(times)) * rarity.idf(key) for key, times in own.items()]
    # The added length keeps two short remarks from joining over one word.
    table /= np.sqrt((table**2).sum(axis=1, keepdims=True) + 20)
    return np.asarray(table @ table.T)


def _words_in(messages: Iterable[Utterance]) -> set[str]:
    return {key for message in messages for key in telling_words(message)}


def _characters(messages: Iterable[Utterance]) -> int:
    return sum(len(word.surface) for message in messages for sentence in message.sentences for word in sentence.words)
