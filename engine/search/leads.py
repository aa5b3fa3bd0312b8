"""Leads: the discussions most likely to hold an answer, each with its best two messages."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.matching import PARAPHRASE
from engine.search.naming import names_object
from engine.search.quotes import Quoter
from engine.search.search import SearchedTalk
from engine.text.conversation import Quote, Said
from engine.text.terms import STOP_WORDS

LEADS = 3
_CAME_UP = 0.55  # how fully the talk must cover the object
_SAME_TALK = 12 * 3600  # seconds
_ANSWER_WITHIN = 3  # utterances
_BRIEF = 5  # content words in a message
# Floors on the chance of being a ground. On our labelled questions, together they lose under one answer in a hundred.
_LEAST_SHARE = 0.03  # of the best chance
_LEAST_CHANCE = 0.02  # unless the message voices the impression
_LEAST_FOR_REMARK = 0.1
_LEAST_FOR_REMARKS_ALONE = 0.2


class Lead(NamedTuple):
    quote: Quote
    opening: Said | None  # what its thread began with, or what it follows on in a timeline
    is_thread: bool
    also: tuple[Quote, ...] = ()  # the discussion's next best messages
    is_also_earlier: bool = False

    @property
    def quotes(self) -> list[Quote]:
        """The best one first."""
        return [self.quote, *self.also]

    @property
    def as_said(self) -> list[Quote]:
        return self.quotes[::-1] if self.is_also_earlier else self.quotes


class Match(NamedTuple):
    lead: Lead
    response: Said | None  # what another person said to it, if it asks


class Found(NamedTuple):
    matches: list[Match]
    came_up: bool  # most of what was asked did, in one discussion


def found_in(talk: SearchedTalk, quoter: Quoter, best_first: list[int], is_shown: Callable[[Said], bool]) -> Found:
    """The best leads that an earlier reply has not shown, each with the response to it."""
    leads = leads_of(talk, quoter, best_first, set(sentences_shown(talk, is_shown)))
    responses = (None if lead.also else _response(talk, lead.quote.said, best_first) for lead in leads)
    fresh = (None if said and is_shown(said) else said for said in responses)
    return Found(list(map(Match, leads, fresh)), came_up(talk))


def sentences_shown(talk: SearchedTalk, is_shown: Callable[[Said], bool]) -> list[int]:
    table = talk.table
    return [at for at in range(len(table)) if is_shown(Said(table.utterance_at(at), table.text(at)))]


def worth_showing(talk: SearchedTalk, best_first: list[int], sentences: Ints, chances: Floats) -> list[int]:
    """Without what is plainly no ground. `chances` are those of the `sentences`."""
    voices_y = (talk.table.in_utterance(talk.y.voiced) > 0)[sentences]
    is_remark = _is_passing_remark(talk)[sentences] & ~voices_y & ~talk.table.is_aside[sentences]
    is_attached = (talk.table.is_aside & (talk.x.said >= _CAME_UP))[sentences]  # the ranker has seen no file's title
    floors = np.select([voices_y | is_attached, is_remark], [0, _LEAST_FOR_REMARK], _LEAST_CHANCE)
    is_kept = (chances >= np.maximum(floors, _LEAST_SHARE * chances.max())) & _in_relevant_discussion(talk)[sentences]
    if not (is_kept & (~is_remark | (chances >= _LEAST_FOR_REMARKS_ALONE))).any():
        return []
    kept = set(sentences[is_kept].tolist())
    return [at for at in best_first if at in kept]


def leads_of(talk: SearchedTalk, quoter: Quoter, ranked: Iterable[int], shown: set[int]) -> list[Lead]:
    """`ranked` are sentences, best first. Each quote is another message, in other words than those `shown`."""
    table, is_relevant = talk.table, _in_relevant_discussion(talk)

    def wordings(at: int) -> set[str]:
        """Its message, and the sentence without the mark of someone quoting it."""
        return {table.utterance_at(at).text, table.text(at).lstrip(">＞ ")}

    seen = set[str]().union(*map(wordings, shown))
    discussions: dict[int, dict[int, Quote]] = {}  # each one's quotes, by sentence
    quoter.shown |= shown
    for at in ranked:
        discussion = int(table.discussion[at])
        has_room = len(discussions[discussion]) < 2 if discussion in discussions else len(discussions) < LEADS
        if has_room and is_relevant[at] and at not in quoter.shown and seen.isdisjoint(wordings(at)):
            seen |= wordings(at)
            discussions.setdefault(discussion, {})[at] = quoter.quote(at)
    return [_lead(talk, quotes) for quotes in discussions.values()]


def _lead(talk: SearchedTalk, quotes: dict[int, Quote]) -> Lead:
    """The better quote comes first. A context that the lead already shows is left out."""
    table, earliest = talk.table, min(quotes)
    is_thread = bool(table.in_chat[earliest] and table.in_heading[table.first[earliest]])
    opening = _opening(talk, earliest, is_thread)
    told = [said.text for said in (opening, *(quote.said for quote in quotes.values())) if said]
    for at in sorted(quotes):
        said, context = quotes[at]
        if context and any(context.text in text for text in told):
            quotes[at] = Quote(said)
        elif context:
            told.append(context.text)
    best, *rest = quotes
    return Lead(quotes[best], opening, is_thread, tuple(quotes[at] for at in rest[:1]), earliest != best)


def came_up(talk: SearchedTalk) -> bool:
    weights = talk.idf * [term.is_object for term in talk.terms]
    covered = weights @ talk.table.by_discussion(talk.matches.exact) / (weights.sum() or 1)
    return bool(max(talk.x.best, covered.max()) >= _CAME_UP and names_object(talk).any())


def _in_relevant_discussion(talk: SearchedTalk) -> Flags:
    """It holds a word that tells what the question is about, as 遅い alone does not, or a paraphrase of one."""
    verdict = talk.impression.core.keys if talk.impression.is_listed else ()
    is_telling = np.array([term.key not in verdict and term.key not in STOP_WORDS for term in talk.terms])
    is_telling &= talk.idf >= 0.5 * talk.idf.max(where=is_telling, initial=0)
    table = talk.table
    held = table.by_discussion(talk.matches.loose[is_telling]) >= PARAPHRASE
    flags: Flags = np.asarray(held.any(axis=0))[table.discussion]
    # A timeline's talk may go on after a pause, though not for days.
    for mention, reach in ((table.previous(talk.x.mention), 10), (table.following(talk.x.mention), 20)):
        is_late = np.abs(table.time - table.time[mention]) > _SAME_TALK
        flags |= (mention >= 0) & (np.abs(table.index - mention) <= reach) & ~is_late
    return flags


def _is_passing_remark(talk: SearchedTalk) -> Flags:
    """By sentence: its message is a few words of chat that state no cause."""
    table = talk.table
    is_node = table.of_kind("nominalizer") & table.next_token(table.of_kind("de"))  # ので
    words, causes = (
        np.bincount(table.utterance, table.total(tokens))[table.utterance]
        for tokens in (table.of_kind("content"), table.of_kind("cause", "because") | is_node)
    )
    return np.asarray(table.in_chat & (words <= _BRIEF) & (causes == 0))


def _opening(talk: SearchedTalk, at: int, is_thread: bool) -> Said | None:
    table = talk.table
    start = table.discussion_start[table.discussion[at]]
    is_earlier = (table.index >= start) & (table.utterance < table.utterance[at]) & table.in_chat
    earlier = np.flatnonzero(is_earlier & (table.in_heading | (not is_thread)))
    if not len(earlier):
        return None
    likeness = talk.idf @ talk.matches.exact[:, earlier] / talk.idf.sum()
    says_something = np.minimum(table.total(table.of_kind("content"))[earlier], 3) / 3
    best = int(earlier[np.argmax(likeness + says_something)])
    return Said(table.utterance_at(best), table.text(best)) if is_thread or likeness.any() else None


def _response(talk: SearchedTalk, said: Said, candidates: list[int]) -> Said | None:
    table = talk.table
    at = next(at for at in candidates if table.utterance_at(at) == said.utterance)
    if not table.in_chat[at] or not said.text.rstrip().endswith(("?", "？", "か", "か。", "っけ")):
        return None
    later = table.utterance - table.utterance[at]
    is_near = (table.discussion == table.discussion[at]) & (later > 0) & (later <= _ANSWER_WITHIN)
    answers = np.flatnonzero(is_near & (table.voice != table.voice[at]) & table.is_quotable)
    if not len(answers):
        return None
    return Said(utterance := table.utterance_at(int(answers[0])), utterance.text)
