"""All the features of a question's candidate sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.evidence.ranking.aboutness import aboutness, saliency
from engine.evidence.ranking.form import form
from engine.evidence.ranking.kinds import kinds
from engine.evidence.ranking.meaning import lift, paper, vectors
from engine.evidence.ranking.stance import impression, tone
from engine.evidence.ranking.wording import wording
from engine.evidence.retrieval.marked import MarkedTalk

GROUPS = (form, aboutness, saliency, impression, tone, vectors, lift, paper)
_NEAR = (20, 10)  # sentences before and after, among which the object must be named


class Candidates(NamedTuple):
    sentences: Ints  # on the table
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


def candidates_of(talk: MarkedTalk, kind_chances: Floats) -> Candidates:
    table = talk.table
    is_near = (table.around(talk.x.mention, *_NEAR) > 0) | (talk.x.passage >= 0)
    says_more = table.total(talk.fresh) > 0
    sentences = np.flatnonzero(talk.quotable & is_near & says_more)
    groups = {group.__name__: group(talk) for group in GROUPS} | {"kinds": kinds(talk, kind_chances)}
    columns = {
        f"{group}.{name}": np.broadcast_to(values, len(table))[sentences]
        for group, named in groups.items()
        for name, values in named
    }
    return Candidates(
        sentences,
        list(columns),
        np.array(list(columns.values()), np.float32).T,
        wording(talk, sentences),
        talk.meanings[sentences].astype(np.float16),
        _keys(talk)[sentences],
        table.stretch[sentences],
        table.utterance[sentences],
    )


def _keys(talk: MarkedTalk) -> csr_array:
    table = talk.table
    words, rows = table.word[talk.fresh], table.sentence_of[talk.fresh]
    keys = csr_array((table.weight[words], (rows, table.key_number[words])), (len(table), len(table.words)))
    lengths = np.sqrt(keys.power(2).sum(axis=1))
    keys.data /= np.repeat(lengths, np.diff(keys.indptr))
    return keys
