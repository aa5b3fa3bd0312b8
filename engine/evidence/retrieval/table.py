"""Stretches of talk laid out as arrays over words and sentences, so that questions about them are vectorised."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.evidence.retrieval.traits import BITS, Traits, traits_of
from engine.text.background import background, unit
from engine.text.conversation import Conversation, Utterance
from engine.text.negation import denied
from engine.text.words import Word

_SHORTEST_COPY = 20  # characters; two people may well write the same short sentence


class SentenceTable:
    """`word`, `sentence_of` and `kinds` run over tokens; `utterance` and `stretch` run over sentences."""

    def __init__(self, stretches: Sequence[Conversation]) -> None:
        self.utterances: list[Utterance] = []
        lengths, headings = [], []
        for stretch in stretches:
            said = [u for u in (stretch.heading, *stretch.utterances) if u and u.sentences]
            if said and said[0] is stretch.heading:
                headings.append(len(self.utterances))
            self.utterances += said
            lengths.append(len(said))
        self.sentences = [sentence for utterance in self.utterances for sentence in utterance.sentences]
        self.utterance = _spread([len(utterance.sentences) for utterance in self.utterances])
        self.stretch = _spread(lengths)[self.utterance]
        self.in_heading = np.isin(self.utterance, headings)
        self.index = np.arange(len(self.sentences))
        self.first = np.searchsorted(self.stretch, self.stretch)  # of the sentence's stretch
        self.last = np.searchsorted(self.stretch, self.stretch, side="right") - 1

        tokens = list(chain.from_iterable(sentence.words for sentence in self.sentences))
        numbers: dict[Word, int] = defaultdict(count().__next__)
        self.word = np.fromiter(map(numbers.__getitem__, tokens), np.intp, len(tokens))
        self.words = list(numbers)
        self.size = np.array([len(sentence.words) for sentence in self.sentences], int)
        self.start = np.cumsum(self.size) - self.size
        self.sentence_of = np.repeat(self.index, self.size)
        traits = zip(*map(traits_of, self.words), strict=True) if tokens else [()] * len(Traits._fields)
        kinds, rows, polarities, idfs, weights, *symbols = traits
        self.kinds = np.array(kinds, np.int64)[self.word]
        self.symbols = np.array(symbols, np.int64).T[self.word]
        # These four run over distinct words.
        self.rows, self.polarity = np.array(rows, int), np.array(polarities, float)
        self.idf, self.weight = np.array(idfs, float), np.array(weights, np.float32)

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

    def numbered(self, names: Callable[[Word], Iterable[str]]) -> dict[str, list[int]]:
        """The distinct words under each of their names."""
        table: dict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(self.words):
            for name in names(word):
                table[name].append(number)
        return table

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
        return np.add.reduceat(by_token.astype(float), self.start)

    def highest(self, by_token: Floats | Flags) -> Floats:
        return np.maximum.reduceat(by_token.astype(float), self.start)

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
    def is_quotation(self) -> Flags:
        return np.array([u.is_quoting(sentence) for u in self.utterances for sentence in u.sentences], bool)

    @cached_property
    def time(self) -> Floats:
        """By sentence, for chat; NaN in a document."""
        return np.array([u.time if u.speaker else np.nan for u in self.utterances], float)[self.utterance]

    @cached_property
    def original(self) -> Ints:
        """By sentence: itself, or the earliest one that it copies."""
        seen: dict[object, int] = {}
        found = np.empty(len(self), int)
        voices = self.voice.tolist()
        for at in np.lexsort((self.in_heading, np.nan_to_num(self.time))).tolist():
            start, end, words = self.sentences[at]
            found[at] = seen.setdefault(words if end - start >= _SHORTEST_COPY else (voices[at], words), at)
        return found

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
