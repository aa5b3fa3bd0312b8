"""The messages that may answer a question, and what the chooser knows of each and of its sentences."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from engine.answer.answer_types import SIGNS, Sought
from engine.arrays import Floats, Ints, ranks_of
from engine.discussions.acts import Act, sentence_acts
from engine.search.leads import came_up
from engine.search.relevance import Relevance
from engine.search.search import SearchedTalk
from engine.text.background import background, unit
from engine.text.conversation import Utterance

_MOST = 120  # candidates
_KINDS = "past wish guess request thanks negation number name link inquiry doubting self but when cause".split()
Columns = Iterator[tuple[str, Any]]


class Messages:
    """The table by message. A line of a document is one too, and so is a forwarded part, which has its own author."""

    def __init__(self, talk: SearchedTalk, sought: Sought, breadth: int = 1) -> None:
        self.talk, self.sought, self._most, table = talk, sought, _MOST * breadth, talk.table
        self.start = np.flatnonzero(np.diff([table.utterance, table.voice], prepend=-1).any(axis=0))
        self.end = np.append(self.start[1:], len(table))
        self.index = np.arange(len(self.start))
        self.discussion = table.discussion[self.start]
        self.first = np.searchsorted(self.discussion, self.discussion)  # of its discussion
        self.last = np.searchsorted(self.discussion, self.discussion, side="right") - 1
        self.time, self.voice = table.time[self.start], table.voice[self.start]
        self.relevance = Relevance(talk)
        self.match = self.highest(self.relevance.score) / self.relevance.score.max(initial=1e-9)
        self.sentence_asks = table.highest(table.of_kind("asking"))
        self.asks = self.highest(self.sentence_asks)
        self.held = self.highest(self.relevance.loose.message)

    @cached_property
    def came_up(self) -> bool:
        return came_up(self.talk)

    def utterance(self, message: int) -> Utterance:
        return self.talk.table.utterance_at(int(self.start[message]))

    def sentences(self, message: int) -> range:
        return range(self.start[message], self.end[message])

    def highest(self, by_sentence: Any) -> Floats:
        return np.asarray(np.maximum.reduceat(by_sentence, self.start, axis=-1), float)

    def total(self, by_sentence: Any) -> Floats:
        return np.add.reduceat(by_sentence, self.start, dtype=float)

    def beside(self, values: Floats, by: int) -> Floats:
        """The value that many messages on in the discussion."""
        other = self.index + by
        return np.where((other >= self.first) & (other <= self.last), values[other.clip(0, len(other) - 1)], np.nan)

    def best_in_discussion(self, values: Floats) -> Ints:
        return np.lexsort((-values, self.discussion))[self.first]

    def best_so_far(self, values: Floats) -> Floats:
        """The highest up to each message of a discussion, for values from 0 to 1."""
        return np.asarray(np.maximum.accumulate(values + 2 * self.discussion, axis=-1) - 2 * self.discussion)

    def best_after(self, values: Floats) -> Floats:
        """The highest after each message of a discussion, for values from 0 to 1."""
        apart = 2 * self.discussion
        return self.beside(np.maximum.accumulate((values - apart)[::-1])[::-1] + apart, 1)

    @cached_property
    def candidates(self) -> Ints:
        """A message that matches nothing itself is still one, if its discussion matches well."""
        table = self.talk.table
        is_quotable = self.highest(table.is_quotable & ~table.is_quotation) > 0
        merit = self.match + self.match[self.best_in_discussion(self.match)] + self.best_so_far(self.match)
        order = np.argsort(-merit, kind="stable")
        return np.sort(order[is_quotable[order]][: self._most])

    @cached_property
    def signs(self) -> dict[Sought, Floats]:
        """By sentence: it looks like that kind of answer. Only the candidates' are read."""
        table = self.talk.table
        read = [at for message in self.candidates.tolist() for at in self.sentences(message)]
        texts = list(map(table.text, read))
        signs: dict[Sought, Floats] = {kind: np.zeros(len(table)) for kind in SIGNS}
        for kind, sign in SIGNS.items():
            signs[kind][read] = [bool(sign.search(text)) for text in texts]
        return signs

    @cached_property
    def acts(self) -> Floats:
        """Acts × sentences. Only the candidates' and their neighbours' are read."""
        table = self.talk.table
        near = np.unique(self.candidates[:, None] + [-1, 0, 1]).clip(0, len(self.index) - 1)
        read = [at for message in near.tolist() for at in self.sentences(message)]
        acts = np.zeros((len(Act), len(table)))
        acts[:, read] = sentence_acts([table.sentences[at] for at in read]).T
        return acts

    @cached_property
    def fits(self) -> Floats:
        """By sentence: it looks like the kind of answer that is sought."""
        kind = Sought.OUTCOME if self.sought is Sought.HISTORY else self.sought
        return self.signs.get(kind, np.zeros(len(self.talk.table)))

    @cached_property
    def news(self) -> Floats:
        """By sentence: how much it says that the question does not."""
        table = self.talk.table
        return table.total(table.idf[table.word] * self.talk.fresh)

    @cached_property
    def likeness(self) -> Floats:
        """By sentence: how near its meaning is to the question's."""
        known, talk = background(), self.talk
        rows = np.array([known.row(term.key) for term in talk.terms])
        asked = unit(((talk.idf * (rows >= 0)) @ known.vectors[rows])[None])[0]
        return np.asarray(talk.table.meanings(talk.table.of_kind("content")) @ asked)


def message_features(messages: Messages) -> dict[str, Floats]:
    """By candidate."""
    count, own = len(messages.index), messages.candidates
    groups = (_of_question, _of_match, _of_place, _of_wording, _of_acts, _of_discussion)
    columns = {name: np.broadcast_to(values, count)[own] for group in groups for name, values in group(messages)}
    return columns | dict(_of_rivals(messages))


def sentence_features(messages: Messages) -> dict[str, Floats]:
    """By sentence of the table, for finding the lines of a long message that answer."""
    table, match, sizes = messages.talk.table, messages.relevance, messages.end - messages.start
    place = table.index - np.repeat(messages.start, sizes)
    columns: dict[str, Any] = {
        "place": place,
        "from_end": np.repeat(sizes, sizes) - place,
        "sentences": np.repeat(sizes, sizes),
        "words": table.size,
        "asks": messages.sentence_asks,
        "news": messages.news,
        "likeness": messages.likeness,
        "is_quotation": table.is_quotation,
        **{act.name.lower(): messages.acts[act] for act in Act},
        "sought": np.full(len(table), list(Sought).index(messages.sought)),
    }
    for name, values in (("loose", match.loose.sentence), ("pairs", match.bigrams.sentence), ("fits", messages.fits)):
        columns |= {name: values, f"{name}_behind": np.repeat(messages.highest(values), sizes) - values}
        columns |= {f"{name}{by:+}": table.shifted(values, by) for by in (-2, -1, 1)}
    return columns | {kind: table.highest(table.of_kind(kind)) for kind in ("number", "name", "link", "past", "thanks")}


def _of_question(messages: Messages) -> Columns:
    talk = messages.talk
    yield from ((f"seeks_{kind}", messages.sought is kind) for kind in (Sought.ANYTHING, *SIGNS))
    yield "terms", len(talk.terms)
    yield "rarity", talk.idf.sum()
    yield "unwritten", talk.idf @ (talk.matches.exact.max(axis=1) == 0) / talk.idf.sum()
    yield "best_held", messages.held.max()


def _of_match(messages: Messages) -> Columns:
    talk, match = messages.talk, messages.relevance
    for way, scopes in (("exact", match.exact), ("loose", match.loose), ("pairs", match.bigrams)):
        for scope, values in scopes._asdict().items():
            own = messages.highest(values)
            yield f"{way}_{scope}", own
            if scope in ("near", "message", "context", "discussion", "subject"):
                yield f"{way}_{scope}_behind", own.max() - own
    yield "score", messages.highest(match.score)
    yield "match", messages.match
    yield "rank", ranks_of(messages.match)
    yield "likeness", (likeness := messages.highest(messages.likeness))
    yield "likeness_behind", likeness.max() - likeness
    terms, shares = messages.highest(talk.matches.loose), talk.idf / talk.idf.sum()
    yield "held_so_far", (so_far := shares @ messages.best_so_far(terms))
    yield "held_so_far_behind", so_far.max() - so_far
    yield "held_first_here", so_far - np.nan_to_num(messages.beside(so_far, -1))
    yield "held_with_opening", shares @ np.maximum(terms, terms[:, messages.first])
    yield "held_with_last", shares @ np.maximum(terms, terms[:, np.maximum(messages.index - 1, messages.first)])
    yield "holds_rarest", terms[shares.argmax()]
    yield "holds_first_term", terms[0]
    yield "holds_last_term", terms[-1]
    yield "rarest_missing", (talk.idf[:, None] * (1 - messages.highest(match.loose_terms.discussion))).max(axis=0)


def _of_place(messages: Messages) -> Columns:
    """Where it stands to the messages that match, since an answer follows the question or the report."""
    match, index, time, voice = messages.match, messages.index, messages.time, messages.voice
    table, asked = messages.talk.table, match * messages.asks
    for by in (-2, -1, 1):
        yield f"match{by:+}", messages.beside(match, by)
        yield f"held{by:+}", messages.beside(messages.held, by)
        yield f"asked{by:+}", messages.beside(asked, by)
        yield f"same_voice{by:+}", messages.beside(voice.astype(float), by) == voice
    yield "opening_match", match[messages.first]
    yield "match_before", messages.beside(messages.best_so_far(match), -1)
    yield "asked_before", messages.beside(messages.best_so_far(asked), -1)
    yield "is_reply", table.is_reply[messages.start]
    yield "is_parent", table.in_heading[messages.start]
    yield "from_start", index - messages.first
    for name, values in (("best", match), ("fullest", messages.held), ("asking", asked)):
        best = messages.best_in_discussion(values)
        yield f"{name}_match", values[best]
        yield f"{name}_distance", index - best
        yield f"{name}_pause", np.arcsinh((time - time[best]) / 60)
        yield f"{name}_voice", voice == voice[best]
        yield f"{name}_asks", messages.asks[best]
    best = messages.best_in_discussion(match)
    yield "discussion_rank", ranks_of(match[best], dense=True)
    yield "since_top", np.arcsinh((time - time[top := int(match.argmax())]) / 3600)
    channels = np.array([utterance.origin.name for utterance in table.utterances])[table.utterance[messages.start]]
    yield "in_top_channel", channels == channels[top]
    # An answer takes up the words of what it replies to, which the asker may have forgotten.
    meanings = unit(np.add.reduceat(table.meanings(table.of_kind("content")), messages.start))
    yield "like_best", (meanings * meanings[best]).sum(axis=1)
    yield "like_top", meanings @ meanings[top]


def _of_wording(messages: Messages) -> Columns:
    table, asks, near = messages.talk.table, messages.sentence_asks, messages.relevance.loose.near
    words = messages.total(table.size)
    yield from ((kind, messages.total(table.total(table.of_kind(kind))) / (words + 5)) for kind in _KINDS)
    yield from ((f"sign_{kind}", messages.highest(values)) for kind, values in messages.signs.items())
    yield "fits", messages.highest(messages.fits * (1 - asks))
    yield "fits_near", messages.highest(messages.fits * near)
    yield "fits_match", messages.highest(messages.fits) * messages.match
    yield "fits_before", messages.beside(messages.best_so_far(messages.highest(messages.fits)), -1)
    yield "asking_share", messages.total(asks) / (messages.end - messages.start)
    yield "asks_it", messages.highest(asks * near)
    yield "states_it", messages.highest((1 - asks) * messages.relevance.loose.sentence)
    yield "news", messages.total(messages.news)
    yield "news_near", messages.highest(messages.news * near)
    yield "is_bot", np.array([utterance.is_bot for utterance in table.utterances])[table.utterance[messages.start]]


def _of_acts(messages: Messages) -> Columns:
    near, acts = messages.relevance.loose.near, messages.highest(messages.acts)
    for act in Act:
        yield f"act_{act.name.lower()}", acts[act]
    for act, by in ((Act.QUESTION, -1), (Act.PROPOSAL, -1), (Act.TODO, -1), (Act.PLEASANTRY, 1), (Act.DONE, 1)):
        yield f"act_{act.name.lower()}{by:+}", messages.beside(acts[act], by)
    yield "act_only_pleasantry", 1 - messages.highest(1 - messages.acts[Act.PLEASANTRY])
    settles = messages.acts[[Act.DONE, Act.DECISION]].max(axis=0)
    settled = messages.highest(settles)
    yield "act_settles", settled
    yield "act_settles_near", messages.highest(settles * near)
    yield "act_settles_match", settled * messages.best_so_far(messages.match)
    yield "act_settles_behind", settled[messages.best_in_discussion(settled)] - settled
    yield "act_settled_before", messages.beside(messages.best_so_far(settled), -1)
    yield "act_settled_after", messages.best_after(settled)
    yield "act_opening_asks", acts[Act.QUESTION][messages.first]
    yield "act_raised_before", messages.beside(messages.best_so_far(acts[Act.QUESTION] * messages.match), -1)


def _of_discussion(messages: Messages) -> Columns:
    table, first, last, voice = messages.talk.table, messages.first, messages.last, messages.voice
    words = messages.total(table.size)
    so_far = np.cumsum(words)
    yield "words", words
    yield "discussion_messages", last - first + 1
    yield "from_end", last - messages.index
    yield "words_after", so_far[last] - so_far
    yield "by_opener", voice == voice[first]
    yield "match_after", messages.best_after(messages.match)
    yield "match_sum", np.bincount(messages.discussion, messages.match**2)[messages.discussion]
    yield "pause_before", np.log1p(np.abs(messages.time - messages.beside(messages.time, -1)))
    yield "pause_after", np.log1p(np.abs(messages.time - messages.beside(messages.time, 1)))
    said = [table.utterances[at] for at in table.utterance[messages.start].tolist()]
    yield "reactions", [one.reactions for one in said]
    yield "links", messages.total(table.total(table.of_kind("link")))


def _of_rivals(messages: Messages) -> Columns:
    """Later talk on the same subject overrules earlier."""
    own = messages.candidates
    time, match, fits = messages.time[own], messages.match[own], messages.highest(messages.fits)[own]
    is_later, is_beside = time > time[:, None], messages.discussion[own] == messages.discussion[own, None]
    yield "later_match", (is_later * match).max(axis=1)
    yield "later_elsewhere", ((is_later & ~is_beside) * match).max(axis=1)
    yield "later_fit", (is_later * match * fits).max(axis=1)
    yield "later_fits_here", ((is_later & is_beside) * fits).sum(axis=1)
    yield "later_share", is_later @ match**4 / max((match**4).sum(), 1e-9)
    yield "fit_behind", (match * fits).max() - match * fits
