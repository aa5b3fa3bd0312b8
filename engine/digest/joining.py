"""What tells that two discussions are on one subject: their words, the time between them, and their people."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.discussions.rarity import Rarity
from engine.discussions.segmentation import Discussion, telling_words

_SHORT = 20  # added to each squared length, so that two short remarks do not join over one word
_OTHER_CHANNEL = 12  # hours apart that two channels count as, at least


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
