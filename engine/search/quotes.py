"""Quotes that can be read alone: a fragment comes with what it continues."""

import re
from collections.abc import Iterable, Mapping

from engine.saliency.mentions import DEMONSTRATIVES
from engine.search.search import SearchedTalk
from engine.text.conversation import Quote, Said
from engine.text.words import MARKS, PARTICLES, Pos

_FEW_WORDS = 12
_LONGEST_PAUSE = 1800  # seconds, between a fragment and what it continues
_LONGEST_PAIR = 200  # characters
_WORTH_PAIRING = 0.25  # a neighbour's chance, against the sentence's own
_MOVES_ON = re.compile("また[、，]|一方|さて|ところで|次[はに]")  # to another subject
POINTERS = DEMONSTRATIVES | {"其の", "此の", "そんな", "そう"}


class Quoter:
    def __init__(
        self, talk: SearchedTalk, chances: Mapping[int, float] | None = None, shown: Iterable[int] = ()
    ) -> None:
        """`chances` are those of giving a ground, by sentence. No quote takes in a neighbour that is `shown`."""
        self._table, self._names_object = talk.table, talk.x.mention
        self._chances = chances or {}
        self.shown = set(shown)

    def quote(self, at: int) -> Quote:
        first, last = sorted((at, self._partner(at)))
        self.shown |= {first, last}
        return Quote(Said(self._table.utterance_at(at), self._table.text(first, last)), self._context(first, last))

    def _partner(self, at: int) -> int:
        """A ground often runs over two sentences. In chat they must be in one message, since a quote has one author."""
        table, chances = self._table, self._chances

        def can_pair(other: int) -> bool:
            if other in self.shown or other not in chances or chances[other] < _WORTH_PAIRING * chances[at]:
                return False
            moves_on = _MOVES_ON.match(table.text(max(at, other)))
            if moves_on and self._names_object[at] != self._names_object[other]:
                return False
            is_together = all(values[other] == values[at] for values in (table.passage, table.is_quotation))
            return is_together and len(table.text(min(at, other), max(at, other))) <= _LONGEST_PAIR

        return max(filter(can_pair, (at - 1, at + 1)), key=chances.__getitem__, default=at)

    def _context(self, first: int, last: int) -> Said | None:
        table = self._table
        earlier = range(max(table.first[first], first - 3), first)
        if not earlier or not self._is_fragment(first, last):
            return None
        # What the same person was just saying matters more than what someone put in between.
        own = [at for at in earlier if table.voice[at] == table.voice[first]]
        before = max([at for at in earlier if self._names_object[at]] or own or earlier)
        is_stale = not table.utterance_at(first).thread and table.time[first] - table.time[before] > _LONGEST_PAUSE
        has_words = any(word.pos not in MARKS for word in table.sentences[before].words)
        return Said(table.utterance_at(before), table.text(before)) if has_words and not is_stale else None

    def _is_fragment(self, first: int, last: int) -> bool:
        words = self._table.sentences[first].words
        if self._names_object[first : last + 1].any():
            return words[0].pos in PARTICLES
        leans_back = words[0].pos in PARTICLES | {Pos.AUXILIARY, Pos.CONJUNCTION} or any(
            word.key in POINTERS for word in words[:4]
        )
        return bool(leans_back or self._table.size[first : last + 1].sum() <= _FEW_WORDS)
