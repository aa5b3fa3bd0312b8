"""How a sentence relates a cause to the claim. Each word becomes a letter, so that a construction is a pattern."""

import re

import numpy as np

from engine.arrays import Flags
from engine.search.search import SearchedTalk
from engine.search.table import Columns

# X object, Y impression, n another noun, v another predicate, . anything else
# c から ので ため, r 理由 原因, & て で し, b けど が, w たら と ば ても, ! a negative, ? a question
# t は, g が も, h the の of 〜のは, s 思う 言う
_CONSTRUCTIONS = {
    name: re.compile(pattern.replace("[^", "[^\n"))
    for name, pattern in {
        "cause_then_claim": r"c[^bn?]{0,9}Y",  # 項目が多いので申請は面倒
        "state_then_claim": r"&[^bnv]{0,5}Y",  # 項目が多くて面倒
        "claim_then_cause": r"Y[^nvc]{0,4}[hr]t.*[nv]",  # 面倒なのは紙で出すからだ
        "verdict_on_clause": r"h[gt][^nv]{0,4}Y",  # 紙で出すのが面倒
        "ends_on_cause": r"c[^nvXY?]*\n",
        "claim_of_object": r"X[tg.]{0,3}Y",
        "claim_of_other": r"n[tg]\.{0,2}Y",
        "claim_supposed": r"Y[.!]{0,2}w",  # 評価が良くても
        "claim_then_result": r"Y[^nv]{0,3}c[^Y]*[nv]",  # 面倒なので後回しにする
        "claim_asked": r"Y[^nv]{0,6}\?",
        "cause_denied": r"[cr][.&tg]{1,4}!",  # 古いからではない
        "ends_on_denial": r"b[^b]*![^nv]*\n",
        "object_is_topic": r"X[tg]",
    }.items()
}
_JOINS_CAUSE = ("cause_then_claim", "state_then_claim", "claim_then_cause", "verdict_on_clause")
_ONLY_TAKES_BACK = ("claim_supposed", "claim_asked", "ends_on_denial")  # these are no features by themselves
_TAKES_BACK = (*_ONLY_TAKES_BACK, "cause_denied", "claim_of_other")


def syntax(talk: SearchedTalk) -> Columns:
    shapes = _shapes(talk)
    found = {name: _holding(talk, pattern, shapes) for name, pattern in _CONSTRUCTIONS.items()}
    yield from ((name, holds) for name, holds in found.items() if name not in _ONLY_TAKES_BACK)
    yield from ((f"all_{name}", float(found[name] @ talk.x.cover)) for name in ("claim_asked", "claim_of_object"))
    # The network is too small to find this conjunction by itself, and it is the clearest ground there is.
    joins = np.any([found[name] for name in _JOINS_CAUSE], axis=0) & ~np.any(
        [found[name] for name in _TAKES_BACK], axis=0
    )
    covers = talk.idf @ talk.matches.loose / talk.idf.sum()
    stated = joins * np.maximum(covers, talk.y.voiced * talk.x.cover) ** 2
    yield "states_cause", stated
    yield "best_stated", float(stated.max())


def _shapes(talk: SearchedTalk) -> str:
    """A line for each sentence."""
    table = talk.table
    is_node = table.of_kind("de") & table.next_token(table.of_kind("nominalizer"), -1)
    letters = {
        "X": talk.x.token | talk.matches.token[1],
        "Y": talk.y.token | talk.matches.token[0],
        "c": table.of_kind("because", "owing") | is_node,
        "r": table.of_kind("reason"),
        "w": table.of_kind("when") | (table.of_kind("and") & table.next_token(table.of_kind("also"))),
        "&": table.of_kind("and", "de", "besides"),
        "b": table.of_kind("but"),
        "!": table.of_kind("negation"),
        "?": table.of_kind("asking", "doubting"),
        "s": table.of_kind("saying"),
        "t": table.of_kind("topic"),
        "g": table.of_kind("subject", "also"),
        "h": table.of_kind("nominalizer"),
        "n": table.of_kind("noun") & table.of_kind("content"),
        "v": table.of_kind("content"),
    }
    codes = np.select(list(letters.values()), [ord(letter) for letter in letters], ord(".")).astype(np.uint8)
    return np.insert(codes, table.start + table.size, ord("\n")).tobytes().decode()


def _holding(talk: SearchedTalk, pattern: re.Pattern[str], shapes: str) -> Flags:
    table, holds = talk.table, np.zeros(len(talk.table), bool)
    ends = table.start + table.size + table.index
    holds[np.searchsorted(ends, [match.start() for match in pattern.finditer(shapes)])] = True
    return holds
