"""Conversations with their topics labelled."""

from collections import defaultdict
from pathlib import Path

from engine.sources.slack.export import open_export
from engine.sources.slack.markup import without_entities
from engine.sources.slack.message import read_message
from evaluation.command import Naze
from evaluation.data import Data
from evaluation.tasks.topics import Topics
from training.data import LABELS, Record, read_records


def labelled_conversations(data: Path) -> list[Record]:
    """The scored conversations, marked `is_scored`, and then ours."""
    chats = {record["id"]: record["utterances"] for record in read_records(data / "flow/chats.jsonl.gz")}
    timelines = _timelines(data)
    records = [record | {"is_scored": True} for record in Topics(Data(data), Naze(data), "chats").cases]
    for labels in read_records(LABELS / "topics.jsonl"):
        if "chat" in labels:
            name, utterances = f"chat-{labels['chat']}", chats[labels["chat"]]
        else:
            name = f"slack-{labels['channel']}-{labels['first']}"
            utterances = [said for said in timelines[labels["channel"]] if said["ts"] >= labels["first"]][
                : labels["messages"]
            ]
        topics = [
            topic
            | {"terms": [without_entities(utterances[at]["text"])[start:end] for at, start, end in topic["names"]]}
            for topic in labels["topics"]
        ]
        records.append({"id": name, "utterances": utterances, "topics": topics, "is_scored": False})
    return records


def _timelines(data: Path) -> dict[str, list[Record]]:
    timelines = defaultdict(list)
    with open_export(data / "slack/vim-jp-export.zip") as export:
        for channel in export.channels:
            for record in (record for day in channel.days for record in export.records(day)):
                # The labels count a message that is all struck out too.
                message = read_message(record | {"text": record["text"].replace("~", "")}, "")
                if message and not message.is_bot and not message.thread:
                    said = {"speaker": message.speaker, "text": record["text"], "ts": message.ts}
                    timelines[channel.name].append(said)
    return {name: sorted(said, key=lambda utterance: utterance["ts"]) for name, said in timelines.items()}
