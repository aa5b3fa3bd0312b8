"""Reasons as (target, feeling, positive or negative), through が, は, を and な (section 4.3)."""

from typing import NamedTuple

from engine.text.predicates import Predicate, predicate_at
from engine.text.terms import Term, terms_of
from engine.text.words import Pos, Words


class Triple(NamedTuple):
    target: str
    feeling: str
    negated: bool


class Statement(NamedTuple):
    triple: Triple
    label: str  # the paper's e^st, in the plain form
    start: int  # word offsets in the sentence
    end: int


def statements_in(words: Words) -> list[Statement]:
    """
    >>> from engine.text.analysis import words_of
    >>> [(*s.triple, s.label) for s in statements_in(words_of("危険な放射線は出ません"))]
    [('放射線', '危険', False, '危険な放射線'), ('放射線', '出る', True, '放射線は出ない')]
    """
    found = []
    for term in terms_of(words):
        if (quality := _quality_before(words, term)) and quality.end == term.start:
            found.append(
                Statement(
                    Triple(term.key, quality.key, False),
                    f"{quality.plain}な{term.text}",
                    quality.start,
                    term.end,
                )
            )
        if term.end < len(words) and words[term.end].key in ("が", "は", "を") and (said := _said_of(words, term)):
            label = term.text + words[term.end].surface + said.plain
            found.append(Statement(Triple(term.key, said.key, said.negated), label, term.start, said.end))
    return found


def _quality_before(words: Words, term: Term) -> Predicate | None:
    has_na = term.start >= 2 and words[term.start - 1].surface == "な"
    return predicate_at(words, term.start - 2) if has_na else None


def _said_of(words: Words, term: Term) -> Predicate | None:
    at = term.end + 1
    while at < len(words) and (words[at].pos in (Pos.ADVERB, Pos.SPACE) or words[at].key in ("、", "凄い")):
        at += 1
    return predicate_at(words, at)
