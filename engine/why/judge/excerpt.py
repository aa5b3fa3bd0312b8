"""The part of the talk that the judge reads: the best-ranked sentences, with enough around them to be understood."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.search.table import SentenceTable
from engine.text.clipping import clip
from engine.text.conversation import Utterance
from engine.text.secrets import masked
from engine.why.judge.prompt import Section, Turn

_ROOM = 11_800  # characters; with the instructions and the question, a prompt stays under 14,000
_SENTENCE_COST, _TURN_COST, _SECTION_COST = 7, 12, 60
_WITH_NEIGHBOURS = 14  # of the best messages
_NEIGHBOUR_SENTENCES = 2


class Excerpt(NamedTuple):
    sections: list[Section]
    numbered: list[list[int]]  # for each sentence sent: its place on the table, and those of rows in the same words


def messages_in_excerpt(table: SentenceTable, ranked: Sequence[int]) -> list[Utterance]:
    return list({int(table.utterance[at]): table.utterance_at(at) for at in _fitting(table, ranked)[0]}.values())


def excerpt_of(table: SentenceTable, ranked: Sequence[int], withheld: Collection[str]) -> Excerpt:
    """`ranked` are sentences, best first."""
    chosen, copies = _fitting(table, ranked)
    by_section: dict[object, list[int]] = defaultdict(list)
    for at in chosen:
        if table.utterance_at(at).document not in withheld:
            by_section[_section(table, at)].append(at)
    parts = [sorted(own) for own in by_section.values()]
    sections = [Section(_heading(table, own[0]), list(_turns(table, own, copies))) for own in parts]
    return Excerpt(sections, [copies.get(at, [at]) for own in parts for at in own])


def _fitting(table: SentenceTable, ranked: Sequence[int]) -> tuple[list[int], dict[int, list[int]]]:
    """The sentences that fit, and for each row among them the rows in the same words."""
    equal: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at in ranked:
        if table.in_entry[at]:
            equal[_heading(table, at), table.text(at)].append(at)
    copies = {own[0]: own for own in equal.values()}
    return _chosen(table, [at for at in ranked if at in copies or not table.in_entry[at]]), copies


def _chosen(table: SentenceTable, ranked: list[int]) -> list[int]:
    chosen: dict[int, None] = {}
    paid: set[object] = set()
    room, messages = _ROOM, set()
    for best in ranked:
        messages.add(int(table.utterance[best]))
        for at in (best, *_around(table, best, is_among_best=len(messages) <= _WITH_NEIGHBOURS)):
            costs = {("turn", int(table.utterance[at])): _TURN_COST, _section(table, at): _SECTION_COST}
            cost = len(table.text(at)) + _SENTENCE_COST + sum(own for key, own in costs.items() if key not in paid)
            if at not in chosen and cost <= room:
                chosen[at], room = None, room - cost
                paid |= costs.keys()
        if room < _SECTION_COST:
            break
    return list(chosen)


def _around(table: SentenceTable, at: int, *, is_among_best: bool) -> Iterator[int]:
    """How its thread began, and its neighbours. A row stands alone."""
    if table.in_entry[at]:
        return
    first, last = int(table.first[at]), int(table.last[at])
    if table.in_chat[at] and table.in_heading[first]:
        yield from (own for own in (first, first + 1) if own <= last and table.in_heading[own])
    reach = _NEIGHBOUR_SENTENCES if is_among_best else 0
    near = np.arange(max(first, at - max(1, reach)), min(last, at + reach) + 1)
    is_near = (table.discussion[near] == table.discussion[at]) & (table.in_chat[near] | ~table.in_heading[near])
    yield from near[is_near].tolist()


def _section(table: SentenceTable, at: int) -> object:
    return _heading(table, at) if table.in_entry[at] else int(table.discussion[at])


def _heading(table: SentenceTable, at: int) -> str:
    origin = table.utterance_at(at).origin
    if origin.channel:
        return clip(f"{'A thread' if table.in_heading[table.first[at]] else 'Talk'} in #{origin.name}", 24)
    return clip(f"{'Answers' if table.in_entry[at] else 'A document'}: {masked(origin.title)}", 30)


def _turns(table: SentenceTable, sentences: list[int], copies: dict[int, list[int]]) -> Iterator[Turn]:
    def turn(at: int) -> tuple[int, int, bool, int]:
        unit = table.utterance if table.in_chat[at] else table.stretch
        return int(unit[at]), int(table.voice[at]), bool(table.is_quotation[at]), len(copies.get(at, [at]))

    for (_, _, is_quotation, times), group in groupby(sentences, turn):
        own = list(group)
        utterance = table.utterance_at(own[0])
        note = "quoting" if is_quotation else "bot" if utterance.is_bot else f"×{times}" if times > 1 else ""
        yield Turn(utterance.speaker, list(map(table.text, own)), note)
