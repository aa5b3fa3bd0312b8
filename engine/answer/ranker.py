"""The fitted chooser: each message's chance of answering, and the lines of a long one that do."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.answer.answer_types import Sought
from engine.answer.features import Messages, message_features, sentence_features
from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.search.library import Library
from engine.search.question import Question
from engine.search.search import search
from engine.store.search.query import Reach
from engine.text.analysis import ANALYSER_VERSION
from engine.text.conversation import Said, Utterance

WEIGHTS = WeightsFile("answer.npz", ANALYSER_VERSION, features=2)
_TO_THE_END = Reach(after=8)  # in chat, 24 messages past the last that matches
_AT_HAND = 20  # times as likely: a question in a thread is mostly about that thread


class AnswerModel(NamedTuple):
    messages: Forest
    sentences: Forest
    bar: Floats  # the `sureness` from which naze claims that a message answers


@loaded_once
def shipped_model() -> AnswerModel:
    arrays = WEIGHTS.read()
    return AnswerModel(forest_in(arrays, "messages"), forest_in(arrays, "sentences"), arrays["bar"])


def messages_for(library: Library, words: str, sought: Sought, breadth: int = 1) -> Messages | None:
    talk = search(library, Question(words, ""), reach=_TO_THE_END._replace(breadth=breadth))
    return messages if talk and len((messages := Messages(talk, sought, breadth)).candidates) else None


def chances_of(logits: Floats) -> Floats:
    """The candidates compete with each other, and with there being no answer, whose logit is 0."""
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, initial=0)))


def sureness(chances: Floats) -> float:
    """The best chance, marked down where there may well be no answer at all."""
    return float(chances.max() * chances.sum() ** 2)


class Ranking:
    def __init__(self, messages: Messages, is_wanted: Callable[[Utterance], bool], asked_in: tuple[str, str]) -> None:
        self.messages, own, numbers = messages, messages.candidates, messages.talk.numbers
        columns = message_features(messages)
        logits = shipped_model().messages.logits(list(columns), np.array(list(columns.values()), np.float32).T)
        # One about another number, such as 第3工場 for 第2工場, answers nothing.
        is_other = (messages.highest(~numbers.is_other)[own] == 0) & numbers.is_own.any()
        chances = chances_of(logits) * np.where(is_other, 1e-3, 1)
        said = map(messages.utterance, own.tolist())
        is_at_hand = [bool(one.ts) and (one.origin.channel, one.thread or one.ts) == asked_in for one in said]
        favoured = chances * np.where(is_at_hand, _AT_HAND, 1)
        chances = favoured * chances.sum() / favoured.sum()
        order = [at for at in np.argsort(-chances, kind="stable") if is_wanted(messages.utterance(own[at]))]
        self.chances: dict[int, float] = dict(zip(own[order].tolist(), chances[order].tolist(), strict=True))
        """By message, best first."""

    def passage(self, message: int, width: int, holding: int | None = None) -> Said:
        """The message whole if it fits in that many characters, else its best sentences."""
        utterance = self.messages.utterance(message)
        if len(utterance.text) <= width and not utterance.forwards:
            return Said(utterance, utterance.text.strip())
        run = self.best_sentences(message, width, holding)
        return Said(utterance, self.messages.talk.table.text(run[0], run[-1]))

    def best_sentences(self, message: int, width: int, holding: int | None = None) -> range:
        """The run within that many characters that is likeliest to answer, or one longer sentence."""
        own = self.messages.sentences(message)
        starts, ends = np.array([self.messages.talk.table.sentences[at][:2] for at in own]).T
        lasts = np.maximum(np.searchsorted(ends, starts + width, side="right") - 1, np.arange(len(own)))
        if lasts[0] == len(own) - 1:
            return own
        columns = {name: values[own.start : own.stop] for name, values in self._sentence_features.items()}
        merits = shipped_model().sentences.chances(columns) + len(own) * np.array([at == holding for at in own])
        sums = np.append(0, np.cumsum(merits))
        first = int(np.argmax(sums[lasts + 1] - sums[:-1]))
        return own[first : lasts[first] + 1]

    @cached_property
    def _sentence_features(self) -> dict[str, Floats]:
        return sentence_features(self.messages)
