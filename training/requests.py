"""Fit the two models that read a request, and print how they do on each writer's messages unseen."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from bot.requests.classifier import (
    LINKED,
    ONLY_AFTER,
    WEIGHTS,
    Extent,
    Label,
    Place,
    Tag,
    classify,
    hashed,
    meaning_of,
    message_features,
    tokens_of,
    word_features,
)
from bot.requests.parse import typed_text
from training.data import LABELS, SEED, Record, read_records

_MARK = re.compile(r"\{([spcta]):([^{}]*)\}")
_WRITERS = 3  # each wrote a third of requests.tsv, in order
_EXTRA_WEIGHT = 2.0
_PLACES = {"thread": Place.THREAD, "after": Place.AFTER}


class Example(NamedTuple):
    text: str
    place: Place
    kind: str  # a label, or a kind of question
    spans: list[tuple[Tag, Extent]]
    weight: float


def train(out: Path) -> None:
    lines, extra = _lines("requests.tsv"), _examples(_lines("requests-extra.tsv"), _EXTRA_WEIGHT)
    size = -(-len(lines) // _WRITERS)
    for start in range(0, len(lines), size):
        weights = fit(_examples(lines[:start] + lines[start + size :]))  # the extra ones were written to mend these
        print(f"writer {start // size + 1}, unseen:", _figures(weights, _examples(lines[start : start + size])))
    about: Record = {"licence": "CC BY-SA 4.0", "fitted_on": "Model-written messages and questions."}
    about |= WEIGHTS.versions | fit(_examples(lines) + extra, _on_real_talk())
    np.savez_compressed(out / WEIGHTS.name, **about)


def fit(examples: list[Example], unmarked: Iterable[Example] = ()) -> Record:
    made = _recombined(examples)
    lighter = (one._replace(weight=one.weight / 2) for one in made)
    return _fit_messages([*examples, *unmarked, *lighter]) | _fit_words(examples + made)


def _on_real_talk() -> Iterator[Example]:
    """These are longer and more technical than invented ones. dd2030's are left out, to check the model on."""
    for workspace in ("haskell-jp", "vim-jp"):
        for name, step in (("answers", 1), ("questions", 3)):
            for record in read_records(LABELS / f"{workspace}-{name}.jsonl")[::step]:
                label = Label.QUESTION if name == "answers" else Label.WHY
                for text in filter(None, (record["question"], record.get("reworded"))):
                    yield Example(typed_text(text), Place.ALONE, label.value, [], 1.0)


def _recombined(examples: list[Example]) -> list[Example]:
    """Each wording with another's subject, and often another's preamble, so that neither is learned by heart."""
    random = Random(SEED)
    plain = [one for one in examples if [tag for tag, _ in one.spans] == [Tag.SUBJECT] and not one.text.isascii()]
    subjects = [one.text[slice(*one.spans[0][1])] for one in plain]
    preambles = [lead for one in plain if (lead := one.text[: one.spans[0][1][0]]).endswith(("。", "、"))]
    made = []
    for one in plain * 2:
        (start, end), subject = one.spans[0][1], random.choice(subjects)
        lead = one.text[:start] or (random.choice(preambles) if random.random() < 0.3 else "")
        spans = [(Tag.SUBJECT, (len(lead), len(lead + subject)))]
        made.append(one._replace(text=lead + subject + one.text[end:], spans=spans, weight=0.8))
    return made


def _lines(name: str) -> list[str]:
    return (LABELS / name).read_text(encoding="utf-8").splitlines()


def _examples(lines: list[str], weight: float = 1.0) -> list[Example]:
    """A channel that is named without # is seen twice: as it was typed, and once naze has linked it."""
    examples = []
    for place, kind, marked in (line.split("\t") for line in lines):
        for version in dict.fromkeys(re.sub(rf"\{{c:{sign}[^}}]*\}}", LINKED, marked) for sign in ("[#＃]", "")):
            text, spans = typed_text(_MARK.sub(r"\2", version)), []
            for mark in _MARK.finditer(version):
                near = len(typed_text(_MARK.sub(r"\2", version[: mark.start()])))
                if places := [found.span() for found in re.finditer(re.escape(typed_text(mark[2])), text)]:
                    spans.append((Tag(mark[1]), min((abs(one[0] - near), one) for one in places)[1]))
            examples.append(Example(text, _PLACES.get(place, Place.ALONE), kind, spans, weight))
    return examples


def _label(kind: str) -> Label:
    return Label(kind) if kind in set(Label) else Label.QUESTION


def _places(example: Example) -> set[Place]:
    """Most requests mean the same anywhere, and the place must not hide that. まとめて does not."""
    if example.kind in ONLY_AFTER:
        return {Place.AFTER}
    is_placed = example.kind in (Label.FLOW, Label.DIGEST) or (example.place is Place.THREAD and not example.spans)
    is_dated = any(tag is Tag.PERIOD for tag, _ in example.spans)
    return {example.place, Place.AFTER} if is_placed and not is_dated else set(Place)


def _fit_messages(examples: list[Example]) -> Record:
    rows = [(example, place) for example in examples for place in sorted(_places(example))]
    features = [hashed(message_features(one.text, tokens_of(one.text), place)) for one, place in rows]
    keys, inputs = _matrix(features, least=4)
    rarity = (np.log(len(rows) / inputs.sum(axis=0)) + 1).astype(np.float16)
    inputs.data *= rarity[inputs.indices]
    meanings = csr_array(np.array([meaning_of(tokens_of(one.text)) for one, _ in rows]))
    inputs = hstack([normalize(inputs), meanings], format="csr")
    shares = [one.weight * len(Place) / len(_places(one)) for one, _ in rows]  # alike, in however many places
    model = LinearSVC(C=0.6, dual=True, tol=0.05, random_state=SEED)
    model.fit(inputs, [one.kind for one, _ in rows], shares)
    labels = [_label(kind).value for kind in model.classes_]
    parts = {"message_keys": keys, "rarity": rarity, "labels": labels, "message_bias": model.intercept_}
    of_hashes, of_meanings = np.hsplit(model.coef_, [len(keys)])
    return parts | {"meaning": of_meanings.T.astype(np.float16)} | _in_bytes("message", of_hashes)


def _fit_words(examples: list[Example]) -> Record:
    features: list[NDArray[np.uint32]] = []
    tags, weights = [], []
    for text, _, kind, spans, weight in examples:
        tokens = tokens_of(text)
        features += map(hashed, word_features(text, tokens, _label(kind)))
        tags += [next((tag for tag, (a, b) in spans if a < one.end and one.start < b), Tag.OTHER) for one in tokens]
        weights += [weight**2] * len(tokens)
    keys, inputs = _matrix(features, least=2)
    model = LinearSVC(C=0.03, fit_intercept=False, dual=True, tol=0.01, random_state=SEED)
    model.fit(inputs, [tag.value for tag in tags], weights)
    return {"word_keys": keys, "tags": model.classes_} | _in_bytes("word", model.coef_)


def _matrix(features: list[NDArray[np.uint32]], least: int) -> tuple[NDArray[np.uint32], Any]:
    keys, columns, counts = np.unique(np.concatenate(features), return_inverse=True, return_counts=True)
    starts = np.cumsum([0, *map(len, features)]).astype(np.int32)
    matrix = csr_array((np.ones(len(columns)), columns.astype(np.int32), starts))
    return keys[counts >= least], matrix[:, counts >= least]


def _in_bytes(name: str, weights: NDArray[np.float64]) -> Record:
    scale = np.abs(weights).max() / 127
    return {name: np.round(weights.T / scale).astype(np.int8), f"{name}_scale": scale}


def _figures(weights: Record, examples: list[Example]) -> str:
    """A keyword counts as a question, and a subject is right if it holds the marked one and up to six more letters."""
    right: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for text, place, kind, spans, _ in examples:
        reading = classify(text, place, weights)
        meant, read = (Label.QUESTION if one is Label.KEYWORD else one for one in (_label(kind), reading.label))
        marks = {"label": read is meant}
        if meant in (Label.QUESTION, Label.WHY, Label.IMPRESSIONS):
            marks["question not declined"] = read is not Label.DECLINED
        if meant is Label.DECLINED:
            marks["errand declined"] = read is meant
        if read in (Label.STOP, Label.ERASURE):
            marks["stop or erasure meant"] = read is meant
        if subjects := [text[start:end] for tag, (start, end) in spans if tag is Tag.SUBJECT]:
            found = "".join(reading.words(Tag.SUBJECT))
            marks["subject"] = subjects[-1] in found and len(found) <= len(subjects[-1]) + 6
        seen.update(marks.keys())
        right.update(name for name, is_right in marks.items() if is_right)
    return ", ".join(f"{name} {right[name] / count:.3f} of {count}" for name, count in sorted(seen.items()))
