"""The discussions that best match any question."""

from collections.abc import Callable

import numpy as np

from engine.answer.answer_types import Sought, may_answer
from engine.search.leads import Found, Lead, came_up, found_in, sentences_shown
from engine.search.library import Library
from engine.search.question import Question
from engine.search.quotes import Quoter
from engine.search.relevance import Relevance, best_matching
from engine.search.search import SearchedTalk, search
from engine.text.conversation import Quote, Said, Utterance

# What these add to the match of a sentence's message and the talk around it.
_NAMING, _SPELLING, _ASKING, _FITTING, _RECENT = 0.5, 0.5, -0.1, 0.35, 0.3
_WHOLE_MESSAGE = 160  # characters
_BOT = 0.6
_LEAST_SHARE = 0.55  # of the best match


def gather(library: Library, words: str) -> SearchedTalk | None:
    return search(library, Question(words, ""))


def choose(
    talk: SearchedTalk | None,
    sought: Sought = Sought.ANYTHING,
    is_shown: Callable[[Said], bool] = lambda _: False,
    is_wanted: Callable[[Utterance], bool] = lambda _: True,
) -> Found:
    """One lead for each discussion."""
    if not talk:
        return Found([], False)
    if not came_up(talk) and not talk.counts[talk.idf.argmax()].any():
        return Found([], False)  # the rest of its words, such as 設定方法, would match anything
    table, best = talk.table, _by_match(talk, sought, is_wanted)
    told = set(table.discussion[sentences_shown(talk, is_shown)].tolist())
    firsts = {int(table.discussion[at]): at for at in reversed(best)}
    fresh = [at for at in best if firsts[discussion := int(table.discussion[at])] == at and discussion not in told]
    # Where it all lies in discussions that were shown, the rest of those is still news.
    found = found_in(talk, Quoter(talk), fresh or best, is_shown)
    return found._replace(matches=[match._replace(lead=_in_full(match.lead)) for match in found.matches])


def _in_full(lead: Lead) -> Lead:
    """The answer is often in the message's next sentence."""
    utterance = lead.quote.said.utterance
    if not utterance.ts or len(utterance.text) > _WHOLE_MESSAGE or utterance.forwards:
        return lead
    context = lead.quote.context
    is_other = context and context.utterance.ts != utterance.ts
    return lead._replace(quote=Quote(Said(utterance, utterance.text), context if is_other else None))


def _by_match(talk: SearchedTalk, sought: Sought, is_wanted: Callable[[Utterance], bool]) -> list[int]:
    """Sentences, best first. One about another number, such as 第3工場 for 第2工場, comes after the rest."""
    table, match = talk.table, Relevance(talk)
    sentences = best_matching(table, match.score)
    said = list(map(table.utterance_at, sentences.tolist()))
    asks = table.highest(table.of_kind("asking"))[sentences] > 0
    fit = _FITTING * ~asks * [may_answer(sought, table.text(at)) for at in sentences.tolist()]
    if sought in (Sought.OUTCOME, Sought.TIME):  # later talk overrules earlier
        fit += _RECENT * np.argsort(np.argsort(table.time[sentences])) / max(1, len(sentences))
    share = match.score / match.score.max(initial=1e-9)
    held = share + _NAMING * match.loose.sentence + _SPELLING * match.bigrams.sentence
    merits = held[sentences] + _ASKING * asks + fit * match.loose.message[sentences]
    merits *= [_BOT if utterance.is_bot else 1 for utterance in said]
    is_other = talk.numbers.is_other[sentences] & talk.numbers.is_own[sentences].any()
    order = [at for at in np.lexsort((-merits, is_other)) if is_wanted(said[at])]
    return [int(sentences[at]) for at in order if merits[at] >= _LEAST_SHARE * merits[order[0]]]
