"""A meeting's sections. Speech keeps turning aside, so a shift must also change the vocabulary."""

from collections.abc import Sequence

import numpy as np

from engine.flow.bags import Bags
from engine.text.conversation import Utterance
from engine.text.words import Pos

_SHORTEST_MEETING = 80  # utterances
_FILLED = 0.3  # the share of utterances with a filler or a nod; typed chat stays well below
_SECTION_COST = 2.0  # times the log of the number of words


def is_meeting(utterances: Sequence[Utterance]) -> bool:
    filled = sum(any(w.pos is Pos.INTERJECTION for s in u.sentences for w in s.words) for u in utterances if not u.ts)
    return len(utterances) >= _SHORTEST_MEETING and filled >= _FILLED * len(utterances)


def section_starts(bags: Bags, shifts: list[int]) -> list[int]:
    """The shifts under which the words are likeliest, if each section draws them from a distribution of its own.

    With a uniform prior on those, a section of n words out of V has the chance Γ(V) / Γ(n + V) · Π count!.
    """
    from scipy.special import gammaln  # slow to import, and only meetings need it

    bounds, size = [0, *shifts, len(bags.meanings)], len(bags.keys)
    counts = np.zeros((len(bounds), size), int)
    np.add.at(counts, (np.searchsorted(bounds, bags.utterance, side="right"), bags.key), 1)
    totals, counts = counts.sum(axis=1).cumsum(), counts[:, counts.sum(axis=0) > 1].cumsum(axis=0)
    log_factorials = gammaln(np.arange(counts.max(initial=0) + 1) + 1)
    best, starts = np.zeros(len(bounds)), {0: list[int]()}
    for end in range(1, len(bounds)):
        likelihoods = log_factorials[counts[end] - counts[:end]].sum(axis=1) - gammaln(
            totals[end] - totals[:end] + size + 1e-9
        )
        merits = best[:end] + likelihoods + gammaln(size + 1e-9) - _SECTION_COST * np.log(totals[-1] + 2)
        start = int(merits.argmax())
        best[end], starts[end] = merits[start], [*starts[start], bounds[start]]
    return starts[len(bounds) - 1][1:]
