"""What a sentence does in a team's talk: it asks, proposes, decides, reports a result, and so on.

One linear model reads its wording, and above all its ending, where Japanese says this.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.models import WeightsFile, clear_on_reload, loaded_once
from engine.models.trees import sigmoid
from engine.text.analysis import ANALYSER_VERSION, Sentence
from engine.text.background import background, unit
from engine.text.conversation import Utterance
from engine.text.words import CONTENT, LATIN, MARKS, NOUNS, Pos, Word

WEIGHTS = WeightsFile("acts.npz", ANALYSER_VERSION, features=1)
BUCKETS = 32_749
_THINGS = LATIN | {Pos.PROPER, Pos.PERSON, Pos.NUMBER, Pos.LINK, Pos.MENTION}
_ENDING = 7  # words
_AT_ONCE = 1000  # sentences, whose inputs take about 15 MB


class Act(IntEnum):
    QUESTION = 0  # raises what a discussion is about
    PROPOSAL = 1
    DECISION = 2
    TODO = 3  # takes on a task, or assigns one
    DONE = 4  # reports a result
    NEWS = 5
    PLEASANTRY = 6
    PRAISE = 7  # or support
    COMPLAINT = 8  # or objection


def sentence_acts(sentences: Sequence[Sentence]) -> Floats:
    """Sentences × acts: the chance of each."""
    if len(sentences) > _AT_ONCE:
        return np.vstack([sentence_acts(sentences[at : at + _AT_ONCE]) for at in range(0, len(sentences), _AT_ONCE)])
    (wording, rest), weights = act_inputs(sentences), _weights()
    return sigmoid(wording @ weights[:BUCKETS] + rest @ weights[BUCKETS:])


def message_acts(messages: Sequence[Utterance]) -> Floats:
    """Messages × acts. A message does what any sentence does, but is a pleasantry only if all are.

    Every message must hold a sentence.
    """
    chances = sentence_acts([sentence for message in messages for sentence in message.sentences])
    starts = np.cumsum([0, *(len(message.sentences) for message in messages)])[:-1]
    acts = np.maximum.reduceat(chances, starts)
    acts[:, Act.PLEASANTRY] = np.minimum.reduceat(chances[:, Act.PLEASANTRY], starts)
    return acts


def act_inputs(sentences: Sequence[Sentence]) -> tuple[csr_array, Floats]:
    """Hashed n-grams; and the meanings of the whole sentence and of its ending, with its length."""
    sizes = np.array([len(sentence.words) for sentence in sentences], int)
    ends, rows = np.cumsum(sizes), np.repeat(np.arange(len(sizes)), sizes)
    traits = np.frombuffer(b"".join([_traits(word) for one in sentences for word in one.words]), np.int64)
    own, shape, is_word, vector = traits.reshape(-1, 4).T
    before, earlier, shape_after = np.roll(own, 1), np.roll(shape, 2), np.roll(shape, -1)
    before[ends - sizes], earlier[ends - sizes], shape_after[ends - 1] = 1, 1, 2
    words_so_far = np.cumsum(is_word)
    late = (1 - (words_so_far[ends - 1][rows] - words_so_far) / _ENDING).clip(0)
    spread, pairs = (sizes[rows] + 4.0) ** -0.5, before * 31 + own * 17
    grams = (
        (own, 2 * spread),
        (pairs, spread),
        (shape * 7 + shape_after * 19, spread),
        (own * 3 + 1, 0.5 * late),
        (pairs * 5 + 2, 0.5 * late),
        (earlier * 13 + np.roll(shape, 1) * 29 + shape * 11, 0.4 * late),
    )
    buckets, values = (np.column_stack(parts).ravel() for parts in zip(*grams, strict=True))
    wording = csr_array((values, buckets % BUCKETS, np.append(0, ends) * len(grams)), (len(sizes), BUCKETS))
    vectors, known = background().vectors, vector >= 0
    meanings = (
        unit(csr_array((weights[known], (rows[known], vector[known])), (len(sizes), len(vectors))) @ vectors)
        for weights in (spread.astype(np.float32), (late**2).astype(np.float32))
    )
    return wording, np.column_stack([*meanings, 0.5 * np.log(sizes), np.full(len(sizes), 3.0)])


@lru_cache(maxsize=1 << 16)
def _traits(word: Word) -> bytes:
    """Its hash unless it names a thing, its hash if it is grammar, whether it is a word, and its vector's row."""
    row = background().row(word.key) if word.pos in CONTENT - _THINGS or word.pos is Pos.ADVERB else -1
    is_named = word.pos in _THINGS or (word.pos in NOUNS and row < 0)
    own = word.pos if is_named else f"{word.key} {word.form[:2] if word.pos is Pos.AUXILIARY else ''}"
    shape = word.pos if word.pos in CONTENT else own
    return np.array([crc32(own.encode()), crc32(shape.encode()), word.pos not in MARKS, row], np.int64).tobytes()


clear_on_reload(_traits.cache_clear)


@loaded_once
def _weights() -> Floats:
    return np.asarray(WEIGHTS.read()["weights"], np.float32)
