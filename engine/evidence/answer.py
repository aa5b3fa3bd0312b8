"""Answer why X is Y: the one call that both front ends make."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.evidence.opinions import Opinion, opinions_in
from engine.evidence.paper.methods import rank_by_paper
from engine.evidence.paper.names import Method
from engine.evidence.question.parse import Question, UnreadableQuestion
from engine.evidence.ranking.candidates import Candidates, candidates_of
from engine.evidence.ranking.model import Medium, Scores, gate_inputs, medium_of, scores_of, shipped_model
from engine.evidence.reasons.doubts import may_claim
from engine.evidence.reasons.grouping import LEAST_SHARE, Group, grouped
from engine.evidence.reasons.labels import label_in
from engine.evidence.reasons.leads import LEADS, Lead, came_up, leads_of
from engine.evidence.reasons.links import Link, links_between
from engine.evidence.reasons.quotes import Quote, Quoter
from engine.evidence.retrieval.library import Library
from engine.evidence.retrieval.marked import SearchedTalk, mentions_of, search
from engine.text.sentiment import synonym_groups, tones

SHOWN = 5
_MOST_QUOTES = 4  # for each reason
_NAMING = 0.05
_FEWEST_EXPECTED = 0.45  # grounds; the gates are set on large stores, and would pass one doubtful sentence
_NO_CLAIM = 0.3  # what is left of a guess or a rebutted cause, as a lead
_SURE_COUNTER = 0.3


class Reason(NamedTuple):
    label: str  # empty where no clause of the quote reads as an answer
    score: float
    voices: int  # people, or documents
    quotes: list[Quote]


@dataclass(frozen=True)
class Answer:
    question: Question
    reasons: list[Reason] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    counter: Quote | None = None
    leads: list[Lead] = field(default_factory=list)  # beside fewer than three reasons
    came_up: bool = False  # the object did
    opinions: list[Opinion] = field(default_factory=list)  # with no reasons: what is said of it instead
    unavailable: list[str] = field(default_factory=list)


def answer(library: Library, question: Question, method: Method | None = None, most: int = SHOWN) -> Answer:
    check_method(question, method)
    found = Answer(question)
    by_paper = _by_paper(library, question, method)[:most] if method else None
    if talk := search(library, question):
        found = _from_talk(talk, by_paper, most)
    return replace(found, unavailable=list(library.unavailable))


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


def _from_talk(talk: SearchedTalk, by_paper: list[Reason] | None, most: int) -> Answer:
    model, found = shipped_model(), Answer(talk.question, by_paper or [], came_up=bool(by_paper) or came_up(talk))
    candidates = candidates_of(talk, model.kinds)
    if not len(candidates.sentences):
        return found
    scores = scores_of(candidates, model.network)
    quoter = Quoter(talk, dict(zip(candidates.sentences.tolist(), scores.own.tolist(), strict=True)))
    is_claim = scores.ground < LEAST_SHARE * scores.ground.max()  # too weak to be worth reading closely
    is_claim[~is_claim] = may_claim(talk, candidates.sentences[~is_claim])
    groups = _claimed(talk, candidates, scores.ground * is_claim, most) if by_paper is None else []
    shown: set[int] = set()
    if members := [candidates.sentences[group.rows] for group in groups]:
        reasons = [
            Reason(label_in(talk, own), group.score, len(own), [quoter.quote(at) for at in own[:_MOST_QUOTES].tolist()])
            for group, own in zip(groups, members, strict=True)
        ]
        against = _against(talk, candidates, scores, np.concatenate(members))
        counter, shown = next(map(Quoter(talk).quote, against), None), {*np.concatenate(members).tolist(), *against}
        found = replace(found, reasons=reasons, links=links_between(talk.table, members), counter=counter, came_up=True)
    if len(found.reasons) < LEADS:
        # Where nothing looks like a ground, a sentence that holds the question's words is the better lead.
        merit = scores.ground + _NAMING * candidates.column("relevance.loose_sentence") * ~candidates.is_bot
        merit *= np.where(is_claim, 1, _NO_CLAIM)
        ranked = candidates.sentences[np.argsort(-merit, kind="stable")].tolist()
        found = replace(found, leads=leads_of(talk, quoter, ranked, shown))
    if found.came_up and not found.reasons:
        others = [
            o for o in opinions_in(talk.table, talk.x) if o.voices > 1 and o.label not in talk.question.impression
        ]
        found = replace(found, opinions=others)
    return found


def _claimed(talk: SearchedTalk, candidates: Candidates, chances: Floats, most: int) -> list[Group]:
    """No group unless the best is likely to be right. A quotation is not its poster's claim, so at most a lead."""
    model, chances = shipped_model(), chances * (candidates.column("setting.is_quotation") == 0)
    medium = medium_of(candidates, int(chances.argmax()))
    if chances.sum() < _FEWEST_EXPECTED or gate_inputs(chances) @ model.gates[medium] <= 0:
        return []
    doubts = talk.denies_y[candidates.sentences] | (candidates.column("form.asking") > 0)
    floor, by_count = model.floors[medium], medium is Medium.ENTRY
    return grouped(talk.table, candidates, chances, doubts, floor, model.alike, by_count=by_count, most=most)


def _against(talk: SearchedTalk, candidates: Candidates, scores: Scores, quoted: Ints) -> list[int]:
    """The sentence that speaks against the claim, if one surely does."""
    is_apart = ~np.isin(candidates.utterance, talk.table.utterance[quoted]) & talk.counted[candidates.sentences]
    chances = scores.counter * (is_apart & ~candidates.is_bot & (scores.counter > scores.own))
    return [int(candidates.sentences[chances.argmax()])] if chances.max() >= _SURE_COUNTER else []


def _by_paper(library: Library, question: Question, method: Method) -> list[Reason]:
    if not (talk := mentions_of(library, question)):
        return []
    reasons = []
    for label, score, sentences in rank_by_paper(library, question, talk, method):
        best_by_voice = {int(talk.table.voice[at]): at for at in reversed(sentences)}.values()
        voiced = [at for at in sentences if at in best_by_voice]
        reasons.append(Reason(label, score, len(voiced), [Quoter(talk).quote(at) for at in voiced[:_MOST_QUOTES]]))
    return reasons
