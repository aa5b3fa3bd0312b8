"""Fit which discussions are one story, and which messages are news."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine.arrays import Flags, Floats
from engine.digest import news
from engine.digest.storylines import WEIGHTS, Storyline
from engine.discussions.segmentation import said_by_people
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from training.boosting import save
from training.cross_validation import as_unseen
from training.data import LABELS, read_records
from training.probes import digest_probe, news_probe
from training.subjects import Week

_SOURCE = "of the public Slack logs of dd2030, Haskell-jp and vim-jp."
_MOST_PAIRED = 25


class NewsExamples(NamedTuple):
    """One channel's."""

    workspace: str
    inputs: Floats
    is_news: Flags


def train(weeks: list[Week], out: Path) -> Floats:
    joining = _fit_joining(weeks)
    save(out, WEIGHTS, f"model-labelled weeks {_SOURCE}", {"joining": joining, "probe": digest_probe()})
    return joining


def news_examples(work: Path) -> Iterator[NewsExamples]:
    for labels in read_records(LABELS / "acts.jsonl"):
        with Store(work / (workspace := labels["workspace"])) as store:
            [channel] = (one.channel for one in store.read.channels(OPERATOR) if one.name == labels["channel"])
            talk = said_by_people(store.read.timeline(OPERATOR, channel, replies=True).utterances)
        read, marked = set(labels["read"]), {ts for ts, _ in labels.get("news", ())}
        if messages := [message for message in talk if message.ts in read]:
            with as_unseen(work, workspace):
                inputs = news.news_inputs(messages, [talk])
            yield NewsExamples(workspace, inputs, np.array([message.ts in marked for message in messages]))


def train_news(examples: list[NewsExamples], out: Path) -> None:
    inputs, is_news = np.vstack([own.inputs for own in examples]), np.concatenate([own.is_news for own in examples])
    weights = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(inputs, is_news).coef_[0]
    save(out, news.WEIGHTS, f"model-labelled messages {_SOURCE}", {"weights": weights, "probe": news_probe()})


def _fit_joining(weeks: list[Week]) -> Floats:
    """On the pairs of which at least one is in a story: of two others, nothing is known."""
    inputs, is_same = [], []
    for week in weeks:
        ranks = [week.rank_of(Storyline((part,))) for part in week.parts[:_MOST_PAIRED]]
        for one, other in combinations(range(len(ranks)), 2):
            if {ranks[one], ranks[other]} != {None}:
                inputs.append(week.pairs[one, other])
                is_same.append(ranks[one] == ranks[other])
    weights: Floats = (
        LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(np.array(inputs), is_same).coef_[0]
    )
    return weights
