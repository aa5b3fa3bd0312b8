"""Reading the training data, and writing the weights."""

import gzip
import json
from pathlib import Path
from typing import Any

from engine.sources.slack.message import plain_text
from engine.text.conversation import Conversation, conversation_of

SEED = 0
LABELS = Path(__file__).parent / "labels"
Record = dict[str, Any]


def read_records(path: Path) -> list[Record]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def conversation_in(record: Record) -> Conversation:
    turns = [
        (said["speaker"], plain_text(said["text"]), float(said["ts"]) if "ts" in said else None)
        for said in record["utterances"]
    ]
    return conversation_of(turns, record["id"])


def write_model(path: Path, credit: str, model: Record, *, indent: int | None = 1) -> None:
    record = {"licence": "CC BY-SA 4.0", "fitted_on": credit} | model
    path.write_text(json.dumps(record, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")
