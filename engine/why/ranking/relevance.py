"""How much of the whole question a sentence holds: by itself, in its message, and with the talk around it."""

from itertools import product

import numpy as np

from engine.arrays import Floats
from engine.search.columns import Columns, at
from engine.search.matches import bigram_marks
from engine.search.search import SearchedTalk
from engine.search.subject import names_channel
from engine.search.table import SentenceTable
from engine.text.background import background, unit
from engine.why.ranking.levels import Levels, levels_of

_COMPARED = ("near", "window", "context", "discussion", "subject")  # levels at which the best sentence sets a bar


def relevance(talk: SearchedTalk) -> Columns:
    table, idf = talk.table, talk.idf
    by_channel, is_object = _by_channel(talk), np.array([term.is_object for term in talk.terms])
    exact, loose = (levels_of(table, marks, by_channel) for marks in (talk.matches.exact, talk.matches.loose))
    bigrams = levels_of(table, bigram_marks(table, talk.question))
    rarity = np.log((len(table) + 20) / (bigrams.sentence.sum(axis=1) + 1))
    whole = {"exact": _covered(exact, idf), "loose": _covered(loose, idf), "bigrams": _covered(bigrams, rarity)}
    x, y = _covered(loose, idf * is_object), _covered(loose, idf * ~is_object)
    for name, covered in (whole | {"x": x, "y": y}).items():
        yield from ((f"{name}_{level}", values) for level, values in covered._asdict().items())
    for (name, covered), level in product(whole.items(), _COMPARED):
        yield f"{name}_{level}_behind", getattr(covered, level).max() - getattr(covered, level)
    brevity = 1 / (0.7 + 0.3 * table.in_utterance(table.size.astype(float)) / 40)  # BM25's, for a word that occurs once
    scores = {name: covered.message * brevity + 1.5 * covered.context for name, covered in whole.items()}
    yield from _against_the_best(table, np.sum(list(scores.values()), axis=0), scores["loose"] + whole["loose"].near)
    together = x.window * y.near if 0 < is_object.sum() < len(idf) else whole["loose"].window  # is Y said near X?
    yield "together", together
    yield "together_discussion", table.by_discussion(together)[table.discussion]
    yield "together_best", float(together.max())
    yield "channel", idf @ by_channel / idf.sum()
    yield from _term_by_term(talk, exact, loose)
    yield from _in_meaning(talk)


def _covered(levels: Levels, weights: Floats) -> Levels:
    """By sentence: the share of the terms' weight that each level holds."""
    shares = weights / weights.sum() if weights.sum() else np.full(len(weights), np.nan)
    return Levels(*(shares @ marks for marks in levels))


def _by_channel(talk: SearchedTalk) -> Floats:
    names, channel = np.unique([u.origin.name if u.ts else "" for u in talk.table.utterances], return_inverse=True)
    named = np.array([[names_channel(term.text, name) for name in names.tolist()] for term in talk.terms], np.float32)
    return named[:, channel[talk.table.utterance]]


def _term_by_term(talk: SearchedTalk, exact: Levels, loose: Levels) -> Columns:
    table, idf = talk.table, talk.idf
    pairs = (idf[1:] + idf[:-1]) / (2 * idf.sum()) @ (exact.sentence[1:] * exact.sentence[:-1])
    yield "pairs", pairs
    yield "pairs_discussion", table.by_discussion(pairs)[table.discussion]
    rarest = int(np.argmax(idf * (talk.counts.sum(axis=1) > 0)))
    yield "rarest_context", loose.context[rarest]
    yield "rarest_near", loose.near[rarest]
    yield "weakest_context", loose.context.min(axis=0)
    yield "weakest_discussion", loose.discussion.min(axis=0)
    yield "idf_near", idf @ exact.near
    yield "idf_context", idf @ exact.context
    yield "idf_missing", idf @ (1 - loose.discussion)


def _in_meaning(talk: SearchedTalk) -> Columns:
    table, known = talk.table, background()
    asked = unit(talk.idf @ known.vectors[[known.row(term.key) for term in talk.terms]])
    weighted = table.meaning * np.sqrt(table.size)[:, None]
    messages, discussions = (
        unit(np.add.reduceat(weighted, starts)) for starts in (table.utterance_start, table.discussion_start)
    )
    yield "meaning_sentence", table.meaning @ asked
    yield "meaning_message", (messages @ asked)[table.utterance]
    yield "meaning_discussion", (discussions @ asked)[table.discussion]
    yield "meaning_central", (table.meaning * discussions[table.discussion]).sum(axis=1)


def _against_the_best(table: SentenceTable, score: Floats, claims: Floats) -> Columns:
    """A discussion's claim is its sentence that is most like the question. The ground is often that, or the next."""
    yield "score", score
    yield "score_share", score / score.max(initial=1e-9)
    yield "score_rank", np.searchsorted(np.sort(-score[table.utterance_start]), -score)
    best = table.by_discussion(score)
    yield "discussion_score", best[table.discussion]
    yield "discussion_share", best[table.discussion] / score.max(initial=1e-9)
    yield "discussion_rank", np.searchsorted(np.sort(-best), -best)[table.discussion]
    yield "behind_discussion", best[table.discussion] - score
    yield (
        "discussion_mean",
        (np.bincount(table.discussion, score) / (2 + np.bincount(table.discussion)))[table.discussion],
    )
    order = np.lexsort((-claims, table.discussion))
    claim = order[table.discussion_start][table.discussion]
    yield "sentences_from_claim", table.index - claim
    yield "messages_from_claim", table.utterance - table.utterance[claim]
    yield "by_claimant", table.voice == table.voice[claim]
    yield "claim_asks", at(table.highest(table.of_kind("asking", "inquiry")), claim)
    yield "claim_strength", claims[claim]
    yield "claim_by_message", np.maximum.reduceat(claims, table.utterance_start)[table.utterance] - claims
    yield "like_claim", (table.meaning * table.meaning[claim]).sum(axis=1)
    for name, by in (("before", -1), ("after", 1), ("two_before", -2)):
        yield f"sentence_{name}", table.shifted(claims, by)
