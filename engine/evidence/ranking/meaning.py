"""What a sentence's words mean, and whether others say the same near the impression."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.evidence.paper.association import association, dep, support
from engine.evidence.ranking.columns import Columns
from engine.evidence.retrieval.marked import MarkedTalk
from engine.evidence.retrieval.table import SentenceTable
from engine.text.background import background, unit

_GRAPH_NODES = 100


def vectors(talk: MarkedTalk) -> Columns:
    table, fresh = talk.table, talk.fresh
    by_word, meanings = background().vectors[table.rows], talk.meanings
    x_meaning = unit(by_word[table.word[talk.x.token]].sum(axis=0))
    for name, meaning in (("x", x_meaning), ("y", talk.impression.meaning)):
        unknown = 0 if meaning.any() else np.nan
        yield f"like_{name}", meanings @ meaning + unknown
        yield f"word_like_{name}", table.highest((by_word @ meaning)[table.word] * fresh) + unknown
    yield "x_like_y", float(x_meaning @ talk.impression.meaning)
    near_y = talk.counted & (table.around(talk.y.voiced, 1, 1) > 0)
    overall = meanings.mean(axis=0)
    for name, among in (("claims", near_y), ("mentions", talk.counted & talk.x.mention)):
        others = meanings[among].sum(axis=0) - meanings * among[:, None]
        yield f"like_{name}", (unit(others - overall * (among.sum() - among)[:, None]) * meanings).sum(axis=1)
    last = table.previous(talk.x.mention)
    yield (
        "like_last_mention",
        np.where((last >= 0) & (last != table.index), (meanings * meanings[last]).sum(axis=1), np.nan),
    )


def _holds(table: SentenceTable, tokens: Flags, rows: Ints) -> csr_array:
    """Which keys each group of sentences holds. `rows` numbers the groups, by sentence."""
    keys = table.key_number[table.word[tokens]]
    shape = (rows.max() + 1, table.key_number.max() + 1)
    holds = csr_array((np.ones(len(keys)), (rows[table.sentence_of[tokens]], keys)), shape)
    holds.data[:] = 1
    return holds


def _summaries(table: SentenceTable, name: str, by_token: Floats, fresh: Flags) -> Columns:
    yield f"{name}_highest", table.highest(by_token * fresh)
    yield f"{name}_mean", table.total(by_token * fresh) / np.maximum(table.total(fresh), 1)


def lift(talk: MarkedTalk) -> Columns:
    """How much more often a sentence's words occur near the impression, or the object, than anywhere."""
    table, fresh = talk.table, talk.fresh
    keys, share = table.key_number[table.word], np.exp(-table.idf)[table.word]
    near_y = talk.counted & (table.around(talk.y.voiced, 1, 1) > 0)
    for name, among in (("y", near_y), ("x", talk.counted & talk.x.mention)):
        inside = among[table.sentence_of]
        others = _holds(table, fresh & inside, table.utterance).sum(axis=0)[keys] - (inside & fresh)
        expected = share * among.sum()
        yield from _summaries(table, name, np.log((others + 0.5) / (expected + 0.5)), fresh)
    # A rare word shared with a neighbouring mention ties a sentence to that talk.
    in_mentions = _holds(table, fresh & talk.x.mention[table.sentence_of], table.stretch)
    shared = in_mentions[table.stretch[table.sentence_of], keys] * fresh * table.idf[table.word]
    yield "shared_with_mentions", np.where(talk.x.mention, np.nan, table.total(shared))


def paper(talk: MarkedTalk) -> Columns:
    """Dep and support, with each word as a reason: whole triples are too rare to count in a workspace."""
    table, fresh = talk.table, talk.fresh
    holds = _holds(table, fresh & talk.counted[table.sentence_of], talk.x.passage)
    has_y, weights = talk.passage_has_y, talk.passage_weights
    keys = table.key_number[table.word]
    ratios, supports = np.zeros((2, holds.shape[1]))
    if has_y.any() and holds.nnz:
        deps = dep(holds, has_y, weights)
        ratios = np.log(deps * weights.sum() / has_y.sum())
        nodes = np.argsort(-(has_y @ holds) * np.maximum(ratios, 0), kind="stable")[:_GRAPH_NODES]
        supports[nodes] = support(association(holds[:, nodes], has_y), deps[nodes]) * len(nodes)
    yield from _summaries(table, "dep", ratios[keys], fresh)
    yield from _summaries(table, "support", supports[keys], fresh)
