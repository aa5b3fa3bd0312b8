"""How a shortlisted sentence stands among the others: what its neighbours and look-alikes scored."""

import numpy as np

from engine.arrays import Floats
from engine.evidence.ranking.candidates import Candidates

_COMPARED = (
    "wording.score kinds.concrete_for kinds.around form.information aboutness.cover aboutness.density_6 "
    "lift.y_mean lift.x_mean vectors.like_y tone.expected"
).split()


def standing(shortlist: Candidates, chances: Floats) -> dict[str, Floats]:
    """`chances` are the first pass's, best first."""
    logits = np.log(chances / (1 - chances))
    apart = np.abs(shortlist.sentences[:, None] - shortlist.sentences)
    in_stretch = shortlist.stretch[:, None] == shortlist.stretch
    elsewhere = shortlist.utterance[:, None] != shortlist.utterance
    meanings = shortlist.meanings.astype(np.float32)
    likeness = meanings @ meanings.T
    alike = np.maximum(likeness, 0)
    columns = {
        "first_pass": logits,
        "rank": np.arange(len(chances), dtype=float),
        "behind_best": logits - logits[0],
        "best": np.full(len(chances), logits[0]),
        "top_ten": np.full(len(chances), chances[:10].sum()),
        "in_message": ~elsewhere @ chances - chances,
        "near_3": (in_stretch & elsewhere & (apart <= 3)) @ chances,
        "near_10": (in_stretch & elsewhere & (apart <= 10)) @ chances,
        "in_stretch": (in_stretch @ chances - chances) / chances.sum(),
        "agreement": (alike**2 * elsewhere) @ chances,
        "agreement_elsewhere": (alike**3 * ~in_stretch) @ chances,
        "agreement_mean": (likeness * elsewhere) @ chances / (elsewhere @ chances + 0.1),
        "agreement_best": (alike * elsewhere * chances).max(axis=1),
    }
    named = {f"standing.{name}": values for name, values in columns.items()}
    for name in _COMPARED:
        values = np.nan_to_num(shortlist.column(name))
        named[f"{name}_relative"] = values - values @ chances / chances.sum()
    return named
