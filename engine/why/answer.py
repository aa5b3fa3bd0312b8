"""Answer why X is Y: gather the evidence, then choose the reasons in it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.llm import with_fallback
from engine.search.leads import LEADS, Lead, came_up, leads_of, worth_showing
from engine.search.library import Library
from engine.search.question import Question, UnreadableQuestion
from engine.search.quotes import Quoter
from engine.search.search import SearchedTalk, mentions_of, search
from engine.text.conversation import Quote, Utterance
from engine.text.sentiment import synonym_groups, tones
from engine.why.claims import MOST_QUOTES, NO_CLAIMS, Claims, Reason, claimable, judged_claims, own_claims
from engine.why.links import Link, links_between
from engine.why.llm_chooser import messages_for_llm, ruling_of
from engine.why.paper.methods import rank_by_paper
from engine.why.paper.names import Method
from engine.why.ranker import Ranked, rank, shipped_model

if TYPE_CHECKING:
    from engine.impressions.opinions import Opinion
    from engine.llm.client import LLM

SHOWN = 5


@dataclass(frozen=True)
class Answer:
    question: Question
    reasons: list[Reason] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    counter: Quote | None = None
    leads: list[Lead] = field(default_factory=list)  # beside fewer than three reasons
    came_up: bool = False  # the object did
    opinions: list["Opinion"] = field(default_factory=list)  # with no reasons: what is said of it instead
    unavailable: list[str] = field(default_factory=list)
    is_judged: bool = False
    judge_fault: str = ""  # why naze answered without its judge


class Evidence(NamedTuple):
    """The talk that may answer a question, with its sentences ranked."""

    question: Question
    talk: SearchedTalk | None
    ranked: Ranked | None
    is_claim: Flags  # by candidate
    by_paper: list[Reason] | None  # if one of the paper's methods was asked for
    unavailable: list[str]

    def best_first(self) -> list[int]:
        return self.ranked.best_first(self.is_claim) if self.ranked else []

    def for_llm(self) -> list[Utterance]:
        """The messages that an LLM would be sent, best first."""
        return messages_for_llm(self.talk.table, self.best_first()) if self.talk else []


def gather(library: Library, question: Question, method: Method | None = None) -> Evidence:
    check_method(question, method)
    by_paper = _by_paper(library, question, method) if method else None
    talk = search(library, question)
    ranked = rank(talk) if talk else None
    is_claim = claimable(ranked) if ranked else np.zeros(0, bool)
    return Evidence(talk.question if talk else question, talk, ranked, is_claim, by_paper, list(library.unavailable))


def choose(
    evidence: Evidence,
    most: int = SHOWN,
    *,
    llm: "LLM | None" = None,
    typed: str = "",
    withheld: Collection[str] = (),
) -> Answer:
    """The LLM gets the question as it was `typed`, and no message whose `document` is `withheld`."""
    question, talk, ranked, is_claim, by_paper, unavailable = evidence
    has_come_up = bool(by_paper or (talk and came_up(talk)))
    found = Answer(question, (by_paper or [])[:most], came_up=has_come_up, unavailable=unavailable)
    if not ranked:
        return found
    best_first, asked = evidence.best_first(), typed or _worded(question)
    if by_paper is not None:
        return _completed(found, ranked, NO_CLAIMS, best_first)
    claims, is_judged, fault = with_fallback(
        llm,
        lambda llm: judged_claims(ranked, ruling_of(llm, asked, ranked.talk.table, best_first, withheld), most),
        lambda: own_claims(ranked, is_claim, most),
    )
    return _completed(replace(found, is_judged=is_judged, judge_fault=fault), ranked, claims, best_first)


def answer(
    library: Library,
    question: Question,
    method: Method | None = None,
    most: int = SHOWN,
    *,
    llm: "LLM | None" = None,
    typed: str = "",
) -> Answer:
    """Both steps, for a caller that has nothing to confirm between them."""
    return choose(gather(library, question, method), most, llm=llm, typed=typed)


def check_method(question: Question, method: Method | None) -> None:
    if method and not question.impression:
        raise UnreadableQuestion(
            f"--method needs an object and an impression, and found only “{question.object}”. Write them as 「X」「Y」."
        )


def warm_up() -> None:
    """Load the dictionary and the weights, so that the first question is as quick as the rest."""
    synonym_groups()
    tones()
    shipped_model()


def _worded(question: Question) -> str:
    x, y = question
    return f"なぜ「{x}」は「{y}」のか" if y else f"なぜ「{x}」のか"


def _completed(found: Answer, ranked: Ranked, claims: Claims, best_first: list[int]) -> Answer:
    talk = ranked.talk
    if claims.reasons:
        counter, links = (
            next(map(Quoter(talk).quote, claims.against), None),
            links_between(talk.table, claims.sentences),
        )
        found = replace(found, reasons=claims.reasons, links=links, counter=counter, came_up=True)
    if len(found.reasons) < LEADS:
        shown = {*claims.against, *claims.shown}
        likely = worth_showing(talk, best_first, ranked.candidates.sentences, ranked.scores.ground)
        found = replace(found, leads=leads_of(talk, Quoter(talk, ranked.chances), likely, shown))
    if found.came_up and not found.reasons:
        from engine.impressions.opinions import opinions_in  # an answer with reasons starts sooner without it

        others = (
            o for o in opinions_in(talk.table, talk.x) if o.voices > 1 and o.label not in talk.question.impression
        )
        found = replace(found, opinions=list(others))
    return found


def _by_paper(library: Library, question: Question, method: Method) -> list[Reason]:
    if not (talk := mentions_of(library, question)):
        return []
    reasons = []
    for label, score, sentences in rank_by_paper(library, question, talk, method):
        best_by_voice = {int(talk.table.voice[at]): at for at in reversed(sentences)}.values()
        voiced = [at for at in sentences if at in best_by_voice]
        reasons.append(Reason(label, score, len(voiced), [Quoter(talk).quote(at) for at in voiced[:MOST_QUOTES]]))
    return reasons
