"""Labelled stretches of talk on one subject: a chat's topic, a thread's, or a week's story."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from engine.arrays import Floats
from engine.digest.candidates import period_parts
from engine.digest.gathering import ChannelTalk
from engine.digest.storylines import Storyline, pair_inputs, storylines_of
from engine.digest.trends import usual_period
from engine.discussions.key_terms import Rarity, member_names
from engine.discussions.segmentation import Discussion, said_by_people
from engine.discussions.titles import TitleContext
from engine.flow.gathering import usual_talk
from engine.models.trees import sigmoid
from engine.period import Period
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Conversation, Utterance
from training.data import LABELS, Record, conversation_in, read_records
from training.topic_labels import labelled_conversations

_ZONE = ZoneInfo("Asia/Tokyo")


@dataclass(frozen=True)
class Subject:
    workspace: str
    messages: list[Utterance]
    opening: Utterance
    setting: TitleContext
    titles: list[str]
    outcome: list[str] = field(default_factory=list)  # the ts of each message that states it
    status: str = ""  # decided, open or neither; empty if it was not labelled


class Segmented(NamedTuple):
    workspace: str
    conversation: Conversation
    starts: list[int]
    subjects: list[Subject]
    record: Record  # its labels, if it is a scored conversation


class Week(NamedTuple):
    workspace: str
    parts: list[Discussion]
    pairs: Floats  # their `pair_inputs`
    setting: TitleContext
    stories: list[Record]  # the editor's, each with its `names` as text

    def rank_of(self, storyline: Storyline) -> int | None:
        """Of the story that holds its opening, or half of its messages."""
        ranks = {ts: rank for rank, story in enumerate(self.stories) for ts in story["messages"]}
        [(commonest, times)] = Counter(ranks.get(message.ts) for message in storyline.messages).most_common(1)
        return ranks.get(storyline.opening.ts, commonest if 2 * times >= len(storyline.messages) else None)

    def told(self, joining: Floats) -> list[tuple[Storyline, int | None]]:
        """Only the largest storyline of a story tells it; the others would repeat it."""
        storylines, _ = storylines_of(self.parts, sigmoid(self.pairs @ joining))
        ranks = list(map(self.rank_of, storylines))
        return [(own, None if ranks[at] in ranks[:at] else ranks[at]) for at, own in enumerate(storylines)]

    def subjects(self, joining: Floats) -> Iterator[Subject]:
        for own, rank in self.told(joining):
            if rank is not None:
                labels = (self.stories[rank][name] for name in ("names", "outcome", "status"))
                yield Subject(self.workspace, own.told, own.opening, self.setting, *labels)


def chats(data: Path) -> Iterator[Segmented]:
    for record in labelled_conversations(data):
        talk, starts = conversation_in(record), [topic["start"] for topic in record["topics"]]
        workspace = "vim-jp" if record["id"].startswith("slack") else "chats"
        members, parts = member_names(u.speaker for u in talk.utterances), _parts(talk, starts)
        setting = TitleContext(members, Rarity(), Rarity(parts))
        subjects = [
            Subject(workspace, part, part[0], setting, topic["terms"])
            for part, topic in zip(parts, record["topics"], strict=True)
        ]
        yield Segmented(workspace, talk, starts, subjects, record if record["is_scored"] else {})


def discussions(work: Path) -> Iterator[Segmented]:
    """`work` holds a store for each workspace. Every other one is read as a file is, without its channel."""
    for number, labels in enumerate(read_records(LABELS / "discussions.jsonl")):
        with Store(work / labels["workspace"]) as store:
            whole = _discussion(store, labels)
            talk = Conversation(tuple(said_by_people(whole.utterances)))
            usual = usual_talk(store.read, OPERATOR, talk) if number % 2 else Rarity()
            members = member_names(store.read.people().values())
        starts = [sum(u.ts < topic["start"] for u in talk.utterances) for topic in labels["topics"]]
        parts = _parts(talk, starts)
        subjects = [
            Subject(
                labels["workspace"], part, part[0], TitleContext(members, usual, Rarity(parts)), _titles(topic, whole)
            )
            for part, topic in zip(parts, labels["topics"], strict=True)
        ]
        ending = (labels["outcome"], labels.get("status", ""))
        everything = Subject(labels["workspace"], list(talk.utterances), parts[0][0], subjects[0].setting, [], *ending)
        yield Segmented(labels["workspace"], talk, starts, [*subjects, everything], {})


def weeks(work: Path) -> Iterator[Week]:
    for labels in read_records(LABELS / "digest-weeks.jsonl"):
        period = Period.of_days(first := date.fromisoformat(labels["since"]), first + timedelta(6), _ZONE)
        with Store(work / labels["workspace"]) as store:
            span = Period(usual_period(period).start, period.end)
            talk = store.read.timeline(OPERATOR, _channel(store, labels), span, replies=True)
            members = member_names(store.read.people().values())
        unscored = [u for u in talk.utterances if (u.thread or u.ts) not in labels.get("without", ())]
        said = said_by_people(unscored)
        parts, setting = period_parts([ChannelTalk([u for u in said if period.holds(u.time)], said)], members)
        stories = [story | {"names": _titles(story, talk)} for story in labels["stories"]]
        yield Week(labels["workspace"], parts, pair_inputs(parts, setting.channel), setting, stories)


def _channel(store: Store, labels: Record) -> str:
    return next(origin.channel for origin in store.read.channels(OPERATOR) if origin.name == labels["channel"])


def _discussion(store: Store, labels: Record) -> Conversation:
    if "thread" in labels:
        return store.read.thread(OPERATOR, _channel(store, labels), labels["thread"])
    span = Period(float(labels["topics"][0]["start"]), float(labels["last"]) + 1e-6)
    timeline = store.read.timeline(OPERATOR, _channel(store, labels), span).utterances
    return Conversation(tuple(utterance for utterance in timeline if utterance.ts not in labels["without"]))


def _parts(talk: Conversation, starts: list[int]) -> list[list[Utterance]]:
    return [list(talk.utterances[start:end]) for start, end in pairwise([*starts, len(talk.utterances)])]


def _titles(labels: Record, talk: Conversation) -> list[str]:
    texts = {utterance.ts: utterance.text for utterance in talk.utterances}
    return [texts[ts][start:end] for ts, start, end in labels["titles"]]
