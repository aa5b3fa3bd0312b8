"""Whether a sentence, and the talk around it, voices the impression or leans the same way."""

import numpy as np

from engine.evidence.ranking.columns import Columns, at, distances
from engine.evidence.retrieval.marked import MarkedTalk
from engine.text.background import background
from engine.text.sentiment import tones


def impression(talk: MarkedTalk) -> Columns:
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
    yield from _said_of(talk)
    counted = talk.counted
    yield "claims", (claims & counted).sum()
    yield (
        "against_claims",
        (y.against & counted & (table.around(x.mention, 1, 0) > 0)).sum() / (1 + (claims & counted).sum()),
    )
    yield "passage_share", talk.passage_has_y.sum() / talk.passage_weights.sum()
    expected = min(background().share(sense.removesuffix("+")) for sense in talk.impression.core.senses or ("",))
    seen = (y.core & counted).sum() / (counted.sum() * talk.passage_weights.mean() + 5)
    yield "surprise", np.log((seen + 1e-4) / (expected + 1e-4))
    yield "is_listed", talk.impression.is_listed
    yield "is_general", talk.impression.is_general
    # A specific impression that nobody voices is seldom what the complaints are about.
    is_specific = talk.impression.is_listed and not talk.impression.is_general
    yield "against_unvoiced", is_specific and not (y.voiced & counted).any()
    yield "against_far", is_specific & (table.around(y.voiced, 10, 10) == 0)


def _said_of(talk: MarkedTalk) -> Columns:
    """What the impression is said of, and what leads up to it."""
    table, x, y = talk.table, talk.x, talk.y
    tokens = np.arange(len(table.word))
    opening = table.start[table.sentence_of]
    last_noun = np.roll(np.maximum.accumulate(np.where(table.noun_ends | x.token, tokens, -1)), 1)
    has_noun = y.first_token & (last_noun >= opening) & (last_noun < tokens)
    direct = table.highest(has_noun & x.token[last_noun])
    of_other = has_noun & ~x.token[last_noun] & (tokens - last_noun <= 3)
    of_other &= table.next_token(table.of_kind("topic", "subject", "also"))[last_noun]
    modifies = table.highest(y.token & table.next_token(table.noun_ends & ~x.token & ~y.token))
    yield "of_object", direct
    yield "of_other", table.highest(of_other)
    yield "modifies_other", modifies
    yield "of_object_around", table.around(direct, 2, 2)
    yield "of_other_around", table.around(table.highest(of_other) + modifies, 2, 2)
    yield "of_object_count", (direct * talk.counted).sum()
    yield "of_object_share", (direct * talk.counted).sum() / (1 + (y.voiced & talk.counted).sum())
    for name, kinds in (
        ("cause", ("because", "cause", "de", "besides")),
        ("and", ("and",)),
        ("when", ("when",)),
        ("but", ("but",)),
    ):
        flags = table.of_kind(*kinds)
        latest = np.maximum.accumulate(np.where(flags, tokens, -1))
        gap = np.where(y.first_token & (latest >= opening), 50 - np.minimum(tokens - latest, 49), 0)
        yield f"{name}_before", table.highest(gap)
    seen = np.cumsum(table.of_kind("content") & ~x.token & ~y.token)
    yield (
        "new_words_before",
        np.where(y.voiced, table.highest(y.first_token * (seen - np.append(0, seen)[opening])), np.nan),
    )
    asked = y.voiced & (table.highest(table.of_kind("asking", "inquiry")) > 0)
    yield "after_asking", table.around(asked, 2, 0) - asked


def tone(talk: MarkedTalk) -> Columns:
    """Praise and complaint, signed so that positive means on the impression's side."""
    table, side = talk.table, float(np.sign(talk.impression.polarity))
    sign = np.where(table.denied, -1, 1) * side * ~talk.x.token
    listed = table.polarity[table.word] * sign
    expected = tones()[table.rows][table.word] * sign
    fresh = ~talk.y.token
    yield "polarity", talk.impression.polarity
    yield "for", table.total(np.maximum(listed, 0) * fresh)
    yield "against", table.total(np.maximum(-listed, 0))
    yield "expected_for", table.highest(expected * fresh)
    yield "expected_against", table.highest(-expected)
    yield "expected", table.total(expected * fresh)
    net = table.total(listed)
    yield "message", table.in_utterance(net)
    yield "next_to", table.around(net, 1, 1) - net
    yield "around", table.around(np.sign(net), 5, 5)
    yield "at_last_mention", at(net, table.previous(talk.x.mention))
    yield "of_mentions", (np.sign(net) * talk.x.mention).sum() / (2 + talk.x.mention.sum())
    yield "of_passages", (np.sign(net) * talk.counted).sum() / (5 + talk.counted.sum())
    verdicts = table.total(np.where(np.abs(listed) == 2, np.sign(listed), 0)) * talk.x.mention
    yield "of_verdicts", verdicts.sum() / (1 + np.abs(verdicts).sum())
    yield "of_verdicts_around", table.around(verdicts, 4, 4)
    yield "denial", table.highest(table.of_kind("negation", "regret", "excess", "need")) * side
    yield "ease", table.highest(table.of_kind("ability", "favour") & ~table.denied) * side
