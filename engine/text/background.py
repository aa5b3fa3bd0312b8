"""What naze knows of Japanese before it reads a workspace: how common words are, and what they mean.

Nothing here comes from stored text, so no statistic can leak it.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.text.analysis import ANALYSER_VERSION
from engine.text.words import GRAMMAR, Word

WEIGHTS = WeightsFile("words.npz", ANALYSER_VERSION, features=2)
_COMMON = 1e-3  # share of sentences at which a word counts half towards a meaning


class Background:
    def __init__(self) -> None:
        data = WEIGHTS.read()
        keys = data["keys"].tobytes().decode().split("\n")
        self._sentences = int(data["sentences"])
        self._counts: list[int] = data["counts"].tolist()
        self._rows: list[int] = data["rows"].tolist()
        self._keys, self._namesakes = keys, data["namesakes"]  # by row: the commonest key with that vector
        self._thesaurus: bytes = data["thesaurus"].tobytes() + b"\n"
        self._index = dict(zip(keys, range(len(keys)), strict=True))
        stored = data["vectors"]
        self.vectors: Floats = np.zeros((len(stored) + 1, stored.shape[1]), np.float32)  # row -1: unknown
        known = self.vectors[:-1]  # filled in place, since fresh memory is much of a command's start
        known[:] = stored
        known /= np.sqrt(np.einsum("ij,ij->i", known, known))[:, None]

    def share(self, key: str) -> float:
        """Of ordinary sentences, those that hold the word."""
        at = self._index.get(key)
        return (1 + (0 if at is None else self._counts[at])) / self._sentences

    def idf(self, key: str) -> float:
        return -math.log(self.share(key))

    def row(self, key: str) -> int:
        at = self._index.get(key)
        return -1 if at is None else self._rows[at]

    def weight(self, key: str) -> float:
        """Near 1 for a telling word, and near 0 for one that is everywhere."""
        return _COMMON / (_COMMON + self.share(key))

    def synonyms(self, keys: Sequence[str]) -> list[tuple[str, ...]]:
        """Other names for a word or a compound, each as its keys."""
        member = " ".join(keys)
        found: dict[str, None] = {}
        wanted, end = f"|{member}|".encode(), 0
        while (at := self._thesaurus.find(wanted, end)) >= 0:
            start, end = self._thesaurus.rfind(b"\n", 0, at) + 1, self._thesaurus.index(b"\n", at)
            found |= dict.fromkeys(self._thesaurus[start:end].decode().split("|")[1:-1])
        return [tuple(other.split(" ")) for other in found if other != member]

    def neighbours(self, key: str, most: int, least_likeness: float) -> list[str]:
        """The words whose vectors are nearest, nearest first."""
        likeness = self.vectors[:-1] @ self.vectors[self.row(key)]
        rows = np.flatnonzero((likeness >= least_likeness) & (self._namesakes >= 0))
        nearest = (self._keys[self._namesakes[row]] for row in rows[np.argsort(-likeness[rows], kind="stable")])
        return [other for other in dict.fromkeys(nearest) if other != key][:most]

    def meaning(self, words: Iterable[Word]) -> Floats:
        """A unit vector for a phrase; zero if none of its words is known."""
        keys = [word.key for word in words if word.pos not in GRAMMAR]
        weights = np.array([self.weight(key) for key in keys], np.float32)
        return unit(weights @ self.vectors[[self.row(key) for key in keys]])


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


@loaded_once
def background() -> Background:
    return Background()
