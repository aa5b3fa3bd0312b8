"""Single messages that are news by themselves: an announcement, a warning, a release, a decision or a call for help."""

import heapq
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.discussions.acts import Act, message_acts, sentence_acts
from engine.discussions.quoting import passage, sentence_merit
from engine.discussions.segmentation import discussions_in, telling_words
from engine.models import WeightsFile, loaded_once
from engine.models.trees import sigmoid
from engine.period import DAY
from engine.text.analysis import ANALYSER_VERSION, analyse
from engine.text.conversation import Said, Utterance

WEIGHTS = WeightsFile("news.npz", ANALYSER_VERSION, features=1)
MOST_NEWS = 5
_LIKELY = 0.15  # the chance from which a message is listed
_MOST_READ = 2000  # messages
_TO_ALL = ("@channel", "@here", "@everyone")
_ACTS = [Act.NEWS, Act.DECISION, Act.DONE]
_REPEATS = 0.7  # the share of its telling words that it has in common with a better one


class NewsItem(NamedTuple):
    message: Utterance
    chance: float


def likeliest_news(talks: Sequence[Sequence[Utterance]], most: int) -> list[NewsItem]:
    """The best first, from each channel's messages. What was posted twice comes once."""
    messages = heapq.nlargest(
        _MOST_READ,
        (message for talk in talks for message in talk),
        key=lambda message: (_is_to_all(message), message.reactions, not message.thread, len(message.text)),
    )
    if not messages:
        return []
    chances = sigmoid(news_inputs(messages, talks) @ _weights())
    found: list[tuple[NewsItem, set[str]]] = []
    for at in np.argsort(-chances, kind="stable").tolist():
        words = telling_words(messages[at])
        if words and not any(len(words & other) >= _REPEATS * len(words | other) for _, other in found):
            found.append((NewsItem(messages[at], float(chances[at])), words))
        if len(found) == most:
            break
    return [item for item, _ in found]


def listed(likeliest: Iterable[NewsItem]) -> list[Said]:
    """One matter that is announced twice within a day, in other words, comes once."""
    found: list[Said] = []
    for said in (announcing(message) for message, chance in likeliest if chance >= _LIKELY):
        if not any(_retells(said, other) for other in found):
            found.append(said)
    return found[:MOST_NEWS]


def _retells(one: Said, other: Said) -> bool:
    if abs((one.utterance.time or 0) - (other.utterance.time or 0)) > DAY:
        return False
    own, others = (telling_words(Utterance(said.text, analyse(said.text))) for said in (one, other))
    return len(own & others) >= max(2, _REPEATS * len(own | others))


def announcing(message: Utterance) -> Said:
    """The part of a message that best tells its news."""
    acts = sentence_acts(message.sentences)
    merits = np.array([sentence_merit(message, sentence, {}) for sentence in message.sentences])
    merits += 3 * np.sqrt(acts[:, Act.NEWS] + acts[:, Act.DECISION]) + acts[:, Act.DONE] - 3 * acts[:, Act.PLEASANTRY]
    return passage(message, message.sentences[int((merits - 0.15 * np.arange(len(acts)).clip(max=6)).argmax())])


def news_inputs(messages: Sequence[Utterance], talks: Iterable[Sequence[Utterance]]) -> Floats:
    """Messages × inputs; the last is the constant. `talks` are the channels' messages that they are among."""
    openings = {id(discussion.utterances[0]) for talk in talks for discussion in discussions_in(talk)}
    acts = message_acts(messages)[:, _ACTS].clip(1e-6, 1 - 1e-6)
    setting = [
        (not one.thread and id(one) in openings, not one.thread, _is_to_all(one), np.log1p(one.reactions), 1)
        for one in messages
    ]
    return np.column_stack([np.log(acts / (1 - acts)), np.array(setting, float)])


def _is_to_all(message: Utterance) -> bool:
    return any(name in message.text for name in _TO_ALL)


@loaded_once
def _weights() -> Floats:
    return np.asarray(WEIGHTS.read()["weights"])
