"""Where a conversation's topics shift, and what they are called."""

from collections.abc import Iterator, Sequence
from statistics import mean

from evaluation.data import Row, excerpt, read_cases
from evaluation.figures import Marks
from evaluation.matching import is_titled, same_term
from evaluation.plain import noun_counts
from evaluation.task import Task

_TOLERANCE = 2  # messages
_PLOTTED = 5


class Topics(Task):
    cases_name = "topics"

    def load(self) -> list[Row]:
        cases = read_cases(f"{self.cases_name}-{self.part}")
        chats = self.data.by_id("flow/chats.jsonl.gz") if any("chat" in case for case in cases) else {}
        for case in cases:
            if "chat" in case:
                said = [{"speaker": u["speaker"], "text": u["text"]} for u in chats[case["chat"]]["utterances"]]
            else:
                messages = self.data.messages(case["workspace"])
                posts = [messages[f"{case['channel']}/{ts}"] for ts in case["messages"]]
                said = [{"speaker": post["user"], "text": post["text"], "ts": post["ts"]} for post in posts]
            case["utterances"] = said
            for topic in case["topics"]:
                topic["terms"] = [excerpt(said[at]["text"], span) for at, span in topic["terms"]]
        return cases

    def run(self) -> list[Row]:
        return self.naze.flow(self.cases)

    def baseline(self) -> list[Row]:
        """No shifts, and the commonest nouns."""
        counts = [noun_counts(said["text"] for said in case["utterances"]) for case in self.cases]
        nouns = [[noun for noun, _ in own.most_common(_PLOTTED)] for own in counts]
        return [{"topics": [{"start": 0, "terms": own}], "plotted": own} for own in nouns]

    def mark(self, case: Row, reply: Row) -> Marks:
        length = len(case["utterances"])
        real, found = ([topic["start"] for topic in row["topics"] if topic["start"]] for row in (case, reply))
        hits = 2 * matched(real, found)
        ours = _stretches(reply["topics"], length) or [(set(), {"terms": []})]
        named, titled = [], []
        for messages, topic in _stretches(case["topics"], length):
            if topic["terms"]:
                _, there = max(ours, key=lambda stretch: len(stretch[0] & messages))
                named.append(any(same_term(term, name) for term in there["terms"][:2] for name in topic["terms"]))
                titled.append(is_titled(there, topic["terms"]))
        names = [name for topic in case["topics"] for name in topic["terms"]]
        return {
            "pk": [pk(real, found, length)],
            # F1 is the share of all shifts, real and found, that have a partner.
            "shift_f1": [True] * hits + [False] * (len(real) + len(found) - hits),
            "named": named,
            "titled": titled,
            "plotted": [any(same_term(term, name) for name in names) for term in reply["plotted"]] if names else [],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield case["id"]
        for side, row in (("labelled", case), ("found", reply)):
            yield f"  {side:9}{[(topic['start'], topic.get('title') or topic['terms'][:2]) for topic in row['topics']]}"


def pk(real: Sequence[int], found: Sequence[int], length: int) -> float:
    """The share of windows, half a mean topic long, on which the two disagree about holding a shift."""
    width = max(2, round(length / (len(real) + 1) / 2))
    return mean(
        any(at < shift <= at + width for shift in real) != any(at < shift <= at + width for shift in found)
        for at in range(length - width)
    )


def matched(real: Sequence[int], found: Sequence[int]) -> int:
    """How many real shifts have a found one of their own nearby."""
    free = sorted(found)
    for shift in real:
        if near := [other for other in free if abs(other - shift) <= _TOLERANCE]:
            free.remove(near[0])
    return len(found) - len(free)


def _stretches(topics: list[Row], length: int) -> list[tuple[set[int], Row]]:
    ends = [*(topic["start"] for topic in topics[1:]), length]
    return [(set(range(topic["start"], end)), topic) for topic, end in zip(topics, ends, strict=False)]
