"""Which reasons are given together: the evidence paper's EA, section 5.1."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.search.table import SentenceTable
from engine.why.paper.association import association

_WEAKEST = 0.3
_SAME_PASSAGE = 8  # sentences apart


class Link(NamedTuple):
    """Between two reasons, by their places in the list."""

    start: int
    end: int
    strength: float


def links_between(table: SentenceTable, reasons: list[Ints]) -> list[Link]:
    """Of the passages that give one reason, the share that also give another. Each reason keeps its strongest."""
    if len(reasons) < 2:
        return []
    sentences, columns = np.array(sorted((at, column) for column, own in enumerate(reasons) for at in own)).T
    rows = np.cumsum(np.append(0, (np.diff(sentences) > _SAME_PASSAGE) | (np.diff(table.stretch[sentences]) != 0)))
    holds = np.zeros((rows[-1] + 1, len(reasons)))
    holds[rows, columns] = 1
    shares = association(csr_array(holds), np.ones(len(holds), bool)).toarray()
    strongest = (Link(start, int(own.argmax()), float(own.max())) for start, own in enumerate(shares))
    return [link for link in strongest if link.strength >= _WEAKEST]
