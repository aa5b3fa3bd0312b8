"""The why-questions that the corpus's chats answer, asked of those chats as documents and as Slack threads."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.data import Row, read_cases
from evaluation.figures import Marks
from evaluation.tasks.why import Why
from evaluation.threads import ChatThreads, is_chat


class Chats(Why):
    def load(self) -> list[Row]:
        return [case for case in read_cases("why") if not case["reasons"] or _is_mostly_in_chats(case)]

    @property
    def texts(self) -> dict[str, str]:
        return {document: text for document, text in self.data.corpus.items() if is_chat(document)}

    def run(self) -> list[Row]:
        threads = ChatThreads(self.data.corpus)
        with TemporaryDirectory() as folder:
            if self.part == "documents":
                lines = (json.dumps({"id": document, "text": text}) + "\n" for document, text in self.texts.items())
                (source := Path(folder) / "chats.jsonl").write_text("".join(lines), encoding="utf-8")
            else:
                source = threads.write_export(Path(folder) / "chats.zip")
            replies = self.naze.why(self.naze.store(f"chats-{self.part}", source), self.questions)
        if self.part == "threads":
            for said in (said for reply in replies for reason in reply["reasons"] for said in reason["quotes"]):
                said["document"] = threads.line_of(said["document"])[0]
        return replies

    def mark(self, case: Row, reply: Row) -> Marks:
        """A question with grounds that gets no reason counts as one miss."""
        marks, has_grounds = super().mark(case, reply), bool(case["reasons"])
        return {
            "first": marks["first"],
            "precision": (marks["precision"] or [False]) if has_grounds else [],
            "answered": [bool(reply["reasons"])] if has_grounds else [],
            "declined": marks["declined"],
        }


def _is_mostly_in_chats(case: Row) -> bool:
    places = [is_chat(document) for spans in case["reasons"] for document, _, _ in spans]
    return 2 * sum(places) > len(places)
