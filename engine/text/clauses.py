"""Where the clauses of a sentence end, and what joins each to the next."""

import re
from typing import NamedTuple

from engine.text.predicates import predicates_of
from engine.text.words import GRAMMAR, NOUNS, VERBS, Pos, Words, spell

BECAUSE = frozenset({"から", "ので", "んで", "ため", "し", "せいで", "おかげで"})
BUT = frozenset({"けど", "けれど", "けども", "けれども", "が", "のに", "ものの"})
# What follows a cause that its writer denies: からではない, せいではない, からというわけではない.
_NOT_THE_CAUSE = re.compile(
    r"では|じゃ|[はも](?:な[いくか]|あり)|[^、。]{0,12}(?:わけ|訳)(?:では|じゃ|でも)(?:な|あり)"
)
_BREAKS = frozenset({" ", "…", ".", "→", ":", "!", "?", "。", "/", "―", "—"})


class Clause(NamedTuple):
    start: int  # word offsets; a clause holds its joint
    end: int
    joint: str  # what ends it: から, けど, て, or nothing


def clauses_of(words: Words) -> list[Clause]:
    """A quotation is never cut, and neither is a predicate.

    >>> from engine.text.analysis import words_of
    >>> words = words_of("会場は近いけど、狭いので延期した")
    >>> [(spell(words[start:end]), joint) for start, end, joint in clauses_of(words)]
    [('会場は近いけど', 'けど'), ('、狭いので', 'ので'), ('延期した', '')]
    """
    inside_predicate = {at for p in predicates_of(words) for at in range(p.start, p.end - 1)}
    clauses, start, depth = [], 0, 0
    for at, word in enumerate(words):
        depth += (word.surface in "「『") - (word.surface in "」』" and depth > 0) if word.surface else 0
        joint = _joint(words, at) if not depth and at not in inside_predicate else None
        if joint is not None:
            if any(w.pos not in GRAMMAR for w in words[start : at + 1]):
                clauses.append(Clause(start, at + 1, joint))
            elif clauses:
                clauses[-1] = clauses[-1]._replace(end=at + 1)
            start = at + 1
    return [*clauses, Clause(start, len(words), "")] if any(w.pos not in GRAMMAR for w in words[start:]) else clauses


def _joint(words: Words, at: int) -> str | None:
    """What joins the clause that ends here to the next; None inside a clause. A condition stays with its result."""
    word, before = words[at], words[at - 1] if at else words[at]
    after = words[at + 1] if at + 1 < len(words) else None
    is_after_predicate = before.pos in VERBS | {Pos.ADJECTIVE, Pos.ADJECTIVE_SUFFIX, Pos.AUXILIARY, Pos.FINAL}
    is_cause = word.key == "から" or (word.surface == "で" and before.surface in ("せい", "おかげ"))
    if is_cause and _NOT_THE_CAUSE.match(spell(words[at + 1 :])):
        return None
    if word.pos is Pos.CONJUNCTIVE and word.key not in ("と", "ば", "ながら", "たって"):
        continues = after is not None and (after.pos is Pos.PARTICLE or after.key in ("欲しい", "良い"))
        is_particle = spell(words[max(0, at - 2) : at]) in (
            "とし",
            "につい",
            "によっ",
            "にとっ",
            "に対し",
            "を通し",
            "を通じ",
        )
        return None if word.key == "て" and (continues or is_particle) else word.surface
    if (
        before.pos is Pos.NOMINALIZER
        and word.surface in ("で", "に")
        and not (after and after.key in ("は", "も", "有る"))
    ):
        is_purpose = word.surface == "に" and words[at - 2].pos in VERBS and after is not None and after.pos in NOUNS
        return None if is_purpose else before.surface + word.surface  # 返すのに時間がかかる
    if word.surface == "で" and before.surface in ("せい", "おかげ") and at > 1 and words[at - 2].surface != "の":
        return before.surface + "で"
    if word.key == "為" and is_after_predicate and not (after and after.key in ("に", "の")):
        return "ため"
    if word.surface in ("、", ","):
        is_condition = before.surface in ("たら", "なら", "だら", "に")
        return "" if before.pos is Pos.INTERJECTION or (is_after_predicate and not is_condition) else None
    if word.pos is Pos.SYMBOL and word.key.startswith("w"):  # laughter
        return ""
    is_inside_name = after is not None and before.surface.isascii() and after.surface.isascii()
    return "" if word.pos is Pos.LINK or (word.surface in _BREAKS and not is_inside_name) else None
