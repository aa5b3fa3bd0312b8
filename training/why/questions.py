"""The labelled questions, and which of them may share a fold."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np

from engine.arrays import Ints
from engine.period import ALWAYS, DAY, Period
from engine.search.question import read_question
from engine.search.terms import impression_of
from engine.text.vocabulary import NO_VOCABULARY
from evaluation.data import WORKSPACES, read_cases
from evaluation.threads import is_chat
from training.data import LABELS, SEED, Record, read_records
from training.why.fictional import fictional_cases

Span = tuple[str, int, int]  # a document and offsets into it
WHOLE = 10**9  # the end of a span that takes in a whole message or row
CORPUS, SURVEYS, FICTIONAL = "corpus", "surveys", "fictional"
_UNRELATED = {
    -1.0: "危ない 高い うるさい 遅い 重い 古い 汚い 狭い ダサい つまらない 怖い 壊れやすい 寒い 不親切".split(),
    1.0: "安い 速い 軽い 安全 静か きれい かわいい 新しい 正確 丈夫 面白い おいしい 親切".split(),
}
_MISTIMED = 0.25  # of the questions on Slack
_OPPOSITES = {1.0: "評判が悪い 使いにくい つらい".split(), -1.0: "人気 便利 おすすめ".split()}


@dataclass(frozen=True)
class Labelled:
    question: str
    source: str  # a workspace, or one of the three above
    reasons: list[list[Span]]  # grouped by ground, if `is_grouped`
    counter: list[Span] = field(default_factory=list)
    read: list[Span] = field(default_factory=list)  # what the labeller saw, if not everything
    is_scored: bool = False  # one of the evaluation's cases
    is_grouped: bool = True
    is_altered: bool = False  # made from a labelled question so that it has no ground
    period: Period = ALWAYS
    case: int = -1  # which survey, or which fictional case
    as_threads: bool = False  # asked of the corpus's chats, imported as Slack threads

    @property
    def grounds(self) -> list[Span]:
        return [span for group in self.reasons for span in group]


def fictional_ts(at: int) -> str:
    return f"{1_800_000_000 + 120 * at}.000100"


def labelled_questions() -> list[Labelled]:
    questions = [*_scored(), *_ours()]
    made = (alter(question) for question in questions for alter in (_altered, _mistimed, _as_threads))
    return questions + [question for own in made for question in own]


def folds_of(questions: list[Labelled], count: int) -> Ints:
    """Questions that share an object, a ground or a fictional case share a fold."""
    graph: nx.Graph[object] = nx.Graph()
    for number, labelled in enumerate(questions):
        grounds = labelled.read if labelled.is_altered else labelled.grounds
        places = [span if labelled.source == CORPUS else span[0] for span in grounds]
        if labelled.source == FICTIONAL:
            keys = [fictional_cases()[labelled.case]["subject"]]
        else:
            keys = (
                [labelled.case]
                if labelled.source == SURVEYS
                else [read_question(labelled.question).object.casefold(), *places]
            )
        graph.add_edges_from((number, (labelled.source, key)) for key in keys)
    groups = sorted(sorted(node for node in nodes if isinstance(node, int)) for nodes in nx.connected_components(graph))
    random.Random(SEED).shuffle(groups)
    folds, sizes = np.zeros(len(questions), int), {source: [0] * count for source in {q.source for q in questions}}
    for group in sorted(groups, key=len, reverse=True):  # each goes where its source has fewest
        own = sizes[questions[group[0]].source]
        folds[group] = emptiest = own.index(min(own))
        own[emptiest] += len(group)
    return folds


def _scored() -> Iterator[Labelled]:
    for workspace in WORKSPACES:
        for record in read_cases(f"slack-{workspace}"):
            reasons = [[_span(ground)] for ground in record["grounds"]]
            yield Labelled(record["question"], workspace, reasons, is_scored=True, is_grouped=False)
    for record in read_cases("why"):
        read = [span for kind in ("related", "other", "counter") for span in record.get(kind, [])]
        yield _labelled(record | {"read": read}, CORPUS, is_scored=True)


def _ours() -> Iterator[Labelled]:
    for source in (*WORKSPACES, CORPUS):
        for record in read_records(LABELS / f"{source}-questions.jsonl"):
            yield _labelled(record, source)
            if "reworded" in record:
                yield _labelled(record | {"question": record["reworded"]}, source)
    for number, survey in enumerate(read_records(LABELS / "surveys.jsonl")):
        for record in survey["questions"]:
            reasons = [[_span(survey["rows"][at]) for at in group] for group in record["reasons"]]
            yield Labelled(record["question"], SURVEYS, reasons, case=number)
    for number, case in enumerate(fictional_cases()):
        names = [f"{case['title']}/{fictional_ts(at)}" for at in range(len(case["texts"]))]
        for record in case["questions"]:
            reasons = [[_span(names[at]) for at in group] for group in record["reasons"]]
            yield Labelled(
                record["question"], FICTIONAL, reasons, [_span(names[at]) for at in record["counter"]], case=number
            )


def _altered(labelled: Labelled) -> Iterator[Labelled]:
    """A complaint is no reason for praise. Nor is it one for another complaint: 危ない, where it was 遅い."""
    question, draw = read_question(labelled.question), random.Random(labelled.question)
    impression = impression_of(question.impression, NO_VOCABULARY)
    if (
        labelled.source not in WORKSPACES
        or not labelled.reasons
        or not impression.is_listed
        or abs(impression.polarity) < 1
    ):
        return
    is_opposite = draw.random() < 0.5
    y = draw.choice((_OPPOSITES if is_opposite else _UNRELATED)[impression.polarity])
    if impression_of(y, NO_VOCABULARY).core not in (impression.core, *impression.synonyms):
        counter = labelled.grounds if is_opposite else []
        yield Labelled(f"「{question.object}」「{y}」", labelled.source, [], counter, labelled.grounds, is_altered=True)


def _mistimed(labelled: Labelled) -> Iterator[Labelled]:
    """Asked of the talk before its grounds, or after them: the subject may come up, though the answer does not."""
    draw = random.Random(labelled.question)
    if labelled.source in WORKSPACES and labelled.reasons and not labelled.is_scored and draw.random() < _MISTIMED:
        times = [float(message.rpartition("/")[2]) for message, _, _ in labelled.grounds]
        period = draw.choice([Period(end=min(times) - DAY), Period(start=max(times) + DAY)])
        yield Labelled(labelled.question, labelled.source, [], is_altered=True, period=period)


def _as_threads(labelled: Labelled) -> Iterator[Labelled]:
    """Many people give a reason in passing in Slack too, which the three workspaces seldom show."""
    in_chats = [own for group in labelled.reasons if (own := [span for span in group if is_chat(span[0])])]
    if labelled.source == CORPUS and (in_chats or not labelled.reasons):
        yield replace(labelled, reasons=in_chats, as_threads=True)


def _labelled(record: Record, source: str, *, is_scored: bool = False) -> Labelled:
    reasons = [[_span(place) for place in group] for group in record["reasons"]]
    counter, read = ([_span(place) for place in record.get(name, [])] for name in ("counter", "read"))
    return Labelled(record["question"], source, reasons, counter, read, is_scored)


def _span(place: str | Span) -> Span:
    return (place, 0, WHOLE) if isinstance(place, str) else (place[0], place[1], place[2])
