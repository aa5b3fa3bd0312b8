"""Large inputs, made from shuffled and recombined sentences so that folding copies does not shrink them."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from engine.store.channels.messages import Message
from engine.store.store import Store
from engine.text.sentences import sentence_spans

CHANNELS = 50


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

    def fill_channels(self, store: Store, count: int) -> int:
        """Messages of two sentences each. Returns their UTF-8 bytes."""
        made = size = 0
        while made < count:
            sentences = list(self.sentences(self._draw.randrange(len(self._texts))))
            texts = [" ".join(sentences[at : at + 2]) for at in range(0, len(sentences), 2)][: count - made]
            messages = [
                Message(f"{1_600_000_000 + 60 * (made + at)}.000100", text, f"U{self._draw.randrange(300):08d}")
                for at, text in enumerate(texts)
            ]
            store.messages.put(f"C{self._draw.randrange(CHANNELS):08d}", messages)
            made, size = made + len(texts), size + sum(len(text.encode()) for text in texts)
        return size
