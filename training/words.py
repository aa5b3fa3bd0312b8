"""Background word statistics: how common each word is, and a vector for its meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from engine.arrays import Floats
from engine.text.analysis import analyse, words_of
from engine.text.background import WEIGHTS
from engine.text.sentiment import carries_meaning
from engine.text.words import GRAMMAR, Pos
from training.data import LABELS, read_records

CREDIT = (
    "CC BY-SA 4.0. Counts: RealPersonaChat and the multi-party chat corpus (Nagoya University), JaQuAD, JSQuAD, "
    "and Megagon Labs' quasi Japanese reviews. "
    "Vectors: chiVe (Works Applications, Apache 2.0), as pruned in GiNZA, reduced to fewer dimensions. "
    "Synonyms: SudachiDict (Works Applications, Apache 2.0)."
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
    place = {key: at for at, key in enumerate(keys)}
    key_of_row: dict[int, str] = {}
    for spelling in list(rows)[:_BORROWED]:  # commonest first
        if len(words := words_of(spelling)) == 1 and words[0].pos not in GRAMMAR:
            key_of_row.setdefault(rows[spelling], words[0].key)
    np.savez(  # not compressed, since every command would pay to inflate it
        out / WEIGHTS.name,
        allow_pickle=False,
        **WEIGHTS.versions,
        credit=np.array(CREDIT),
        keys=np.frombuffer("\n".join(keys).encode(), np.uint8),
        sentences=np.array(sentences),
        counts=np.array([counts[key] for key in keys], np.uint32),
        rows=np.array([row_of.get(key, -1) for key in keys], np.int16),
        namesakes=np.array([place.get(key_of_row.get(row, ""), -1) for row in range(len(vectors))], np.int32),
        thesaurus=np.frombuffer(_thesaurus(rows).encode(), np.uint8),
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


def _thesaurus(spellings: Iterable[str]) -> str:
    """A line for each synonym group, Sudachi's and ours: |member|member|. A member is keys with spaces between."""
    from sudachipy import Dictionary

    dictionary = Dictionary()
    groups: dict[int, list[str]] = defaultdict(list)
    for spelling in spellings:
        for group in {group for entry in dictionary.lookup(spelling) for group in entry.synonym_group_ids()}:
            groups[group].append(spelling)
    ours = (line.split() for line in (LABELS / "paraphrases.txt").read_text(encoding="utf-8").splitlines()[1:])
    lines = set()
    for members in (*groups.values(), *ours):
        keys = {" ".join(word.key for word in words_of(member) if carries_meaning(word)) for member in members} - {""}
        lines |= {f"|{'|'.join(sorted(keys))}|"} if len(keys) > 1 else set()
    return "\n".join(sorted(lines))


def _reduce(vectors: Floats) -> Floats:
    """Unit vectors along the leading principal components."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    centred = unit - unit.mean(axis=0)
    reduced: Floats = centred @ np.linalg.svd(centred, full_matrices=False)[2][:_DIMENSIONS].T
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return np.asarray(reduced / np.abs(reduced).max())
