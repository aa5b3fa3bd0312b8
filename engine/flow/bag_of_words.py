"""A conversation's utterances as bags of words and as vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.text.background import background
from engine.text.conversation import Utterance
from engine.text.terms import STOP_WORDS
from engine.text.words import CONTENT, NOUNS

_OTHER_THAN_NOUNS = 0.4


@dataclass(frozen=True)
class BagsOfWords:
    """Each content word of each utterance once, in order of speech."""

    keys: list[str]
    utterance: Ints
    key: Ints
    weight: Floats  # by key: how much it tells about the subject
    meanings: Floats  # by utterance: its words' vectors, summed by weight


def bags_of(utterances: Sequence[Utterance], ignored: frozenset[str]) -> BagsOfWords:
    numbers: dict[str, int] = {}
    is_noun: dict[str, bool] = {}
    where: list[int] = []
    which: list[int] = []
    for index, utterance in enumerate(utterances):
        said = {
            word.key: word.pos for sentence in utterance.sentences for word in sentence.words if word.pos in CONTENT
        }
        for key, pos in said.items():
            if key not in STOP_WORDS and key not in ignored:
                is_noun.setdefault(key, pos in NOUNS)
                where.append(index)
                which.append(numbers.setdefault(key, len(numbers)))
    words = background()
    weight = np.array([words.weight(key) * (1 if is_noun[key] else _OTHER_THAN_NOUNS) for key in numbers], np.float32)
    vectors = words.vectors[[words.row(key) for key in numbers]] * weight[:, None]
    utterance_of, key_of = np.array(where, int), np.array(which, int)
    meanings = np.zeros((len(utterances), vectors.shape[1]), np.float32)
    speaking, starts = np.unique(utterance_of, return_index=True)
    if len(speaking):
        meanings[speaking] = np.add.reduceat(vectors[key_of], starts)
    return BagsOfWords(list(numbers), utterance_of, key_of, weight, meanings)
