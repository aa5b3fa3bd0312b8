"""Which terms are commoner in one set of messages than in another by more than chance."""

import numpy as np
from scipy.special import gammaln

from engine.arrays import Flags, Floats, Ints


def tail(total: int, drawn: int, marked: int) -> Floats:
    """P(at least k of the marked messages are among those drawn), for k from 0 to `marked`: Fisher's exact test.

    >>> np.round(tail(4, 2, 2) * 6).tolist()
    [6.0, 5.0, 1.0]
    """

    def log_choose(n: int, k: Ints) -> Floats:
        value: Floats = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)  # −∞ outside 0 ≤ k ≤ n
        return value

    hits = np.arange(marked + 1)
    logs = log_choose(marked, hits) + log_choose(total - marked, drawn - hits) - log_choose(total, np.array(drawn))
    return np.cumsum(np.exp(logs)[::-1])[::-1]


def beyond_chance(inside: Ints, outside: Ints, drawn: int, others: int, alpha: float) -> Flags:
    """Flag the terms, given how many of the `drawn` and of the `others` messages hold each.

    If the messages were shuffled, any term would be flagged at most about `alpha` of the time. This is
    Benjamini and Hochberg's rule, counting only the p-values that each term can reach: most terms are too rare
    to reach any, and charging for them would hide a small team's news.
    """
    marked, repeats = np.unique(inside + outside, return_counts=True)
    tails = {count: tail(drawn + others, drawn, count) for count in marked.tolist()}
    p_values = np.array([tails[a + b][a] for a, b in zip(inside.tolist(), outside.tolist(), strict=True)])
    levels = np.sort(p_values[p_values <= alpha])
    expected = np.zeros(len(levels))
    for count, terms in zip(marked.tolist(), repeats.tolist(), strict=True):
        reachable = np.append(0, tails[count][::-1])
        expected += terms * reachable[np.searchsorted(reachable, levels * (1 + 1e-9), side="right") - 1]
    passing = levels[expected <= alpha * np.arange(1, len(levels) + 1)]
    flags: Flags = p_values <= passing.max(initial=-1)
    return flags
