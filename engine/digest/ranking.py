"""Which storylines a digest tells, in what order, and which trends belong to each."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.digest.storylines import Storyline, importance_features, shipped_model
from engine.digest.trends import Trend
from engine.discussions.outcomes import is_only_thanks
from engine.discussions.segmentation import Discussion, telling_words
from engine.text.conversation import Utterance

_WORTH_TELLING = 0.2  # the chance that an editor would
_MOVING = 0.2  # what a new or rising subject adds to that
_ASIDE = 0.25  # the share of a trend's messages that may touch the talk around them


class TrendMessages(NamedTuple):
    trend: Trend
    messages: list[Utterance]  # those that name it


class RankedStoryline(NamedTuple):
    storyline: Storyline
    trends: list[Trend]  # those that it holds much of, the strongest first


def ranked(storylines: list[Storyline], likeness: Floats, moved: list[TrendMessages]) -> Iterator[RankedStoryline]:
    """A trend marks the storyline that holds it. One that is scattered, or runs beside other talk, is a story too."""
    holder = {id(message): at for at, storyline in enumerate(storylines) for message in storyline.messages}
    choices, loose, asides = [RankedStoryline(storyline, []) for storyline in storylines], [], set()
    for own in moved:
        hosts = Counter(holder.get(id(message), -1) for message in own.messages)
        [(main, held)] = hosts.most_common(1)
        if _is_aside(own, [message for at in hosts if at >= 0 for message in storylines[at].messages]):
            asides.add(own.trend.key)
        elif main >= 0 and 3 * held >= len(own.messages):
            choices[main].trends.append(own.trend)
        if own.trend.key in asides or main < 0 or 2 * held < len(own.messages):
            loose.append(own)
    if not (choices := choices + apart(loose)):
        return
    chances = shipped_model().importance.chances(importance_features([choice.storyline for choice in choices]))
    # The trees go by size, and a subject that arose beside other talk is small for the news that it is.
    moving = [bool(trends) + (bool(trends) and trends[0].key in asides) for _, trends in choices]
    merits, told = chances + _MOVING * np.array(moving) ** 2, set[int]()
    while merits.max() > 0:
        storyline, trends = choices[at := int(merits.argmax())]
        is_untold = id(storyline.opening) not in told or (not storyline.is_discussion and trends[0].key in asides)
        if is_untold and (_is_discussed(storyline) or merits[at] >= _WORTH_TELLING):
            told.update(map(id, storyline.messages))
            yield choices[at]
            if storyline.is_discussion:  # another that may be the same story is less needed now
                merits[: len(storylines)] *= 1 - likeness[at]
        merits[at] = -1


def _is_discussed(storyline: Storyline) -> bool:
    """Or it adds more than thanks to an earlier thread, whose members wait for it."""
    messages = storyline.messages
    is_late_reply = bool(storyline.told[0].thread) and not all(map(is_only_thanks, messages))
    return is_late_reply or (len(messages) > 2 and len({message.voice for message in messages}) > 1)


def apart(moved: list[TrendMessages]) -> list[RankedStoryline]:
    """A storyline for each trend, unless an earlier one has its word or half of its messages."""
    seen: set[object] = set()
    choices = []
    for trend, messages in moved:
        if trend.key not in seen and 2 * len(seen & set(map(id, messages))) < len(messages):
            choices.append(
                RankedStoryline(
                    Storyline((Discussion(tuple(messages), is_thread=False),), is_discussion=False), [trend]
                )
            )
        seen |= {trend.key, *map(id, messages)}
    return choices


def _is_aside(moved: TrendMessages, around: list[Utterance]) -> bool:
    """It is in no thread, is the smaller part of the talk around it, and shares almost no word with that."""
    own = set(map(id, moved.messages))
    others = [message for message in around if id(message) not in own]
    if len(others) <= 2 * len(own) or any(message.thread for message in moved.messages):
        return False
    named = set[str]().union(*map(telling_words, others))
    return sum(bool(named & telling_words(message)) for message in moved.messages) <= _ASIDE * len(own)
