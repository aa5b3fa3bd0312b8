"""Which stretches are about the same subject. Real topics interleave and return."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from engine.arrays import Floats, Ints
from engine.text.background import unit
from engine.topics.bags import Bags
from engine.topics.titles import Title

SAME_SUBJECT = 0.5
_RELATED = 0.25  # enough to join two stretches, where there are more topics than can be shown
_NAME_SHARE = 0.5


def similarities(bags: Bags, spans: Sequence[tuple[int, int]], titles: Sequence[list[Title]]) -> Floats:
    """Between each two stretches, from their likely titles, their words and their meanings."""
    counts = np.array(
        [
            np.bincount(bags.key[slice(*np.searchsorted(bags.utterance, span))], minlength=len(bags.keys))
            for span in spans
        ],
        np.float32,
    )
    rarity = np.log1p(len(spans) / np.maximum((counts > 0).sum(axis=0), 1))
    words, names = unit(np.log1p(counts) * bags.weight * rarity), unit(_name_chances(titles))
    meanings = unit(np.array([bags.meanings[start:end].sum(axis=0) for start, end in spans]))
    meanings = unit(meanings - meanings.mean(axis=0))
    return np.asarray(_NAME_SHARE * (names @ names.T) + words @ words.T + 0.3 * np.maximum(meanings @ meanings.T, 0))


def _name_chances(titles: Sequence[list[Title]]) -> Floats:
    """Stretches × terms."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    cells = [
        (row, numbers[term.key], title.chance)
        for row, own in enumerate(titles)
        for title in own
        for term in title.terms
    ]
    rows, columns, chances = zip(*cells, strict=True)
    table = np.zeros((len(titles), len(numbers)), np.float32)
    np.maximum.at(table, (rows, columns), chances)
    return table


def link(similarity: Floats, most: int) -> Ints:
    """A group number for each stretch, by average linkage."""
    count, top = len(similarity), similarity.max()
    if count == 1:
        return np.zeros(1, int)
    merges = linkage(squareform(top - similarity, checks=False), "average")
    likeness, left = top - merges[:, 2], count - np.arange(count - 1)
    merged = int((likeness >= np.where(left <= most, SAME_SUBJECT, _RELATED)).cumprod().sum())
    return np.asarray(cut_tree(merges, [count - merged]).ravel()) if merged else np.arange(count)
