"""The paper's pipeline from end to end, with its six rankings (section 6.2)."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.evidence.method import Method
from engine.evidence.paper.association import association, dep, evid, support
from engine.evidence.paper.similar import similar_objects
from engine.evidence.paper.targets import Freq, aggregate_targets, background_freq, freq, individual_targets
from engine.evidence.paper.triples import Triple, statements_in
from engine.evidence.question import Question
from engine.evidence.reading import Library, Reading, read_up

_BETA = {Method.EVEN: 1.0, Method.DEP_PLUS: 2.0, Method.SUP_PLUS: 0.5}
_SIMILAR_MATCHES = 100  # the paper reads the top 100 results


class Found(NamedTuple):
    label: str
    score: float
    sentences: list[int]  # on the sheet, best first


def rank_by_paper(library: Library, question: Question, reading: Reading, method: Method) -> list[Found]:
    targets = _targets(library, question, reading)
    sheet, with_y = reading.sheet, set(_with_impression(reading))
    places: dict[Triple, list[int]] = defaultdict(list)
    labels: dict[Triple, str] = {}
    for at in np.flatnonzero(reading.counted & reading.quotable).tolist():
        asked = (reading.x.token | reading.y.token)[sheet.start[at] :][: sheet.size[at]]
        for triple, label, start, end in statements_in(sheet.sentences[at].words):
            restates = asked[start] and asked[start + 1 : end].any()
            if triple.target in targets and not restates:
                places[triple].append(at)
                if at in with_y:
                    labels.setdefault(triple, label)
    if not labels:
        return []
    quoted = [[at for at in dict.fromkeys(places[triple]) if at in with_y] for triple in labels]
    voices = np.array([len(set(sheet.voice[sentences].tolist())) for sentences in quoted], float)
    scores = voices if method is Method.FREQ else _scores(reading, [places[triple] for triple in labels], method)
    closeness = sheet.around(reading.y.voiced, 1, 1) + reading.y.voiced + reading.x.cover
    found = [
        Found(label, float(score), sorted(sentences, key=lambda at: -closeness[at]))
        for label, score, sentences in zip(labels.values(), scores, quoted, strict=True)
    ]
    return sorted(found, key=lambda reason: (-round(reason.score, 9), -closeness[reason.sentences[0]], reason.label))


def _with_impression(reading: Reading) -> list[int]:
    """The sentences of D_{o,i}."""
    return [int(at) for at in np.flatnonzero(reading.counted & reading.passage_has_y[reading.x.passage])]


def _freq(reading: Reading) -> Freq:
    return freq(reading.sheet.sentences[at].words for at in _with_impression(reading))


def _targets(library: Library, question: Question, reading: Reading) -> set[str]:
    own = _freq(reading)
    others = (read_up(library, question._replace(object=name), _SIMILAR_MATCHES) for name in similar_objects(reading))
    similar = [found for other in others if other and (found := _freq(other))]
    return {*aggregate_targets(own, similar), *individual_targets(own, similar or [background_freq(own)])}


def _scores(reading: Reading, places: list[list[int]], method: Method) -> Floats:
    pairs = {(reading.x.passage[at], number) for number, sentences in enumerate(places) for at in sentences}
    rows, columns = zip(*pairs, strict=True)
    holds = csr_array((np.ones(len(pairs)), (rows, columns)), (len(reading.passage_has_y), len(places)))
    deps = dep(holds, reading.passage_has_y, reading.passage_weights)
    if method is Method.DEP:
        return deps
    supports = support(association(holds, reading.passage_has_y), deps)
    return supports if method is Method.SUP else evid(deps, supports, _BETA[method])
