"""What lies behind each utterance: for every term, its mentions within reach."""

import numpy as np

from engine.arrays import Floats
from engine.saliency.mentions import Mentions

REACH = 50  # utterances; saliency depends on nothing further back, so edits and late events need no repair


class MentionHistory:
    """Pairs ⟨term, utterance i⟩ for i in [first, end), each linked to the term's mentions up to i."""

    def __init__(self, mentions: Mentions, first: int, end: int, *, only: int | None = None) -> None:
        self.mentions = mentions
        near = np.arange(*np.searchsorted(mentions.utterance, [first - REACH + 1, end]))
        if only is not None:
            near = near[mentions.term[near] == only]
        at = mentions.utterance[near, None] + np.arange(REACH)
        row, column = np.nonzero((at >= first) & (at < end))
        terms = max(1, len(mentions.keys))
        self.mention = near[row]  # by link
        self.dist = column + 1.0
        pairs, self.pair = np.unique(at[row, column] * terms + mentions.term[self.mention], return_inverse=True)
        self.utterance, self.term = np.divmod(pairs, terms)  # by pair
        self.latest = np.zeros(len(pairs), int)  # the pair's last mention
        np.maximum.at(self.latest, self.pair, self.mention)

    def total(self, weights: Floats) -> Floats:
        """Sum a weight on each link over the mentions of each pair."""
        return np.bincount(self.pair, weights, minlength=len(self.term)).astype(float)
