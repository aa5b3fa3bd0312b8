"""What a sentence's words mean, and whether others say the same near the impression."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.search.columns import Columns
from engine.search.search import SearchedTalk
from engine.search.table import SentenceTable
from engine.text.background import background, unit
from engine.why.paper.association import association, dep, support

_GRAPH_NODES = 100


def vectors(talk: SearchedTalk) -> Columns:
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


def quality(talk: SearchedTalk) -> Columns:
    """Whether a sentence is about the very quality asked of: not any praise explains 景色がいい."""
    table, impression = talk.table, talk.impression
    verdict = impression.core.senses if impression.is_general or impression.aspects else ()
    asked = [at for at, term in enumerate(talk.terms) if not term.is_object and term.key not in verdict]
    if impression.is_general or not asked:
        yield from (
            (name, np.nan) for name in ("named", "word_like", "like", "named_by", "best_like", "like_above_rest")
        )
        return
    known, weights = background(), talk.idf[asked] / talk.idf[asked].sum()
    wanted = known.vectors[[known.row(talk.terms[at].key) for at in asked]]
    is_said = table.of_kind("content") & ~talk.x.token
    closest = np.array([table.highest(row[table.word] * is_said) for row in wanted @ known.vectors[table.rows].T])
    named, like = weights @ talk.matches.loose[asked], table.meanings(is_said) @ unit(weights @ wanted)
    about_x = talk.x.cover > 0.5 * talk.x.best
    yield "named", named
    yield "word_like", weights @ closest
    yield "like", like
    yield "named_by", float((named**3) @ (about_x & table.is_original))
    yield "best_like", float(np.sort(like * about_x)[-3:].mean())
    yield "like_above_rest", like - like.mean()


def _holds(table: SentenceTable, tokens: Flags, rows: Ints) -> csr_array:
    """Which keys each group of sentences holds. `rows` numbers the groups, by sentence."""
    keys = table.key_number[table.word[tokens]]
    shape = (max(0, rows.max()) + 1, table.key_number.max() + 1)
    holds = csr_array((np.ones(len(keys)), (rows[table.sentence_of[tokens]], keys)), shape)
    holds.data[:] = 1
    return holds


def _summaries(table: SentenceTable, name: str, by_token: Floats, fresh: Flags) -> Columns:
    yield f"{name}_highest", table.highest(by_token * fresh)
    yield f"{name}_mean", table.total(by_token * fresh) / np.maximum(table.total(fresh), 1)


def paper(talk: SearchedTalk) -> Columns:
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
