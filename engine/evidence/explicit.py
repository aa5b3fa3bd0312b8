"""Sentences whose form settles the matter. They are too rare in the training data for the trees to learn."""

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.evidence.ranking.candidates import Candidates
from engine.evidence.retrieval.marked import MarkedTalk

_STATED = 0.55  # the least chance of a sentence that states a cause
_CLEAR_ENTRY = 0.4  # how surely an entry must complain, or praise
_WORDS_AFTER_CAUSE = 3  # nouns and predicates, X and Y aside, between the cause and the impression
_ANOTHER_TALK = 1800  # seconds from the nearest mention of X
_RULED_OUT = 1e-3


def settled(talk: MarkedTalk, shortlist: Candidates, chances: Floats) -> tuple[Floats, bool]:
    """The chances corrected, and whether any sentence is plainly a ground."""
    is_out = (says_the_opposite(talk) | denies_a_cause(talk))[shortlist.sentences] | _is_elsewhere(shortlist)
    floor = np.maximum(_STATED * states_a_cause(talk)[shortlist.sentences], _entry_chances(talk, shortlist)) * ~is_out
    return np.where(is_out, np.minimum(chances, _RULED_OUT), floor + (1 - floor) * chances), bool(floor.any())


def _entry_chances(talk: MarkedTalk, shortlist: Candidates) -> Floats:
    """A survey's answer or a review is about X from end to end, so its concrete complaint needs no talk around it."""
    table, y = talk.table, talk.y
    is_voiced = np.bincount(table.stretch, y.voiced)[shortlist.stretch] > 0
    agrees, disagrees = shortlist.column("kinds.concrete_for"), shortlist.column("kinds.concrete_against")
    clarity = agrees * (1 - disagrees) + 0.3 * y.voiced[shortlist.sentences] * (shortlist.column("form.new_words") > 1)
    is_plain = (shortlist.column("form.asking") + shortlist.column("form.comparison") == 0) & ~y.against[
        shortlist.sentences
    ]
    fits = talk.x.in_entry[shortlist.sentences] & is_plain & (is_voiced | talk.impression.is_general)
    return np.where(fits & (clarity >= _CLEAR_ENTRY), np.minimum(0.5 * clarity, 0.45), 0.0)


def _is_elsewhere(shortlist: Candidates) -> Flags:
    """「Zは…」, long before or after anybody named X."""
    apart = np.fmin(shortlist.column("aboutness.x_seconds_since"), shortlist.column("aboutness.x_seconds_until"))
    is_unnamed = (shortlist.column("aboutness.in_message") == 0) & (shortlist.column("aboutness.in_heading") == 0)
    return np.asarray((apart > _ANOTHER_TALK) & is_unnamed & (shortlist.column("aboutness.other_topic") > 0))


def denies_a_cause(talk: MarkedTalk) -> Flags:
    """「古いからではない」, 「Xとは関係ない」."""
    table = talk.table
    is_denied = table.of_kind("because", "cause") & table.next_token(table.of_kind("copula")) & table.denied
    after_x = np.any([table.next_token(talk.x.token, -by) for by in (2, 3)], axis=0)
    return table.highest(is_denied | (table.of_kind("relation") & table.denied & after_x)) > 0


def states_a_cause(talk: MarkedTalk) -> Flags:
    """「XはZからYだ」, 「ZのでXはYだ」 and 「XがYなのはZからだ」, where X is named whole and Y is said of it."""
    table, x, y = talk.table, talk.x, talk.y
    tokens, opening = np.arange(len(table.word)), table.start[table.sentence_of]
    ends_x = x.token & ~table.next_token(x.token)
    is_topic = table.highest(ends_x & table.next_token(table.of_kind("topic", "subject", "symbol") | y.token)) > 0
    has_other_topic = table.highest(table.noun_ends & ~x.token & table.next_token(table.of_kind("topic"))) > 0
    is_of_x = (is_topic & (x.said > 0.95)) | (x.in_entry & ~has_other_topic)
    is_node = table.of_kind("de") & table.next_token(table.of_kind("nominalizer"), -1)
    is_cause = is_node | table.of_kind("because", "owing")
    news, nouns = np.cumsum(talk.fresh & ~is_cause), np.cumsum(table.noun_ends & talk.fresh & ~is_cause)
    news_before = news - np.append(0, news)[opening]

    def latest(flags: Flags) -> Ints:
        found = np.maximum.accumulate(np.where(flags, tokens, -1))
        return np.where(found >= opening, found, -1)

    cause, claim, turn = latest(is_cause), latest(y.token), latest(table.of_kind("but"))
    is_close = (news - news[cause] <= _WORDS_AFTER_CAUSE) & (nouns == nouns[cause]) & (turn < cause)
    cause_first = y.first_token & (cause >= 0) & (news_before[cause] > 0) & is_close
    nominalised = table.of_kind("nominalizer", "cause") & table.next_token(table.of_kind("topic"))
    cleft = latest(nominalised & (claim >= 0) & (tokens - claim <= 3))
    names_reason = table.of_kind("cause")[cleft] & (tokens == opening + table.size[table.sentence_of] - 1)
    cause_last = (is_cause | names_reason) & (cleft >= 0) & (news > news[cleft])
    is_plain = table.highest(table.of_kind("asking", "inquiry", "wish")) == 0
    has_aspect = np.nan_to_num(y.aspect, nan=1) > 0
    return np.asarray((table.highest(cause_first | cause_last) > 0) & is_of_x & is_plain & has_aspect)


def says_the_opposite(talk: MarkedTalk) -> Flags:
    """「Xは人気だ」 is no reason for a bad name, whatever else the sentence holds."""
    table, x = talk.table, talk.x
    leaning = table.polarity[table.word] * np.where(table.denied, -1, 1) * np.sign(talk.impression.polarity)
    is_verdict = (leaning < 0) & ~x.token & table.of_kind("adjective", "fame")
    marked = table.next_token(x.token, -2) & table.next_token(table.of_kind("topic", "subject", "genitive"), -1)
    is_conceded = table.highest(table.of_kind("but", "when")) > 0
    return (table.highest(is_verdict & marked) > 0) & ~is_conceded & ~talk.y.voiced
