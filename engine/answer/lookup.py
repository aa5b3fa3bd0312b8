"""The messages that answer any question, quoted by discussion."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.answer.answer_types import Sought, subject_in
from engine.answer.features import Messages
from engine.answer.llm_chooser import chosen_by
from engine.answer.ranker import Ranking, messages_for, shipped_model, sureness
from engine.llm import with_fallback
from engine.search.leads import Found, Lead, Match
from engine.search.library import Library
from engine.search.search import SearchedTalk
from engine.text.conversation import Quote, Said, Utterance

if TYPE_CHECKING:
    from engine.llm.client import LLM

_QUOTES, _OF_DISCUSSION, _STEPS = 9, 4, 7  # in a reply, from one discussion, and in a history
_FIRST_WIDTH, _WIDTH, _CONTEXT_WIDTH = 280, 120, 60  # characters
_SCREEN = 1200  # characters of quotes; nobody reads further
_LEAST_SHARE = 0.01  # of the best chance
_LEAST_MATCH = 0.55  # of the best match, for a discussion to be about the same thing
_MOST_UNWRITTEN = 0.3  # of the question's weight, in words that nobody wrote in any form
_REPLY_WITHIN = 3  # messages
_BARE_SUBJECT = 2  # terms
Chosen = Mapping[int, int | None]  # messages, best first, each with a sentence that its quote must hold


class Answer(NamedTuple):
    found: Found
    claims: bool = False  # its first quote answers
    is_history: bool = False  # its matches are in order of time
    is_judged: bool = False
    judge_fault: str = ""
    searched: str = ""  # the question, with a misspelt name as it was written


def gather(
    library: Library,
    words: str,
    sought: Sought = Sought.ANYTHING,
    is_wanted: Callable[[Utterance], bool] = lambda _: True,
    asked_in: tuple[str, str] = ("", ""),
    for_llm: bool = False,
) -> Ranking | None:
    """`asked_in` is the channel and the thread of the question. Only an LLM gains from reading twice as much."""
    messages = messages_for(library, subject_in(words, sought), sought, breadth=2 if for_llm else 1)
    return _ranked(messages, is_wanted, asked_in) if messages else None


def ranking_of(talk: SearchedTalk | None) -> Ranking | None:
    """For talk that another job has gathered."""
    messages = talk and Messages(talk, Sought.ANYTHING)
    return _ranked(messages, lambda _: True, ("", "")) if messages and len(messages.candidates) else None


def _ranked(messages: Messages, is_wanted: Callable[[Utterance], bool], asked_in: tuple[str, str]) -> Ranking | None:
    talk = messages.talk
    if not messages.came_up and talk.idf @ ~talk.counts.any(axis=1) > _MOST_UNWRITTEN * talk.idf.sum():
        return None  # the rest of its words, such as 設定方法, would match anything
    ranking = Ranking(messages, is_wanted, asked_in)
    return ranking if ranking.chances else None


def answer(
    ranking: Ranking | None, llm: "LLM | None" = None, withheld: Collection[str] = (), typed: str = ""
) -> Answer:
    """The LLM is asked the question as it was `typed`, if that is known."""
    if not ranking:
        return Answer(Found([], False))
    talk = ranking.messages.talk
    judged, is_judged, fault = with_fallback(
        llm, lambda llm: chosen_by(llm, typed or talk.question.object, ranking, withheld), dict[int, int]
    )
    if ranking.messages.sought is Sought.HISTORY and (steps := _history(ranking, judged or _main_steps(ranking))):
        return Answer(Found(steps, ranking.messages.came_up), False, True, is_judged, fault, talk.question.object)
    found = _by_discussion(ranking, judged, lambda _: False) if judged else choose(ranking)
    return Answer(
        found, bool(judged) if is_judged else _is_sure(ranking), False, is_judged, fault, talk.question.object
    )


def choose(ranking: Ranking | None, is_shown: Callable[[Said], bool] = lambda _: False) -> Found:
    """The built-in choice, among the messages that no earlier reply has shown."""
    if not ranking:
        return Found([], False)
    messages, table = ranking.messages, ranking.messages.talk.table
    least = _LEAST_SHARE * max(ranking.chances.values())
    likely = [at for at, chance in ranking.chances.items() if chance >= least or messages.held[at] > 0.99]
    fresh = [
        at
        for at in likely
        if not any(is_shown(Said(messages.utterance(at), table.text(own))) for own in messages.sentences(at))
    ]
    skipped = [at for best in fresh[:1] if (at := _skipped_reply(ranking, best)) is not None]
    return _by_discussion(ranking, dict.fromkeys([*skipped, *fresh]), is_shown)


def _skipped_reply(ranking: Ranking, message: int) -> int | None:
    """Where a message is the asker's own later remark: the reply that their question got first."""
    messages, context = ranking.messages, _context(ranking, message)
    earlier = range(messages.first[message], message)
    asked = [at for at in earlier if context and messages.asks[at] and messages.utterance(at) == context.utterance]
    reply = _reply_to(messages, asked[0]) if asked and messages.voice[asked[0]] == messages.voice[message] else None
    return reply if reply in earlier and reply in ranking.chances else None


def _is_sure(ranking: Ranking) -> bool:
    """A bare subject asks nothing, so nothing answers it."""
    talk = ranking.messages.talk
    asks = ranking.messages.sought is not Sought.ANYTHING or len(talk.terms) > _BARE_SUBJECT
    return (
        asks
        and ranking.messages.came_up
        and sureness(np.array([*ranking.chances.values()])) >= float(shipped_model().bar)
    )


def _by_discussion(ranking: Ranking, chosen: Chosen, is_shown: Callable[[Said], bool]) -> Found:
    """Each has its best quote first, and then others in order. Nothing is said twice, as a quote or as a context."""
    messages, told, room = ranking.messages, set[str](), _SCREEN
    discussions: dict[int, list[Quote]] = {}
    for best, sentence in chosen.items():
        own = discussions.get(first := int(messages.first[best]), [])
        is_context = own and own[0].context and own[0].context.utterance == messages.utterance(best)
        at = _reply_to(messages, best) if is_context and messages.asks[best] and sentence is None else best
        if at is None or len(own) == _OF_DISCUSSION:
            continue
        said = ranking.passage(at, _WIDTH if discussions else _FIRST_WIDTH, sentence)
        if said.utterance.text in told or is_shown(said):
            continue
        context = None if own else _context(ranking, at)
        context = None if context and (is_shown(context) or context.utterance.text in told) else context
        room -= len(said.text) + (len(context.text) if context else 0)
        if discussions and (room < 0 or sum(map(len, discussions.values())) == _QUOTES):
            break
        told |= {said.utterance.text, (context or said).text}
        discussions[first] = [*own, Quote(said, context)]
    is_thread = (messages.talk.table.in_heading & messages.talk.table.in_chat)[messages.start]
    leads = (
        Lead(best, None, bool(is_thread[at]), tuple(sorted(others, key=lambda one: one.said.utterance.time or 0)))
        for at, (best, *others) in discussions.items()
    )
    return Found([Match(lead, None) for lead in leads], messages.came_up)


def _reply_to(messages: Messages, question: int) -> int | None:
    """What another person said next, which is worth more than the question a second time."""
    later = range(question + 1, min(question + _REPLY_WITHIN, messages.last[question]) + 1)
    return next((at for at in later if messages.voice[at] != messages.voice[question]), None)


def _context(ranking: Ranking, message: int) -> Said | None:
    """The question or report that it follows: the earlier sentence that holds most of what was asked."""
    messages, table = ranking.messages, ranking.messages.talk.table
    earlier = np.arange(messages.start[messages.first[message]], messages.start[message])
    if not len(earlier) or not table.in_chat[earlier[0]]:
        return None
    held = messages.relevance.loose.sentence[earlier] * [not table.utterance_at(at).is_bot for at in earlier]
    best = int(np.argmax(held * (1 + 0.5 * messages.sentence_asks[earlier])))
    if held[best] <= messages.held[message] / 2:
        return None
    utterance = table.utterance_at(at := int(earlier[best]))
    is_short = len(utterance.text) <= _CONTEXT_WIDTH and not utterance.forwards
    return Said(utterance, utterance.text.strip() if is_short else table.text(at))


def _main_steps(ranking: Ranking) -> Chosen:
    """Where each discussion of the subject names it best, and then what came of each."""
    messages = ranking.messages
    matching = sorted((at for at in ranking.chances if messages.match[at] >= _LEAST_MATCH), key=messages.match.item)
    named = {int(messages.first[at]): at for at in matching}
    earliest = sorted(matching, key=lambda at: np.nan_to_num(messages.time[at], nan=np.inf))[:1]
    least = _LEAST_SHARE * max(ranking.chances.values())
    outcomes = [at for at, chance in ranking.chances.items() if chance >= least and messages.first[at] in named]
    return dict.fromkeys(
        [*earliest, *outcomes[:3], *(at for at in reversed(matching) if at in named.values()), *outcomes]
    )


def _history(ranking: Ranking, chosen: Chosen) -> list[Match]:
    """Only messages have dates to go by."""
    messages = ranking.messages
    steps = [at for at in chosen if messages.utterance(at).ts][:_STEPS]
    said = (ranking.passage(at, _WIDTH, chosen[at]) for at in sorted(steps, key=lambda at: messages.time[at]))
    return [Match(Lead(Quote(one), None, False), None) for one in said]
