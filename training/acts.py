"""Fit what a sentence does in a team's talk."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from engine.arrays import Floats
from engine.discussions.acts import WEIGHTS, Act, act_inputs
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.analysis import Sentence, analyse
from engine.text.conversation import Utterance
from evaluation.data import WORKSPACES, excerpt
from training.boosting import save
from training.cross_validation import folder_in
from training.data import LABELS, SEED, read_records
from training.probes import acts_probe

CREDIT = "model-labelled messages of the public Slack logs of dd2030, Haskell-jp and vim-jp, and fictional ones."
_STRENGTH = 1.5
_FICTIONAL = "fictional"
_Marks = dict[Act, list[list[int] | None]]  # the words that carry each act of a message, or None for all of it


class ActExample(NamedTuple):
    workspace: str
    sentence: Sentence
    truth: list[float]  # by act: 1, 0, or NaN where the labels do not say


def train(work: Path, out: Path) -> None:
    """Also fits it without each workspace, for the models that read acts, and prints how it does there."""
    examples = list(examples_of(work))
    wording, rest = act_inputs([example.sentence for example in examples])
    inputs, truth = hstack([wording, csr_array(rest)], format="csr"), np.array([e.truth for e in examples])
    inputs.sum_duplicates()
    source = np.array([example.workspace for example in examples])
    for workspace in WORKSPACES:
        is_own = source == workspace
        weights = _fit(inputs[~is_own], truth[~is_own])
        _save(weights, folder_in(work, f"without-{workspace}"))
        print(workspace, *_figures(inputs[is_own] @ weights, truth[is_own]), sep="\n  ")
    _save(_fit(inputs, truth), out)


def examples_of(work: Path) -> Iterator[ActExample]:
    opinions: dict[tuple[str, str], _Marks] = defaultdict(lambda: defaultdict(list))
    for thing in read_records(LABELS / "things.jsonl"):
        for act in (Act.PRAISE, Act.COMPLAINT):
            for document, span in thing[act.name.lower()]:
                opinions[thing["workspace"], document][act].append(span)
    for labels in read_records(LABELS / "acts.jsonl"):
        with Store(work / (workspace := labels["workspace"])) as store:
            [channel] = (one.channel for one in store.read.channels(OPERATOR) if one.name == labels["channel"])
            talk = store.read.timeline(OPERATOR, channel, replies=True).utterances
        marks: dict[str, _Marks] = {ts: defaultdict(list) for ts in labels["read"]}
        for act in Act:
            for ts, span in labels.get(act.name.lower(), ()):
                marks[ts][act].append(span)
        for message in (message for message in talk if message.ts in marks):
            yield from _examples(workspace, message, marks[message.ts] | opinions[workspace, message.document])
    for line in (LABELS / "fictional-acts.tsv").read_text(encoding="utf-8").splitlines():
        names, text = line.split("\t")
        acts: _Marks = {Act[name.upper()]: [None] for name in names.split(",") if name != "none"}
        yield from _examples(_FICTIONAL, Utterance(text, analyse(text)), acts)


def _examples(workspace: str, message: Utterance, marks: _Marks) -> Iterator[ActExample]:
    """Only one sentence is marked for each act, so nothing is known of the others in its message."""
    places = {
        act: [message.text.find(excerpt(message.text, span)) for span in spans if span] for act, spans in marks.items()
    }
    for sentence in message.sentences:
        truth = [0.0] * len(Act)
        for act, own in places.items():
            is_marked = not own or any(sentence.start <= at + 1 < sentence.end for at in own)
            truth[act] = 1 if is_marked else np.nan
        if len(message.sentences) > 1 and Act.PLEASANTRY not in marks and 1 not in truth:
            truth[Act.PLEASANTRY] = np.nan  # it may be the thanks before the point
        yield ActExample(workspace, sentence, truth)


def _fit(inputs: csr_array, truth: Floats) -> Floats:
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    model = LogisticRegression(C=_STRENGTH, solver="liblinear", tol=0.01, fit_intercept=False, random_state=SEED)
    return np.column_stack([model.fit(inputs[own >= 0], own[own >= 0]).coef_[0] for own in truth.T])


def _figures(scores: Floats, truth: Floats) -> Iterator[str]:
    for act, own, score in zip(Act, truth.T, scores.T, strict=True):
        precision = average_precision_score(own[own >= 0], score[own >= 0])
        yield f"{act.name.lower()}: average precision {precision:.2f}, against {np.nanmean(own):.3f} by chance"


def _save(weights: Floats, folder: Path) -> None:
    save(folder, WEIGHTS, CREDIT, {"weights": weights.astype(np.float16), "probe": acts_probe()})
