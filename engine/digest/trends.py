"""What is new, rising or fading in one channel, against its own usual talk."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.discussions.key_terms import nameable
from engine.period import DAY, Period, day_of
from engine.saliency.mentions import mentions_in
from engine.text.background import background
from engine.text.conversation import Utterance
from engine.text.terms import terms_of

Movement = Literal["new", "rising", "continuing", "fading"]

_ALPHA = {"up": 0.035, "down": 0.015}  # together, how often a digest of shuffled messages may speak
FEWEST_MESSAGES = 3
FEWEST_EARLIER = 10  # messages; with fewer there is no usual talk to compare with
_EVERYDAY = 0.6  # of the active days
_FEWEST_DAYS = 5  # before any word can be called everyday
_SURGE = 5  # times its usual share, at which even an everyday word is news
_TOO_GENERAL = 6.0  # an idf


class Trend(NamedTuple):
    movement: Movement
    key: str
    name: str
    rarity: float
    messages: list[int]  # those that name it: in the period, or just before it if it is fading
    earlier: int  # how many named it in the usual talk
    growth: float | None  # its share of the period's messages over its usual share, if it is rising


def usual_period(period: Period) -> Period:
    """The time before a period that it is compared with."""
    return Period(period.start - max(28 * DAY, period.end - period.start), period.start)


def trends_in(
    said: Sequence[Utterance], period: Period, members: frozenset[str], zone: tzinfo, channels: int
) -> Iterator[Trend]:
    """`said` runs from the start of the usual period to the end of this one. `channels` share the chance of error."""
    times = np.array([utterance.time for utterance in said], float)
    first = int(np.searchsorted(times, period.start))
    if first < FEWEST_EARLIER or first == len(said):
        return
    mentions = mentions_in(said)
    places: dict[int, list[int]] = defaultdict(list)
    allowed = nameable(mentions, members)
    for term, at in dict.fromkeys(zip(mentions.term.tolist(), mentions.utterance.tolist(), strict=True)):
        if allowed[term]:
            places[term].append(at)
    rarity = {term: sum(map(background().idf, mentions.word_keys[term])) for term in places}
    terms = [term for term in places if rarity[term] > _TOO_GENERAL]
    days = [day_of(time, zone) for time in times[:first].tolist()]
    active_days = len(set(days))

    def within(term: int, start: int, end: int) -> list[int]:
        return [at for at in places[term] if start <= at < end]

    def commoner(start: int, end: int, other_start: int, other_end: int, side: str) -> Iterator[tuple[int, list[int]]]:
        inside, outside = (
            np.array([len(within(t, *span)) for t in terms], int) for span in ((start, end), (other_start, other_end))
        )
        for at in np.flatnonzero(
            beyond_chance(inside, outside, end - start, other_end - other_start, _ALPHA[side] / channels)
        ):
            found = within(terms[at], start, end)
            if len(found) >= FEWEST_MESSAGES and len({said[index].speaker for index in found}) > 1:
                yield terms[at], found

    def trend(movement: Movement, term: int, found: list[int]) -> Trend:
        key, uses = mentions.keys[term], (t for at in found for s in said[at].sentences for t in terms_of(s.words))
        spelling = Counter(use.text for use in uses if use.key == key).most_common(1)[0][0]
        earlier = len(within(term, 0, first))
        growth = len(found) / (len(said) - first) / (earlier / first) if movement == "rising" else None
        return Trend(movement, key, spelling, rarity[term], found, earlier, growth)

    for term, found in commoner(first, len(said), 0, first, "up"):
        earlier = within(term, 0, first)
        is_everyday = active_days >= _FEWEST_DAYS and len({days[at] for at in earlier}) >= _EVERYDAY * active_days
        if not is_everyday or len(found) / (len(said) - first) >= _SURGE * len(earlier) / first:
            yield trend("rising" if earlier else "new", term, found)

    length = period.end - period.start
    lately = int(np.searchsorted(times, period.start - max(7 * DAY, 2 * length)))
    just_before = int(np.searchsorted(times, times[first - 1] - length, side="right"))
    for term, found in commoner(lately, first, first, len(said), "down"):
        # A talk that lasted one day has not faded, only ended; one that ended earlier has been reported.
        lasted = len({days[at] for at in found}) > 1 and found[-1] >= just_before
        is_gone = 4 * len(within(term, first, len(said))) / (len(said) - first) <= len(found) / (first - lately)
        if lasted and is_gone:
            yield trend("fading", term, found)


def tail(total: int, drawn: int, marked: int) -> Floats:
    """P(at least k of the marked messages are among those drawn), for k from 0 to `marked`: Fisher's exact test.

    >>> np.round(tail(4, 2, 2) * 6).tolist()
    [6.0, 5.0, 1.0]
    """
    log_factorials = np.append(0, np.log(np.arange(1, total + 1)).cumsum())

    def log_choose(n: int, k: Ints) -> Floats:
        inside = k.clip(0, n)
        return np.where(k == inside, log_factorials[n] - log_factorials[inside] - log_factorials[n - inside], -np.inf)

    hits = np.arange(marked + 1)
    logs = log_choose(marked, hits) + log_choose(total - marked, drawn - hits) - log_choose(total, np.array(drawn))
    return np.cumsum(np.exp(logs)[::-1])[::-1]


def beyond_chance(inside: Ints, outside: Ints, drawn: int, others: int, alpha: float) -> Flags:
    """Flag the terms, given how many of the `drawn` and of the `others` messages hold each.

    If the messages were shuffled, any term would be flagged at most about `alpha` of the time. This is
    Benjamini and Hochberg's rule, counting only the p-values that each term can reach: most terms are too rare
    to reach any, and charging for them would hide a small team's news.
    """
    marked, repeats = np.unique(inside + outside, return_counts=True)
    tails = {count: tail(drawn + others, drawn, count) for count in marked.tolist()}
    p_values = np.array([tails[a + b][a] for a, b in zip(inside.tolist(), outside.tolist(), strict=True)])
    levels = np.sort(p_values[p_values <= alpha])
    expected = np.zeros(len(levels))
    for count, terms in zip(marked.tolist(), repeats.tolist(), strict=True):
        reachable = np.append(0, tails[count][::-1])
        expected += terms * reachable[np.searchsorted(reachable, levels * (1 + 1e-9), side="right") - 1]
    passing = levels[expected <= alpha * np.arange(1, len(levels) + 1)]
    flags: Flags = p_values <= passing.max(initial=-1)
    return flags
