"""Utterances made ready for the store without touching it, so that other processes can do the work."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.memo import Memo
from engine.store.index.tokens import tokens_of
from engine.text.analysis import Sentence
from engine.text.words import Word


class UtteranceRow(NamedTuple):
    position: int
    text: str
    sentences: tuple[Sentence, ...]
    thread: int = 0
    speaker: str = ""
    is_bot: bool = False
    edited: int = 0
    forwards: str = ""
    app_name: str = ""
    spoken_at: float | None = None  # in a transcript
    links: str = ""
    attached: int = 0


class Packed(NamedTuple):
    """The blobs of `lexicon.py` end to end, with each word as −1 − its place in `words`."""

    words: list[str]  # each with tabs between its fields, since strings pass between processes far quicker
    numbers: NDArray[np.int32]
    ends: list[int]  # of each row's blob
    columns: Sequence[tuple[object, ...]]  # a row's fields, without its sentences
    tokens: list[str]


def _spelled(word: Word) -> tuple[str, str]:
    """Its fields, none of which can hold a tab, and its tokens."""
    return "\t".join(word), " ".join(tokens_of.__wrapped__(word))


_SPELLED = Memo(_spelled)


def pack(rows: Iterable[UtteranceRow]) -> Packed:
    rows = list(rows)
    sentences = [sentence for row in rows for sentence in row.sentences]
    said = list(chain.from_iterable(sentence.words for sentence in sentences))
    # By identity, which is quicker than hashing. The analyser seldom makes one word twice, and that does no harm.
    identities = np.fromiter(map(id, said), np.intp, len(said))
    distinct, places = np.unique(identities, return_inverse=True)
    firsts = np.full(len(distinct), len(said))
    np.minimum.at(firsts, places, np.arange(len(said)))
    words, places = [_SPELLED[said[at]] for at in np.sort(firsts).tolist()], firsts.argsort().argsort()[places]
    heads = np.array([n for start, end, own in sentences for n in (start, end, len(own))], int).reshape(-1, 3)
    word_bounds = np.append(0, heads[:, 2].cumsum())
    numbers = np.insert(-1 - places, word_bounds[:-1].repeat(3), heads.ravel())
    row_bounds = np.cumsum([0, *(len(row.sentences) for row in rows)])
    tokens = np.array([own for _, own in words], object)
    is_indexed = (tokens != "")[places]
    indexed, token_bounds = tokens[places[is_indexed]].tolist(), np.append(0, is_indexed.cumsum())[word_bounds]
    return Packed(
        [fields for fields, _ in words],
        numbers.astype(np.int32),
        (word_bounds[row_bounds] + 3 * row_bounds)[1:].tolist(),
        [(row.position, row.text, *row[3:]) for row in rows],
        [" ".join(indexed[start:end]) for start, end in pairwise(token_bounds[row_bounds].tolist())],
    )
