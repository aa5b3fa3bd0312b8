"""How rare a word is in a team's own talk. 議論 and AI may be everywhere there, and then name nothing."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Self

from engine.discussions.segmentation import discussions_in
from engine.text.conversation import Utterance
from engine.text.words import NOUNS

_PRIOR = 5  # discussions without the word, so that a young channel calls nothing common


class Rarity:
    def __init__(self, discussions: Iterable[Iterable[Utterance]] = ()) -> None:
        named = [_nouns_in(messages) for messages in discussions]
        self.total = len(named)
        self._counts = Counter(key for keys in named for key in keys)

    @classmethod
    def in_channels(cls, talks: Iterable[list[Utterance]]) -> Self:
        return cls(discussion.utterances for talk in talks for discussion in discussions_in(talk))

    def share(self, key: str) -> float:
        """Of the discussions, those that hold it, beside the one in hand."""
        return max(0, self._counts[key] - 1) / (self.total + _PRIOR)

    def idf(self, key: str) -> float:
        return math.log((self.total + _PRIOR) / (self._counts[key] + 1))


def _nouns_in(messages: Iterable[Utterance]) -> set[str]:
    return {word.key for message in messages for s in message.sentences for word in s.words if word.pos in NOUNS}
