"""Which stretches are about the same subject. Real topics interleave and return."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.flow.bags import Bags
from engine.text.background import unit

SAME_SUBJECT = 0.3
_NAME_SHARE = 0.6  # of the similarity; the rest comes from all the words


def similarities(bags: Bags, starts: list[int], name_chances: Floats) -> Floats:
    """Between each two stretches, from their likely names (stretches × terms) and their words."""
    counts = np.zeros((len(starts), len(bags.keys)), np.float32)
    np.add.at(counts, (np.searchsorted(starts, bags.utterance, side="right") - 1, bags.key), 1)
    rarity = np.log1p(len(starts) / np.maximum((counts > 0).sum(axis=0), 1))
    words, names = unit(np.log1p(counts) * bags.weight * rarity), unit(name_chances**0.75)
    mixed: Floats = _NAME_SHARE * (names @ names.T) + (1 - _NAME_SHARE) * 2 * (words @ words.T)
    return mixed


def link(similarity: Floats, threshold: float = SAME_SUBJECT) -> Ints:
    """A group number for each stretch, by average linkage."""
    count = len(similarity)
    groups, sizes = np.arange(count), np.ones(count)
    between = np.where(np.eye(count, dtype=bool), -np.inf, similarity)
    while between.max() >= threshold:
        kept, joined = sorted(divmod(int(between.argmax()), count))
        mean = (between[kept] * sizes[kept] + between[joined] * sizes[joined]) / (sizes[kept] + sizes[joined])
        between[kept], between[:, kept] = mean, mean
        between[joined] = between[:, joined] = between[kept, kept] = -np.inf
        sizes[kept] += sizes[joined]
        groups[groups == joined] = kept
    return groups
