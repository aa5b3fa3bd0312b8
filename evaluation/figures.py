"""From each case's marks to a figure, with its bootstrap interval."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Marks = Mapping[str, Sequence[Any]]
"""What one case adds to each figure: a mark for each thing judged, and none where the figure does not apply."""
Statistic = Callable[[NDArray[np.float64]], float]

_RESAMPLES = 2000
_SEED = 0


class Figure(NamedTuple):
    value: float
    interval: tuple[float, float] | None
    cases: int


def mean(marks: NDArray[np.float64]) -> float:
    return float(marks.mean())


def total(marks: NDArray[np.float64]) -> float:
    return float(marks.sum())


def correlation(pairs: NDArray[np.float64]) -> float:
    """Pearson's, or 0 where either side never varies."""
    x, y = pairs[:, 0] - pairs[:, 0].mean(), pairs[:, 1] - pairs[:, 1].mean()
    return float(x @ y / spread) if (spread := np.sqrt((x @ x) * (y @ y))) else 0.0


def estimate(marks: Sequence[Sequence[Any]], statistic: Statistic = mean) -> Figure:
    """The statistic of all the cases' marks, with its 95% percentile interval.

    Whole cases are resampled, since the marks of one question or one week are not independent.
    """
    cases = [np.array(own, dtype=np.float64) for own in marks if own]
    if not cases:
        return Figure(0.0, None, 0)
    draws = np.random.default_rng(_SEED).integers(len(cases), size=(_RESAMPLES, len(cases)))
    resampled = [statistic(np.concatenate([cases[at] for at in draw])) for draw in draws.tolist()]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Figure(statistic(np.concatenate(cases)), (float(low), float(high)), len(cases))
