"""Sentences whose grammar settles the matter. They are too rare in real talk for the trees to learn."""

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.evidence.reading import Reading

_STATED = 0.55  # the least chance of a sentence that states a cause
_WORDS_AFTER_CAUSE = 3  # nouns and predicates, X and Y aside, between the cause and the impression


def settled(reading: Reading, sentences: Ints, chances: Floats) -> tuple[Floats, bool]:
    """The chances corrected, and whether any sentence states a cause outright."""
    is_stated = states_a_cause(reading)[sentences]
    raised = np.where(is_stated, _STATED + (1 - _STATED) * chances, chances)
    return np.where(says_the_opposite(reading)[sentences], np.minimum(raised, 1e-3), raised), bool(is_stated.any())


def states_a_cause(reading: Reading) -> Flags:
    """「XはZからYだ」, 「ZのでXはYだ」 and 「XがYなのはZからだ」, where X is named whole and Y is said of it."""
    sheet, x, y = reading.sheet, reading.x, reading.y
    tokens, opening = np.arange(len(sheet.word)), sheet.start[sheet.sentence_of]
    ends_x = x.token & ~sheet.next_token(x.token)
    is_topic = sheet.highest(ends_x & sheet.next_token(sheet.of_kind("topic", "subject", "symbol") | y.token)) > 0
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
    return (sheet.highest(cause_first | cause_last) > 0) & is_topic & (x.said > 0.95) & is_plain & has_aspect


def says_the_opposite(reading: Reading) -> Flags:
    """「Xは人気だ」 is no reason for a bad name, whatever else the sentence holds."""
    sheet, x = reading.sheet, reading.x
    leaning = sheet.polarity[sheet.word] * np.where(sheet.denied, -1, 1) * np.sign(reading.impression.polarity)
    is_verdict = (leaning < 0) & ~x.token & sheet.of_kind("adjective", "fame")
    marked = sheet.next_token(x.token, -2) & sheet.next_token(sheet.of_kind("topic", "subject", "genitive"), -1)
    is_conceded = sheet.highest(sheet.of_kind("but", "when")) > 0
    return (sheet.highest(is_verdict & marked) > 0) & ~is_conceded & ~reading.y.voiced
