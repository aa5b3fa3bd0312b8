"""A long thread's topics, and the messages that sum it up."""

import re
from collections.abc import Iterator

from evaluation.data import Row
from evaluation.figures import Marks
from evaluation.matching import one_line
from evaluation.tasks.topics import Topics

_PARTS = ("question", "proposal", "conclusion", "todo")
_PROPOSALS = 3
_PROMISE = re.compile("[てで](?:み|おき)ます|やります|します")


class Threads(Topics):
    cases_name = "threads"

    def run(self) -> list[Row]:
        store = self.naze.store(self.part, self.data.export(self.part))
        return [
            self.naze.one(store, ["flow", f"--channel={case['channel']}", f"--thread={case['messages'][0]}"])
            for case in self.cases
        ]

    def baseline(self) -> list[Row]:
        """The first message, the three longest replies, the last message, and each that says します or てみます."""
        replies = super().baseline()
        for case, reply in zip(self.cases, replies, strict=True):
            texts = [said["text"] for said in case["utterances"]]
            longest = sorted(range(1, len(texts)), key=lambda at: -len(texts[at]))[:_PROPOSALS]
            promising = [at for at, text in enumerate(texts) if _PROMISE.search(text)]
            chosen = zip(_PARTS, ([0], longest, [len(texts) - 1], promising), strict=True)
            reply["moments"] = [{"part": part, "at": at} for part, own in chosen for at in own]
        return replies

    def mark(self, case: Row, reply: Row) -> Marks:
        """For each part: whether each quote is a labelled one, and whether a thread that has the part gets one."""
        marks = dict(super().mark(case, reply))
        for part in _PARTS:
            right = [moment["at"] in case[part] for moment in reply.get("moments", ()) if moment["part"] == part]
            marks |= {f"{part}_right": right, f"{part}_found": [any(right)] if case[part] else []}
        return marks

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield from super().show(case, reply)
        for moment in reply.get("moments", ()):
            yield f"  {'+' if moment['at'] in case[moment['part']] else '-'} {moment['part']:11}{one_line(moment)}"
