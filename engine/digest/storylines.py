"""A period's discussions, joined where they are on one subject."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.discussions.key_terms import Rarity
from engine.discussions.outcomes import only_courtesies
from engine.discussions.segmentation import Discussion, cut_at_pauses, discussions_in, telling_words
from engine.models import WeightsFile, loaded_once
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Utterance

_SAME_SUBJECT = 0.7
_MOST_JOINED = 300  # the largest discussions; a smaller one would not change the news
_MOST_PASSED = 5  # messages, in looking for an opening

_SHORT = 20  # added to each squared length, so that two short remarks do not join over one word
_OTHER_CHANNEL = 12  # hours apart that two channels count as, at least

WEIGHTS = WeightsFile("digest.npz", ANALYSER_VERSION, features=3)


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

    @cached_property
    def characters(self) -> int:
        return _characters(self.messages)

    @property
    def starts(self) -> tuple[str, ...]:
        """The ts of each discussion's first message."""
        return tuple(discussion.utterances[0].ts for discussion in self.discussions)

    @cached_property
    def opening(self) -> Utterance:
        """The main discussion's first message that names something, and does more than thank or applaud."""
        main = self.discussions[0].utterances
        naming = [*islice(filter(telling_words, main), _MOST_PASSED)] or [main[0]]
        return naming[int(only_courtesies(naming).argmin())]


def parts_in(talks: Iterable[Sequence[Utterance]]) -> list[Discussion]:
    """The channels' largest discussions, the largest first. A run that rambles on is cut at its pauses."""
    parts = (part for talk in talks for whole in discussions_in(talk) for part in cut_at_pauses(whole))
    longest = heapq.nlargest(2 * _MOST_JOINED, parts, key=lambda part: sum(len(u.text) for u in part.utterances))
    return sorted(longest, key=lambda part: -_characters(part.utterances))[:_MOST_JOINED]  # without links and code


def storylines_of(parts: Sequence[Discussion], likeness: Floats) -> tuple[list[Storyline], Floats]:
    """Each part joins the larger one that it is most like, if it is likely enough. And the storylines' likeness."""
    heads: list[int] = []  # by part: the largest of its storyline
    for at, row in enumerate(np.tril(likeness, -1)):
        heads.append(heads[row.argmax()] if row.max() >= _SAME_SUBJECT else at)
    groups = [np.flatnonzero(np.equal(heads, head)).tolist() for head in sorted(set(heads))]
    if groups:  # two storylines are as alike as their most alike parts
        order, starts = np.concatenate(groups), np.cumsum([0, *map(len, groups[:-1])])
        likeness = np.maximum.reduceat(np.maximum.reduceat(likeness[np.ix_(order, order)], starts), starts, axis=1)
    return [Storyline(tuple(parts[at] for at in group)) for group in groups], likeness


def _characters(messages: Iterable[Utterance]) -> int:
    return len("".join([word.surface for one in messages for sentence in one.sentences for word in sentence.words]))


def pair_inputs(discussions: Sequence[Discussion], rarity: Rarity) -> Floats:
    """Discussions × discussions × inputs; the last is the constant."""
    if not discussions:
        return np.empty((0, 0, 9))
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
    likeness = np.sqrt(words / lengths / lengths[:, None])
    openings = _of_openings([discussion.utterances[0] for discussion in discussions], rarity)
    return np.dstack([likeness, np.log1p(hours), shared, *apart, *openings, np.ones_like(hours)])


def _of_openings(openings: Sequence[Utterance], rarity: Rarity) -> list[Floats]:
    """Their shared words, how many discussions began between them, and whether one person wrote both."""
    words = _products({key: rarity.idf(key) for key in telling_words(opening)} for opening in openings)
    lengths = np.sqrt(words.diagonal() + _SHORT)
    order = np.argsort([opening.time or 0 for opening in openings], kind="stable").argsort()
    by_one = _products({opening.voice: 1.0} for opening in openings)
    return [np.sqrt(words / lengths / lengths[:, None]), np.log1p(np.abs(order - order[:, None])), by_one]


def _products(rows: Iterable[Mapping[str, float]]) -> Floats:
    numbers: dict[str, int] = {}
    columns, values, ends = list[int](), list[float](), [0]
    for row in rows:
        columns += [numbers.setdefault(key, len(numbers)) for key in row]
        values += row.values()
        ends.append(len(values))
    table = csr_array((np.array(values), np.array(columns, int), np.array(ends)), (len(ends) - 1, len(numbers) + 1))
    return np.asarray((table @ table.T).toarray())


@loaded_once
def joining_weights() -> Floats:
    """On `pair_inputs`: the log odds that two discussions are one story."""
    return np.asarray(WEIGHTS.read()["joining"])
