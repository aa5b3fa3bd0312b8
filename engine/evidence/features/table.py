"""All the features of a question's candidate sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.evidence.features.aboutness import aboutness, saliency
from engine.evidence.features.form import form
from engine.evidence.features.meaning import fresh_tokens, lift, paper, vectors
from engine.evidence.features.stance import impression, tone
from engine.evidence.features.wording import wording
from engine.evidence.reading import Reading

GROUPS = (form, aboutness, saliency, impression, tone, vectors, lift, paper)
_NEAR = (20, 10)  # sentences before and after, among which the object must be named


class Candidates(NamedTuple):
    sentences: Ints  # on the sheet
    names: list[str]  # group.feature
    features: Floats
    wording: csr_array


def candidates_of(reading: Reading) -> Candidates:
    sheet = reading.sheet
    is_near = (sheet.around(reading.x.mention, *_NEAR) > 0) | (reading.x.passage >= 0)
    says_more = sheet.total(fresh_tokens(reading)) > 0
    sentences = np.flatnonzero(reading.quotable & is_near & says_more)
    columns = {
        f"{group.__name__}.{name}": np.broadcast_to(values, len(sheet))[sentences]
        for group in GROUPS
        for name, values in group(reading)
    }
    return Candidates(sentences, list(columns), np.array(list(columns.values()), np.float32).T, wording(reading, sentences))
