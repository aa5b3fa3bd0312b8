"""Quotes that can be read alone: a fragment comes with what it continues."""

from typing import NamedTuple

import numpy as np

from engine.evidence.retrieval.marked import MarkedTalk
from engine.saliency.mentions import DEMONSTRATIVES
from engine.text.words import MARKS, PARTICLES, Pos
from engine.topics.quoting import Said

_FEW_WORDS = 12
_LONGEST_PAUSE = 1800  # seconds, between a fragment and what it continues
_SHOWN_MENTIONS = 3
_CAME_UP = 0.55  # how fully the talk must cover the object
_POINTERS = DEMONSTRATIVES | {"其の", "此の", "そんな", "そう"}


class Quote(NamedTuple):
    said: Said
    context: Said | None = None


def quote_of(talk: MarkedTalk, first: int, last: int) -> Quote:
    table = talk.table
    said = Said(table.utterance_at(first), table.text(first, last))
    before = first - 1
    if not _is_fragment(talk, first, last) or before < table.first[first]:
        return Quote(said)
    # What the same person was just saying matters more than what someone put in between.
    own = [at for at in range(max(table.first[first], first - 3), first) if table.voice[at] == table.voice[first]]
    naming = [at for at in range(max(table.first[first], first - 3), first) if talk.x.mention[at]]
    before = max(naming or own or [before])
    is_stale = not said.utterance.thread and table.time[first] - table.time[before] > _LONGEST_PAUSE
    has_words = any(word.pos not in MARKS for word in table.sentences[before].words)
    return Quote(said, Said(table.utterance_at(before), table.text(before)) if has_words and not is_stale else None)


def _is_fragment(talk: MarkedTalk, first: int, last: int) -> bool:
    words = talk.table.sentences[first].words
    leans_back = words[0].pos in PARTICLES | {Pos.AUXILIARY} or any(word.key in _POINTERS for word in words[:4])
    if talk.x.mention[first : last + 1].any():
        return words[0].pos in PARTICLES
    return leans_back or words[0].pos is Pos.CONJUNCTION or talk.table.size[first : last + 1].sum() <= _FEW_WORDS


def mentions_of(talk: MarkedTalk) -> list[Quote]:
    """Where the object came up: a sentence from each of the stretches that say most about it."""
    table, x = talk.table, talk.x
    is_titled = x.under_heading & (table.shifted(table.in_heading, -1) > 0)  # a title cannot be quoted
    places = np.flatnonzero((x.mention | is_titled) & talk.quotable & (x.cover >= max(_CAME_UP, 0.75 * x.best)))
    merit = (
        table.around(x.said * x.cover, 10, 10) ** 0.5 + 2 * x.said + 2 * talk.y.voiced + np.minimum(table.size, 15) / 10
    )
    merit += 4 * np.nan_to_num(talk.y.aspect)
    best: dict[int, int] = {}
    for at in places[np.argsort(-merit[places], kind="stable")].tolist():
        best.setdefault(int(table.stretch[at]), at)
    return [Quote(Said(table.utterance_at(at), table.text(at))) for at in list(best.values())[:_SHOWN_MENTIONS]]
