"""All the features of a question's candidate sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.evidence.features.aboutness import aboutness, saliency
from engine.evidence.features.form import form
from engine.evidence.features.kinds import kinds
from engine.evidence.features.meaning import lift, paper, vectors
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
    meanings: Floats
    keys: csr_array  # unit vectors of the words that the question does not hold
    stretch: Ints
    utterance: Ints

    def taking(self, rows: Ints) -> "Candidates":
        return Candidates(
            self.sentences[rows],
            self.names,
            self.features[rows],
            self.wording[rows],
            self.meanings[rows],
            self.keys[rows],
            self.stretch[rows],
            self.utterance[rows],
        )

    def adding(self, columns: dict[str, Floats]) -> "Candidates":
        features = np.column_stack([self.features, *columns.values()]).astype(np.float32)
        return self._replace(names=[*self.names, *columns], features=features)

    def column(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]


def candidates_of(reading: Reading, kind_chances: Floats) -> Candidates:
    sheet = reading.sheet
    is_near = (sheet.around(reading.x.mention, *_NEAR) > 0) | (reading.x.passage >= 0)
    says_more = sheet.total(reading.fresh) > 0
    sentences = np.flatnonzero(reading.quotable & is_near & says_more)
    groups = {group.__name__: group(reading) for group in GROUPS} | {"kinds": kinds(reading, kind_chances)}
    columns = {
        f"{group}.{name}": np.broadcast_to(values, len(sheet))[sentences]
        for group, named in groups.items()
        for name, values in named
    }
    return Candidates(
        sentences,
        list(columns),
        np.array(list(columns.values()), np.float32).T,
        wording(reading, sentences),
        reading.meanings[sentences].astype(np.float16),
        _keys(reading)[sentences],
        sheet.stretch[sentences],
        sheet.utterance[sentences],
    )


def _keys(reading: Reading) -> csr_array:
    sheet = reading.sheet
    words, rows = sheet.word[reading.fresh], sheet.sentence_of[reading.fresh]
    keys = csr_array((sheet.weight[words], (rows, sheet.key_number[words])), (len(sheet), len(sheet.words)))
    lengths = np.sqrt(keys.power(2).sum(axis=1))
    keys.data /= np.repeat(lengths, np.diff(keys.indptr))
    return keys
