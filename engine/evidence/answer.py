"""Answer why X is Y: the one call that both front ends make."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Ints
from engine.evidence.explicit import settled
from engine.evidence.features.kinds import kind_chances, kind_inputs
from engine.evidence.features.table import Candidates, candidates_of
from engine.evidence.grouping import Group, grouped
from engine.evidence.labels import Token, label_of
from engine.evidence.method import Method
from engine.evidence.opinions import Opinion, opinions_in
from engine.evidence.paper.association import association
from engine.evidence.paper.methods import rank_by_paper
from engine.evidence.question import Question
from engine.evidence.quotes import Quote, mentions_of, quote_of
from engine.evidence.ranking import has_grounds, likeness_inputs, shipped_model, shortlisted, with_wording
from engine.evidence.reading import Library, Reading, read_up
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
    if reading := read_up(library, question):
        found = _by_paper(library, found, reading, method, most) if method else _by_model(found, reading, most)
        if not found.reasons:
            others = [o for o in opinions_in(reading.sheet, reading.x) if o.label not in question.impression]
            found = replace(found, talk=mentions_of(reading), opinions=others)
    return replace(found, unavailable=list(library.unavailable))


def warm_up() -> None:
    """Load the dictionary and the weights, so that the first question is as quick as the rest."""
    synonym_groups()
    tones()
    shipped_model()


def _by_paper(library: Library, found: Answer, reading: Reading, method: Method, most: int) -> Answer:
    reasons = []
    for label, score, sentences in rank_by_paper(library, found.question, reading, method)[:most]:
        best_by_voice = {int(reading.sheet.voice[at]): at for at in reversed(sentences)}.values()
        quotes = [quote_of(reading, at, at) for at in sentences if at in best_by_voice]
        reasons.append(Reason(label, score, len(quotes), quotes[:_MOST_QUOTES]))
    return replace(found, reasons=reasons)


def _by_model(found: Answer, reading: Reading, most: int) -> Answer:
    model, sheet = shipped_model(), reading.sheet
    candidates = with_wording(candidates_of(reading, kind_chances(kind_inputs(sheet), model.kinds)), model.wording)
    if not len(candidates.sentences):
        return found
    shortlist, _ = shortlisted(candidates, model.first)
    chances = model.second.probabilities(shortlist.names, shortlist.features)
    chances, is_plain = settled(reading, shortlist, chances)
    is_answered = is_plain or has_grounds(shortlist, chances, model.gate)
    groups = grouped(reading, shortlist, chances, likeness_inputs(shortlist) @ model.alike) if is_answered else []
    labelled: dict[str, Group] = {}
    for group in groups:
        if len(labelled) < most:
            labelled.setdefault(_label(reading, group), group)
    reasons = [
        Reason(
            label,
            group.score,
            len(group.passages),
            [quote_of(reading, p.first, p.last) for p in group.passages[:_MOST_QUOTES]],
        )
        for label, group in labelled.items()
    ]
    quoted = np.array([passage.sentence for group in groups for passage in group.passages], int)
    return replace(
        found,
        reasons=reasons,
        links=_links(reading, list(labelled.values())),
        counter=_counter(reading, candidates, quoted),
    )


def _label(reading: Reading, group: Group) -> str:
    sheet, (best, *others) = reading.sheet, (passage.sentence for passage in group.passages)
    start = sheet.start[best]
    tokens = map(Token, sheet.sentences[best].words, reading.x.token[start:], reading.y.token[start:])
    shared = frozenset(word.key for at in others for word in sheet.sentences[at].words)
    return label_of(list(tokens), float(np.sign(reading.impression.polarity)), shared)


def _links(reading: Reading, groups: list[Group]) -> list[Link]:
    """Section 5.1: of the passages that give one reason, the share that also give another. Each keeps its strongest."""
    places = sorted((passage.sentence, column) for column, group in enumerate(groups) for passage in group.passages)
    if len(groups) < 2:
        return []
    sentences, columns = np.array(places).T
    rows = np.cumsum(
        np.append(0, (np.diff(sentences) > _SAME_PASSAGE) | (np.diff(reading.sheet.stretch[sentences]) != 0))
    )
    holds = np.zeros((rows[-1] + 1, len(groups)))
    holds[rows, columns] = 1
    shares = association(csr_array(holds), np.ones(len(holds), bool)).toarray()
    return [
        Link(start, int(row.argmax()), float(row.max()))
        for start, row in enumerate(shares)
        if row.max() >= _WEAKEST_LINK
    ]


def _counter(reading: Reading, candidates: Candidates, quoted: Ints) -> Quote | None:
    sheet = reading.sheet
    is_apart = ~np.isin(candidates.utterance, sheet.utterance[quoted]) & (reading.x.passage[candidates.sentences] >= 0)
    is_supposed = sheet.highest(sheet.of_kind("when", "asking")) > 0  # 「車がないと不便」 does not speak against cars
    rows = np.flatnonzero(is_apart & ~is_supposed[candidates.sentences])
    chances = shipped_model().counter.probabilities(candidates.names, candidates.features[rows])
    if chances.max(initial=0) < _SURE_COUNTER:
        return None
    at = int(candidates.sentences[rows[chances.argmax()]])
    return quote_of(reading, at, at)
