"""Leads: the best-ranked quotes that naze does not claim to be reasons, each with where it was said."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags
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


class Lead(NamedTuple):
    quote: Quote
    opening: Said | None  # what its thread began with, or what it follows on in a timeline
    is_thread: bool


class Match(NamedTuple):
    lead: Lead
    response: Said | None  # what another person said to it, if it asks


class Found(NamedTuple):
    matches: list[Match]
    came_up: bool  # most of what was asked did, in one discussion


def found_in(talk: SearchedTalk, quoter: Quoter, best_first: list[int], is_shown: Callable[[Said], bool]) -> Found:
    """The best leads that an earlier reply has not shown, each with the response to it."""
    leads = leads_of(talk, quoter, best_first, set(sentences_shown(talk, is_shown)))
    return Found([Match(lead, _response(talk, lead.quote.said, best_first)) for lead in leads], came_up(talk))


def sentences_shown(talk: SearchedTalk, is_shown: Callable[[Said], bool]) -> list[int]:
    table = talk.table
    return [at for at in range(len(table)) if is_shown(Said(table.utterance_at(at), table.text(at)))]


def leads_of(talk: SearchedTalk, quoter: Quoter, ranked: Iterable[int], shown: set[int]) -> list[Lead]:
    """`ranked` are sentences, best first. Each lead is another message, in other words than those `shown`."""
    table, is_relevant = talk.table, _in_relevant_discussion(talk)
    seen, leads = {table.utterance_at(at).text for at in shown}, []
    quoter.shown |= shown
    for at in ranked:
        if is_relevant[at] and at not in quoter.shown and (message := table.utterance_at(at).text) not in seen:
            seen.add(message)
            is_thread = bool(table.in_chat[at] and table.in_heading[table.first[at]])
            quote, opening = quoter.quote(at), _opening(talk, at, is_thread)
            leads.append(Lead(Quote(quote.said) if quote.context == opening else quote, opening, is_thread))
            if len(leads) == LEADS:
                break
    return leads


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
