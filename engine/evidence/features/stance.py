"""Whether a sentence, and the talk around it, voices the impression or leans the same way."""

import numpy as np

from engine.evidence.features.columns import Columns, at, distances
from engine.evidence.reading import Reading
from engine.text.background import background
from engine.text.sentiment import tones


def impression(reading: Reading) -> Columns:
    sheet, x, y = reading.sheet, reading.x, reading.y
    yield "whole", y.whole
    yield "core", y.core
    yield "synonym", y.synonym
    yield "against", y.against
    yield "against_around", sheet.around(y.against, 3, 3)
    yield "aspect", y.aspect
    yield "aspect_around", sheet.around(np.nan_to_num(y.aspect), 4, 4) + y.aspect * 0
    yield "in_message", sheet.in_utterance(y.voiced)
    yield from distances(sheet, y.voiced, "y")
    before, after = (
        np.abs(at(sheet.index, places) - sheet.index) for places in (sheet.previous(y.core), sheet.following(y.core))
    )
    yield "core_distance", np.fmin(before, after)
    yield "around", sheet.around(y.voiced, 5, 5)
    claims = y.voiced & (sheet.around(x.mention, 1, 0) > 0)
    for name, places in (("since", sheet.previous(claims)), ("until", sheet.following(claims))):
        yield f"claim_{name}", np.abs(at(sheet.index, places) - sheet.index)
    yield from _said_of(reading)
    counted = reading.counted
    yield "claims", (claims & counted).sum()
    yield (
        "against_claims",
        (y.against & counted & (sheet.around(x.mention, 1, 0) > 0)).sum() / (1 + (claims & counted).sum()),
    )
    yield "passage_share", reading.passage_has_y.sum() / reading.passage_weights.sum()
    expected = min(background().share(sense.removesuffix("+")) for sense in reading.impression.core.senses or ("",))
    seen = (y.core & counted).sum() / (counted.sum() * reading.passage_weights.mean() + 5)
    yield "surprise", np.log((seen + 1e-4) / (expected + 1e-4))
    yield "is_listed", reading.impression.is_listed
    yield "is_general", reading.impression.is_general
    # A specific impression that nobody voices is seldom what the complaints are about.
    is_specific = reading.impression.is_listed and not reading.impression.is_general
    yield "against_unvoiced", is_specific and not (y.voiced & counted).any()
    yield "against_far", is_specific & (sheet.around(y.voiced, 10, 10) == 0)


def _said_of(reading: Reading) -> Columns:
    """What the impression is said of, and what leads up to it."""
    sheet, x, y = reading.sheet, reading.x, reading.y
    tokens = np.arange(len(sheet.word))
    opening = sheet.start[sheet.sentence_of]
    last_noun = np.roll(np.maximum.accumulate(np.where(sheet.noun_ends | x.token, tokens, -1)), 1)
    has_noun = y.first_token & (last_noun >= opening) & (last_noun < tokens)
    direct = sheet.highest(has_noun & x.token[last_noun])
    of_other = has_noun & ~x.token[last_noun] & (tokens - last_noun <= 3)
    of_other &= sheet.next_token(sheet.of_kind("topic", "subject", "also"))[last_noun]
    modifies = sheet.highest(y.token & sheet.next_token(sheet.noun_ends & ~x.token & ~y.token))
    yield "of_object", direct
    yield "of_other", sheet.highest(of_other)
    yield "modifies_other", modifies
    yield "of_object_around", sheet.around(direct, 2, 2)
    yield "of_other_around", sheet.around(sheet.highest(of_other) + modifies, 2, 2)
    yield "of_object_count", (direct * reading.counted).sum()
    yield "of_object_share", (direct * reading.counted).sum() / (1 + (y.voiced & reading.counted).sum())
    for name, kinds in (
        ("cause", ("because", "cause", "de", "besides")),
        ("and", ("and",)),
        ("when", ("when",)),
        ("but", ("but",)),
    ):
        flags = sheet.of_kind(*kinds)
        latest = np.maximum.accumulate(np.where(flags, tokens, -1))
        gap = np.where(y.first_token & (latest >= opening), 50 - np.minimum(tokens - latest, 49), 0)
        yield f"{name}_before", sheet.highest(gap)
    seen = np.cumsum(sheet.of_kind("content") & ~x.token & ~y.token)
    yield (
        "new_words_before",
        np.where(y.voiced, sheet.highest(y.first_token * (seen - np.append(0, seen)[opening])), np.nan),
    )
    asked = y.voiced & (sheet.highest(sheet.of_kind("asking", "inquiry")) > 0)
    yield "after_asking", sheet.around(asked, 2, 0) - asked


def tone(reading: Reading) -> Columns:
    """Praise and complaint, signed so that positive means on the impression's side."""
    sheet, side = reading.sheet, float(np.sign(reading.impression.polarity))
    sign = np.where(sheet.denied, -1, 1) * side * ~reading.x.token
    listed = sheet.polarity[sheet.word] * sign
    expected = tones()[sheet.rows][sheet.word] * sign
    fresh = ~reading.y.token
    yield "polarity", reading.impression.polarity
    yield "for", sheet.total(np.maximum(listed, 0) * fresh)
    yield "against", sheet.total(np.maximum(-listed, 0))
    yield "expected_for", sheet.highest(expected * fresh)
    yield "expected_against", sheet.highest(-expected)
    yield "expected", sheet.total(expected * fresh)
    net = sheet.total(listed)
    yield "message", sheet.in_utterance(net)
    yield "next_to", sheet.around(net, 1, 1) - net
    yield "around", sheet.around(np.sign(net), 5, 5)
    yield "at_last_mention", at(net, sheet.previous(reading.x.mention))
    yield "of_mentions", (np.sign(net) * reading.x.mention).sum() / (2 + reading.x.mention.sum())
    yield "of_passages", (np.sign(net) * reading.counted).sum() / (5 + reading.counted.sum())
    verdicts = sheet.total(np.where(np.abs(listed) == 2, np.sign(listed), 0)) * reading.x.mention
    yield "of_verdicts", verdicts.sum() / (1 + np.abs(verdicts).sum())
    yield "of_verdicts_around", sheet.around(verdicts, 4, 4)
    yield "denial", sheet.highest(sheet.of_kind("negation", "regret", "excess", "need")) * side
    yield "ease", sheet.highest(sheet.of_kind("ability", "favour") & ~sheet.denied) * side
