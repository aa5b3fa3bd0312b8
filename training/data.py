"""Reading the training data, and writing the weights."""

import gzip
import json
from pathlib import Path
from typing import Any

from engine.models import WeightsFile
from engine.sources.slack.markup import plain_text
from engine.text.conversation import Conversation, conversation_of

SEED = 0
LABELS = Path(__file__).parent / "labels"
Record = dict[str, Any]


def read_records(path: Path) -> list[Record]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def write_records(path: Path, records: list[Record]) -> None:
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")


def conversation_in(record: Record) -> Conversation:
    turns = [
        (said["speaker"], plain_text(said["text"]), float(said["ts"]) if "ts" in said else None)
        for said in record["utterances"]
    ]
    return conversation_of(turns, record["id"])


def write_model(folder: Path, file: WeightsFile, credit: str, model: Record) -> None:
    record = {"licence": "CC BY-SA 4.0", "fitted_on": credit} | file.versions | model
    (folder / file.name).write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
