"""What a why-answer left out."""

from collections.abc import Callable

from engine.search.leads import Found, found_in, worth_showing
from engine.search.quotes import Quoter
from engine.text.conversation import Said
from engine.why.answer import Evidence


def further_leads(evidence: Evidence, is_shown: Callable[[Said], bool]) -> Found:
    """The next likeliest grounds."""
    if not (ranked := evidence.ranked):
        return Found([], False)
    likely = worth_showing(ranked.talk, evidence.best_first(), ranked.candidates.sentences, ranked.scores.ground)
    return found_in(ranked.talk, Quoter(ranked.talk, ranked.chances), likely, is_shown)
