"""The paper's pipeline from end to end, with its six rankings (section 6.2)."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import SearchedTalk, search
from engine.why.paper.association import association, dep, evid, support
from engine.why.paper.names import Method
from engine.why.paper.similar import similar_objects
from engine.why.paper.targets import Freq, aggregate_targets, background_freq, freq, individual_targets
from engine.why.paper.triples import Triple, statements_in

_BETA = {Method.EVEN: 1.0, Method.DEP_PLUS: 2.0, Method.SUP_PLUS: 0.5}
_SIMILAR_MATCHES = 100  # the paper reads the top 100 results


class PaperReason(NamedTuple):
    label: str
    score: float
    sentences: list[int]  # on the table, best first


def rank_by_paper(library: Library, question: Question, talk: SearchedTalk, method: Method) -> list[PaperReason]:
    targets = _targets(library, question, talk)
    table, with_y = talk.table, set(_with_impression(talk))
    places: dict[Triple, list[int]] = defaultdict(list)
    labels: dict[Triple, str] = {}
    for at in np.flatnonzero(talk.counted & table.is_quotable).tolist():
        asked = (talk.x.token | talk.y.token)[table.start[at] :][: table.size[at]]
        for triple, label, start, end in statements_in(table.sentences[at].words):
            restates = asked[start] and asked[start + 1 : end].any()
            if triple.target in targets and not restates:
                places[triple].append(at)
                if at in with_y:
                    labels.setdefault(triple, label)
    if not labels:
        return []
    quoted = [[at for at in dict.fromkeys(places[triple]) if at in with_y] for triple in labels]
    voices = np.array([len(set(table.voice[sentences].tolist())) for sentences in quoted], float)
    scores = voices if method is Method.FREQ else _scores(talk, [places[triple] for triple in labels], method)
    closeness = table.around(talk.y.voiced, 1, 1) + talk.y.voiced + talk.x.cover
    found = [
        PaperReason(label, float(score), sorted(sentences, key=lambda at: -closeness[at]))
        for label, score, sentences in zip(labels.values(), scores, quoted, strict=True)
    ]
    return sorted(found, key=lambda reason: (-round(reason.score, 9), -closeness[reason.sentences[0]], reason.label))


def _with_impression(talk: SearchedTalk) -> list[int]:
    """The sentences of D_{o,i}."""
    return [int(at) for at in np.flatnonzero(talk.counted & talk.passage_has_y[talk.x.passage])]


def _freq(talk: SearchedTalk) -> Freq:
    return freq(talk.table.sentences[at].words for at in _with_impression(talk))


def _targets(library: Library, question: Question, talk: SearchedTalk) -> set[str]:
    own = _freq(talk)
    others = (
        search(library, question._replace(object=name), mentions=_SIMILAR_MATCHES) for name in similar_objects(talk)
    )
    similar = [found for other in others if other and (found := _freq(other))]
    return {*aggregate_targets(own, similar), *individual_targets(own, similar or [background_freq(own)])}


def _scores(talk: SearchedTalk, places: list[list[int]], method: Method) -> Floats:
    pairs = {(talk.x.passage[at], number) for number, sentences in enumerate(places) for at in sentences}
    rows, columns = zip(*pairs, strict=True)
    holds = csr_array((np.ones(len(pairs)), (rows, columns)), (len(talk.passage_has_y), len(places)))
    deps = dep(holds, talk.passage_has_y, talk.passage_weights)
    if method is Method.DEP:
        return deps
    supports = support(association(holds, talk.passage_has_y), deps)
    return supports if method is Method.SUP else evid(deps, supports, _BETA[method])
