"""How much of the question each sentence holds: by itself, in its message, and with the talk around it."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.search.matching import bigram_matches
from engine.search.search import SearchedTalk
from engine.search.table import SentenceTable
from engine.search.terms import names_channel

_REACH = 8  # utterances
_STEP = 0.75  # what is left of a word after each utterance
_BEFORE, _AFTER, _HEADING, _CHANNEL = 0.6, 0.4, 0.5, 0.5
_MOST = 400  # sentences


class Scopes(NamedTuple):
    """Each is terms × sentences, from 0 to 1: how surely the term is there."""

    sentence: Floats
    near: Floats  # or in the sentences beside it, in the same message
    window: Floats  # five sentences before it to three after
    message: Floats
    heading: Floats  # in its thread's first message, or its document's title
    context: Floats  # in those, in earlier and later messages, fading, and in the channel's name
    discussion: Floats
    subject: Floats  # BM25 over its discussion, which grows as the term recurs

    def weighted(self, weights: Floats) -> "Scopes":
        """By sentence: the share of the terms' weight that each scope holds."""
        shares = weights / weights.sum() if weights.sum() else np.full(len(weights), np.nan)
        return Scopes(*(shares @ marks for marks in self))


class Relevance:
    """The question's match by its words as written, by their stand-ins too, and by its character pairs."""

    def __init__(self, talk: SearchedTalk) -> None:
        table = talk.table
        by_channel = _by_channel(talk)
        self.exact_terms = scopes_of(table, talk.matches.exact, by_channel)
        self.loose_terms = scopes_of(table, talk.matches.loose, by_channel)
        self.exact, self.loose = self.exact_terms.weighted(talk.idf), self.loose_terms.weighted(talk.idf)
        pairs = bigram_matches(table, talk.question)
        self.bigrams = scopes_of(table, pairs).weighted(np.log((len(table) + 20) / (pairs.sum(axis=1) + 1)))
        # This is BM25's allowance for length, for a word that occurs once.
        self._brevity = 1 / (0.7 + 0.3 * table.in_utterance(table.size.astype(float)) / 40)
        self.score: Floats = self.merit(self.exact) + self.merit(self.loose) + self.merit(self.bigrams)

    def merit(self, held: Scopes) -> Floats:
        return np.asarray(held.message * self._brevity + 1.5 * held.context)


def best_matching(table: SentenceTable, scores: Floats) -> Ints:
    """The sentences worth a closer look, in order. Every answer of a survey is among them, since those are counted."""
    sentences = np.flatnonzero(table.is_quotable & (table.total(table.of_kind("content")) > 0))
    best = sentences[np.argsort(-scores[sentences], kind="stable")[:_MOST]]
    return np.union1d(best, sentences[table.in_entry[sentences]])


def _by_channel(talk: SearchedTalk) -> Floats:
    names, channel = np.unique([u.origin.name if u.ts else "" for u in talk.table.utterances], return_inverse=True)
    named = np.array([[names_channel(term.text, name) for name in names.tolist()] for term in talk.terms], np.float32)
    return named[:, channel[talk.table.utterance]]


def scopes_of(table: SentenceTable, marks: Floats, by_channel: Floats | float = 0.0) -> Scopes:
    by_utterance = np.maximum.reduceat(marks, table.utterance_start, axis=1)
    before, after = (side[:, table.utterance] for side in _faded(table, by_utterance))
    message = by_utterance[:, table.utterance]
    heading = message[:, table.first] * table.in_heading[table.first]
    context = message + _BEFORE * before + _AFTER * after + _HEADING * heading + _CHANNEL * by_channel
    sums, starts = np.cumsum(np.pad(marks**2, ((0, 0), (1, 0))), axis=1), table.discussion_start
    window = sums[:, np.minimum(table.index + 3, table.last) + 1] - sums[:, np.maximum(table.index - 5, table.first)]
    times = sums[:, np.append(starts[1:], len(table))] - sums[:, starts]
    subject = times / (times + 0.6 + np.add.reduceat(table.size, starts) / 400)
    discussion = np.maximum(table.by_discussion(marks)[:, table.discussion], np.maximum(heading, by_channel))
    return Scopes(
        sentence=marks,
        near=_with_neighbours(table, marks),
        window=window.clip(max=1),
        message=message,
        heading=heading,
        context=context / (context + 1),
        discussion=discussion,
        subject=subject[:, table.discussion],
    )


def _with_neighbours(table: SentenceTable, marks: Floats) -> Floats:
    near = marks.copy()
    for step, weight in ((1, 0.8), (2, 0.5)):
        together = weight * (table.utterance[step:] == table.utterance[:-step])
        near[:, step:] = np.maximum(near[:, step:], together * marks[:, :-step])
        near[:, :-step] = np.maximum(near[:, :-step], 0.8 * together * marks[:, step:])
    return near


def _faded(table: SentenceTable, marks: Floats) -> tuple[Floats, Floats]:
    """By utterance: what is left of earlier marks, and of later ones. A pause in a timeline fades them too."""
    first = table.utterance_start
    pauses = np.nan_to_num(np.abs(np.diff(table.time[first]))) * ~table.is_reply[first[1:]]
    steps = np.where(np.diff(table.stretch[first]) != 0, 50, -np.log(_STEP) + 0.25 * np.log1p(pauses / 1800))
    distance = np.append(0, np.cumsum(steps))
    before, after = np.zeros((2, *marks.shape), np.float32)
    for step in range(1, min(_REACH + 1, len(first))):
        left = np.exp(distance[:-step] - distance[step:]) / _STEP
        before[:, step:] += left * marks[:, :-step]
        after[:, :-step] += left * marks[:, step:]
    return before, after
