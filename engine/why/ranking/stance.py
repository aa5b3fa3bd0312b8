"""Whether a sentence, and the talk around it, voices the impression or leans the same way."""

import numpy as np

from engine.search.columns import Columns, at, distances
from engine.search.search import SearchedTalk
from engine.text.background import background
from engine.text.sentiment import tones


def impression(talk: SearchedTalk) -> Columns:
    table, x, y = talk.table, talk.x, talk.y
    yield "whole", y.whole
    yield "core", y.core
    yield "synonym", y.synonym
    yield "against", y.against
    yield "against_around", table.around(y.against, 3, 3)
    yield "aspect", y.aspect
    yield "aspect_around", table.around(np.nan_to_num(y.aspect), 4, 4) + y.aspect * 0
    yield "in_message", table.in_utterance(y.voiced)
    yield from distances(table, y.voiced, "y")
    before, after = (
        np.abs(at(table.index, places) - table.index) for places in (table.previous(y.core), table.following(y.core))
    )
    yield "core_distance", np.fmin(before, after)
    yield "around", table.around(y.voiced, 5, 5)
    claims = y.voiced & (table.around(x.mention, 1, 0) > 0)
    for name, places in (("since", table.previous(claims)), ("until", table.following(claims))):
        yield f"claim_{name}", np.abs(at(table.index, places) - table.index)
    counted = talk.counted
    yield "claims", (claims & counted).sum()
    yield (
        "against_claims",
        (y.against & counted & (table.around(x.mention, 1, 0) > 0)).sum() / (1 + (claims & counted).sum()),
    )
    yield "passage_share", talk.passage_has_y.sum() / max(1, talk.passage_weights.sum())
    expected = min(map(background().share, talk.impression.core.keys or ("",)))
    seen = (y.core & counted).sum() / (
        counted.sum() * talk.passage_weights.sum() / max(1, len(talk.passage_weights)) + 5
    )
    yield "surprise", np.log((seen + 1e-4) / (expected + 1e-4))
    # A specific impression that nobody voices is seldom what the complaints are about.
    is_specific = talk.impression.is_listed and not talk.impression.is_general
    yield "against_unvoiced", is_specific and not (y.voiced & counted).any()
    yield "against_far", is_specific & (table.around(y.voiced, 10, 10) == 0)


def tone(talk: SearchedTalk) -> Columns:
    """Praise and complaint, signed so that positive means on the impression's side."""
    table, side = talk.table, float(np.sign(talk.impression.polarity))
    sign = np.where(table.denied, -1, 1) * side * ~talk.x.token
    listed = table.polarity[table.word] * sign
    expected = tones()[table.rows][table.word] * sign
    fresh = ~talk.y.token
    yield "for", table.total(np.maximum(listed, 0) * fresh)
    yield "against", table.total(np.maximum(-listed, 0))
    yield "expected_for", table.highest(expected * fresh)
    yield "expected_against", table.highest(-expected)
    net = table.total(listed)
    yield "message", table.in_utterance(net)
    yield "of_mentions", (np.sign(net) * talk.x.mention).sum() / (2 + talk.x.mention.sum())
    yield "denial", table.highest(table.of_kind("negation", "regret", "excess", "need")) * side
