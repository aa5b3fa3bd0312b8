"""A job's items as a prompt: fitted, masked and numbered."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.llm import LLMFailed
from engine.text.clipping import clip
from engine.text.secrets import masked

_MOST_TALK = 11_800  # characters, with their numbers and headings; the manual promises under 14,000
_ITEM_COST, _TURN_COST, _SECTION_COST = 7, 12, 60
_LONGEST_HEADING = 30
_MENTION = re.compile(r"@([UWB][A-Z0-9]{2,})")


class Item(NamedTuple):
    """Something to choose, such as a sentence. Sections are shown best first, and their items in order of key."""

    key: int  # the job's own name for it, which comes back in the result
    text: str
    heading: str = ""
    section: Hashable = None  # tells apart sections with the same heading
    author: str = ""  # an id, which is never sent
    turn: Hashable = None  # neighbours in one turn, such as a message, share a line
    note: str = ""  # such as "bot"


class Prompt(NamedTuple):
    text: str
    items: list[Item]  # the first is number 1

    @property
    def size(self) -> int:
        """In bytes, which follow tokens more closely than characters do when Japanese and English mix."""
        return len(self.text.encode(errors="replace"))


def sendable(items: Iterable[Item]) -> list[Item]:
    """The most that one request may ever send of items that come best first. A key counts once."""
    chosen: dict[int, Item] = {}
    paid: set[Hashable] = set()
    room = _MOST_TALK
    for item in items:
        if item.key in chosen:
            continue
        costs = {(item.heading, item.section): _SECTION_COST, (item.section, *_line(item)): _TURN_COST}
        cost = len(item.text) + _ITEM_COST + sum(own for part, own in costs.items() if part not in paid)
        if cost <= room:
            chosen[item.key], room = item, room - cost
            paid |= costs.keys()
        if room < _SECTION_COST:
            break
    return list(chosen.values())


def prompt_of(instructions: str, question: str, items: Sequence[Item], room: int | None) -> Prompt:
    """With the best items that fit in `room` bytes."""
    question, items = masked(question), [item._replace(text=masked(item.text)) for item in items]
    if room is None:
        return _written(instructions, question, items)

    def size(some: Sequence[Item]) -> int:
        return _written(instructions, question, some).size

    # One very long item must not keep out all those after it.
    longest = (room - size([])) // 2
    short = [item for item in items if len(item.text.encode(errors="replace")) <= longest]
    fitting = bisect_right(range(len(short) + 1), room, key=lambda count: size(short[:count])) - 1
    if fitting < (1 if items else 0):
        raise LLMFailed("The LLM's context is too small for naze's prompt. Raise it, and then run `naze doctor`.")
    return _written(instructions, question, short[:fitting])


def _line(item: Item) -> tuple[Hashable, str, str]:
    return item.turn, item.author, item.note


def _written(instructions: str, question: str, items: Sequence[Item]) -> Prompt:
    """The instructions come last, since a server that cuts a prompt keeps its end."""
    people: dict[str, str] = defaultdict(lambda: f"P{len(people) + 1}")
    sections: dict[tuple[str, Hashable], list[Item]] = defaultdict(list)
    for item in items:
        sections[item.heading, item.section].append(item)

    def plain(text: str) -> str:
        return _MENTION.sub(lambda mention: f"@{people[mention[1]]}", " ".join(text.split()))

    asked = f"Question: {plain(question)}" if question else ""
    parts, numbered = [asked] if items else [], list[Item]()
    for (heading, _), own in sections.items():
        lines = [f"## {clip(plain(masked(heading)), _LONGEST_HEADING)}"] if heading else []
        for (_, author, note), turn in groupby(sorted(own, key=lambda item: item.key), _line):
            who = " ".join(filter(None, (author and people[author], note and f"({note})")))
            lines.append(f"{who}:" if who else "-")
            for item in turn:
                numbered.append(item)
                lines[-1] += f" [{len(numbered)}] {plain(item.text)}"
        parts.append("\n".join(lines))
    return Prompt("\n\n".join(filter(None, [*parts, instructions, asked])), numbered)
