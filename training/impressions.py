"""Fit which sentences praise an object, and which complain of it."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Flags, Floats
from engine.impressions.opinions import impressions_of
from engine.impressions.polarity import (
    SIDES,
    WEIGHTS,
    Columns,
    Regression,
    naming,
    side_features,
    squashed,
    with_stances,
)
from engine.impressions.remarks import talk_about
from engine.impressions.stances import stance_inputs
from engine.impressions.talk_features import Surroundings
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import SearchedTalk, search
from engine.search.table import SentenceTable
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.analysis import Sentence, analyse
from evaluation.data import WORKSPACES, excerpt
from evaluation.tasks.impressions import marks_of
from training.boosting import fit_sparse, save
from training.cross_validation import as_unseen, folder_in
from training.data import LABELS, SEED, Record, read_records
from training.probes import sides_probe
from training.why.questions import CORPUS

CREDIT = "model-labelled sentences of the public Slack logs of dd2030, Haskell-jp and vim-jp, and of the corpora."
_SIDES = ("praise", "complaint")
_SOURCES = (*WORKSPACES, CORPUS)
_READ = 400  # mentions, as the labellers of single sentences were shown
_FAR, _FAR_SHARE = 1.6, 0.125  # below that nearness, only this share of the sentences that are no opinion is kept
_NEAR = 2.0  # from that nearness, a sentence that is not labelled is taken to be no opinion at all
_WORDING_STRENGTH, _STRENGTH = 0.5, 0.004
_SENTENCE_WEIGHT = 0.3  # of opinions.jsonl, which has no replies


class SideExample(NamedTuple):
    """The labelled sentences about one object, for one side."""

    source: str
    side: int
    sentences: list[Sentence]
    columns: Columns
    own: int  # how many of the first columns need no surroundings
    truth: Flags
    weights: Floats
    is_naming: Flags
    is_near: Flags


class Stances:
    """Fits the model of wording. A sentence is an opinion if it is one of any object."""

    def __init__(self, examples: list[SideExample]) -> None:
        sources = {sentence: example.source for example in examples for sentence in example.sentences}
        sided = {(e.side, sentence) for e in examples for sentence in compress(e.sentences, e.truth)}
        near = {sentence for e in examples for sentence in compress(e.sentences, e.is_near | e.truth)}
        for line in (LABELS / "fictional-acts.tsv").read_text(encoding="utf-8").splitlines():
            acts, text = line.split("\t")
            if len(found := analyse(text)) == 1:
                sources[found[0]] = "fictional"
                near.add(found[0])
                sided |= {(side, found[0]) for side, name in zip(SIDES, _SIDES, strict=True) if name in acts}
        self._rows, self._source = {sentence: at for at, sentence in enumerate(sources)}, np.array([*sources.values()])
        self._inputs, self._is_near = stance_inputs(list(sources)), np.array([one in near for one in sources])
        self._truth = np.array([[(side, sentence) in sided for sentence in sources] for side in SIDES])
        self._fitted: dict[frozenset[str], Floats] = {}

    def weights(self, *without: str) -> Floats:
        """The corpora are always left out, since the licence of their news articles allows no table of words."""
        if (key := frozenset({*without, CORPUS} - {""})) not in self._fitted:
            known, (praises, complains) = self._is_near & ~np.isin(self._source, list(key)), self._truth
            targets = ((known, praises), (known, complains), (known & (praises != complains), praises))
            columns = [fit_sparse(self._inputs[rows], truth[rows], None, _WORDING_STRENGTH) for rows, truth in targets]
            self._fitted[key] = np.column_stack(columns)
        return self._fitted[key]

    def columns(self, example: SideExample, without: str) -> Columns:
        """With the scores of a fit that never saw its source, which are as on new text."""
        inputs = self._inputs[[self._rows[sentence] for sentence in example.sentences]]
        return with_stances(example.columns, inputs @ self.weights(example.source, without), example.side)


def train(work: Path, out: Path) -> None:
    """Also fits it without each source, and prints how the lists then do on that source."""
    examples = examples_of(work)
    fit(examples, stances := Stances(examples), out)
    for source in _SOURCES:
        fit(examples, stances, folder_in(work, f"without-{source}"), without=source)
        print(source, *figures(work, source))


def examples_of(work: Path) -> list[SideExample]:
    return [example for source in _SOURCES for example in _examples(work, source) if example.sentences]


def figures(work: Path, source: str) -> Iterator[str]:
    things = _labels("opinions" if source == CORPUS else "things", source)
    marks = []
    with as_unseen(work, source), Store(work / source) as store:
        for thing in things:
            listed = [
                (_SIDES[not opinion.is_praise], quote.said.utterance.document)
                for opinion in impressions_of(Library([store.search], OPERATOR), thing["object"]).opinions
                for quote in (opinion.quote, *opinion.further)
            ]
            marks.append(marks_of({side: [place[0] for place in thing[side]] for side in _SIDES}, listed))
    for name in marks[0]:
        values = [value for own in marks for value in own[name]]
        yield f"{name} {np.mean(values):.2f} of {len(values)},"
    yield f"on {len(things)} things"


def fit(examples: list[SideExample], stances: Stances, out: Path, without: str = "") -> None:
    examples = [example for example in examples if example.source != without]
    each = [stances.columns(example, without) for example in examples]
    columns = {name: np.concatenate([own[name] for own in each]) for name in each[0]}
    truth, weights, is_naming = (
        np.concatenate([getattr(example, part) for example in examples]) for part in ("truth", "weights", "is_naming")
    )
    own = list(columns)[: len(columns) - len(examples[0].columns) + examples[0].own]
    parts = {
        "named": _regression({name: columns[name][is_naming] for name in own}, truth[is_naming], None),
        "talk": _regression(columns, truth, weights),
        "stances": stances.weights(without).astype(np.float16),
    }
    save(out, WEIGHTS, CREDIT, parts | {"probe": sides_probe()})


def _regression(columns: Columns, truth: Flags, weights: Floats | None) -> Floats:
    table = squashed(columns)
    scaling = Regression(table.mean(axis=0), table.std(axis=0) + 1e-3, np.empty(0), np.empty(0))
    model = LogisticRegression(C=_STRENGTH, max_iter=300).fit(scaling.inputs(columns), truth, weights)
    return np.array([*scaling[:2], model.coef_[0], np.full(len(columns), model.intercept_[0])], np.float32)


def _labels(name: str, source: str) -> list[Record]:
    return [
        one for one in read_records(LABELS / f"{name}.jsonl") if source in (one.get("workspace"), one.get("source"))
    ]


def _examples(work: Path, source: str) -> Iterator[SideExample]:
    draw = np.random.default_rng(SEED)
    with as_unseen(work, source), Store(work / source) as store:
        library = Library([store.search], OPERATOR)
        for thing in _labels("things", source):
            if talk := talk_about(library, thing["object"]):
                yield from _sides(source, talk, np.array([_marked(talk.table, thing[side]) for side in _SIDES]), draw)
        for thing in _labels("opinions", source):
            if talk := search(library, Question(thing["object"], ""), mentions=_READ):
                yield from _sides(source, talk, _judged(talk.table, thing), None)


def _sides(source: str, talk: SearchedTalk, truth: Floats, draw: np.random.Generator | None) -> Iterator[SideExample]:
    """With `draw`, the whole talk was read for labels, so sentences far from the object are sampled."""
    around, is_naming, by_side = Surroundings(talk), naming(talk.table, talk.x), side_features(talk.table, talk.x)
    sentences = around.candidates(is_naming) if draw else np.flatnonzero(is_naming)
    nearness, is_naming = around.nearness[sentences], is_naming[sentences]
    for side, columns, own in zip(SIDES, around.features(by_side, sentences), truth[:, sentences], strict=True):
        weights = np.full(len(own), 1 if draw else _SENTENCE_WEIGHT, float) * (own >= 0)
        if draw:
            is_far = (own == 0) & (nearness < _FAR) & ~is_naming
            weights[is_far] = (draw.random(is_far.sum()) < _FAR_SHARE) / _FAR_SHARE
        kept = weights > 0
        yield SideExample(
            source,
            side,
            [talk.table.sentences[at] for at in sentences[kept]],
            {name: values[kept].astype(np.float32) for name, values in columns.items()},
            len(by_side[0]),
            own[kept] > 0,
            weights[kept],
            is_naming[kept],
            (((nearness >= _NEAR) | is_naming) & (truth[:, sentences] >= 0).all(axis=0))[kept],
        )


def _marked(table: SentenceTable, marks: list[tuple[str, list[int] | None]]) -> Floats:
    """By sentence. Only one sentence of a message is marked, so nothing is known of its others."""
    truth, spans = np.zeros(len(table)), dict(marks)
    for at, (number, (start, end, _)) in enumerate(zip(table.utterance.tolist(), table.sentences, strict=True)):
        if (message := table.utterances[number]).document in spans:
            span = spans[message.document]
            truth[at] = 1 if not span or start <= message.text.find(excerpt(message.text, span)) + 1 < end else np.nan
    return truth


def _judged(table: SentenceTable, thing: Record) -> Floats:
    """Sides × sentences; NaN where the sentence was not read."""
    places = [(table.utterance_at(at).document, *sentence[:2]) for at, sentence in enumerate(table.sentences)]
    known = {tuple(place): side for side in ("neither", *_SIDES) for place in thing[side]}
    return np.array(
        [[known[place] == side if place in known else np.nan for place in places] for side in _SIDES], float
    )
