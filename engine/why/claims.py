"""The reasons that naze claims by itself, and those that a judge chose."""

import re
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.naming import names_object
from engine.search.quotes import Quoter
from engine.search.search import SearchedTalk
from engine.search.table import SentenceTable
from engine.text.conversation import Quote
from engine.why.features import CandidateSentences
from engine.why.grouping import SUPPORT, Group, grouped
from engine.why.labels import label_in
from engine.why.llm_chooser import Ruling
from engine.why.ranker import Ranked, shipped_model

MOST_QUOTES = 4  # for each reason
_OTHER_ROWS, _AGREED, _WIDELY_ANSWERED = 0.5, 1.2, 1.4  # sums of the chances in different discussions
_SEVERAL, _MOST_DISCUSSIONS = 3, 10
_SURE_COUNTER = 0.3
_CAUSE = re.compile("から|ので|せい|ため|原因|理由")
_REBUTTED = re.compile(
    r"(?:それは|[そこ]れ、|のは|説は|[がど]、?(?:実際|実)?は?|^)(?:完全な|ただの)?"
    r"(?:間違い|誤り|誤解|勘違い|デマ|嘘|違い?(?:ます|ました|った|う)|関係(?:ない|なかった|ありません)|そうでは(?:な|あり))"
    r"(?:です|でした|だった|だ|い|かった|ません|よ|ね)*[。!！]*$"
)
_GUESSED = re.compile(r"(?:から|せい|ため|ので)(?:です|でしょう)?(?:か[なも]?\W*|[?？]+)$")


class _Bar(NamedTuple):
    """The least chance of a reason. A runner-up is less often right than a best sentence with the same chance."""

    first: float
    further: float
    beside_best: float = 0.55  # a further reason's, as a share of the best chance


_ALONE_IN_CHAT = _Bar(0.62, 0.7)
_ALONE_IN_DOCUMENT = _Bar(0.5, 0.5)
_AMONG_MANY = _Bar(0.3, 0.38)
_IN_SURVEY = _Bar(0.25, 0.0, 0.2)  # rows seldom name X or Y, and the commonest ground may be a weak one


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
    for row in np.flatnonzero(chances >= SUPPORT * _IN_SURVEY.beside_best * chances.max()).tolist():
        at = sentences[row]
        flags[row] = not (_is_withdrawn(talk.table, at) or (talk.denies_y[at] and talk.table.in_entry[at]))
    return flags


def _is_withdrawn(table: SentenceTable, at: int) -> bool:
    text = table.text(at)
    goes_on = at + 1 < len(table) and table.utterance[at + 1] == table.utterance[at]
    is_rebutted = _REBUTTED.search(text) or (goes_on and _REBUTTED.search(table.text(at + 1)))
    return bool(_GUESSED.search(text) or (is_rebutted and _CAUSE.search(text)))


def _may_be_reason(talk: SearchedTalk, candidates: CandidateSentences) -> Flags:
    """By candidate. A quotation or a log is at most a lead. So is a bot's post, unless only bots speak (a 目安箱)."""
    is_own_claim = names_object(talk) & ~talk.numbers.is_other & ~talk.table.is_quotation & ~talk.table.is_aside
    return np.asarray(is_own_claim[candidates.sentences] & (~candidates.is_bot | candidates.is_bot.all()))


def own_claims(ranked: Ranked, is_claim: Flags, most: int) -> Claims:
    talk, candidates, scores = ranked
    chances = scores.ground * is_claim * _may_be_reason(talk, candidates)
    if chances.max() < _IN_SURVEY.first or not (groups := _earned(ranked, chances, most)):
        return NO_CLAIMS
    members = [candidates.sentences[group.rows] for group in groups]
    counted = np.concatenate(members)
    partners = {at: chance for at, chance in ranked.chances.items() if not talk.numbers.is_other[at]}
    quoter = Quoter(talk, partners, counted.tolist())
    reasons = [
        Reason(label_in(talk, own), group.score, len(own), list(map(quoter.quote, own[:MOST_QUOTES].tolist())))
        for group, own in zip(groups, members, strict=True)
    ]
    return Claims(reasons, members, _against(ranked, counted), quoter.shown)


def _earned(ranked: Ranked, chances: Floats, most: int) -> list[Group]:
    """The groups that clear the bar, that several discussions agree on, or that state the cause in so many words."""
    talk, candidates, _ = ranked
    best_first = np.argsort(-chances, kind="stable")
    best = candidates.sentences[best_first[0]]
    is_survey = bool(talk.table.in_entry[best])
    elsewhere = _by_discussion(candidates, chances, best_first)[1:_MOST_DISCUSSIONS].sum()
    if is_survey and elsewhere >= _OTHER_ROWS:
        bar = _IN_SURVEY
    elif elsewhere >= _WIDELY_ANSWERED:
        bar = _AMONG_MANY
    else:
        bar = _ALONE_IN_CHAT if talk.table.in_chat[best] else _ALONE_IN_DOCUMENT
    doubts = talk.denies_y[candidates.sentences] | (candidates.column("form.asking") > 0)
    floor = np.clip(min(bar.further, _AMONG_MANY.further), bar.beside_best * chances.max(), chances.max())
    alike = shipped_model().alike
    earned: list[Group] = []
    for group in grouped(talk.table, candidates, chances, doubts, floor, alike, by_count=is_survey, most=most):
        agreeing = _by_discussion(candidates, chances, np.array(group.rows))
        is_agreed = not is_survey and len(agreeing) >= _SEVERAL and agreeing.sum() >= _AGREED
        chance = chances.max() if is_survey else chances[group.rows[0]]
        is_stated = chance >= _AMONG_MANY.further and label_in(talk, candidates.sentences[group.rows])
        if is_agreed or is_stated or chance >= (bar.further if earned else bar.first):
            earned.append(group)
    return earned


def _by_discussion(candidates: CandidateSentences, chances: Floats, rows: Ints) -> Floats:
    """The chance of each discussion's first row. Someone who has spoken in an earlier one counts half."""
    rows = rows[np.sort(np.unique(candidates.discussion[rows], return_index=True)[1])]
    weights = np.full(len(rows), 0.5)
    weights[np.unique(candidates.voice[rows], return_index=True)[1]] = 1
    return np.asarray(chances[rows] * weights)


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
        people = sum(not table.utterance_at(at).is_bot for at in own.tolist())
        found.append((Reason(label or label_in(talk, own), 1 / rank, people or 1, quotes), own))
    if found and table.in_entry[np.concatenate([own for _, own in found])].mean() > 0.5:  # a long answer is no entry
        found = sorted(((r._replace(score=r.voices), own) for r, own in found), key=lambda one: -one[0].voices)
    found = found[:most]
    against = [at for at in ruling.against if is_about[at]][:1] if found else []
    return Claims([reason for reason, _ in found], [own for _, own in found], against, shown)
