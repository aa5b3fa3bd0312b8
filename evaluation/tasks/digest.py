"""A channel's weekly digest, against the stories that someone who was away most needs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from evaluation.data import Messages, Row, excerpt, read_cases, talk
from evaluation.figures import Marks
from evaluation.matching import SHOWN, is_titled, one_line
from evaluation.plain import noun_counts, quote
from evaluation.task import Task

_WORKSPACE = "dd2030"
_ZONE = ZoneInfo("Asia/Tokyo")


class Digest(Task):
    @property
    def _messages(self) -> Messages:
        return self.data.messages(_WORKSPACE)

    def load(self) -> list[Row]:
        weeks = read_cases("digest")
        for week in weeks:
            for story in week["stories"]:
                story["terms"] = [
                    excerpt(self._messages[f"{week['channel']}/{ts}"]["text"], span) for ts, span in story["terms"]
                ]
        return weeks

    def run(self) -> list[Row]:
        store = self.naze.store(_WORKSPACE, self.data.export(_WORKSPACE))
        return [
            self.naze.one(store, ["digest", *(f"--{flag}={week[flag]}" for flag in ("channel", "since", "until"))])
            for week in self.cases
        ]

    def baseline(self) -> list[Row]:
        """The five busiest threads, each with its last message, and its best noun by tf-idf in the channel."""
        texts = talk(self._messages)
        return [{"new": list(self._busiest(week, texts))} for week in self.cases]

    def _busiest(self, week: Row, texts: dict[str, str]) -> Iterator[Row]:
        nouns = {place: noun_counts([text]) for place, text in texts.items() if place.startswith(f"{week['channel']}/")}
        holders = Counter(noun for own in nouns.values() for noun in own)
        threads = defaultdict(list)
        for place in sorted(nouns):
            if week["since"] <= str(datetime.fromtimestamp(float(_ts(place)), _ZONE).date()) <= week["until"]:
                threads[self._thread(place)].append(place)
        for places in sorted(threads.values(), key=len, reverse=True)[:SHOWN]:
            counts = sum((nouns[place] for place in places), Counter[str]())
            terms = sorted(counts, key=lambda noun: counts[noun] * math.log(holders[noun] / len(nouns)))
            beginning, latest = (quote(place, texts[place]) for place in (places[0], places[-1]))
            yield {"terms": terms[:1], "beginning": beginning, "latest": latest}

    def mark(self, case: Row, reply: Row) -> Marks:
        minor = {self._thread(f"{case['channel']}/{ts}") for ts in case["minor"]}
        told: set[int] = set()
        precision, titled, outcome = [], [], []
        for item, at in _items(case, reply):
            precision.append(self._thread(item["beginning"]["document"]) in minor if at is None else at not in told)
            if at is not None and at not in told:
                told.add(at)
                story = case["stories"][at]
                titled.append(is_titled(item, story["terms"]))
                outcome += [_ts(item["latest"]["document"]) in story["outcome"]] if story["outcome"] else []
        recall = [at in told for at in range(len(case["stories"]))]
        return {"recall": recall, "lead": recall[:1], "precision": precision, "titled": titled, "outcome": outcome}

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['channel']} {case['since']} | " + " / ".join(story["terms"][0] for story in case["stories"])
        for item, at in _items(case, reply):
            story = "-" if at is None else at + 1
            yield f"  {story:<5}{item.get('title') or item['terms']}  {one_line(item['latest'])}"

    def _thread(self, place: str) -> str:
        return str(self._messages[place].get("thread_ts", _ts(place)))


def _items(week: Row, digest: Row) -> Iterator[tuple[Row, int | None]]:
    """The first five items, each with the story that it tells: the one that holds its beginning."""
    items = [item for kind in ("new", "rising", "continuing") for item in digest.get(kind, [])]
    for item in sorted(items, key=lambda item: item.get("rank", 0))[:SHOWN]:
        first = _ts(item["beginning"]["document"])
        yield item, next((at for at, story in enumerate(week["stories"]) if first in story["messages"]), None)


def _ts(place: str) -> str:
    return place.rsplit("/", 1)[1]
