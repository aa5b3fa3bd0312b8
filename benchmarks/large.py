"""Large inputs, made from shuffled and recombined sentences so that folding copies does not shrink them."""

import json
import random
from collections.abc import Iterator, Sequence
from datetime import UTC
from pathlib import Path

from engine.discussions.segmentation import as_slack_shows
from engine.period import DAY
from engine.sources.importing import Importer
from engine.store.channels.messages import Message, Sharing
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Utterance
from engine.text.sentences import sentence_spans

END = 1_776_610_800  # midnight in Tokyo, after 2026-04-19


class Recombiner:
    def __init__(self, texts: list[str]) -> None:
        self._draw = random.Random(0)
        self._texts = texts
        self._sentences = [[text[start:end] for start, end in sentence_spans(text)] for text in texts]
        self._all = [sentence for sentences in self._sentences for sentence in sentences]

    def sentences(self, like: int) -> Iterator[str]:
        """One text's sentences in a new order, each with an opening from a sentence anywhere."""
        for sentence in self._draw.sample(self._sentences[like], len(self._sentences[like])):
            cut = len(sentence) // 3
            yield self._draw.choice(self._all)[:cut] + sentence[cut:]

    def write_corpus(self, folder: Path, times: int) -> None:
        folder.mkdir()
        for copy in range(times):
            with (folder / f"{copy}.jsonl").open("w", encoding="utf-8") as file:
                for like in range(len(self._texts)):
                    record = {"id": f"{copy}:{like}", "text": "\n".join(self.sentences(like))}
                    print(json.dumps(record, ensure_ascii=False), file=file)


class Workspaces:
    """Channels of any size, with the threads and speakers of the real exports and their sentences recombined."""

    def __init__(self, exports: Sequence[Path], scratch: Path) -> None:
        self._talk: list[Utterance] = []
        for export in exports:
            with Store(scratch / export.stem) as store:
                Importer(store, store.documents, UTC).bring_in(export)
                for origin in store.read.channels(OPERATOR):
                    timeline = as_slack_shows(store.read.timeline(OPERATOR, origin.channel, replies=True))
                    self._talk += [said for said in timeline.utterances if said.sentences and not said.is_bot]
        self._texts, self._next = Recombiner([said.text for said in self._talk]), 0

    def fill(self, store: Store, channels: int, messages: int, days: float) -> None:
        """Each channel's messages end at END."""
        for number in range(channels):
            store.messages.name_channel(channel_id(number), f"channel-{number}")
            made = list(self._messages(messages // channels, days))
            store.messages.put(channel_id(number), made, export=Sharing.SHARED)

    def _messages(self, count: int, days: float) -> Iterator[Message]:
        moved: dict[str, str] = {}
        for at in range(count):
            like, self._next = self._next, (self._next + 1) % len(self._talk)
            said = self._talk[like]
            moved[said.ts] = ts = f"{END - days * DAY * (1 - at / count):.6f}"
            yield Message(ts, "\n".join(self._texts.sentences(like)), said.speaker, moved.get(said.thread, ""))


def channel_id(number: int) -> str:
    return f"C{number:08d}"


def long_messages(texts: Sequence[str], count: int, characters: int) -> Iterator[str]:
    sentences = Recombiner(list(texts))
    for like in range(count):
        yield "".join(line for step in range(20) for line in sentences.sentences((like * 20 + step) % len(texts)))[
            :characters
        ]


def pasted_logs(count: int, characters: int) -> Iterator[str]:
    """Each follows a line of talk, and none is in a code block."""
    draw = random.Random(0)
    for _ in range(count):
        lines = (
            f"2026-04-14T10:{draw.randrange(60):02}:{draw.randrange(60):02}Z {draw.choice(('INFO', 'WARN', 'ERROR'))} "
            f"[worker-{draw.randrange(40)}] com.example.shop.Order{draw.randrange(500)}Service request_id="
            f"{draw.getrandbits(48):x} status={draw.choice((200, 404, 500))} took {draw.randrange(9000)}ms"
            for _ in range(characters // 100)
        )
        yield "\n".join(("本番でまたエラーが出ています。ログを貼ります。", *lines))[:characters]


def write_export(folder: Path, texts: Sequence[str]) -> None:
    """One channel, in which ten people take turns during the week before END."""
    (folder / "channel-0").mkdir(parents=True)
    (folder / "channels.json").write_text(json.dumps([{"id": channel_id(0), "name": "channel-0"}]))
    (folder / "users.json").write_text("[]")
    messages = [
        {
            "type": "message",
            "user": f"U{at % 10:08d}",
            "ts": f"{END - 6 * DAY * (1 - at / len(texts)):.6f}",
            "text": text,
        }
        for at, text in enumerate(texts)
    ]
    (folder / "channel-0" / "2026-04-19.json").write_text(json.dumps(messages))
