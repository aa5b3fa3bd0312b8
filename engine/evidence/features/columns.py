"""Named feature columns, and distances that several groups of features share."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.evidence.sheet import Sheet

Columns = Iterator[tuple[str, Floats | Ints | Flags | float]]
"""Each column has a value for every sentence of the sheet, or one value for the whole question."""


def at(values: Floats | Ints | Flags, places: Ints) -> Floats:
    """The values at other sentences; NaN where the place is −1."""
    return np.where(places >= 0, values[places], np.nan)


def distances(sheet: Sheet, flags: Flags, name: str) -> Columns:
    """How far each sentence is from the flagged ones. Counting nouns suits short and long messages alike."""
    nouns = np.cumsum(sheet.total(sheet.noun_ends))
    for side, places in (("since", sheet.previous(flags)), ("until", sheet.following(flags))):
        yield f"{name}_sentences_{side}", np.abs(at(sheet.index, places) - sheet.index)
        yield f"{name}_utterances_{side}", np.abs(at(sheet.utterance, places) - sheet.utterance)
        yield f"{name}_nouns_{side}", np.abs(at(nouns, places) - nouns)
        yield f"{name}_seconds_{side}", np.abs(at(sheet.time, places) - sheet.time)
        yield (
            f"{name}_same_speaker_{side}",
            np.where(np.isnan(sheet.time), np.nan, at(sheet.voice, places) == sheet.voice),
        )
