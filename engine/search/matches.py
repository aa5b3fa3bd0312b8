"""Where on a table each of the question's terms occurs: as written, or through a stand-in."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from engine.arrays import Flags, Floats
from engine.search.finder import By
from engine.search.table import SentenceTable
from engine.search.terms import SearchTerm
from engine.store.index.tokens import AnyOf, token
from engine.text.background import background

_SOUND, PARAPHRASE = 0.85, 0.75
_UNRELATED = 0.35  # the likeness of two word vectors that have nothing to do with each other
_WIDE_MARKS = re.compile("[！？（）：，…～\u3000]")  # no pair holds one, and without them most text is normal already


class TermMarks:
    """`exact` and `loose` are terms × sentences."""

    def __init__(self, table: SentenceTable, terms: Sequence[SearchTerm]) -> None:
        self._table = table
        known = background()
        likeness = known.vectors[[known.row(term.key) for term in terms]] @ known.vectors[table.rows].T
        self.exact, self.loose = np.zeros((2, len(terms), len(table)), np.float32)
        self.token = np.zeros((2, len(table.word)), bool)  # of Y, and of X
        for at, term in enumerate(terms):
            spelled, sounded, paraphrased = (
                self.holding(one) for one in (term.spellings, term.sounds, term.paraphrases)
            )
            by_token = np.maximum(spelled, _SOUND * sounded)
            self.exact[at] = table.highest(by_token)
            self.token[int(term.is_object)] |= (by_token > 0) | (paraphrased & (not term.is_object))
            alike = (PARAPHRASE * (likeness[at] - _UNRELATED) / (1 - _UNRELATED)).clip(0)[table.word]
            self.loose[at] = np.maximum(self.exact[at], table.highest(np.maximum(PARAPHRASE * paraphrased, alike)))

    def holding(self, wanted: AnyOf) -> Flags:
        """By token: one of a group's keys, in a sentence that holds them all."""
        table = self._table
        is_single = np.zeros(len(table.words), bool)
        found = np.zeros(len(table.word), bool)
        for group in wanted:
            slots = [table.finder.find(By.TOKEN, token(key)) for key in group]
            if len(slots) == 1:
                is_single[slots[0]] = True
            elif slots and all(slots):
                each = np.array([np.isin(table.word, slot) for slot in slots])
                found |= each.any(axis=0) & np.all([table.highest(one) for one in each], axis=0)[table.sentence_of]
        return np.asarray(found | is_single[table.word])


def bigram_marks(table: SentenceTable, phrases: Sequence[str]) -> Floats:
    """The phrases' character pairs × sentences. They match compounds and names, however MeCab cut them."""
    pairs = sorted({pair for phrase in phrases for pair in _pairs(phrase)})
    texts = [
        table.utterances[at].text[start:end]
        for at, (start, end, _) in zip(table.utterance.tolist(), table.sentences, strict=True)
    ]
    whole = "\n".join(map(_folded, texts))
    points = np.frombuffer(whole.encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
    sentence, codes = np.cumsum(points == ord("\n")), points[:-1] << 21 | points[1:]
    marks = np.zeros((len(pairs), len(table)), np.float32)
    for at, pair in enumerate(pairs):
        marks[at, sentence[:-1][codes == ord(pair[0]) << 21 | ord(pair[1])]] = 1
    return marks


def _pairs(phrase: str) -> list[str]:
    text = _folded(phrase)
    return [text[at : at + 2] for at in range(len(text) - 1) if text[at : at + 2].isalnum()]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", _WIDE_MARKS.sub(" ", text)).casefold()
