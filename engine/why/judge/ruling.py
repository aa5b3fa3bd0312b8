"""The judge's numbers as sentences. All else is dropped, so a hidden instruction can at worst pick a wrong quote."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from engine.errors import NazeError
from engine.search.table import SentenceTable
from engine.text.analysis import words_of
from engine.text.negation import denied
from engine.text.secrets import masked
from engine.text.words import spell
from engine.why.judge.excerpt import excerpt_of
from engine.why.judge.prompt import INSTRUCTIONS, case_of

if TYPE_CHECKING:
    from engine.why.judge.client import Judge

LONGEST_LABEL = 42
_SHORTEST_LABEL = 3


class JudgeFailed(NazeError):
    """Its message holds nothing that was sent or received."""


class JudgedGround(NamedTuple):
    sentences: list[int]  # on the table, the clearest first
    label: str  # a part of that one; empty if the judge gave none that can stand


class Ruling(NamedTuple):
    grounds: list[JudgedGround]
    against: list[int]


def ruling_of(
    judge: "Judge", question: str, table: SentenceTable, ranked: Sequence[int], withheld: Collection[str]
) -> Ruling:
    """Raises JudgeFailed."""
    sections, numbered = excerpt_of(table, ranked, withheld)
    if not numbered:
        raise JudgeFailed("None of the text could be sent to the LLM.")
    verdict = judge.verdict(INSTRUCTIONS, case_of(masked(question), sections), len(numbered))
    named = [number for ground in verdict.reasons for number in ground.sentences]
    if verdict.reasons and 2 * sum(1 <= number <= len(numbered) for number in named) <= len(named):
        raise JudgeFailed("The LLM chose sentences that it was not shown.")

    def sentences(numbers: list[int]) -> list[int]:
        shown = (at for number in dict.fromkeys(numbers) if 1 <= number <= len(numbered) for at in numbered[number - 1])
        return [at for at in shown if not table.is_quotation[at]]

    grounds, leading = list[JudgedGround](), set[int]()
    for ground in verdict.reasons:
        # One sentence may give two grounds, but heads only one.
        own = sorted(sentences(ground.sentences), key=leading.__contains__)
        is_repeat = any(set(own) == set(other.sentences) for other in grounds)
        if own and own[0] not in leading and not is_repeat:
            leading.add(own[0])
            grounds.append(JudgedGround(own, _verbatim((ground.label or "").strip(), table.text(own[0]))))
    given = {at for ground in grounds for at in ground.sentences}
    return Ruling(grounds, [at for at in sentences(verdict.against or []) if at not in given])


def _verbatim(label: str, sentence: str) -> str:
    """Of whole words. Cut before a negation, a label would say the opposite of its quote."""
    before, found, _ = sentence.partition(label) if _SHORTEST_LABEL <= len(label) <= LONGEST_LABEL else ("", "", "")
    if not found or re.search("[@`]|://", label):
        return ""
    words = words_of(sentence)
    start, end = (len(spell(words_of(text))) for text in (before + label[:1], before + label))  # as normalised
    edges = [0, *accumulate(len(word.surface) for word in words)]
    if start - 1 not in edges or end not in edges:
        return ""
    cut = edges.index(end)
    return label.strip("、。 ") if denied(words[:cut]) == denied(words)[:cut] else ""
