"""Fit which message answers a question, which of its sentences do, and the chance from which naze says so."""

import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bot.requests.errors import ParseError
from bot.requests.parse import searched_for
from bot.requests.types import SearchCommand
from bot.requests.understanding import Situation, understand
from engine.answer.answer_types import sought_in
from engine.answer.features import Messages, message_features, sentence_features
from engine.answer.ranker import WEIGHTS, AnswerModel, chances_of, messages_for, sureness
from engine.arrays import Flags, Floats
from engine.models.trees import Forest
from engine.search.library import Library
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from evaluation.data import WORKSPACES, excerpt
from training.boosting import fit_forest, save, table_of
from training.cross_validation import as_unseen
from training.data import LABELS, read_records
from training.probes import answer_probe

CREDIT = "model-labelled questions on the public Slack logs of dd2030, Haskell-jp and vim-jp."
_SURE, _DECLINED = 0.7, 0.9  # what claims must reach on workspaces that the trees never saw
_NOW = 1.8e9


class AnswerExample(NamedTuple):
    workspace: str
    kind: str
    has_answer: bool
    columns: dict[str, Floats]  # by candidate
    answers: Flags
    sentences: dict[str, Floats]  # of the answering messages that have several
    holds_key: Flags


def examples_of(work: Path) -> Iterator[AnswerExample]:
    """Each wording of a question is an example, unless search finds nothing for it."""
    for workspace in WORKSPACES:
        with as_unseen(work, workspace), Store(work / workspace) as store:
            for label in read_records(LABELS / f"{workspace}-answers.jsonl"):
                for typed in (label["question"], label["reworded"]):
                    library = Library([store.search], OPERATOR)
                    if messages := messages_for(library, _searched(typed, store), sought_in(typed)):
                        yield _example(workspace, label["kind"], messages, dict(label["answers"]))


def _searched(typed: str, store: Store) -> str:
    """The words that the bot would search for."""
    try:
        command = understand(typed, Situation(store.read, OPERATOR, _NOW, UTC, "", "")).command
    except ParseError:
        return typed
    return searched_for(command) if isinstance(command, SearchCommand) and command.words else typed


def _example(workspace: str, kind: str, messages: Messages, spans: dict[str, list[int]]) -> AnswerExample:
    own = messages.candidates.tolist()
    said = {at: messages.utterance(at) for at in own}
    key_of = {at: excerpt(one.text, spans[one.document]) for at, one in said.items() if one.document in spans}
    lines = {line: key for at, key in key_of.items() if len(run := messages.sentences(at)) > 1 for line in run}
    return AnswerExample(
        workspace,
        kind,
        bool(spans),
        {name: values.astype(np.float32) for name, values in message_features(messages).items()},
        np.array([at in key_of for at in own]),
        {name: values[list(lines)] for name, values in sentence_features(messages).items()},
        np.array([_bare(key)[:10] in _bare(messages.talk.table.text(line)) for line, key in lines.items()], bool),
    )


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def train(examples: list[AnswerExample], out: Path) -> None:
    names, table = table_of([example.sentences for example in examples])
    sentences = fit_forest(names, table, np.concatenate([e.holds_key for e in examples]), trees=120, depth=4)
    model = AnswerModel(fit(examples), sentences, np.array(_bar(examples)))
    save(out, WEIGHTS, CREDIT, model._asdict() | {"probe": answer_probe()})


def fit(examples: list[AnswerExample]) -> Forest:
    names, table = table_of([example.columns for example in examples])
    labels = np.concatenate([example.answers for example in examples])
    loss = _listwise(labels, [len(example.answers) for example in examples])
    return fit_forest(names, table, labels, trees=400, depth=4, learning_rate=0.08, objective=loss, extra_trees=True)


def _listwise(labels: Flags, sizes: list[int]) -> Callable[[Floats, Any], tuple[Floats, Floats]]:
    """The slopes of the cross-entropy of `chances_of`.

    A question's answers share one chance. Any of them will do, so half of it goes by how likely each already is.
    """
    question = np.repeat(np.arange(len(sizes)), sizes)

    def shares(weights: Floats) -> Floats:
        return np.asarray(weights / np.maximum(np.bincount(question, weights), 1e-12)[question])

    def slopes(logits: Floats, _: Any) -> tuple[Floats, Floats]:
        odds = np.exp(logits)
        chances = odds / (1 + np.bincount(question, odds))[question]
        return chances - (shares(1.0 * labels) + shares(odds * labels)) / 2, chances * (1 - chances)

    return slopes


def _bar(examples: list[AnswerExample]) -> float:
    """Hold out each workspace in turn, and print how the trees do there."""
    rows, folds = [], [example.workspace for example in examples]
    if len(set(folds)) < len(WORKSPACES):  # one workspace alone is too little to fit to, so hold out thirds
        folds = [f"third {1 + 3 * at // len(examples)}" for at in range(len(examples))]
    for fold in sorted(set(folds)):
        forest = fit([example for example, own in zip(examples, folds, strict=True) if own != fold])
        own = [_marks(forest, example) for example, own in zip(examples, folds, strict=True) if own == fold]
        _, _, first, among_five, by_match = np.mean([row for row in own if row[1]], axis=0)
        print(f"{fold}: first {first:.2f}, in the best five {among_five:.2f}; first by match alone {by_match:.2f}")
        rows += own
    chance, has_answer, is_right, *_ = np.array(rows).T
    for bar in np.arange(0.2, 0.95, 0.01).tolist():
        claims = chance >= bar
        sure, declined = is_right[claims].mean() if claims.any() else 1, 1 - claims[has_answer == 0].mean()
        if sure >= _SURE and declined >= _DECLINED:
            break
    print(f"bar {bar:.2f}: sure {sure:.2f}, declined {declined:.2f}, answered {claims[has_answer > 0].mean():.2f}")
    return float(bar)


def _marks(forest: Forest, example: AnswerExample) -> tuple[Any, ...]:
    chances = chances_of(forest.logits(*table_of([example.columns])))
    ranked = example.answers[np.argsort(-chances)]
    by_match = example.answers[example.columns["match"].argmax()]
    return sureness(chances), example.has_answer, ranked[0], ranked[:5].any(), by_match
