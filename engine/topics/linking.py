"""Which stretches are about the same subject. Real topics interleave and return."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from engine.arrays import Floats, Ints
from engine.text.background import unit
from engine.topics.bags import Bags

SAME_SUBJECT = 0.42
_RELATED = 0.16  # enough to join two stretches, where there are more topics than can be shown
_NAME_SHARE = 0.5


def similarities(bags: Bags, starts: list[int], name_chances: Floats) -> Floats:
    """Between each two stretches, from their likely names (stretches × terms), their words and their meanings."""
    counts = np.zeros((len(starts), len(bags.keys)), np.float32)
    np.add.at(counts, (np.searchsorted(starts, bags.utterance, side="right") - 1, bags.key), 1)
    rarity = np.log1p(len(starts) / np.maximum((counts > 0).sum(axis=0), 1))
    words, names = unit(np.log1p(counts) * bags.weight * rarity), unit(name_chances**0.6)
    meanings = unit(np.add.reduceat(bags.meanings, starts))
    meanings = unit(meanings - meanings.mean(axis=0))
    mixed: Floats = _NAME_SHARE * (names @ names.T) + words @ words.T + 0.3 * np.maximum(meanings @ meanings.T, 0)
    is_named = name_chances.any(axis=1)
    return np.where(np.outer(is_named, is_named), mixed, 0)


def link(similarity: Floats, most: int) -> Ints:
    """A group number for each stretch, by average linkage."""
    count, top = len(similarity), similarity.max()
    if count == 1:
        return np.zeros(1, int)
    merges = linkage(squareform(top - similarity, checks=False), "average")
    likeness, left = top - merges[:, 2], count - np.arange(count - 1)
    merged = int((likeness >= np.where(left <= most, SAME_SUBJECT, _RELATED)).cumprod().sum())
    return np.asarray(cut_tree(merges, [count - merged]).ravel()) if merged else np.arange(count)
