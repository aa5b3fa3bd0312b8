"""Dep, association, support and Evid (equations 3 to 6).

`holds` is a passages × reasons matrix of 0 and 1, over the passages about the object.
"""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats

ALPHA = 0.85
PRIOR = 2.0  # passages


def dep(holds: csr_array, has_impression: Flags, weights: Floats, prior: float = PRIOR) -> Floats:
    """Equations 3 and 4: of the passages with the reason, the share that also hold the impression.

    A reason seen once would get 1, so each count starts from `prior` passages at the overall share.
    """
    overall = weights[has_impression].sum() / weights.sum()
    shares: Floats = ((weights * has_impression) @ holds + prior * overall) / (weights @ holds + prior)
    return shares


def association(holds: csr_array, has_impression: Flags) -> csr_array:
    """EA(u, v), section 5.3: of the passages with the impression and u, the share that also hold v."""
    within = holds[np.flatnonzero(has_impression)]
    together = (within.T @ within).tocoo()
    keep = together.row != together.col
    rows, columns = together.row[keep], together.col[keep]
    return csr_array((together.data[keep] / within.sum(axis=0)[rows], (rows, columns)), together.shape)


def support(associations: csr_array, deps: Floats, alpha: float = ALPHA) -> Floats:
    """Equation 5, as the reversed topic-sensitive PageRank that the paper's prose describes.

    As printed it diverges, since EA does not sum to 1. Here the edge v → u weighs EA(u, v), each
    node's edges are normalised, and the walk restarts in proportion to Dep. The graphs are small,
    so it is solved exactly.
    """
    edges = associations.toarray()
    steps = edges / np.maximum(edges.sum(axis=0), 1e-300)
    ranks = np.linalg.solve(np.eye(len(deps)) - alpha * steps, deps)
    return np.asarray(ranks / ranks.sum())  # a dead end restarts too, which only changes the scale


def evid(deps: Floats, supports: Floats, beta: float) -> Floats:
    """Equation 6, after scaling both to a largest value of 1. A larger β leans on Dep."""
    deps, supports = deps / deps.max(), supports / supports.max()
    return np.asarray((1 + beta**2) * deps * supports / (deps + beta**2 * supports))
