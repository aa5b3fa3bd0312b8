"""Why-questions on a Slack export. A quote is judged by its message."""

from collections.abc import Iterator

from evaluation.data import Row, read_cases, talk
from evaluation.figures import Marks
from evaluation.matching import LONGEST_QUOTE, SHOWN, first_screen, one_line
from evaluation.plain import as_reasons, quote, search
from evaluation.task import Task

_SHORTEST_QUOTE = 5
_LEADS = 3


class Slack(Task):
    def load(self) -> list[Row]:
        return read_cases(f"slack-{self.part}")

    def run(self) -> list[Row]:
        return self.naze.why(self.naze.store(self.part, self.data.export(self.part)), self.questions)

    def baseline(self) -> list[Row]:
        """BM25 over messages."""
        texts = talk(self.data.messages(self.part))
        rankings = search(texts, self.questions, SHOWN)
        return [as_reasons(quote(place, texts[place]) for place in ranking) for ranking in rankings]

    def mark(self, case: Row, reply: Row) -> Marks:
        reasons, leads = _quotes(reply)
        right = [_is_ground(case, said) for said in reasons + leads]
        screen = first_screen(reasons + [said for lead in leads for said in (lead, *lead.get("also", [])[:1])])
        has_grounds = bool(case["grounds"])
        return {
            "first": [any(right[:1])] if has_grounds else [],
            "top3": [any(right[:3])] if has_grounds else [],
            "shown": [any(_is_ground(case, said) for said in screen)] if has_grounds else [],
            "answered": [bool(reasons)] if has_grounds else [],
            "sure": right[:1] if reasons else [],
            "precision": right[: len(reasons)],
            "declined": [] if has_grounds else [not reasons],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['question']} | {len(case['grounds'])} grounds"
        reasons, leads = _quotes(reply)
        labels = [reason["label"] for reason in reply["reasons"][:SHOWN]] + ["(lead)"] * len(leads)
        for label, said in zip(labels, reasons + leads, strict=True):
            yield f"  {'ground' if _is_ground(case, said) else 'wrong':9}{label}  {one_line(said)}"


def _quotes(reply: Row) -> tuple[list[Row], list[Row]]:
    """A reply shows its reasons' first quotes, and then its leads."""
    return [reason["quotes"][0] for reason in reply["reasons"][:SHOWN]], reply.get("mentions", [])[:_LEADS]


def _is_ground(case: Row, said: Row) -> bool:
    return said["document"] in case["grounds"] and _SHORTEST_QUOTE <= len(said["text"]) <= LONGEST_QUOTE
