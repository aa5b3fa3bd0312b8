"""The reasons that naze claims by itself, and those that a judge chose."""

import re
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Ints
from engine.search.naming import names_object
from engine.search.quotes import Quoter
from engine.search.table import SentenceTable
from engine.text.conversation import Quote
from engine.why.grouping import LEAST_SHARE, grouped
from engine.why.labels import label_in
from engine.why.llm_chooser import Ruling
from engine.why.ranker import Medium, Ranked, gate_inputs, medium_of, shipped_model

MOST_QUOTES = 4  # for each reason
_FEWEST_EXPECTED = 0.45  # grounds; the gates are set on large stores, and would pass one doubtful sentence
_SURE_COUNTER = 0.3
_CAUSE = re.compile("から|せい|ため|原因|理由")
_REBUTTED = re.compile(
    r"(?:それは|[そこ]れ、|のは|説は|[がど]、?(?:実際|実)?は?|^)(?:完全な|ただの)?"
    r"(?:間違い|誤り|誤解|勘違い|デマ|嘘|違い?(?:ます|ました|った|う)|関係(?:ない|なかった|ありません)|そうでは(?:な|あり))"
    r"(?:です|でした|だった|だ|い|かった|ません|よ|ね)*[。!！]*$"
)
_GUESSED = re.compile(r"(?:から|せい|ため|ので)(?:です|でしょう)?(?:か|かな)?[?？]+$")


class Reason(NamedTuple):
    label: str  # empty where no clause of the quote reads as an answer
    score: float
    voices: int  # people, or documents
    quotes: list[Quote]


class Claims(NamedTuple):
    reasons: list[Reason]
    sentences: list[Ints]  # by reason, one for each voice
    against: list[int]  # the sentence that speaks against them, if one surely does
    shown: set[int]  # every sentence that is counted or quoted


NO_CLAIMS = Claims([], [], [], set())


def claimable(ranked: Ranked) -> Flags:
    """By candidate: no guess, rebutted cause or row that says the opposite. One too weak to matter is not read."""
    talk, sentences, chances = ranked.talk, ranked.candidates.sentences, ranked.scores.ground
    flags = np.ones(len(sentences), bool)
    for row in np.flatnonzero(chances >= LEAST_SHARE * chances.max()).tolist():
        at = sentences[row]
        flags[row] = not (_is_withdrawn(talk.table, at) or (talk.denies_y[at] and talk.table.in_entry[at]))
    return flags


def _is_withdrawn(table: SentenceTable, at: int) -> bool:
    text = table.text(at)
    goes_on = at + 1 < len(table) and table.utterance[at + 1] == table.utterance[at]
    is_rebutted = _REBUTTED.search(text) or (goes_on and _REBUTTED.search(table.text(at + 1)))
    return bool(_GUESSED.search(text) or (is_rebutted and _CAUSE.search(text)))


def own_claims(ranked: Ranked, is_claim: Flags, most: int) -> Claims:
    """None unless the best is likely to be right. A quotation is not its poster's claim, so at most a lead."""
    (talk, candidates, scores), model = ranked, shipped_model()
    is_about = (names_object(talk) & ~talk.numbers.is_other)[candidates.sentences]
    chances = scores.ground * is_claim * is_about * ~talk.table.is_quotation[candidates.sentences]
    medium = medium_of(candidates, int(chances.argmax()))
    if chances.sum() < _FEWEST_EXPECTED or gate_inputs(chances) @ model.gates[medium] <= 0:
        return NO_CLAIMS
    doubts = talk.denies_y[candidates.sentences] | (candidates.column("form.asking") > 0)
    floor, by_count = model.floors[medium], medium is Medium.ENTRY
    groups = grouped(talk.table, candidates, chances, doubts, floor, model.alike, by_count=by_count, most=most)
    members = [candidates.sentences[group.rows] for group in groups]
    counted = np.concatenate(members)
    partners = {at: chance for at, chance in ranked.chances.items() if not talk.numbers.is_other[at]}
    quoter = Quoter(talk, partners, counted.tolist())
    reasons = [
        Reason(label_in(talk, own), group.score, len(own), list(map(quoter.quote, own[:MOST_QUOTES].tolist())))
        for group, own in zip(groups, members, strict=True)
    ]
    return Claims(reasons, members, _against(ranked, counted), quoter.shown)


def _against(ranked: Ranked, quoted: Ints) -> list[int]:
    talk, candidates, scores = ranked
    is_apart = ~np.isin(candidates.utterance, talk.table.utterance[quoted]) & talk.counted[candidates.sentences]
    is_apart &= ~talk.numbers.is_other[candidates.sentences]
    chances = scores.counter * (is_apart & ~candidates.is_bot & (scores.counter > scores.own))
    return [int(candidates.sentences[chances.argmax()])] if chances.max() >= _SURE_COUNTER else []


def judged_claims(ranked: Ranked, ruling: Ruling, most: int) -> Claims:
    """In the judge's order; but rows are ranked by their count, which a model keeps badly."""
    talk, table, found, shown = ranked.talk, ranked.talk.table, [], set[int]()
    is_about = talk.numbers.is_named & ~talk.numbers.is_other
    for rank, (chosen, its_label) in enumerate(ruling.grounds, 1):
        if not (sentences := [at for at in chosen if is_about[at]]):
            continue
        label = its_label if is_about[chosen[0]] else ""  # it is a part of the first
        own = np.array(sentences)[np.sort(np.unique(table.voice[sentences], return_index=True)[1])]
        quoter = Quoter(talk, dict.fromkeys(sentences, 1.0), own.tolist())
        quotes = list(map(quoter.quote, own[:MOST_QUOTES].tolist()))
        shown |= quoter.shown
        found.append((Reason(label or label_in(talk, own), 1 / rank, len(own), quotes), own))
    if found and table.in_entry[np.concatenate([own for _, own in found])].mean() > 0.5:  # a long answer is no entry
        found = sorted(((r._replace(score=r.voices), own) for r, own in found), key=lambda one: -one[0].voices)
    found = found[:most]
    against = [at for at in ruling.against if is_about[at]][:1] if found else []
    return Claims([reason for reason, _ in found], [own for _, own in found], against, shown)
