"""The one way into search: from a question to the talk that was read for it, and where it matches there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.library import Library
from engine.search.matching import ImpressionMatches, ObjectMatches, TermMatches
from engine.search.numbered import NumberMatches
from engine.search.question import Question
from engine.search.respelling import respelled
from engine.search.retrieval import MentionSample, retrieve
from engine.search.table import SentenceTable
from engine.search.terms import Impression, SearchTerm, Subject, impression_of, search_terms, subject_of
from engine.store.search.query import Reach
from engine.text.analysis import words_of
from engine.text.background import background
from engine.text.sentiment import carries_meaning

_PAPER_MENTIONS = 300
_TOO_COMMON = 0.01  # share of sentences; such a suggestion would match everywhere


@dataclass(frozen=True)
class WidenedLibrary(Library):
    """Where some words of a question may also be found as others, such as those that an LLM suggests."""

    suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def widened(self, term: SearchTerm) -> SearchTerm:
        """They count as its paraphrases, so they are worth less than its own spelling, and are never shown."""
        own = (others for word, others in self.suggestions.items() if term.key in self._keys(word))
        groups = (keys for others in own for keys in map(self._keys, others) if keys and term.key not in keys)
        telling = (keys for keys in groups if min(map(background().share, keys)) < _TOO_COMMON)
        return replace(term, paraphrases=tuple(dict.fromkeys([*term.paraphrases, *telling])))

    def _keys(self, phrase: str) -> tuple[str, ...]:
        return tuple(word.key for word in self.vocabulary.rewrite(words_of(phrase)) if carries_meaning(word))


@dataclass(frozen=True)
class SearchedTalk:
    question: Question
    impression: Impression
    subject: Subject
    terms: list[SearchTerm]
    idf: Floats  # by term
    counts: Ints  # see Retrieved
    table: SentenceTable
    left_out: int | None  # mentions of X, if they were sampled

    @cached_property
    def x(self) -> ObjectMatches:
        return ObjectMatches(self.table, self.subject)

    @cached_property
    def y(self) -> ImpressionMatches:
        return ImpressionMatches(self.table, self.impression)

    @cached_property
    def matches(self) -> TermMatches:
        return TermMatches(self.table, self.terms)

    @cached_property
    def unread(self) -> int:
        """Mentions of X. Where they were not sampled, this is an estimate."""
        if self.left_out is not None:
            return self.left_out
        held = [count for term, count in zip(self.terms, self.counts[:, 0].tolist(), strict=True) if term.is_object]
        return max(0, min(held, default=0) - int(self.x.mention.sum()))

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

    @cached_property
    def numbers(self) -> NumberMatches:
        return NumberMatches(self.table, self.question)

    @cached_property
    def fresh(self) -> Flags:
        """By token: a content word that the question does not already hold."""
        return np.asarray(self.table.of_kind("content") & ~self.x.token & ~self.y.token & ~self.matches.token[1])

    def without(self, sentences: Flags) -> "SearchedTalk":
        """As if the messages and lines that hold only such sentences had not been written."""
        kept = {id(self.table.utterances[at]) for at in self.table.utterance[~sentences].tolist()}
        stretches = (
            replace(stretch, utterances=tuple(u for u in stretch.utterances if id(u) in kept))
            for stretch in self.table.stretches
        )
        table = SentenceTable([stretch for stretch in stretches if stretch.utterances or id(stretch.heading) in kept])
        return replace(self, table=table)


def search(
    library: Library, question: Question, *, mentions: int = 0, reach: Reach | None = None
) -> SearchedTalk | None:
    """The discussions that best match the whole question. None if no word of it came up.

    For counting, ask for the talk around that many `mentions` of the object instead. None if it has none.
    A misspelt name is searched for as it was written, and the result's `question` has that spelling.
    """
    question = respelled(library, question)
    subject = subject_of(question.object, library.vocabulary)
    impression = impression_of(question.impression, library.vocabulary)
    terms = search_terms(question, subject, impression, library.vocabulary)
    if isinstance(library, WidenedLibrary):
        terms = list(map(library.widened, terms))
    if not terms and not mentions:
        return None
    stretches, idf, counts, unread = retrieve(
        library, terms, MentionSample(subject.anchor, mentions) if mentions else None, reach
    )
    talk = SearchedTalk(question, impression, subject, terms, idf, counts, SentenceTable(stretches), unread)
    return talk if len(talk.table) and (not mentions or talk.x.mention.any()) else None


def mentions_of(library: Library, question: Question) -> SearchedTalk | None:
    """The talk that the evidence paper's counts are taken over."""
    return search(library, question, mentions=_PAPER_MENTIONS)
