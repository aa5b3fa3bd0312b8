"""What people praise in a thing, and complain of."""

from collections.abc import Iterator

from engine.text.analysis import analyse
from engine.text.sentiment import polarity
from evaluation.data import Row, read_cases, talk
from evaluation.figures import Marks
from evaluation.matching import fold, one_line
from evaluation.plain import quote
from evaluation.task import Task

_WORKSPACE = "dd2030"
_SIGNS = {"praise": 1, "complaint": -1}
_ENOUGH = 3  # remarks a side


class Impressions(Task):
    def load(self) -> list[Row]:
        return read_cases("impressions")

    def run(self) -> list[Row]:
        store = self.naze.store(_WORKSPACE, self.data.export(_WORKSPACE))
        return [self.naze.one(store, ["impressions", case["object"]]) for case in self.cases]

    def baseline(self) -> list[Row]:
        """Of the sentences that name the thing, the three a side whose words sum highest in a polarity list."""
        texts = talk(self.data.messages(_WORKSPACE))
        return [{"impressions": list(_by_polarity(fold(case["object"]), texts))} for case in self.cases]

    def mark(self, case: Row, reply: Row) -> Marks:
        return marks_of(case, [(item["side"], item["quote"]["document"]) for item in reply["impressions"]])

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['object']} | " + ", ".join(f"{side} {len(case[side])}" for side in _SIGNS)
        for item in reply["impressions"]:
            yield f"  {'real' if _is_real(case, item) else 'wrong':9}{item['side']}  {one_line(item['quote'])}"


def marks_of(case: Row, listed: list[tuple[str, str]]) -> Marks:
    """`listed` has each quote's side and document."""
    covered = [
        min(_ENOUGH, sum((side, place) in listed for place in real)) / min(_ENOUGH, len(real))
        for side in _SIGNS
        if (real := set(case[side]))
    ]
    return {"precision": [place in case[side] for side, place in listed], "covered": covered}


def _is_real(case: Row, item: Row) -> bool:
    return item["quote"]["document"] in case[item["side"]]


def _by_polarity(thing: str, texts: dict[str, str]) -> Iterator[Row]:
    toned = [
        (sum(map(polarity, words)), quote(place, text[start:end]))
        for place, text in texts.items()
        if thing in fold(text)
        for start, end, words in analyse(text)
        if thing in fold(text[start:end])
    ]
    toned.sort(key=lambda found: -abs(found[0]))
    for side, sign in _SIGNS.items():
        yield from [{"side": side, "quote": said} for tone, said in toned if tone * sign > 0][:_ENOUGH]
