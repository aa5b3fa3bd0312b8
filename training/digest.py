"""Fit which storylines an editor tells, what titles them, and which message states their outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from engine.arrays import Floats
from engine.digest.digest import said_by_people, storylines_in
from engine.digest.outcomes import outcome_features
from engine.digest.stories import WEIGHTS
from engine.digest.storylines import Storyline, importance_features
from engine.digest.titles import title_features
from engine.digest.trends import usual_period
from engine.models.trees import Forest
from engine.period import Period
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.topics.naming import member_names
from training.boosting import fit_forest, save
from training.data import LABELS, Record, read_records
from training.probes import digest_probe

CREDIT = "model-labelled weeks of the public Slack logs of dd2030, Haskell-jp and vim-jp."
_ZONE = ZoneInfo("Asia/Tokyo")
_Rows = tuple[str, Mapping[str, Sequence[float]], list[float]]  # the part, its features and its targets


def train(work: Path, out: Path, without: str = "") -> None:
    """`work` holds a store for each workspace."""
    tables, names = defaultdict(list), {}
    targets: dict[str, list[float]] = defaultdict(list)
    for week in read_records(LABELS / "digest-weeks.jsonl"):
        for part, columns, own in _rows(week, work) if week["workspace"] != without else ():
            names[part] = list(columns)
            tables[part].append(np.array(list(columns.values()), np.float32).T)
            targets[part] += own
    parts: dict[str, Forest | Floats] = {
        part: fit_forest(
            names[part],
            np.vstack(tables[part]),
            np.array(targets[part]),
            trees=150,
            depth=4 if part == "title" else 3,
            objective="xentropy",
            feature_fraction=0.5,
        )
        for part in names
    }
    save(out, WEIGHTS, CREDIT, parts | {"probe": digest_probe()})


def _rows(week: Record, work: Path) -> Iterator[_Rows]:
    period = Period.of_days(first := date.fromisoformat(week["since"]), first + timedelta(6), _ZONE)
    with Store(work / week["workspace"]) as store:
        channel = next(origin.channel for origin in store.read.channels(OPERATOR) if origin.name == week["channel"])
        talk = store.read.timeline(OPERATOR, channel, Period(usual_period(period).start, period.end), replies=True)
        members = member_names(store.read.people().values())
    storylines, rarity = storylines_in([said_by_people(talk.utterances)], period)
    texts = {message.ts: message.text for message in talk.utterances}
    ranks = [_story_rank(storyline, week["stories"]) for storyline in storylines]
    # Only the largest storyline of a story tells it; the others would repeat it.
    told = [rank if rank not in ranks[:at] else None for at, rank in enumerate(ranks)]
    yield "importance", importance_features(storylines), [0 if rank is None else 1 - 0.05 * rank for rank in told]
    for storyline, rank in zip(storylines, told, strict=True):
        if rank is not None:
            story = week["stories"][rank]
            titles = [texts[ts][start:end] for ts, start, end in story["titles"]]
            phrases, columns = title_features(storyline, rarity, members)
            if phrases and titles:
                yield "title", columns, [max(_fit(phrase.text, title) for title in titles) for phrase in phrases]
            if any(is_outcome := [float(message.ts in story["outcome"]) for message in storyline.messages]):
                yield "outcome", outcome_features(storyline), is_outcome


def _story_rank(storyline: Storyline, stories: list[Record]) -> int | None:
    """Of the labelled story that holds its opening, or half of its messages."""
    rank_of = {ts: rank for rank, story in enumerate(stories) for ts in story["messages"]}
    [(commonest, times)] = Counter(rank_of.get(message.ts) for message in storyline.messages).most_common(1)
    return rank_of.get(storyline.opening.ts, commonest if 2 * times >= len(storyline.messages) else None)


def _fit(phrase: str, title: str) -> float:
    """1 for the title itself, and less for a part of it or a phrase around it."""
    short, long = sorted((phrase.casefold(), title.casefold()), key=len)
    return min(1.0, max(0.0, 2 * len(short) / len(long) - 0.6)) if short in long else 0.0
