"""The saliency paper's evalSal: does a noun's saliency predict a reference, overt or zero, in the next utterance?"""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from evaluation.data import Row, read_cases
from evaluation.figures import Marks, Statistic, correlation
from evaluation.matching import same_term
from evaluation.plain import noun_counts
from evaluation.task import Task

_WINDOW = 9  # utterances


class Saliency(Task):
    statistics: ClassVar[Mapping[str, Statistic]] = {"evalsal": correlation}

    def load(self) -> list[Row]:
        dialogues = self.data.by_id("flow/references-test.jsonl.gz")
        return [dialogues[case["id"]] for case in read_cases("saliency")]

    def run(self) -> list[Row]:
        return self.naze.flow(self.cases)

    def baseline(self) -> list[Row]:
        """The paper's: how often each noun was said in the last nine utterances."""
        dialogues = [[said["text"] for said in case["utterances"]] for case in self.cases]
        return [
            {"saliency": [noun_counts(texts[: at + 1][-_WINDOW:]) for at in range(len(texts))]} for texts in dialogues
        ]

    def mark(self, case: Row, reply: Row) -> Marks:
        names: dict[str, set[str]] = {}
        pairs = []
        said = case["utterances"]
        for now, following, saliency in zip(said, said[1:], reply["saliency"], strict=False):
            for ref in filter(_is_noun, now["refs"]):
                names.setdefault(ref["entity"], set()).add(ref["surface"])
            coming = {ref["entity"] for ref in following["refs"] if ref["kind"] != "bridging"}
            for entity, surfaces in names.items():
                own = (value for term, value in saliency.items() if any(same_term(term, name) for name in surfaces))
                pairs.append((max(own, default=0.0), entity in coming))
        return {"evalsal": pairs}

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield case["id"]
        for said, saliency in zip(case["utterances"], reply["saliency"], strict=True):
            yield f"  {said['text']}  {sorted(saliency, key=saliency.get, reverse=True)[:3]}"


def _is_noun(ref: Row) -> bool:
    is_said = ref["kind"] == "overt" and not ref["entity"].startswith("exo:")
    return bool(is_said and ref["pos"].startswith(("名詞", "接頭辞")))
