"""Which storylines a digest tells, in what order, and which trends belong to each."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.digest.storylines import Storyline
from engine.digest.trends import Trend
from engine.discussions.outcomes import decision_in, only_courtesies
from engine.discussions.segmentation import Discussion, telling_words
from engine.text.conversation import Utterance

_WORTH_TELLING = 80  # characters, for what nobody took up
_MOVING, _SCATTERED, _BESIDE = 1.5, 0.5, 20  # what multiplies the merit of a trend: in a storyline, in many, or aside
_SAME_CHANNEL = 0.8  # and that of a channel's other stories, each time that one of them is told
_ASIDE = 0.25  # the share of a trend's messages that may touch the talk around them


class TrendMessages(NamedTuple):
    trend: Trend
    messages: list[Utterance]  # those that name it


class RankedStoryline(NamedTuple):
    storyline: Storyline
    trends: list[Trend]  # those that it holds much of, the strongest first


def ranked(
    storylines: list[Storyline], likeness: Floats, moved: list[TrendMessages], seeks_decisions: bool
) -> Iterator[RankedStoryline]:
    """The largest first, unless it may repeat an earlier one. No model of importance has done better than size.

    A trend marks the storyline that holds it. One that is scattered, or runs beside other talk, is a story too.
    """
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
    sizes = np.sqrt([storyline.characters * len(storyline.messages) for storyline, _ in choices])
    channels = np.array([storyline.opening.origin.channel for storyline, _ in choices])
    # A subject that arose beside other talk is small for the news that it is.
    boosts = [
        (_MOVING if trends else 1) if own.is_discussion else _BESIDE if trends[0].key in asides else _SCATTERED
        for own, trends in choices
    ]
    merits, told = sizes * boosts, set[int]()
    while merits.max() > 0:
        storyline, trends = choices[at := int(merits.argmax())]
        is_untold = id(storyline.opening) not in told or (not storyline.is_discussion and trends[0].key in asides)
        if is_untold and (_is_discussed(storyline) or (seeks_decisions and decision_in(storyline.messages))):
            told.update(map(id, storyline.messages))
            yield choices[at]
            if storyline.is_discussion:  # another that may be the same story is less needed now
                merits[: len(storylines)] *= (1 - likeness[at]) ** 2
            merits[channels == channels[at]] *= _SAME_CHANNEL
        merits[at] = -1


def _is_discussed(storyline: Storyline) -> bool:
    """Or it says much, or adds more than thanks to an earlier thread, whose members wait for it."""
    messages = storyline.messages
    if len(messages) > 2 and len({message.voice for message in messages}) > 1:
        return True
    is_awaited = storyline.characters >= _WORTH_TELLING or bool(storyline.told[0].thread)
    return is_awaited and not only_courtesies(messages).all()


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
