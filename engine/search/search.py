"""The talk that was read for a question, with the question marked on it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.library import Library
from engine.search.matching import ImpressionMatches, ObjectMatches, TermMatches
from engine.search.numbered import NumberMatches
from engine.search.question import Question
from engine.search.retrieval import retrieve
from engine.search.table import SentenceTable
from engine.search.terms import Impression, SearchTerm, Subject, impression_of, search_terms, subject_of
from engine.store.search.sampling import Query


@dataclass(frozen=True)
class MarkedTalk:
    question: Question
    impression: Impression
    table: SentenceTable
    x: ObjectMatches
    y: ImpressionMatches
    unread: int  # mentions of X

    @cached_property
    def counted(self) -> Flags:
        """By sentence: in a passage about X, and its writer's own."""
        counted: Flags = (self.x.passage >= 0) & self.table.is_original & ~self.table.is_quotation
        return counted

    @cached_property
    def denies_y(self) -> Flags:
        """By sentence: its message or row says the opposite of the impression, and not the impression."""
        against, voiced = map(self.table.in_utterance, (self.y.against, self.y.voiced))
        return np.asarray((against > 0) & (voiced == 0))

    @cached_property
    def passage_has_y(self) -> Flags:
        has_y = np.zeros(self.x.passage.max() + 1, bool)
        has_y[self.x.passage[self.counted & self.y.voiced]] = True
        return has_y

    @cached_property
    def passage_weights(self) -> Floats:
        """The mentions near Y are read first, so each passage without Y also stands for unread ones."""
        return np.where(self.passage_has_y, 1.0, 1 + self.unread / max(1, int((~self.passage_has_y).sum())))


@dataclass(frozen=True)
class SearchedTalk(MarkedTalk):
    subject: Subject
    terms: list[SearchTerm]
    idf: Floats
    counts: Ints  # see Retrieved
    matches: TermMatches

    @cached_property
    def numbers(self) -> NumberMatches:
        return NumberMatches(self.table, self.question)

    @cached_property
    def fresh(self) -> Flags:
        """By token: a content word that the question does not already hold."""
        return np.asarray(self.table.of_kind("content") & ~self.x.token & ~self.y.token & ~self.matches.token[1])

    @cached_property
    def meanings(self) -> Floats:
        return self.table.meanings(self.fresh)

    def without(self, sentences: Flags) -> "SearchedTalk":
        """As if the messages and lines that hold only such sentences had not been written."""
        kept = {id(self.table.utterances[at]) for at in self.table.utterance[~sentences].tolist()}
        stretches = (
            replace(stretch, utterances=tuple(u for u in stretch.utterances if id(u) in kept))
            for stretch in self.table.stretches
        )
        table = SentenceTable([stretch for stretch in stretches if stretch.utterances or id(stretch.heading) in kept])
        x, y = ObjectMatches(table, self.subject), ImpressionMatches(table, self.impression)
        return replace(self, table=table, x=x, y=y, matches=TermMatches(table, self.terms))


def search(library: Library, question: Question) -> SearchedTalk | None:
    """The discussions that best match the whole question. None if no word of it came up."""
    subject, impression = (
        subject_of(question.object, library.vocabulary),
        impression_of(question.impression, library.vocabulary),
    )
    terms = search_terms(question, subject, impression, library.vocabulary)
    if not terms:
        return None
    stretches, idf, counts = retrieve(library, terms)
    if not len(table := SentenceTable(stretches)):
        return None
    x, y = ObjectMatches(table, subject), ImpressionMatches(table, impression)
    mentions = min(
        (count for term, count in zip(terms, counts[:, 0].tolist(), strict=True) if term.is_object), default=0
    )
    unread = max(0, mentions - int(x.mention.sum()))
    return SearchedTalk(
        question, impression, table, x, y, unread, subject, terms, idf, counts, TermMatches(table, terms)
    )


def mentions_of(library: Library, question: Question, limit: int = 300) -> MarkedTalk | None:
    """The talk around the object's mentions, as the paper reads it. None if the object never came up."""
    subject, impression = (
        subject_of(question.object, library.vocabulary),
        impression_of(question.impression, library.vocabulary),
    )
    stretches, unread = library.sample(Query(subject.anchor, (*subject.hints, *impression.hints), limit))
    table = SentenceTable(stretches)
    if not len(table) or not (x := ObjectMatches(table, subject)).mention.any():
        return None
    return MarkedTalk(question, impression, table, x, ImpressionMatches(table, impression), unread)
