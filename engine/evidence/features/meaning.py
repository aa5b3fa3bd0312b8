"""What a sentence's words mean, and whether others say the same near the impression."""

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.evidence.features.columns import Columns
from engine.evidence.paper.association import association, dep, support
from engine.evidence.reading import Reading
from engine.evidence.sheet import Sheet
from engine.text.background import background, unit

_GRAPH_NODES = 100


def vectors(reading: Reading) -> Columns:
    sheet, fresh = reading.sheet, reading.fresh
    by_word, meanings = background().vectors[sheet.rows], reading.meanings
    x_meaning = unit(by_word[sheet.word[reading.x.token]].sum(axis=0))
    for name, meaning in (("x", x_meaning), ("y", reading.impression.meaning)):
        unknown = 0 if meaning.any() else np.nan
        yield f"like_{name}", meanings @ meaning + unknown
        yield f"word_like_{name}", sheet.highest((by_word @ meaning)[sheet.word] * fresh) + unknown
    yield "x_like_y", float(x_meaning @ reading.impression.meaning)
    near_y = reading.counted & (sheet.around(reading.y.voiced, 1, 1) > 0)
    overall = meanings.mean(axis=0)
    for name, among in (("claims", near_y), ("mentions", reading.counted & reading.x.mention)):
        others = meanings[among].sum(axis=0) - meanings * among[:, None]
        yield f"like_{name}", (unit(others - overall * (among.sum() - among)[:, None]) * meanings).sum(axis=1)
    last = sheet.previous(reading.x.mention)
    yield (
        "like_last_mention",
        np.where((last >= 0) & (last != sheet.index), (meanings * meanings[last]).sum(axis=1), np.nan),
    )


def _holds(sheet: Sheet, tokens: Flags, rows: Ints) -> csr_array:
    """Which keys each group of sentences holds. `rows` numbers the groups, by sentence."""
    keys = sheet.key_number[sheet.word[tokens]]
    shape = (rows.max() + 1, sheet.key_number.max() + 1)
    holds = csr_array((np.ones(len(keys)), (rows[sheet.sentence_of[tokens]], keys)), shape)
    holds.data[:] = 1
    return holds


def _summaries(sheet: Sheet, name: str, by_token: Floats, fresh: Flags) -> Columns:
    yield f"{name}_highest", sheet.highest(by_token * fresh)
    yield f"{name}_mean", sheet.total(by_token * fresh) / np.maximum(sheet.total(fresh), 1)


def lift(reading: Reading) -> Columns:
    """How much more often a sentence's words occur near the impression, or the object, than anywhere."""
    sheet, fresh = reading.sheet, reading.fresh
    keys, share = sheet.key_number[sheet.word], np.exp(-sheet.idf)[sheet.word]
    near_y = reading.counted & (sheet.around(reading.y.voiced, 1, 1) > 0)
    for name, among in (("y", near_y), ("x", reading.counted & reading.x.mention)):
        inside = among[sheet.sentence_of]
        others = _holds(sheet, fresh & inside, sheet.utterance).sum(axis=0)[keys] - (inside & fresh)
        expected = share * among.sum()
        yield from _summaries(sheet, name, np.log((others + 0.5) / (expected + 0.5)), fresh)
    # A rare word shared with a neighbouring mention ties a sentence to that talk.
    in_mentions = _holds(sheet, fresh & reading.x.mention[sheet.sentence_of], sheet.stretch)
    shared = in_mentions[sheet.stretch[sheet.sentence_of], keys] * fresh * sheet.idf[sheet.word]
    yield "shared_with_mentions", np.where(reading.x.mention, np.nan, sheet.total(shared))


def paper(reading: Reading) -> Columns:
    """Dep and support, with each word as a reason: whole triples are too rare to count in a workspace."""
    sheet, fresh = reading.sheet, reading.fresh
    holds = _holds(sheet, fresh & reading.counted[sheet.sentence_of], reading.x.passage)
    has_y, weights = reading.passage_has_y, reading.passage_weights
    keys = sheet.key_number[sheet.word]
    ratios, supports = np.zeros((2, holds.shape[1]))
    if has_y.any() and holds.nnz:
        deps = dep(holds, has_y, weights)
        ratios = np.log(deps * weights.sum() / has_y.sum())
        nodes = np.argsort(-(has_y @ holds) * np.maximum(ratios, 0), kind="stable")[:_GRAPH_NODES]
        supports[nodes] = support(association(holds[:, nodes], has_y), deps[nodes]) * len(nodes)
    yield from _summaries(sheet, "dep", ratios[keys], fresh)
    yield from _summaries(sheet, "support", supports[keys], fresh)
