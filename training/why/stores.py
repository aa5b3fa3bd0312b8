"""The stores that the labelled questions are asked of."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from functools import cache
from pathlib import Path

from engine.search.library import Library
from engine.sources.importing import Importer
from engine.store.channels.messages import Message
from engine.store.documents.document import Document
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from evaluation.data import WORKSPACES, Data
from evaluation.threads import ChatThreads
from training.data import LABELS, Record, read_records
from training.why.fictional import fictional_cases
from training.why.questions import CORPUS, FICTIONAL, SURVEYS, Labelled, fictional_ts

_THREADS = "threads"
_COPIES = 6  # a third of the surveys are blown up, since a large one must be read like a small one


def fill_stores(data: Path, work: Path) -> None:
    """Importing again stores nothing new, so the folder can be kept between runs."""
    files = {name: [data / f"slack/{name}-export.zip"] for name in WORKSPACES}
    files[_THREADS] = [ChatThreads(Data(data).corpus).write_export(work / "threads-export.zip")]
    for name, paths in (files | {CORPUS: sorted(data.glob("corpus/*.jsonl.gz"))}).items():
        with Store(work / name) as store:
            for path in paths:
                Importer(store, store.documents, UTC).bring_in(path)
    rows = {
        row["id"]: Document(row["id"], row["text"], row["title"])
        for row in read_records(data / "more/fukui_survey.jsonl.gz")
    }
    for number, survey in enumerate(read_records(LABELS / "surveys.jsonl")):
        with Store(work / _survey_store(number)) as store:
            copies = ["", *(f"#{copy}" for copy in range(_COPIES if number % 6 in (0, 1) else 0))]
            documents = [rows[name]._replace(id=name + copy) for name in survey["rows"] for copy in copies]
            store.documents.replace(str(number), documents, shared=False)


def _survey_store(number: int) -> str:
    """A survey may be all that a store holds, or one of many, so they are stored alone, in threes and in dozens."""
    share = (1, 3, 12)[number % 3]
    return f"{SURVEYS}/{share}-{number // 3 // share}"


@contextmanager
def library_for(labelled: Labelled, work: Path) -> Iterator[Library]:
    if labelled.source != FICTIONAL:
        name = _survey_store(labelled.case) if labelled.source == SURVEYS else labelled.source
        name = _THREADS if labelled.as_threads else name
        yield Library([_opened(work / name).search], OPERATOR, period=labelled.period)
        return
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        put_case(store, fictional_cases()[labelled.case])
        yield Library([store.search], OPERATOR)


def put_case(store: Store, case: Record) -> None:
    title, texts = case["title"], [(fictional_ts(at), *said) for at, said in enumerate(case["texts"])]
    if case["kind"] == "chat":
        store.messages.name_channel("C1", title)
        store.messages.put("C1", [Message(ts, text, f"U{speaker}") for ts, speaker, text in texts])
    else:
        store.documents.replace("case", [Document(f"{title}/{ts}", text, title) for ts, _, text in texts], shared=False)


@cache
def _opened(folder: Path) -> Store:
    return Store(folder)
