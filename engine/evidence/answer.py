"""Answer why X is Y: the one call that both front ends make."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.evidence.explicit import settled
from engine.evidence.opinions import Opinion, opinions_in
from engine.evidence.paper.association import association
from engine.evidence.paper.methods import rank_by_paper
from engine.evidence.paper.names import Method
from engine.evidence.question.parse import Question
from engine.evidence.ranking.candidates import Candidates, candidates_of
from engine.evidence.ranking.kinds import kind_chances, kind_inputs
from engine.evidence.ranking.model import has_grounds, likeness_inputs, shipped_model, shortlisted, with_wording
from engine.evidence.reasons.grouping import Group, grouped
from engine.evidence.reasons.labels import Token, label_of
from engine.evidence.reasons.quotes import Quote, mentions_of, quote_of
from engine.evidence.retrieval.marked import Library, MarkedTalk, read_up
from engine.text.sentiment import synonym_groups, tones

SHOWN = 5
_MOST_QUOTES = 10
_SURE_COUNTER = 0.3
_WEAKEST_LINK = 0.3
_SAME_PASSAGE = 8  # sentences apart


class Reason(NamedTuple):
    label: str
    score: float
    voices: int  # people, or documents
    quotes: list[Quote]


class Link(NamedTuple):
    """The paper's EA between two reasons, by their places in the list."""

    start: int
    end: int
    strength: float


@dataclass(frozen=True)
class Answer:
    question: Question
    reasons: list[Reason] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    counter: Quote | None = None
    talk: list[Quote] = field(default_factory=list)  # with no reasons: where X came up, if it did
    opinions: list[Opinion] = field(default_factory=list)  # and what is said of it instead
    unavailable: list[str] = field(default_factory=list)


def answer(library: Library, question: Question, method: Method | None = None, most: int = SHOWN) -> Answer:
    found = Answer(question)
    if talk := read_up(library, question):
        found = _by_paper(library, found, talk, method, most) if method else _by_model(found, talk, most)
        if not found.reasons:
            others = [o for o in opinions_in(talk.table, talk.x) if o.label not in question.impression]
            found = replace(found, talk=mentions_of(talk), opinions=others)
    return replace(found, unavailable=list(library.unavailable))


def warm_up() -> None:
    """Load the dictionary and the weights, so that the first question is as quick as the rest."""
    synonym_groups()
    tones()
    shipped_model()


def _by_paper(library: Library, found: Answer, talk: MarkedTalk, method: Method, most: int) -> Answer:
    reasons = []
    for label, score, sentences in rank_by_paper(library, found.question, talk, method)[:most]:
        best_by_voice = {int(talk.table.voice[at]): at for at in reversed(sentences)}.values()
        quotes = [quote_of(talk, at, at) for at in sentences if at in best_by_voice]
        reasons.append(Reason(label, score, len(quotes), quotes[:_MOST_QUOTES]))
    return replace(found, reasons=reasons)


def _by_model(found: Answer, talk: MarkedTalk, most: int) -> Answer:
    model, table = shipped_model(), talk.table
    candidates = with_wording(candidates_of(talk, kind_chances(kind_inputs(table), model.kinds)), model.wording)
    if not len(candidates.sentences):
        return found
    shortlist, _ = shortlisted(candidates, model.first)
    chances = model.second.probabilities(shortlist.names, shortlist.features)
    chances, is_plain = settled(talk, shortlist, chances)
    is_answered = is_plain or has_grounds(shortlist, chances, model.gate)
    groups = grouped(talk, shortlist, chances, likeness_inputs(shortlist) @ model.alike) if is_answered else []
    labelled: dict[str, Group] = {}
    for group in groups:
        if len(labelled) < most:
            labelled.setdefault(_label(talk, group), group)
    reasons = [
        Reason(
            label,
            group.score,
            len(group.passages),
            [quote_of(talk, p.first, p.last) for p in group.passages[:_MOST_QUOTES]],
        )
        for label, group in labelled.items()
    ]
    quoted = np.array([passage.sentence for group in groups for passage in group.passages], int)
    return replace(
        found,
        reasons=reasons,
        links=_links(talk, list(labelled.values())),
        counter=_counter(talk, candidates, quoted),
    )


def _label(talk: MarkedTalk, group: Group) -> str:
    table, (best, *others) = talk.table, (passage.sentence for passage in group.passages)
    start = table.start[best]
    tokens = map(Token, table.sentences[best].words, talk.x.token[start:], talk.y.token[start:])
    shared = frozenset(word.key for at in others for word in table.sentences[at].words)
    return label_of(list(tokens), float(np.sign(talk.impression.polarity)), shared)


def _links(talk: MarkedTalk, groups: list[Group]) -> list[Link]:
    """Section 5.1: of the passages that give one reason, the share that also give another. Each keeps its strongest."""
    places = sorted((passage.sentence, column) for column, group in enumerate(groups) for passage in group.passages)
    if len(groups) < 2:
        return []
    sentences, columns = np.array(places).T
    rows = np.cumsum(np.append(0, (np.diff(sentences) > _SAME_PASSAGE) | (np.diff(talk.table.stretch[sentences]) != 0)))
    holds = np.zeros((rows[-1] + 1, len(groups)))
    holds[rows, columns] = 1
    shares = association(csr_array(holds), np.ones(len(holds), bool)).toarray()
    return [
        Link(start, int(row.argmax()), float(row.max()))
        for start, row in enumerate(shares)
        if row.max() >= _WEAKEST_LINK
    ]


def _counter(talk: MarkedTalk, candidates: Candidates, quoted: Ints) -> Quote | None:
    table = talk.table
    is_apart = ~np.isin(candidates.utterance, table.utterance[quoted]) & (talk.x.passage[candidates.sentences] >= 0)
    is_supposed = table.highest(table.of_kind("when", "asking")) > 0  # 「車がないと不便」 does not speak against cars
    rows = np.flatnonzero(is_apart & ~is_supposed[candidates.sentences])
    chances = shipped_model().counter.probabilities(candidates.names, candidates.features[rows])
    if chances.max(initial=0) < _SURE_COUNTER:
        return None
    at = int(candidates.sentences[rows[chances.argmax()]])
    return quote_of(talk, at, at)
