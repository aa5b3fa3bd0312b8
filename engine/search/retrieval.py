"""Find the discussions that best match the whole question, from the index alone, and read them.

An utterance scores for each term that it holds, and for each that its context does: its neighbours, its thread's first
message or its document's title, and its channel's name. Every count is taken within the audience.

Counting how often things are said together, as the evidence paper does, needs a fair sample of an object's mentions
instead of the best matches. That is the one option here.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.search.library import Library
from engine.search.terms import SearchTerm, names_channel
from engine.store.documents.document import TITLE
from engine.store.index.tokens import AnyOf
from engine.store.search.query import (
    LOT,
    NO_PLACES,
    POSITION,
    SIZE,
    SOURCE,
    THREAD,
    Matches,
    Reach,
    Searchable,
    is_message,
)
from engine.text.background import background
from engine.text.conversation import Conversation

_ROW_SIZE = 4  # utterances, title included, in a document that counts as one person's answer
_STAND_INS = np.array([1.0, 0.7, 0.5], np.float32)  # what a spelling, a sound and a paraphrase are worth
_MESSAGES_READ, _LINES_READ = 50, 75  # each with the talk around it
_MOST_ROWS = 3000
_TOO_COMMON = 0.02  # share of sentences; such a word is weighed, but not looked up
_PRIOR = 300  # utterances of ordinary Japanese, which steady the idf of a small store
_RAREST = 9.0
_NEIGHBOURS = 5  # matching utterances on each side
_CONTEXT_WEIGHT, _FROM_HEADING, _FROM_CHANNEL = 1.5, 0.7, 0.5
_HALF_PAUSE = 1200e6  # microseconds
_BEST_SHARE = 5 / 6  # of a sample of mentions
_STORE = SIZE + 1  # a further column of a place
_WHERE = [LOT, SOURCE, _STORE]  # a channel or a document; in OpenSearch, a file's documents share their SOURCE


class MentionSample(NamedTuple):
    anchor: AnyOf  # what a mention of the object holds
    size: int


class Retrieved(NamedTuple):
    stretches: list[Conversation]
    idf: Floats  # by term
    counts: Ints  # terms × (spellings, sounds, paraphrases): the utterances that hold them
    unread: int | None  # mentions, if they were sampled


def retrieve(
    library: Library, terms: Sequence[SearchTerm], sample: MentionSample | None = None, reach: Reach | None = None
) -> Retrieved:
    shares = np.array([background().share(term.key) for term in terms])
    is_looked_up = shares <= (1 if sample else max(_TOO_COMMON, shares.min(initial=1)))
    wanted = [
        group if looks else ()
        for term, looks in zip(terms, is_looked_up, strict=True)
        for group in (term.spellings, term.sounds, term.paraphrases)
    ]
    wanted += [sample.anchor] if sample else []
    paraphrases = range(2, 3 * len(terms), 3)
    found = dict(library.from_each(lambda store: store.match(library.audience, wanted, library.period, paraphrases)))
    every = sum((np.array(own.counts, int) for own in found.values()), np.zeros(len(wanted), int))
    counts = every[: 3 * len(terms)].reshape(-1, 3)
    total = sum(own.utterances for own in found.values())
    # A word that nobody wrote is as rare as its stand-ins.
    held = np.where(is_looked_up, np.where(counts[:, 0] > 0, counts[:, 0], counts[:, 1:].sum(axis=1)), total * shares)
    idf = np.clip(-np.log((held + 0.5 + _PRIOR * shares) / (total + _PRIOR)), 0.5, _RAREST)
    reach = reach or Reach()
    places = _best_places(list(found.values()), terms, idf, sample, reach.breadth)
    stores = list(found)

    def read(store: Searchable) -> list[Conversation]:
        return store.read(
            library.audience,
            places[places[:, _STORE] == stores.index(store), :_STORE],
            reach,
            library.period,
        )

    stretches = [stretch for _, own in library.from_each(read) for stretch in own]
    return Retrieved(stretches, idf, counts, int(every[-1]) - len(places) if sample else None)


def _best_places(
    found: list[Matches], terms: Sequence[SearchTerm], idf: Floats, sample: MentionSample | None, breadth: int
) -> Ints:
    places, held = _table(found, len(terms) + bool(sample))
    if not len(places):
        return places
    own = held[:, : len(terms)]  # a sample's anchor is the last column
    context = own + _from_neighbours(places, own) + _from_headings(places, own) + _from_channels(places, found, terms)
    scores = (own + _CONTEXT_WEIGHT * context / (context + 1)) @ idf
    # Among equals, newer messages come first, and documents by lot.
    order = np.lexsort((places[:, LOT], -places[:, POSITION] * is_message(places)))
    if sample:
        mentions = order[held[order, -1] > 0]
        near = (context[mentions] > 0) @ idf  # how much of the question is said around each
        return np.asarray(places[_sampled(mentions, scores[mentions] * (near > near.min(initial=np.inf)), sample.size)])
    order = order[np.argsort(-scores[order].round(4), kind="stable")]
    cost = np.where(is_message(places[order]), 1 / _MESSAGES_READ, 1 / _LINES_READ)
    # People are counted over all of a survey's rows on the subject, however few of the question's words each holds.
    named = np.minimum(context, 1) @ (idf * [term.is_object for term in terms])
    is_row = (~is_message(places) & (places[:, SIZE] <= _ROW_SIZE) & (named >= 0.75 * named.max()))[order]
    is_read = (np.cumsum(cost) <= breadth) | (is_row & (np.cumsum(is_row) <= _MOST_ROWS))
    return np.asarray(places[order[is_read]])


def _sampled(mentions: Ints, scores: Floats, size: int) -> Ints:
    """Mostly the best of the mentions that have a score, then an even sample of the others."""
    if len(mentions) <= size:
        return mentions
    best = np.argsort(-scores.round(4), kind="stable")[: min(int(size * _BEST_SHARE), np.count_nonzero(scores))]
    others, room = np.delete(mentions, best), size - len(best)
    return np.append(mentions[best], others[np.arange(room) * len(others) // room])


def _table(found: list[Matches], terms: int) -> tuple[Ints, Floats]:
    """The distinct places, in the order of their talk, and how fully each holds each term."""
    lists = [(number, at, places) for number, own in enumerate(found) for at, places in enumerate(own.places)]
    sizes = [len(places) for _, _, places in lists]
    stores, wanted = (np.repeat(np.array([entry[at] for entry in lists], int), sizes) for at in (0, 1))
    hits = np.column_stack([np.vstack([NO_PLACES, *(places for _, _, places in lists)]), stores])
    order = np.lexsort(hits[:, [POSITION, THREAD, *_WHERE]].T)
    is_new = np.ones(len(hits), bool)
    is_new[1:] = (hits[order[1:]] != hits[order[:-1]]).any(axis=1)
    own = np.zeros((is_new.sum(), terms), np.float32)
    np.maximum.at(own, (np.cumsum(is_new) - 1, wanted[order] // 3), _STAND_INS[wanted[order] % 3])
    return hits[order[is_new]], own


def _runs(rows: Ints) -> Ints:
    """A number that equal neighbouring rows share."""
    return np.cumsum(np.append(0, np.diff(rows, axis=0).any(axis=1)))


def _from_neighbours(places: Ints, own: Floats) -> Floats:
    context = np.zeros_like(own)
    talk = _runs(places[:, [THREAD, *_WHERE]])
    is_chat, in_thread = is_message(places), places[:, THREAD] > 0
    for step in range(1, _NEIGHBOURS + 1):
        apart = np.abs(places[step:, POSITION] - places[:-step, POSITION])
        in_chat = 0.75**step * np.where(in_thread[step:], 1, 1 / (1 + np.sqrt(apart / _HALF_PAUSE)))
        weights = np.where(is_chat[step:], in_chat, 0.75 ** np.minimum(apart, 50)) * (talk[step:] == talk[:-step])
        context[step:] += 0.8 * weights[:, None] * own[:-step]
        context[:-step] += 0.6 * weights[:, None] * own[step:]
    return context


def _from_headings(places: Ints, own: Floats) -> Floats:
    """A title lends its words to its document. A parent and its replies lend theirs to each other."""
    source = _runs(places[:, _WHERE])
    heading = np.where(is_message(places), places[:, THREAD], TITLE)
    positions, numbered = np.unique(np.append(places[:, POSITION], heading), return_inverse=True)
    keys, wanted = source * len(positions) + numbered.reshape(2, -1)
    order = np.argsort(keys)
    at = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    has_heading = keys[at] == wanted
    context: Floats = _FROM_HEADING * own[at] * has_heading[:, None]
    replies = np.flatnonzero(has_heading & (heading > 0))
    np.maximum.at(context, at[replies], 0.5 * own[replies])
    return context


def _from_channels(places: Ints, found: list[Matches], terms: Sequence[SearchTerm]) -> Floats:
    context = np.zeros((len(places), len(terms)), np.float32)
    for number, own in enumerate(found):
        for column, term in enumerate(terms):
            if naming := [source for source, name in own.channels.items() if names_channel(term.text, name)]:
                context[np.isin(places[:, SOURCE], naming) & (places[:, _STORE] == number), column] = _FROM_CHANNEL
    return context
