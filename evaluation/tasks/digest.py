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

_ZONE = ZoneInfo("Asia/Tokyo")


class Digest(Task):
    """With a workspace as its part, on weeks whose news and decisions are labelled too."""

    @property
    def _workspace(self) -> str:
        return self.part or "dd2030"

    @property
    def _messages(self) -> Messages:
        return self.data.messages(self._workspace)

    def load(self) -> list[Row]:
        weeks = read_cases(f"weeks-{self.part}" if self.part else "digest")
        for week in weeks:
            for story in week["stories"]:
                story["terms"] = [
                    excerpt(self._messages[f"{week['channel']}/{ts}"]["text"], span) for ts, span in story["terms"]
                ]
        return weeks

    def run(self) -> list[Row]:
        store = self.naze.store(self._workspace, self.data.export(self._workspace))
        return [
            self.naze.one(store, ["digest", *(f"--{flag}={week[flag]}" for flag in ("channel", "since", "until"))])
            for week in self.cases
        ]

    def baseline(self) -> list[Row]:
        """The five busiest threads, each with its last message, and its best noun by tf-idf in the channel.

        The news is the five messages with the most reactions, and the longest among equals.
        """
        texts = talk(self._messages)
        return [{"new": list(self._busiest(week, texts)), "news": self._liked(week, texts)} for week in self.cases]

    def _liked(self, week: Row, texts: dict[str, str]) -> list[Row]:
        def merit(place: str) -> tuple[int, int]:
            return sum(reaction["count"] for reaction in self._messages[place].get("reactions", ())), len(texts[place])

        return [quote(place, texts[place]) for place in sorted(_within(week, texts), key=merit, reverse=True)[:SHOWN]]

    def _busiest(self, week: Row, texts: dict[str, str]) -> Iterator[Row]:
        nouns = {place: noun_counts([text]) for place, text in texts.items() if place.startswith(f"{week['channel']}/")}
        holders = Counter(noun for own in nouns.values() for noun in own)
        threads = defaultdict(list)
        for place in _within(week, texts):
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
        return {"recall": recall, "lead": recall[:1], "precision": precision, "titled": titled, "outcome": outcome} | (
            _news_and_decisions(case, reply) if self.part else {}
        )

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['channel']} {case['since']} | " + " / ".join(story["terms"][0] for story in case["stories"])
        for item, at in _items(case, reply):
            story = "-" if at is None else at + 1
            yield f"  {story:<5}{item.get('title') or item['terms']}  {one_line(item['latest'])}"
        for said in reply.get("news", ()):
            yield f"  {'news' if _ts(said['document']) in case.get('news', ()) else '-':<5}{one_line(said)}"

    def _thread(self, place: str) -> str:
        return str(self._messages[place].get("thread_ts", _ts(place)))


def _news_and_decisions(week: Row, digest: Row) -> dict[str, list[bool]]:
    listed = [_ts(said["document"]) for said in digest.get("news", ())]
    items = list(_items(week, digest))
    quoted = {_ts(item[end]["document"]) for item, _ in items for end in ("beginning", "latest") if _shows(item, end)}
    told = [(item, week["stories"][at]) for item, at in items if at is not None]
    return {
        "outcome_sure": [_ts(i["latest"]["document"]) in story["outcome"] for i, story in told if _shows(i, "latest")],
        "decided": [item.get("status") == "decided" for item, story in told if story["decided"]],
        "decided_sure": [story["decided"] for item, story in told if item.get("status") == "decided"],
        "news": [ts in listed for ts in week["news"]],
        "news_shown": [ts in listed or ts in quoted for ts in week["news"]],
        "news_sure": [ts in week["news"] for ts in listed],
    }


def _shows(item: Row, end: str) -> bool:
    return end == "beginning" or bool(item.get("has_outcome", True))


def _within(week: Row, texts: dict[str, str]) -> Iterator[str]:
    for place in sorted(place for place in texts if place.startswith(f"{week['channel']}/")):
        if week["since"] <= str(datetime.fromtimestamp(float(_ts(place)), _ZONE).date()) <= week["until"]:
            yield place


def _items(week: Row, digest: Row) -> Iterator[tuple[Row, int | None]]:
    """The first five items, each with the story that it tells: the one that holds its beginning."""
    items = [item for kind in ("new", "rising", "continuing") for item in digest.get(kind, [])]
    for item in sorted(items, key=lambda item: item.get("rank", 0))[:SHOWN]:
        first = _ts(item["beginning"]["document"])
        yield item, next((at for at, story in enumerate(week["stories"]) if first in story["messages"]), None)


def _ts(place: str) -> str:
    return place.rsplit("/", 1)[1]
