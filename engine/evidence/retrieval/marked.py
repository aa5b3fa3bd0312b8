"""Fetch the talk about a question's object, and mark it up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats
from engine.evidence.question.impression import Impression, impression_of
from engine.evidence.question.parse import Question
from engine.evidence.question.subject import Subject, subject_of
from engine.evidence.retrieval.marks import ImpressionMarks, ObjectMarks
from engine.evidence.retrieval.table import SentenceTable
from engine.period import ALWAYS, Period
from engine.store.privacy.audience import Audience
from engine.store.search.query import Query, Searchable, SearchResult, SourceDown
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

MATCHES_READ = 300


@dataclass(frozen=True)
class Library:
    """Where a question may look: the stores, as its readers may see them, in a period."""

    stores: Sequence[Searchable]
    audience: Audience
    vocabulary: Vocabulary = NO_VOCABULARY
    period: Period = ALWAYS
    unavailable: list[str] = field(default_factory=list)  # sources found to be down, which are not asked again

    def find(self, query: Query) -> SearchResult:
        found = []
        for store in self.stores:
            try:
                if store.name not in self.unavailable:
                    found.append(store.find(self.audience, query._replace(period=self.period)))
            except SourceDown:
                self.unavailable.append(store.name)
        return SearchResult(
            [stretch for talk in found for stretch in talk.stretches], sum(talk.unread for talk in found)
        )


@dataclass(frozen=True)
class MarkedTalk:
    subject: Subject
    impression: Impression
    table: SentenceTable
    x: ObjectMarks
    y: ImpressionMarks
    unread: int

    @cached_property
    def fresh(self) -> Flags:
        """By token: a content word that the question does not already hold."""
        return self.table.of_kind("content") & ~self.x.token & ~self.y.token

    @cached_property
    def meanings(self) -> Floats:
        return self.table.meanings(self.fresh)

    @cached_property
    def counted(self) -> Flags:
        """By sentence: in a passage about X, and no copy."""
        counted: Flags = (self.x.passage >= 0) & (self.table.original == self.table.index) & ~self.table.is_quotation
        return counted

    @cached_property
    def quotable(self) -> Flags:
        """By sentence: no copy or quotation, and not a title, which is not part of its document's text."""
        table = self.table
        in_chat = np.array([bool(utterance.ts) for utterance in table.utterances])[table.utterance]
        quotable: Flags = (table.original == table.index) & (in_chat | ~table.in_heading) & ~table.is_quotation
        return quotable

    @cached_property
    def passage_has_y(self) -> Flags:
        has_y = np.zeros(self.x.passage.max() + 1, bool)
        has_y[self.x.passage[self.counted & self.y.voiced]] = True
        return has_y

    @cached_property
    def passage_weights(self) -> Floats:
        """A store returns the matches near Y first, so each passage without Y also stands for unread ones."""
        return np.where(self.passage_has_y, 1.0, 1 + self.unread / max(1, int((~self.passage_has_y).sum())))


def read_up(library: Library, question: Question, limit: int = MATCHES_READ) -> MarkedTalk | None:
    """None if the object never came up."""
    subject = subject_of(question.object, library.vocabulary)
    impression = impression_of(question.impression, library.vocabulary)
    talk = library.find(Query(subject.anchor, (*subject.hints, *impression.hints), limit))
    table = SentenceTable(talk.stretches)
    if not len(table) or not (x := ObjectMarks(table, subject)).mention.any():
        return None
    return MarkedTalk(subject, impression, table, x, ImpressionMarks(table, impression), talk.unread)
