"""What a team might use instead: BM25 over fugashi's words, and TextTiling over multilingual MiniLM.

`python -m benchmarks.peers FOLDER import|why|flow …` answers as naze does, so that `evaluation` can score them.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fugashi
import numpy as np

from engine.arrays import Floats
from engine.sources.slack.markup import plain_text
from engine.text.sentences import sentence_spans
from training.data import read_records

_BLOCK = 6  # utterances on each side of a gap


def index(folder: Path, corpus: Path) -> None:
    import bm25s

    tagger = fugashi.Tagger()
    places = [
        (record["id"], record["text"][start:end])
        for path in sorted(corpus.iterdir())
        for record in read_records(path)
        for start, end in sentence_spans(record["text"])
    ]
    retriever = bm25s.BM25()
    retriever.index([[word.surface for word in tagger(text)] for _, text in places], show_progress=False)
    retriever.save(folder, show_progress=False)
    (folder / "places.json").write_text(json.dumps(places, ensure_ascii=False), encoding="utf-8")


def why(folder: Path) -> None:
    import bm25s

    tagger, retriever = fugashi.Tagger(), bm25s.BM25.load(folder)
    places = json.loads((folder / "places.json").read_text(encoding="utf-8"))
    for question in sys.stdin:
        words = [
            word.surface
            for word in tagger(question.strip().removeprefix("なぜ"))
            if word.feature.pos1[:2] not in "助詞助動補助"
        ]
        found = [places[at] for at in retriever.retrieve([words], k=10, show_progress=False).documents[0]]
        reasons = [{"label": "", "quotes": [{"document": document, "text": text}]} for document, text in found]
        print(json.dumps({"reasons": reasons}), flush=True)


def text_tiler() -> Callable[[list[str]], list[int]]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    return lambda texts: _valleys(model.encode(texts, normalize_embeddings=True))


def _valleys(vectors: Floats) -> list[int]:
    """The deepest dips in similarity between the two sides of a gap, as Hearst picks them."""
    sides = (
        (vectors[max(0, at - _BLOCK) : at].sum(0), vectors[at : at + _BLOCK].sum(0)) for at in range(1, len(vectors))
    )
    alike = np.array([left @ right / np.linalg.norm(left) / np.linalg.norm(right) for left, right in sides])
    depths = np.array(
        [
            alike[max(0, at - _BLOCK) : at + 1].max() + alike[at : at + _BLOCK].max() - 2 * alike[at]
            for at in range(len(alike))
        ]
    )
    shifts: list[int] = []
    for at in np.argsort(-depths).tolist():
        if depths[at] > depths.mean() + depths.std() and all(abs(at + 1 - shift) > _BLOCK for shift in (0, *shifts)):
            shifts.append(at + 1)
    return sorted(shifts)


def flow(path: Path) -> None:
    tile, tagger = text_tiler(), fugashi.Tagger()
    for record in read_records(path):
        texts = [plain_text(said["text"]) for said in record["utterances"]]
        starts = [0, *tile(texts)]
        topics: list[dict[str, Any]] = []
        for start, end in zip(starts, [*starts[1:], len(texts)], strict=True):
            nouns = Counter(
                w.surface
                for text in texts[start:end]
                for w in tagger(text)
                if w.feature.pos1 == "名詞" and len(w.surface) > 1
            )
            topics.append({"start": start, "terms": [noun for noun, _ in nouns.most_common(2)]})
        print(json.dumps({"topics": topics, "plotted": [term for topic in topics for term in topic["terms"][:1]]}))


if __name__ == "__main__":
    work, job = Path(sys.argv[1]), sys.argv[2]
    {
        "import": lambda: index(work, Path(sys.argv[-1])),
        "why": lambda: why(work),
        "flow": lambda: flow(Path(sys.argv[-1])),
    }[job]()
