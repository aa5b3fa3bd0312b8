"""The labelled questions, and the stores that they are asked of."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from engine.sources.importing import import_path
from engine.sources.slack_message import read_message
from engine.store.store import Store
from training.data import LABELS, Record, read_records

Span = tuple[str, int, int]  # a document and offsets into it; a whole message is (channel/ts, 0, WHOLE)
WHOLE = 10**9


@dataclass(frozen=True)
class Labelled:
    question: str
    store: str  # corpus, slack, or fictional-NAME
    is_scored: bool  # one of score.py's questions
    reasons: list[list[Span]]  # grouped by ground, if `is_grouped`
    counter: list[Span] = field(default_factory=list)
    read: list[Span] = field(default_factory=list)  # what the labeller saw, if not everything
    is_grouped: bool = True


def labelled_questions(data: Path) -> list[Labelled]:
    questions = [
        Labelled(record["question"], "slack", True, [[_span("/".join(ground))] for ground in record["grounds"]], is_grouped=False)
        for record in read_records(data / "why/slack.jsonl")
    ]
    for record in read_records(data / "why/questions.jsonl"):
        reasons = [reason["sentences"] for reason in record["reasons"]]
        read = [*record["related"], *record["other"], *record["counter"]]
        questions.append(_labelled(record | {"reasons": reasons, "read": read}, "corpus", is_scored=True))
    baseless = (data / "why/baseless.txt").read_text(encoding="utf-8").splitlines()
    questions += [Labelled(question, "corpus", True, []) for question in baseless]
    for path in sorted(LABELS.glob("*-questions.jsonl")):
        store = path.name.removesuffix("-questions.jsonl")
        questions += [_labelled(record, store, is_scored=False) for record in read_records(path)]
    return questions


def _labelled(record: Record, store: str, *, is_scored: bool) -> Labelled:
    reasons = [[_span(place) for place in group] for group in record["reasons"]]
    counter, read = ([_span(place) for place in record.get(name, [])] for name in ("counter", "read"))
    return Labelled(record["question"], store, is_scored, reasons, counter, read)


def _span(place: str | Span) -> Span:
    return (place, 0, WHOLE) if isinstance(place, str) else (place[0], place[1], place[2])


def fill_store(name: str, data: Path, folder: Path) -> None:
    """Importing again stores nothing new, so a folder can be kept between runs."""
    with Store(folder / name) as store:
        if name.startswith("fictional"):
            channels = defaultdict(list)
            for record in read_records(LABELS / f"{name}.jsonl"):
                channels[record["channel"]].append(read_message(record, ""))
            for channel, messages in channels.items():
                store.messages.put(channel, filter(None, messages))
            return
        for path in sorted(data.glob("corpus/*.jsonl.gz" if name == "corpus" else "slack/*.zip")):
            import_path(store, path, UTC, shared=False, progress=lambda done, total: None)
