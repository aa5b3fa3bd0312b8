"""The discussions that best match any question, and what an earlier answer left out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.answer.answer_types import Sought, may_answer
from engine.search.leads import Lead, came_up, leads_of
from engine.search.library import Library
from engine.search.question import Question
from engine.search.quotes import Quoter
from engine.search.search import SearchedTalk, search
from engine.text.conversation import Quote, Said, Utterance
from engine.why.answer import Evidence
from engine.why.ranker import Ranked, rank

# What these add to the match of a sentence's message and the talk around it.
_NAMING, _SPELLING, _ASKING, _FITTING, _RECENT = 0.5, 0.5, -0.1, 0.35, 0.3
_WHOLE_MESSAGE = 160  # characters
_BOT = 0.6
_LEAST_SHARE = 0.55  # of the best match
_ANSWER_WITHIN = 3  # utterances


class Match(NamedTuple):
    lead: Lead
    response: Said | None  # what another person said to it, if it asks


class Found(NamedTuple):
    matches: list[Match]
    came_up: bool  # most of what was asked did, in one discussion


def gather(library: Library, words: str) -> SearchedTalk | None:
    return search(library, Question(words, ""))


def choose(
    talk: SearchedTalk | None,
    sought: Sought = Sought.ANYTHING,
    is_shown: Callable[[Said], bool] = lambda _: False,
    is_wanted: Callable[[Utterance], bool] = lambda _: True,
) -> Found:
    """One lead for each discussion."""
    if not talk or not (ranked := rank(talk)):
        return Found([], False)
    if not came_up(talk) and not talk.counts[talk.idf.argmax()].any():
        return Found([], False)  # the rest of its words, such as 設定方法, would match anything
    table, best = talk.table, _by_match(ranked, sought, is_wanted)
    told = set(table.discussion[_shown(talk, is_shown)].tolist())
    firsts = {int(table.discussion[at]): at for at in reversed(best)}
    fresh = [at for at in best if firsts[discussion := int(table.discussion[at])] == at and discussion not in told]
    # Where it all lies in discussions that were shown, the rest of those is still news.
    found = _found(talk, Quoter(talk), fresh or best, is_shown)
    return found._replace(matches=[match._replace(lead=_in_full(match.lead)) for match in found.matches])


def _in_full(lead: Lead) -> Lead:
    """The answer is often in the message's next sentence."""
    utterance = lead.quote.said.utterance
    if not utterance.ts or len(utterance.text) > _WHOLE_MESSAGE or utterance.forwards:
        return lead
    context = lead.quote.context
    is_other = context and context.utterance.ts != utterance.ts
    return lead._replace(quote=Quote(Said(utterance, utterance.text), context if is_other else None))


def further_leads(evidence: Evidence, is_shown: Callable[[Said], bool]) -> Found:
    """The next likeliest grounds."""
    if not (ranked := evidence.ranked):
        return Found([], False)
    return _found(ranked.talk, Quoter(ranked.talk, ranked.chances), evidence.best_first(), is_shown)


def _by_match(ranked: Ranked, sought: Sought, is_wanted: Callable[[Utterance], bool]) -> list[int]:
    candidates, table = ranked.candidates, ranked.talk.table
    naming, asks = candidates.column("relevance.loose_sentence"), candidates.column("form.asking") > 0
    fit = _FITTING * ~asks * np.array([may_answer(sought, table.text(at)) for at in candidates.sentences.tolist()])
    if sought in (Sought.OUTCOME, Sought.TIME):  # later talk overrules earlier
        fit += _RECENT * np.argsort(np.argsort(table.time[candidates.sentences])) / len(naming)
    merits = (
        candidates.column("relevance.score_share")
        + _NAMING * naming
        + _SPELLING * candidates.column("relevance.bigrams_sentence")
        + _ASKING * asks
        + fit * candidates.column("relevance.loose_message")
    ) * np.where(candidates.is_bot, _BOT, 1)
    order = [at for at in np.argsort(-merits, kind="stable") if is_wanted(table.utterance_at(candidates.sentences[at]))]
    return [int(candidates.sentences[at]) for at in order if merits[at] >= _LEAST_SHARE * merits[order[0]]]


def _said(talk: SearchedTalk, at: int) -> Said:
    return Said(talk.table.utterance_at(at), talk.table.text(at))


def _shown(talk: SearchedTalk, is_shown: Callable[[Said], bool]) -> list[int]:
    return [at for at in range(len(talk.table)) if is_shown(_said(talk, at))]


def _found(talk: SearchedTalk, quoter: Quoter, best_first: list[int], is_shown: Callable[[Said], bool]) -> Found:
    leads = leads_of(talk, quoter, best_first, set(_shown(talk, is_shown)))
    return Found([Match(lead, _response(talk, lead.quote.said, best_first)) for lead in leads], came_up(talk))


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
