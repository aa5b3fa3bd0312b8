"""Small fictional cases. Real talk seldom states a cause outright, or denies one, so these teach the constructions."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import cycle

from training.data import LABELS, SEED, Record, read_records

_EMPTY_ANSWERS = ("特になし", "特にありません", "なし", "わかりません", "今のままでいいです")
_HEADINGS = ("{}", "{}について", "{}についてのご意見", "{}へのご意見")


@cache
def fictional_cases() -> list[Record]:
    """Each has a `subject`, which cases made from the same sentences share."""
    draw = random.Random(SEED)
    written = [case | {"subject": at} for at, case in enumerate(read_records(LABELS / "fictional-cases.jsonl"))]
    sets = read_records(LABELS / "fictional-sentences.jsonl")
    return (
        written
        + [case for own in sets for case in _composed(own, draw)]
        + [case for own in sets for case in _alone(own)]
        + [case for own in read_records(LABELS / "fictional-decisions.jsonl") for case in _decided(own)]
    )


def _decided(sentences: Record) -> Iterator[Record]:
    """A decision's cause may follow it as a sentence of its own. Not every sentence that follows is one."""
    question, decision, cause, aside = (sentences[name] for name in ("question", "decision", "cause", "aside"))
    talks: list[tuple[list[str], list[list[int]]]] = [
        ([decision + cause], [[0]]),
        ([decision, cause, aside], [[1]]),
        ([decision + aside], []),
    ]
    for texts, reasons in talks:
        asked = {"question": question, "reasons": reasons, "counter": []}
        yield {
            "subject": question,
            "kind": "chat",
            "title": "",
            "texts": [("A", text) for text in texts],
            "questions": [asked],
        }


def _alone(sentences: Record) -> Iterator[Record]:
    """One stated cause is enough, whatever its construction."""
    question = {"question": f"「{sentences['x']}」「{sentences['y']}」", "reasons": [[0]], "counter": []}
    for kind, text in zip(cycle(("rows", "chat")), sentences["stated"]):
        yield {"subject": sentences["x"], "kind": kind, "title": "", "texts": [("A", text)], "questions": [question]}


def _composed(sentences: Record, draw: random.Random) -> Iterator[Record]:
    x, stated, traps = sentences["x"], sentences["stated"], sentences["traps"]

    def case(grounds: list[str], others: list[str], title: str = "") -> Record:
        texts = draw.sample(grounds + others, len(grounds + others))
        # A trap that denies the impression may well explain its opposite.
        wrong = draw.choice([*sentences["others"], *([] if set(others) & set(traps) else [sentences["opposite"]] * 2)])
        asked: dict[str, list[list[int]]] = {sentences["y"]: [[texts.index(ground)] for ground in grounds]} | (
            {wrong: []} if grounds else {}
        )
        return {
            "subject": x,
            "kind": "rows" if title or draw.random() < 0.4 else "chat",
            "title": title,
            "texts": [(draw.choice("ABCD"), text) for text in texts],
            "questions": [{"question": f"「{x}」「{y}」", "reasons": own, "counter": []} for y, own in asked.items()],
        }

    yield case(draw.sample(stated, 1), [])
    yield case([], draw.sample(traps, draw.randint(1, 3)))
    yield case(draw.sample(stated, draw.randint(1, 4)), draw.sample(traps, draw.randint(0, 3)))
    answers = sentences["bare"] + draw.sample(stated, draw.randint(0, 1))
    yield case(
        answers, draw.sample([*_EMPTY_ANSWERS, *traps[:2]], draw.randint(1, 3)), draw.choice(_HEADINGS).format(x)
    )
