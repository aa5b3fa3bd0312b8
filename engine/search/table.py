"""Stretches of talk laid out as arrays over words and sentences, so that questions about them are vectorised."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.discussions.segmentation import discussions_in
from engine.search.word_features import BITS, TRAITS, WordFinder, traits_of
from engine.text.background import background, unit
from engine.text.conversation import Conversation, Utterance
from engine.text.negation import denied
from engine.text.words import Word

_SHORTEST_COPY = 20  # characters; two people may well write the same short sentence
_LONGEST_ANSWER = 80  # and a survey's respondents the same short answer
ENTRY_LINES = 3  # a match is read with this many lines on each side, so a shorter stretch is a whole document

Columns = Iterator[tuple[str, Floats | Ints | Flags | float]]
"""Each column has a value for every sentence of the table, or one value for the whole question."""


class SentenceTable:
    """`word`, `sentence_of` and `kinds` run over tokens; `utterance` and `stretch` run over sentences."""

    def __init__(self, stretches: Sequence[Conversation]) -> None:
        self.stretches = stretches
        self.utterances: list[Utterance] = []
        lengths, headings, openings = [], [], []
        for stretch in stretches:
            said = [u for u in (stretch.heading, *stretch.utterances) if u and u.sentences]
            if said and said[0] is stretch.heading:
                headings.append(len(self.utterances))
            is_chat = bool(said) and bool(said[-1].ts)
            for discussion in [own.utterances for own in discussions_in(said)] if is_chat else filter(None, [said]):
                openings.append(len(self.utterances))
                self.utterances += discussion
            lengths.append(len(said))
        self.sentences = [sentence for utterance in self.utterances for sentence in utterance.sentences]
        self.utterance = _spread([len(utterance.sentences) for utterance in self.utterances])
        self.stretch = _spread(lengths)[self.utterance]
        self.in_heading = np.isin(self.utterance, headings)
        self.in_chat = np.array([bool(utterance.ts) for utterance in self.utterances], bool)[self.utterance]
        self.is_reply = np.array([bool(utterance.thread) for utterance in self.utterances], bool)[self.utterance]
        self.utterance_start = np.searchsorted(self.utterance, np.arange(len(self.utterances)))
        self.discussion_start = self.utterance_start[openings]  # a thread, a run of a timeline, or part of a document
        self.discussion = np.searchsorted(openings, self.utterance, side="right") - 1
        self.index = np.arange(len(self.sentences))
        self.first = np.searchsorted(self.stretch, self.stretch)  # of the sentence's stretch
        self.last = np.searchsorted(self.stretch, self.stretch, side="right") - 1

        tokens = list(chain.from_iterable(sentence.words for sentence in self.sentences))
        numbers: dict[Word, int] = defaultdict(count().__next__)
        self.word = np.fromiter(map(numbers.__getitem__, tokens), np.intp, len(tokens))
        self.words = list(numbers)
        self.finder = WordFinder(self.words)
        self.size = np.array([len(sentence.words) for sentence in self.sentences], int)
        self.start = np.cumsum(self.size) - self.size
        self.sentence_of = np.repeat(self.index, self.size)
        traits = np.frombuffer(b"".join(map(traits_of, self.words)), TRAITS)
        self.kinds = traits["kinds"][self.word]
        self.symbols = np.column_stack([traits["masked"], traits["own"]]).take(self.word, axis=0)
        # These four run over distinct words.
        self.rows, self.polarity = traits["row"], traits["polarity"]
        self.idf, self.weight = traits["idf"], traits["weight"]

    def __len__(self) -> int:
        return len(self.sentences)

    def utterance_at(self, sentence: int) -> Utterance:
        return self.utterances[int(self.utterance[sentence])].credited(self.sentences[sentence])

    def text(self, first: int, last: int | None = None) -> str:
        """A sentence, or a run of them, verbatim. A run may cross the lines of a document."""
        last = first if last is None else last
        whole = "".join(u.text for u in self.utterances[self.utterance[first] : self.utterance[last] + 1])
        return whole[
            self.sentences[first].start : len(whole) - len(self.utterance_at(last).text) + self.sentences[last].end
        ]

    def of_kind(self, *kinds: str) -> Flags:
        flags: Flags = self.kinds & sum(BITS[kind] for kind in kinds) != 0
        return flags

    def runs(self, slots: Sequence[list[int]], among: Ints) -> Ints:
        """The places where the tokens `among` hold one word of each slot in a row: a row of tokens a place."""
        if not slots or not all(slots):
            return np.empty((0, max(1, len(slots))), int)
        holds = np.zeros((len(slots), len(self.words)), bool)
        for row, slot in zip(holds, slots, strict=True):
            row[slot] = True
        starts = np.flatnonzero(holds[0][self.word[among[: len(among) - len(slots) + 1]]])
        tokens = among[starts[:, None] + np.arange(len(slots))]
        fits = holds[np.arange(len(slots)), self.word[tokens]].all(axis=1)
        return np.asarray(tokens[fits & (self.sentence_of[tokens[:, 0]] == self.sentence_of[tokens[:, -1]])])

    def total(self, by_token: Floats | Flags) -> Floats:
        if by_token.dtype == bool:  # most are sparse
            return np.bincount(self.sentence_of[np.flatnonzero(by_token)], minlength=len(self)).astype(float)
        return np.add.reduceat(by_token, self.start, dtype=float)

    def highest(self, by_token: Floats | Flags) -> Floats:
        if by_token.dtype == bool:
            return np.minimum(self.total(by_token), 1)
        return np.maximum.reduceat(by_token, self.start).astype(float)

    def around(self, values: Floats | Flags, before: int, after: int) -> Floats:
        """Sum over the neighbouring sentences of the same stretch, the sentence itself included."""
        sums = np.concatenate([[0.0], np.cumsum(values, dtype=float)])
        low, high = np.maximum(self.index - before, self.first), np.minimum(self.index + after, self.last)
        return np.asarray(np.round(sums[high + 1] - sums[low], 6))

    def shifted(self, values: Floats | Flags, by: int) -> Floats:
        """The value `by` sentences on, or 0 outside the stretch."""
        other = self.index + by
        return np.where((other >= self.first) & (other <= self.last), values[np.clip(other, 0, len(self) - 1)], 0.0)

    def in_utterance(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.utterance, values).astype(float)[self.utterance]

    def by_discussion(self, values: Floats) -> Floats:
        """The highest in each discussion, along the last axis."""
        return np.maximum.reduceat(values, self.discussion_start, axis=-1)

    def previous(self, flags: Flags) -> Ints:
        """The nearest flagged sentence at or before each, in its stretch; −1 if none."""
        nearest = np.maximum.accumulate(np.where(flags, self.index, -1))
        return np.where(nearest >= self.first, nearest, -1)

    def following(self, flags: Flags) -> Ints:
        nearest = np.minimum.accumulate(np.where(flags, self.index, len(self))[::-1])[::-1]
        return np.where(nearest <= self.last, nearest, -1)

    def next_token(self, flags: Flags, by: int = 1) -> Flags:
        """Whether the token `by` places on, in the same sentence, is flagged."""
        shifted: Flags = np.roll(flags, -by) & (np.roll(self.sentence_of, -by) == self.sentence_of)
        return shifted

    @cached_property
    def denied(self) -> Flags:
        """By token: a negation follows within its phrase, as for 便利 in 便利ではない."""
        flags = np.zeros(len(self.word), bool)
        for at in np.unique(self.sentence_of[self.of_kind("negation")]).tolist():
            flags[self.start[at] :][: self.size[at]] = denied(self.sentences[at].words)
        return flags

    @cached_property
    def noun_ends(self) -> Flags:
        """By token: the last word of a run of nouns, which stands for one term."""
        noun = self.of_kind("noun") & self.of_kind("content")
        return noun & ~self.next_token(noun)

    @cached_property
    def key_number(self) -> Ints:
        """By distinct word: a number that its spellings share."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(word.key, len(numbers)) for word in self.words], int)

    @cached_property
    def voice(self) -> Ints:
        """By sentence: who said it, or which document. All bots are one voice."""
        numbers: dict[str, int] = {}
        spoken = (utterance.credited(sentence) for utterance in self.utterances for sentence in utterance.sentences)
        return np.array([numbers.setdefault("" if u.is_bot else u.voice, len(numbers)) for u in spoken], int)

    @cached_property
    def passage(self) -> Ints:
        """By sentence: what a quote may run through. That is one voice's part of a message, or of a document."""
        unit = np.where(self.in_chat, self.utterance, -1 - self.stretch)
        return np.cumsum(np.diff([unit, self.voice], prepend=0).any(axis=0))

    @cached_property
    def is_aside(self) -> Flags:
        """By sentence: in a code block, or a file's title."""
        return np.array([aside for utterance in self.utterances for aside in utterance.asides], bool)

    @cached_property
    def is_quotation(self) -> Flags:
        """By sentence: not its poster's own claim. Of a message that has only asides, the first stands for it."""
        quoting = np.array([u.is_quoting(sentence) for u in self.utterances for sentence in u.sentences], bool)
        stands_in = (self.in_utterance(~self.is_aside) == 0) & (self.index == self.utterance_start[self.utterance])
        return np.asarray((quoting | self.is_aside) & ~stands_in)

    @cached_property
    def time(self) -> Floats:
        """By sentence, for chat; NaN in a document."""
        return np.array([u.time if u.speaker else np.nan for u in self.utterances], float)[self.utterance]

    @cached_property
    def in_entry(self) -> Flags:
        """By sentence: in a table's row or a short document, which is one person's answer or review."""
        in_body = ~self.in_heading
        lines = np.bincount(self.stretch[self.utterance_start], in_body[self.utterance_start])
        is_short = (lines <= ENTRY_LINES) & (np.bincount(self.stretch, in_body) <= 2 * ENTRY_LINES)
        flags: Flags = (is_short[self.stretch] | self._in_row) & in_body & ~self.in_chat
        return flags

    @cached_property
    def is_original(self) -> Flags:
        """By sentence: no earlier one is the same. Equal rows are different people, unlike copied articles."""
        seen: set[object] = set()
        found = np.zeros(len(self), bool)
        voices, is_entry, in_row = self.voice.tolist(), self.in_entry.tolist(), self._in_row.tolist()
        numbers, bounds = self.word.tobytes(), (np.append(self.start, len(self.word)) * self.word.itemsize).tolist()
        # A thread's parent may be in a stretch of the timeline too, and belongs with its replies.
        for at in np.lexsort((self.in_heading != self.in_chat, np.nan_to_num(self.time), self.is_quotation)).tolist():
            (start, end, _), words = self.sentences[at], numbers[bounds[at] : bounds[at + 1]]
            may_recur = in_row[at] or end - start < (_LONGEST_ANSWER if is_entry[at] else _SHORTEST_COPY)
            found[at] = (key := (voices[at], words) if may_recur else words) not in seen
            seen.add(key)
        return found

    @cached_property
    def is_quotable(self) -> Flags:
        """By sentence: no copy, and not a title, which is not part of its document's text."""
        return np.asarray(self.is_original & (self.in_chat | ~self.in_heading))

    @cached_property
    def _in_row(self) -> Flags:
        return np.array([utterance.origin.is_row for utterance in self.utterances], bool)[self.utterance]

    def meanings(self, counted: Flags) -> Floats:
        """A unit vector for each sentence, from its counted tokens."""
        tokens = np.flatnonzero(counted & (self.rows >= 0)[self.word])
        words, vectors = self.word[tokens], background().vectors
        weights = csr_array(
            (self.weight[words], (self.sentence_of[tokens], self.rows[words])), (len(self), len(vectors))
        )
        return unit(weights @ vectors)


def _spread(counts: list[int]) -> Ints:
    return np.repeat(np.arange(len(counts)), np.array(counts, int))
