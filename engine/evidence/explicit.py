"""Sentences whose form settles the matter. They are too rare in the training data for the trees to learn."""

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.evidence.features.table import Candidates
from engine.evidence.reading import Reading

_STATED = 0.55  # the least chance of a sentence that states a cause
_CLEAR_ENTRY = 0.4  # how surely an entry must complain, or praise
_WORDS_AFTER_CAUSE = 3  # nouns and predicates, X and Y aside, between the cause and the impression
_ANOTHER_TALK = 1800  # seconds from the nearest mention of X
_RULED_OUT = 1e-3


def settled(reading: Reading, shortlist: Candidates, chances: Floats) -> tuple[Floats, bool]:
    """The chances corrected, and whether any sentence is plainly a ground."""
    is_out = (says_the_opposite(reading) | denies_a_cause(reading))[shortlist.sentences] | _is_elsewhere(shortlist)
    floor = (
        np.maximum(_STATED * states_a_cause(reading)[shortlist.sentences], _entry_chances(reading, shortlist)) * ~is_out
    )
    return np.where(is_out, np.minimum(chances, _RULED_OUT), floor + (1 - floor) * chances), bool(floor.any())


def _entry_chances(reading: Reading, shortlist: Candidates) -> Floats:
    """A survey's answer or a review is about X from end to end, so its concrete complaint needs no talk around it."""
    sheet, y = reading.sheet, reading.y
    is_voiced = np.bincount(sheet.stretch, y.voiced)[shortlist.stretch] > 0
    agrees, disagrees = shortlist.column("kinds.concrete_for"), shortlist.column("kinds.concrete_against")
    clarity = agrees * (1 - disagrees) + 0.3 * y.voiced[shortlist.sentences] * (shortlist.column("form.new_words") > 1)
    is_plain = (shortlist.column("form.asking") + shortlist.column("form.comparison") == 0) & ~y.against[
        shortlist.sentences
    ]
    fits = reading.x.in_entry[shortlist.sentences] & is_plain & (is_voiced | reading.impression.is_general)
    return np.where(fits & (clarity >= _CLEAR_ENTRY), np.minimum(0.5 * clarity, 0.45), 0.0)


def _is_elsewhere(shortlist: Candidates) -> Flags:
    """「Zは…」, long before or after anybody named X."""
    apart = np.fmin(shortlist.column("aboutness.x_seconds_since"), shortlist.column("aboutness.x_seconds_until"))
    is_unnamed = (shortlist.column("aboutness.in_message") == 0) & (shortlist.column("aboutness.in_heading") == 0)
    return np.asarray((apart > _ANOTHER_TALK) & is_unnamed & (shortlist.column("aboutness.other_topic") > 0))


def denies_a_cause(reading: Reading) -> Flags:
    """「古いからではない」, 「Xとは関係ない」."""
    sheet = reading.sheet
    is_denied = sheet.of_kind("because", "cause") & sheet.next_token(sheet.of_kind("copula")) & sheet.denied
    after_x = np.any([sheet.next_token(reading.x.token, -by) for by in (2, 3)], axis=0)
    return sheet.highest(is_denied | (sheet.of_kind("relation") & sheet.denied & after_x)) > 0


def states_a_cause(reading: Reading) -> Flags:
    """「XはZからYだ」, 「ZのでXはYだ」 and 「XがYなのはZからだ」, where X is named whole and Y is said of it."""
    sheet, x, y = reading.sheet, reading.x, reading.y
    tokens, opening = np.arange(len(sheet.word)), sheet.start[sheet.sentence_of]
    ends_x = x.token & ~sheet.next_token(x.token)
    is_topic = sheet.highest(ends_x & sheet.next_token(sheet.of_kind("topic", "subject", "symbol") | y.token)) > 0
    has_other_topic = sheet.highest(sheet.noun_ends & ~x.token & sheet.next_token(sheet.of_kind("topic"))) > 0
    is_of_x = (is_topic & (x.said > 0.95)) | (x.in_entry & ~has_other_topic)
    is_node = sheet.of_kind("de") & sheet.next_token(sheet.of_kind("nominalizer"), -1)
    is_cause = is_node | sheet.of_kind("because", "owing")
    news, nouns = np.cumsum(reading.fresh & ~is_cause), np.cumsum(sheet.noun_ends & reading.fresh & ~is_cause)
    news_before = news - np.append(0, news)[opening]

    def latest(flags: Flags) -> Ints:
        found = np.maximum.accumulate(np.where(flags, tokens, -1))
        return np.where(found >= opening, found, -1)

    cause, claim, turn = latest(is_cause), latest(y.token), latest(sheet.of_kind("but"))
    is_close = (news - news[cause] <= _WORDS_AFTER_CAUSE) & (nouns == nouns[cause]) & (turn < cause)
    cause_first = y.first_token & (cause >= 0) & (news_before[cause] > 0) & is_close
    nominalised = sheet.of_kind("nominalizer", "cause") & sheet.next_token(sheet.of_kind("topic"))
    cleft = latest(nominalised & (claim >= 0) & (tokens - claim <= 3))
    names_reason = sheet.of_kind("cause")[cleft] & (tokens == opening + sheet.size[sheet.sentence_of] - 1)
    cause_last = (is_cause | names_reason) & (cleft >= 0) & (news > news[cleft])
    is_plain = sheet.highest(sheet.of_kind("asking", "inquiry", "wish")) == 0
    has_aspect = np.nan_to_num(y.aspect, nan=1) > 0
    return np.asarray((sheet.highest(cause_first | cause_last) > 0) & is_of_x & is_plain & has_aspect)


def says_the_opposite(reading: Reading) -> Flags:
    """「Xは人気だ」 is no reason for a bad name, whatever else the sentence holds."""
    sheet, x = reading.sheet, reading.x
    leaning = sheet.polarity[sheet.word] * np.where(sheet.denied, -1, 1) * np.sign(reading.impression.polarity)
    is_verdict = (leaning < 0) & ~x.token & sheet.of_kind("adjective", "fame")
    marked = sheet.next_token(x.token, -2) & sheet.next_token(sheet.of_kind("topic", "subject", "genitive"), -1)
    is_conceded = sheet.highest(sheet.of_kind("but", "when")) > 0
    return (sheet.highest(is_verdict & marked) > 0) & ~is_conceded & ~reading.y.voiced
