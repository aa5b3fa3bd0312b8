"""Fit what a sentence does, from model-labelled sentences."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.arrays import Floats, Ints
from engine.evidence.ranking.kinds import KINDS, kind_chances, kind_inputs
from engine.evidence.retrieval.table import SentenceTable
from engine.period import DAY
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.analysis import analyse
from engine.text.conversation import Conversation, Origin, Utterance
from training.boosting import fit_sparse
from training.data import LABELS, read_records

_FOLDS = 4
_STRENGTH = 1.5
_STORES = (
    "slack",
    "fictional-engineers",
    "fictional-volunteers",
    "fictional-company",
)  # read from end to end


@dataclass(frozen=True)
class KindWeights:
    without_fold: list[Floats]

    def held_out(self, sheet: SentenceTable) -> Floats:
        """Each sentence's chances from a fit that left out its whole day of talk, as for text never seen."""
        inputs = kind_inputs(sheet)
        chances: Floats = np.array([kind_chances(inputs, weights) for weights in self.without_fold])[
            _folds(sheet), sheet.index
        ]
        return chances


class KindData:
    def __init__(self, data: Path, work: Path) -> None:
        labels = {record["document"]: record for record in read_records(LABELS / "sentence-kinds.jsonl")}
        talk = [
            Conversation((Utterance(record["text"], analyse(record["text"]), origin=Origin(record["id"])),))
            for name in ("realpersonachat", "quasi_reviews")
            for record in read_records(data / f"corpus/{name}.jsonl.gz")
            if record["id"] in labels
        ]
        for name in _STORES:
            with Store(work / name) as store:
                talk += [store.read.timeline(OPERATOR, o.channel, replies=True) for o in store.read.channels(OPERATOR)]
        self._sheet = sheet = SentenceTable(talk)
        wording, rest = kind_inputs(sheet)
        self._table = hstack([wording, csr_array(rest)], format="csr")
        self._table.sum_duplicates()
        marked = [labels.get(sheet.utterance_at(at).document, {}) for at in range(len(sheet))]
        self._truth = [
            np.array(
                [
                    [start, end] in spans.get(kind, ())
                    for (start, end, _), spans in zip(sheet.sentences, marked, strict=True)
                ]
            )
            for kind in KINDS
        ]

    def fit(self, without: Container[str] = ()) -> Floats:
        """Leave out the days of talk that hold any of those documents."""
        utterances = self._sheet.utterances
        days = {_day(utterance) for utterance in utterances if utterance.document in without}
        return self._fit(np.flatnonzero(np.array([_day(u) not in days for u in utterances])[self._sheet.utterance]))

    def fit_by_fold(self) -> KindWeights:
        folds = _folds(self._sheet)
        return KindWeights([self._fit(np.flatnonzero(folds != fold)) for fold in range(_FOLDS)])

    def _fit(self, rows: Ints) -> Floats:
        return np.column_stack(
            [fit_sparse(self._table[rows], is_kind[rows], None, _STRENGTH) for is_kind in self._truth]
        )


def _day(utterance: Utterance) -> str:
    return f"{utterance.origin.name} {(utterance.time or 0) // DAY}"


def _folds(sheet: SentenceTable) -> Ints:
    return np.array([crc32(_day(utterance).encode()) % _FOLDS for utterance in sheet.utterances])[sheet.utterance]
