"""Named feature columns, and distances that several groups of features share."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.table import SentenceTable

Columns = Iterator[tuple[str, Floats | Ints | Flags | float]]
"""Each column has a value for every sentence of the table, or one value for the whole question."""


def at(values: Floats | Ints | Flags, places: Ints) -> Floats:
    """The values at other sentences; NaN where the place is −1."""
    return np.where(places >= 0, values[places], np.nan)


def distances(table: SentenceTable, flags: Flags, name: str) -> Columns:
    """How far each sentence is from the flagged ones."""
    for side, places in (("since", table.previous(flags)), ("until", table.following(flags))):
        yield f"{name}_sentences_{side}", np.abs(at(table.index, places) - table.index)
