"""What people praise in an object and what they complain of, with like remarks grouped and their people counted."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.impressions.llm_chooser import chosen_by
from engine.impressions.polarity import SIDES, named_chances, naming, side_features, verdicts_of
from engine.impressions.remarks import Remark, Remarks, gather
from engine.llm import with_fallback
from engine.search.library import Library
from engine.search.matching import ObjectMatches
from engine.search.question import Question
from engine.search.table import SentenceTable
from engine.search.terms import subject_of
from engine.text.conversation import Conversation, Quote, Said, Utterance
from engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from engine.llm.client import LLM

# The least chance of a listed remark: one that says 便利 of the object, any other in chat, and any other in writing.
_PLAIN, _SPOKEN, _WRITTEN = 0.1, 0.14, 0.4
_ALIKE = 0.8  # the likeness in meaning of two remarks that make the same point
_MOST_GROUPS, _FEWEST_QUOTES = 4, 3  # a side
_Group = list[Remark]  # the best first


class Opinion(NamedTuple):
    label: str  # a verdict, like 面倒 or 画面が見にくい; empty if the quote has no plain one
    voices: int
    is_praise: bool
    quote: Quote
    further: tuple[Quote, ...] = ()  # of the same group, where its side has few groups


class Impressions(NamedTuple):
    opinions: list[Opinion]  # the most voiced first
    came_up: bool
    praising: int = 0  # people, those in groups that are not listed included
    complaining: int = 0
    is_judged: bool = False
    judge_fault: str = ""


def choose(remarks: Remarks | None, llm: "LLM | None" = None, withheld: Collection[str] = ()) -> Impressions:
    if not remarks:
        return Impressions([], False)
    table = remarks.table
    sides, is_judged, fault = with_fallback(llm, lambda llm: chosen_by(llm, remarks, withheld), lambda: _sides(remarks))
    opinions = _listed(table, sides, remarks.quote)
    praising, complaining = (_voices(table, [remark for group in groups for remark in group]) for groups in sides)
    return Impressions(opinions, remarks.came_up or bool(opinions), praising, complaining, is_judged, fault)


def impressions_of(library: Library, name: str, llm: "LLM | None" = None) -> Impressions:
    """Both steps."""
    return choose(gather(library, name), llm)


def opinions_in(table: SentenceTable, x: ObjectMatches) -> list[Opinion]:
    """Only the plain verdicts, which a why-question can be made of."""
    has_verdict = np.zeros(len(table), bool)
    has_verdict[[at for at in np.flatnonzero(naming(table, x)).tolist() if verdicts_of(table, x, at)]] = True
    if not has_verdict.any():
        return []
    chances = named_chances(table, side_features(table, x, has_verdict), has_verdict)
    sides = [[group for group in groups if group[0].label] for groups in _grouped(table, x, chances)]
    listed = _listed(table, sides, lambda at: Quote(Said(table.utterance_at(at), table.text(at))))
    return [opinion._replace(further=()) for opinion in listed]


def voiced_question(messages: Sequence[Utterance], names: Sequence[str], vocabulary: Vocabulary) -> Question | None:
    """The why-question that these messages invite about one of the named things, if they pass a verdict on it."""
    table = SentenceTable([Conversation(tuple(messages))])
    for name in names if len(table) else ():
        for opinion in opinions_in(table, ObjectMatches(table, subject_of(name, vocabulary))):
            return Question(name, opinion.label)
    return None


def _sides(remarks: Remarks) -> list[list[_Group]]:
    """Only an LLM can tell whether talk that does not name the object is about it."""
    return list(_grouped(remarks.table, remarks.talk.x, remarks.chances)) if remarks.came_up else [[], []]


def _grouped(table: SentenceTable, x: ObjectMatches, chances: Floats) -> Iterator[list[_Group]]:
    """For each side. Remarks go together by their verdict and its near-synonyms, or else by their meaning."""
    meanings = table.meanings(table.of_kind("content") & ~x.token)
    for own in _remarks(table, x, chances):
        groups: dict[object, _Group] = defaultdict(list)
        for remark, kind in sorted(own, key=lambda found: not found[0].label):
            if not remark.label and groups:
                likeness = meanings[[group[0].sentence for group in groups.values()]] @ meanings[remark.sentence]
                kind = list(groups)[likeness.argmax()] if likeness.max() >= _ALIKE else kind
            groups[kind].append(remark)
        yield [_under_commonest_label(group) for group in groups.values()]


def _remarks(table: SentenceTable, x: ObjectMatches, chances: Floats) -> list[list[tuple[Remark, object]]]:
    """For each side, the likeliest first, each with its kind of verdict. A message gives one."""
    found: list[list[tuple[Remark, object]]] = [[] for _ in SIDES]
    best, is_naming, taken = chances.max(axis=0), naming(table, x), set[int]()
    for at in np.argsort(-best, kind="stable")[: int((best >= _PLAIN).sum())].tolist():
        row, is_likely = int(chances[:, at].argmax()), best[at] >= (_SPOKEN if table.in_chat[at] else _WRITTEN)
        verdicts = verdicts_of(table, x, at) if is_naming[at] else []
        verdict = next((one for one in verdicts if one.side * SIDES[row] >= (1 if is_likely else 2)), None)
        if (verdict or (is_likely and not verdicts)) and table.utterance[at] not in taken:
            taken |= {int(table.utterance[at])} if table.in_chat[at] else set()
            found[row].append((Remark(at, best[at], verdict.label if verdict else ""), verdict.kind if verdict else at))
    return found


def _under_commonest_label(group: _Group) -> _Group:
    labels = [remark.label for remark in group if remark.label]
    commonest = max(labels, key=labels.count, default="")
    return sorted(group, key=lambda remark: remark.label != commonest)


def _listed(table: SentenceTable, sides: Sequence[list[_Group]], quote: Callable[[int], Quote]) -> list[Opinion]:
    def expected_voices(group: _Group) -> float:
        return sum({table.voice[remark.sentence]: remark.chance for remark in reversed(group)}.values())

    weighed = []
    for side, groups in zip(SIDES, sides, strict=True):
        best = sorted(groups, key=expected_voices, reverse=True)[:_MOST_GROUPS]
        room = _FEWEST_QUOTES - len(best)
        for group in best:
            first, *others = _distinct(table, group)
            others.sort(key=lambda remark: table.voice[remark.sentence] == table.voice[first.sentence])
            further = tuple(quote(remark.sentence) for remark in others[: max(0, room)])
            room -= len(further)
            opinion = Opinion(first.label, _voices(table, group), side > 0, quote(first.sentence), further)
            weighed.append((opinion, expected_voices(group)))
    return [opinion for opinion, _ in sorted(weighed, key=lambda own: (-own[0].voices, -own[1]))]


def _distinct(table: SentenceTable, group: _Group) -> _Group:
    """Without the rows of a survey that repeat an earlier one."""
    firsts: dict[object, Remark] = {}
    for remark in group:
        firsts.setdefault(table.text(remark.sentence) if table.in_entry[remark.sentence] else remark, remark)
    return list(firsts.values())


def _voices(table: SentenceTable, remarks: Sequence[Remark]) -> int:
    return len({int(table.voice[remark.sentence]) for remark in remarks})
