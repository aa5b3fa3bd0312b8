"""Saliency as a reference probability: how likely the next utterance is to refer to a term.

Shiramatsu et al., figure 5: sums of W, W × avgPr(gram) and W × avgPr(pos) over a term's mentions, each
with its own window, go into a logistic regression. naze takes their logarithms first, and adds the
features in `cues.py`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.models import WeightsFile, loaded_once
from engine.models.trees import sigmoid
from engine.saliency.cues import CUES
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import Mentions, mentions_in
from engine.saliency.windows import Window
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Conversation

WEIGHTS = WeightsFile("saliency.json", ANALYSER_VERSION, features=1)
_BLOCK, _BLOCK_MENTIONS = 256, 2500  # utterances and mentions at a time, which bounds memory
_FLOOR = 1e-6  # keeps the logarithm finite where a window is zero


@dataclass(frozen=True)
class SaliencyModel:
    windows: dict[str, Window]  # for freq, gram and pos
    avg_pr: dict[str, dict[str, float]]  # for gram and pos; "" stands for a value not seen in training
    weights: dict[str, float]  # the chosen features
    bias: float

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        windows = {name: Window(*window) for name, window in data["windows"].items()}
        return cls(windows, data["avg_pr"], data["weights"], data["bias"])

    def window_sum(self, history: MentionHistory, name: str) -> Floats:
        """Σ W(dist), times avgPr for gram and pos (figure 4)."""
        weights = self.windows[name].weigh(history.dist)
        if name in self.avg_pr:
            values, table = (
                history.mentions.role if name == "gram" else history.mentions.pos,
                self.avg_pr[name],
            )
            linked, links = np.unique(history.mention, return_counts=True)
            weights = weights * np.repeat([table.get(values[at], table[""]) for at in linked.tolist()], links)
        return history.total(weights)

    def feature(self, history: MentionHistory, name: str) -> Floats:
        if name not in self.windows:
            return CUES[name](history)
        return np.asarray(np.log(self.window_sum(history, name) + _FLOOR))

    def probability(self, history: MentionHistory) -> Floats:
        logit = np.full(len(history.term), self.bias, float)
        for name, weight in self.weights.items():
            logit += weight * self.feature(history, name)
        return sigmoid(logit)


@loaded_once
def shipped_model() -> SaliencyModel:
    return SaliencyModel.from_json(WEIGHTS.read())


@dataclass(frozen=True)
class Saliency:
    """A sparse table, ordered by utterance. A term that is out of reach has no entry."""

    mentions: Mentions
    utterance: Ints
    term: Ints
    probability: Floats

    def by_utterance(self, most: int) -> Iterator[dict[str, float]]:
        bounds = np.searchsorted(self.utterance, np.arange(self.mentions.length + 1))
        for start, end in pairwise(bounds):
            names = [self.mentions.names[term] for term in self.term[start:end].tolist()]
            ranked = sorted(zip((-self.probability[start:end]).tolist(), names, strict=True))
            yield {name: -negated for negated, name in ranked[:most]}

    def curve(self, terms: list[int]) -> Floats:
        """At each utterance, the probability that the next refers to any of the terms."""
        chosen = np.isin(self.term, terms)
        misses = np.bincount(self.utterance[chosen], np.log1p(-self.probability[chosen]), self.mentions.length)
        return 1 - np.exp(misses)


def saliency_of(conversation: Conversation, *, since: int = 0, model: SaliencyModel | None = None) -> Saliency:
    """Saliency at each utterance from `since` on. Each value depends only on what was said up to then."""
    mentions = mentions_in(conversation.utterances, conversation.heading)
    blocks = []
    step = min(_BLOCK, 1 + _BLOCK_MENTIONS * mentions.length // (len(mentions.term) + 1))
    for first in range(since, max(mentions.length, since + 1), step):
        history = MentionHistory(mentions, first, min(first + step, mentions.length))
        blocks.append((history.utterance, history.term, (model or shipped_model()).probability(history)))
    return Saliency(mentions, *map(np.concatenate, zip(*blocks, strict=True)))


def salient_now(conversation: Conversation, last: int = 1) -> Saliency:
    """Saliency at the last few utterances, at the same cost however long the conversation is."""
    recent = Conversation(conversation.utterances[1 - REACH - last :], heading=conversation.heading)
    return saliency_of(recent, since=max(0, len(recent.utterances) - last))
