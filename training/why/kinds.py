"""Fit what a sentence does. It sees no scored workspace or survey, so every fold can share it."""

import random
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack

from engine.impressions.sentence_kinds import KINDS, WEIGHTS, kind_inputs
from engine.search.table import SentenceTable
from engine.text.analysis import analyse
from engine.text.conversation import Conversation, Origin, Utterance
from training.boosting import fit_sparse, save
from training.data import LABELS, SEED, Record, read_records
from training.probes import kinds_probe

CREDIT = (
    "model-labelled sentences of RealPersonaChat (Nagoya University), Megagon Labs' reviews and fictional talk, and "
    "the Fukui tourism survey (福井県観光連盟), with its respondents' ratings."
)
_STRENGTH = 1.5
_RATED = 2500  # rows of each kind


def train(data: Path, out: Path) -> None:
    labelled = read_records(LABELS / "sentence-kinds.jsonl")
    names = ("realpersonachat", "quasi_reviews")
    texts = {
        record["id"]: record["text"] for name in names for record in read_records(data / f"corpus/{name}.jsonl.gz")
    }
    records = [record | {"text": record.get("text") or texts[record["document"]]} for record in labelled] + _rated(data)
    said = [Utterance(r["text"], analyse(r["text"]), origin=Origin(str(at))) for at, r in enumerate(records)]
    table = SentenceTable([Conversation(tuple(said))])
    wording, rest = kind_inputs(table)
    inputs = hstack([wording, csr_array(rest)], format="csr")
    of_sentence = [records[int(table.utterances[at].origin.name)] for at in table.utterance.tolist()]
    columns = []
    for kind in KINDS:
        rows = [at for at, record in enumerate(of_sentence) if kind in record.get("judged", KINDS)]
        truth = np.array([list(table.sentences[at][:2]) in of_sentence[at].get(kind, ()) for at in rows])
        columns.append(fit_sparse(inputs[rows], truth, None, _STRENGTH))
    save(out, WEIGHTS, CREDIT, {"weights": np.column_stack(columns).astype(np.float16), "probe": kinds_probe()})


def _rated(data: Path) -> list[Record]:
    """One-sentence answers, which the respondent's own rating shows to be praise or a complaint."""
    rows = read_records(data / "more/fukui_survey.jsonl.gz")
    asked = {row for survey in read_records(LABELS / "surveys.jsonl") for row in survey["rows"]}
    ratings = {"complaint": ("感じた", "不満", "とても不満"), "praise": ("とても満足",)}
    records = []
    for kind, own in ratings.items():
        fitting = [
            row["text"] for row in rows if row["rating"] in own and row["id"] not in asked and len(row["text"]) > 11
        ]
        single = [(text, found[0]) for text in fitting if len(found := analyse(text)) == 1]
        for text, sentence in random.Random(SEED).sample(single, min(_RATED, len(single))):
            records.append({"text": text, "judged": ratings, kind: [[sentence.start, sentence.end]]})
    return records
