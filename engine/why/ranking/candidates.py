"""All the features of a question's candidate sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.impressions.kinds import kinds
from engine.search.search import SearchedTalk
from engine.why.ranking.aboutness import aboutness, saliency
from engine.why.ranking.form import form
from engine.why.ranking.meaning import paper, quality, vectors
from engine.why.ranking.relevance import relevance
from engine.why.ranking.setting import asked, setting
from engine.why.ranking.stance import impression, tone
from engine.why.ranking.syntax import syntax

_MOST = 400
_SHARPNESS = 3
GROUPS = (asked, setting, relevance, syntax, form, aboutness, saliency, impression, tone, quality, vectors, paper)


class Candidates(NamedTuple):
    sentences: Ints  # on the table
    names: list[str]  # group.feature
    features: Floats
    keys: csr_array  # unit vectors of the words that the question does not hold
    utterance: Ints
    voice: Ints
    is_bot: Flags
    key_rows: Ints  # by column of `keys`: its word vector

    def column(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]

    @property
    def shares(self) -> Floats:
        """They sum to 1, mostly over the best matches, which show what a candidate is up against."""
        scores = self.column("relevance.score")
        weights = np.exp(_SHARPNESS * (scores - scores.max()))
        return np.asarray(weights / weights.sum())


def candidates_of(talk: SearchedTalk, kind_weights: Floats) -> Candidates:
    table = talk.table
    groups = {group.__name__: group(talk) for group in GROUPS} | {"kinds": kinds(talk, kind_weights)}
    columns = {f"{group}.{name}": values for group, named in groups.items() for name, values in named}
    sentences = _best_matching(talk, np.asarray(columns["relevance.score"]))
    features = np.empty((len(columns), len(sentences)), np.float32)
    for row, values in zip(features, columns.values(), strict=True):
        row[:] = values[sentences] if isinstance(values, np.ndarray) else values
    return Candidates(
        sentences,
        list(columns),
        features.T,
        _keys(talk)[sentences],
        table.utterance[sentences],
        table.voice[sentences],
        np.array([table.utterance_at(at).is_bot for at in sentences.tolist()], bool),
        table.rows[np.unique(table.key_number, return_index=True)[1]],
    )


def _best_matching(talk: SearchedTalk, scores: Floats) -> Ints:
    """And every answer of a survey, since those are counted."""
    table = talk.table
    sentences = np.flatnonzero(table.is_quotable & (table.total(table.of_kind("content")) > 0))
    best = sentences[np.argsort(-scores[sentences], kind="stable")[:_MOST]]
    return np.union1d(best, sentences[table.in_entry[sentences]])


def _keys(talk: SearchedTalk) -> csr_array:
    """A sentence in everyday words alone, such as 代わりの人がいない, is known by those."""
    table = talk.table
    is_plain = (table.total(talk.fresh) == 0)[table.sentence_of]
    tokens = talk.fresh | (is_plain & table.of_kind("meaningful") & ~talk.x.token & ~talk.y.token)
    words, rows = table.word[tokens], table.sentence_of[tokens]
    keys = csr_array(
        (np.maximum(table.weight[words], 1e-3), (rows, table.key_number[words])), (len(table), len(table.words))
    )
    lengths = np.sqrt(keys.power(2).sum(axis=1))
    keys.data /= np.repeat(lengths, np.diff(keys.indptr))
    return keys
