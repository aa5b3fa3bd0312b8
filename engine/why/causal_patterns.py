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
        "claim_and_then_cause": r"Y[^b]*[nv][^nv]{0,4}c",
        "verdict_on_clause": r"h[gt][^nv]{0,4}Y",  # 紙で出すのが面倒
        "gives_reason": r"r[tg][^?]*[nv]",
        "ends_on_cause": r"c[^nvXY?]*\n",
        "claim_of_object": r"X[tg.]{0,3}Y",
        "claim_of_other": r"n[tg]\.{0,2}Y",
        "claim_supposed": r"Y[.!]{0,2}w",  # 評価が良くても
        "claim_conceded": r"Y[^nv]{0,4}b",  # 便利だけど
        "claim_then_result": r"Y[^nv]{0,3}c[^Y]*[nv]",  # 面倒なので後回しにする
        "claim_asked": r"Y[^nv]{0,6}\?",
        "cause_denied": r"[cr][.&tg]{1,4}!",  # 古いからではない
        "view_rebutted": r"s[^v]{0,6}b",  # 〜と思っていたが, 〜と言う人もいるが
        "ends_on_denial": r"b[^b]*![^nv]*\n",
        "object_is_topic": r"X[tg]",
    }.items()
}
_OTHER_CLAIM = re.compile(r"c[^bn?\n]{0,9}[XY][tg][^nc\n]{0,3}E|[XY][tg]\.{0,2}E\.{0,2}[hr]t")  # E is another verdict
_JOINS_CAUSE = ("cause_then_claim", "state_then_claim", "claim_then_cause", "verdict_on_clause")
_TAKES_BACK = ("claim_supposed", "claim_asked", "cause_denied", "claim_of_other", "ends_on_denial")


def syntax(talk: SearchedTalk) -> Columns:
    table, shapes = talk.table, _shapes(talk, {})
    found = {}
    for name, pattern in _CONSTRUCTIONS.items():
        found[name] = holds = _holding(talk, pattern, shapes)
        yield name, holds
        if name in ("claim_asked", "claim_of_object", "claim_of_other"):
            yield f"all_{name}", float(holds @ talk.x.cover)
            yield f"after_{name}", table.around(holds, 3, 0) - holds
        elif name in ("ends_on_denial", "cause_denied"):
            yield f"next_{name}", table.shifted(holds, 1)
    # The network is too small to find this conjunction by itself, and it is the clearest ground there is.
    joins = np.any([found[name] for name in _JOINS_CAUSE], axis=0) & ~np.any(
        [found[name] for name in _TAKES_BACK], axis=0
    )
    covers = talk.idf @ talk.matches.loose / talk.idf.sum()
    stated = joins * np.maximum(covers, talk.y.voiced * talk.x.cover) ** 2
    yield "states_cause", stated
    yield "best_stated", float(stated.max())


def explains_another_claim(talk: SearchedTalk) -> Flags:
    """By sentence. 紙で出すから経費精算は面倒 says why it is 面倒, and not why it closes on the 25th."""
    table = talk.table
    if talk.impression.is_listed:
        return np.zeros(len(table), bool)
    is_verdict = (table.polarity[table.word] != 0) & ~talk.x.token & ~talk.y.token & ~talk.matches.token.any(axis=0)
    explains = _holding(talk, _OTHER_CLAIM, _shapes(talk, {"E": is_verdict}))
    return np.asarray(explains & (table.in_utterance(talk.y.voiced) == 0))


def _shapes(talk: SearchedTalk, further: dict[str, Flags]) -> str:
    """A line for each sentence."""
    table = talk.table
    is_node = table.of_kind("de") & table.next_token(table.of_kind("nominalizer"), -1)
    letters = further | {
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
