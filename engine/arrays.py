"""Names for the numpy arrays that pass between modules, and ranking their values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def ranks_of(values: Floats, *, dense: bool = False) -> Ints:
    """From 1 for the highest. scipy.stats has this too, but takes 0.3 s to import.

    >>> ranks_of(np.array([5, 9, 9, 2])).tolist(), ranks_of(np.array([5, 9, 9, 2]), dense=True).tolist()
    ([3, 1, 1, 4], [2, 1, 1, 3])
    """
    return np.searchsorted(np.unique(-values) if dense else np.sort(-values), -values) + 1
