"""Background word statistics: how common each word is, and a vector for its meaning."""

from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.text.analysis import analyse, words_of
from engine.text.background import WEIGHTS
from engine.text.words import GRAMMAR, Pos
from training.data import read_records

CREDIT = (
    "CC BY-SA 4.0. Counts: RealPersonaChat and the multi-party chat corpus (Nagoya University), JaQuAD, JSQuAD, "
    "and Megagon Labs' quasi Japanese reviews. "
    "Vectors: chiVe (Works Applications, Apache 2.0), as pruned in GiNZA, reduced to fewer dimensions."
)
_CORPORA = (
    "realpersonachat",
    "multipartychat",
    "jaquad",
    "jsquad",
    "quasi_reviews",
)  # livedoor allows no derivatives
_DIMENSIONS = 128
_RAREST = 3
_BORROWED = 70_000  # of chiVe's commonest words, whether or not our corpora have them


def train(data: Path, out: Path) -> None:
    counts, spellings, sentences = _count(data)
    rows, vectors = _read_chive()
    row_of: dict[str, int] = {}
    for key, count in counts.items():
        known = [spelling for spelling in (key, *spellings[key], f"{key}ー") if spelling in rows]
        if known and (count >= _RAREST or not key.isascii()):
            row_of[key] = rows[known[0]]
    for spelling in list(rows)[:_BORROWED]:
        words = words_of(spelling)
        if words and not any(word.pos in GRAMMAR or word.pos is Pos.NUMBER for word in words):
            row_of.setdefault("".join(word.key for word in words), rows[spelling])
    keys = sorted(set(row_of) | {key for key, count in counts.items() if count >= _RAREST})
    np.savez_compressed(
        out / WEIGHTS.name,
        allow_pickle=False,
        **WEIGHTS.versions,
        credit=np.array(CREDIT),
        keys=np.frombuffer("\n".join(keys).encode(), np.uint8),
        sentences=np.array(sentences),
        counts=np.array([counts[key] for key in keys], np.uint32),
        rows=np.array([row_of.get(key, -1) for key in keys], np.int16),
        vectors=np.round(_reduce(vectors) * 127).astype(np.int8),
    )
    print(f"{len(keys):,} words from {sentences:,} sentences; {len(row_of):,} have a vector")


def _count(data: Path) -> tuple[Counter[str], dict[str, dict[str, None]], int]:
    """In how many sentences each key occurs, and how it is spelled."""
    texts = [record["text"] for name in _CORPORA for record in read_records(data / f"corpus/{name}.jsonl.gz")]
    counts: Counter[str] = Counter()
    spellings: dict[str, dict[str, None]] = {}
    total = 0
    for text in texts:
        for sentence in analyse(text):
            total += 1
            words = {word.key: word.base for word in sentence.words if word.pos not in GRAMMAR}
            counts.update(words.keys())
            for key, base in words.items():
                spellings.setdefault(key, {})[base] = None
    return counts, spellings, total


def _read_chive() -> tuple[dict[str, int], Floats]:
    """Each word's row, commonest word first, and the vectors."""
    from spacy.vocab import Vocab  # only this step needs GiNZA

    folder = next(Path(str(distribution("ja-ginza").locate_file("ja_ginza"))).glob("*/vocab"))
    vocab = Vocab().from_disk(folder)
    return {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}, vocab.vectors.data


def _reduce(vectors: Floats) -> Floats:
    """Unit vectors along the leading principal components."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    centred = unit - unit.mean(axis=0)
    reduced: Floats = centred @ np.linalg.svd(centred, full_matrices=False)[2][:_DIMENSIONS].T
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return np.asarray(reduced / np.abs(reduced).max())
