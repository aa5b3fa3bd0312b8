"""The labelled questions, and the stores that they are asked of."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import Path
from typing import Literal

import networkx as nx
import numpy as np

from engine.arrays import Ints
from engine.evidence.question.impression import impression_of
from engine.evidence.question.parse import read_question
from engine.sources.importing import Importer
from engine.sources.slack.message import read_message
from engine.store.documents.document import Document
from engine.store.store import Store
from engine.text.vocabulary import NO_VOCABULARY
from training.data import LABELS, SEED, Record, read_records

Span = tuple[str, int, int]  # a document and offsets into it; a whole message is (channel/ts, 0, WHOLE)
WHOLE = 10**9
AS_DOCUMENTS = "-documents"
_GENERAL = {-1.0: ("評判が悪い", "使いにくい", "つらい"), 1.0: ("人気", "便利", "おすすめ")}
_SPECIFIC = {
    -1.0: "危ない 高い うるさい 遅い 重い 古い 汚い 狭い ダサい つまらない 怖い 壊れやすい 寒い 不親切".split(),
    1.0: "安い 速い 軽い 安全 静か きれい かわいい 新しい 正確 丈夫 面白い おいしい 親切".split(),
}


@dataclass(frozen=True)
class Labelled:
    question: str
    store: str  # corpus, slack, or fictional-NAME
    is_scored: bool  # one of score.py's questions
    reasons: list[list[Span]]  # grouped by ground, if `is_grouped`
    counter: list[Span] = field(default_factory=list)
    read: list[Span] = field(default_factory=list)  # what the labeller saw, if not everything
    is_grouped: bool = True
    alteration: Literal["", "opposite", "other"] = ""  # then `read` holds the original's grounds

    @property
    def is_chat(self) -> bool:
        return self.store != "corpus" and not self.store.endswith(AS_DOCUMENTS)


def labelled_questions(data: Path) -> list[Labelled]:
    questions = [
        Labelled(
            record["question"],
            "slack",
            True,
            [[_span("/".join(ground))] for ground in record["grounds"]],
            is_grouped=False,
        )
        for record in read_records(data / "why/vim-jp.jsonl")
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
    # Without speakers or context, the long messages stand for a small collection of documents, such as a survey.
    surveys = [replace(q, store=q.store + AS_DOCUMENTS) for q in questions if q.store.startswith("fictional")]
    return questions + surveys + [altered for question in questions for altered in _altered(question)]


def folds_of(questions: list[Labelled], count: int) -> Ints:
    """Questions that share an object, or a message that gives a ground, share a fold."""
    graph: nx.Graph[object] = nx.Graph()
    for number, labelled in enumerate(questions):
        messages = [
            span[0] for group in (*labelled.reasons, labelled.read) for span in group if labelled.store != "corpus"
        ]
        graph.add_edges_from((number, key) for key in (read_question(labelled.question).object.casefold(), *messages))
    groups = sorted(sorted(node for node in nodes if isinstance(node, int)) for nodes in nx.connected_components(graph))
    folds = np.zeros(len(questions), int)
    for group, draw in zip(groups, np.random.default_rng(SEED).permutation(len(groups)), strict=True):
        folds[group] = draw % count
    return folds


def _altered(labelled: Labelled) -> Iterator[Labelled]:
    """Questions for which these grounds are wrong, to teach the trees to mind the impression.

    One asks the opposite. The other leans the same way, but about something else: 危ない where it was 遅い.
    """
    question = read_question(labelled.question)
    impression = impression_of(question.impression, NO_VOCABULARY)
    if labelled.store == "corpus" or not labelled.reasons or abs(impression.polarity) < 1:
        return
    grounds, draw = [span for group in labelled.reasons for span in group], random.Random(labelled.question)
    opposite = draw.choice(_GENERAL[-impression.polarity])
    yield Labelled(
        f"「{question.object}」「{opposite}」",
        labelled.store,
        False,
        [],
        labelled.counter,
        grounds,
        alteration="opposite",
    )
    other = draw.choice(_SPECIFIC[impression.polarity])
    if impression_of(other, NO_VOCABULARY).core not in (impression.core, *impression.synonyms):
        yield Labelled(f"「{question.object}」「{other}」", labelled.store, False, [], read=grounds, alteration="other")


def _labelled(record: Record, store: str, *, is_scored: bool) -> Labelled:
    reasons = [[_span(place) for place in group] for group in record["reasons"]]
    counter, read = ([_span(place) for place in record.get(name, [])] for name in ("counter", "read"))
    return Labelled(record["question"], store, is_scored, reasons, counter, read)


def _span(place: str | Span) -> Span:
    return (place, 0, WHOLE) if isinstance(place, str) else (place[0], place[1], place[2])


def fill_store(name: str, data: Path, folder: Path) -> None:
    """Importing again stores nothing new, so a folder can be kept between runs."""
    with Store(folder / name) as store:
        if name.endswith(AS_DOCUMENTS):
            records = read_records(LABELS / f"{name.removesuffix(AS_DOCUMENTS)}.jsonl")
            store.documents.replace(
                name, [Document(f"{r['channel']}/{r['ts']}", r["text"]) for r in records], shared=False
            )
            return
        if name.startswith("fictional"):
            channels = defaultdict(list)
            for record in read_records(LABELS / f"{name}.jsonl"):
                channels[record["channel"]].append(read_message(record, ""))
            for channel, messages in channels.items():
                store.messages.put(channel, filter(None, messages))
            return
        for path in sorted(data.glob("corpus/*.jsonl.gz" if name == "corpus" else "slack/vim-jp-export.zip")):
            Importer(store, store.documents, UTC).bring_in(path)
