"""Topic segmentation: where the topic shifts inside one conversation.

Trees weigh cohesion, saliency, cue words, speakers and pauses at each gap. Speech keeps turning aside, so in a meeting
a shift must also change the vocabulary.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from engine.arrays import Flags, Floats
from engine.discussions.features import Columns, cue_words, nearby, shifted, with_neighbours
from engine.flow.bag_of_words import BagsOfWords
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.saliency.model import Saliency
from engine.text.analysis import ANALYSER_VERSION
from engine.text.background import unit
from engine.text.conversation import Utterance
from engine.text.words import Pos

WEIGHTS = WeightsFile("topics.npz", ANALYSER_VERSION, features=2)
_LONG_MESSAGE = 24  # words
_USUAL_THREAD = 25  # messages
_WORTH_WEIGHING = 0.3
_SHORTEST = 4  # utterances in a segment
# The training talk has no chairperson, so the trees never learn what one says.
_NEXT_ITEM = re.compile(
    r"(?:それでは|では|じゃあ)?、?(?:次[には]|続いて|続きまして|最後[には]|次の(?:議題|件))[^。]{0,24}"
    r"(?:の話|の件|について|議題|です|に移りま|を(?:決め|話し合い|検討し|相談し)ま(?:しょう|す))"
)

_SHORTEST_MEETING = 80  # utterances
_FILLED = 0.3  # the share of utterances with a filler or a nod; typed chat stays well below
_SECTION_COST = 2.0  # times the log of the number of words


class ShiftModel(NamedTuple):
    cues: Floats
    forest: Forest
    thresholds: Floats  # for talk in short messages, and in long ones


@loaded_once
def shipped_model() -> ShiftModel:
    arrays = WEIGHTS.read()
    return ShiftModel(arrays["cues"], forest_in(arrays, "shifts"), arrays["thresholds"])


def has_long_messages(columns: dict[str, Floats]) -> bool:
    return bool(columns["usual_words"][0] >= _LONG_MESSAGE)


def with_cues(columns: dict[str, Floats], cue_scores: Floats) -> dict[str, Floats]:
    best_nearby = nearby(cue_scores, 4).max(axis=1)
    return (
        columns
        | dict(with_neighbours("cue", cue_scores, (-2, -1, 1, 2)))
        | {"cue_below_best": best_nearby - cue_scores}
    )


def find_shifts(utterances: Sequence[Utterance], bags: BagsOfWords, saliency: Saliency) -> list[int]:
    if len(utterances) < 2 * _SHORTEST:
        return []
    model = shipped_model()
    rows, buckets, values = cue_words(utterances)
    columns = with_cues(
        shift_features(utterances, bags, saliency),
        np.bincount(rows, model.cues[buckets] * values).astype(float),
    )
    chances = model.forest.chances(columns)
    is_announced = np.array([bool(_NEXT_ITEM.match(utterance.text)) for utterance in utterances])
    chances = np.where(is_announced, 1.0, chances)
    if has_long_messages(columns):
        # Few of the labelled threads are long, and a long one seldom keeps to its subject.
        return pick_shifts(chances, model.thresholds[1] * np.clip((_USUAL_THREAD / len(utterances)) ** 0.2, 0.8, 1))
    if not is_meeting(utterances):
        return pick_shifts(chances, model.thresholds[0])
    shifts = pick_shifts(chances, _WORTH_WEIGHING)
    return sorted({*section_starts(bags, shifts), *(shift for shift in shifts if is_announced[shift])})


def pick_shifts(probabilities: Floats, threshold: float) -> list[int]:
    """The likeliest utterances, apart from each other. Each also counts the chances of its neighbours."""
    count = len(probabilities)
    mass = nearby(probabilities, 2) @ np.array([0.5, 0.7, 1.0, 0.7, 0.5])
    # A longer talk is summarised more coarsely: 10,000 utterances get at most a hundred shifts.
    shortest, most = max(_SHORTEST, round(math.sqrt(count) / 3)), math.ceil(math.sqrt(count))
    is_free = np.ones(count, bool)
    is_free[:shortest] = is_free[count - shortest + 1 :] = False
    shifts: list[int] = []
    for at in np.argsort(-(mass + probabilities), kind="stable").tolist():
        if is_free[at] and mass[at] >= threshold and len(shifts) < most:
            shifts.append(at)
            reach = shortest if probabilities[at] > 0.5 else shortest + 2  # an unsure peak has wide shoulders
            is_free[max(0, at - reach + 1) : at + reach] = False
    return sorted(shifts)


def is_meeting(utterances: Sequence[Utterance]) -> bool:
    filled = sum(any(w.pos is Pos.INTERJECTION for s in u.sentences for w in s.words) for u in utterances if not u.ts)
    return len(utterances) >= _SHORTEST_MEETING and filled >= _FILLED * len(utterances)


def section_starts(bags: BagsOfWords, shifts: list[int]) -> list[int]:
    """The shifts under which the words are likeliest, if each section draws them from a distribution of its own.

    With a uniform prior on those, a section of n words out of V has the chance Γ(V) / Γ(n + V) · Π count!.
    """
    from scipy.special import gammaln  # slow to import, and only meetings need it

    bounds, size = [0, *shifts, len(bags.meanings)], len(bags.keys)
    counts = np.zeros((len(bounds), size), int)
    np.add.at(counts, (np.searchsorted(bounds, bags.utterance, side="right"), bags.key), 1)
    totals, counts = counts.sum(axis=1).cumsum(), counts[:, counts.sum(axis=0) > 1].cumsum(axis=0)
    log_factorials = gammaln(np.arange(counts.max(initial=0) + 1) + 1)
    best, starts = np.zeros(len(bounds)), {0: list[int]()}
    for end in range(1, len(bounds)):
        likelihoods = log_factorials[counts[end] - counts[:end]].sum(axis=1) - gammaln(
            totals[end] - totals[:end] + size + 1e-9
        )
        merits = best[:end] + likelihoods + gammaln(size + 1e-9) - _SECTION_COST * np.log(totals[-1] + 2)
        start = int(merits.argmax())
        best[end], starts[end] = merits[start], [*starts[start], bounds[start]]
    return starts[len(bounds) - 1][1:]


def shift_features(utterances: Sequence[Utterance], bags: BagsOfWords, saliency: Saliency) -> dict[str, Floats]:
    """One value for each utterance, about the gap just before it."""
    index = np.arange(len(utterances), dtype=float)
    columns = {"from_start": np.minimum(index, 15), "to_end": np.minimum(index[::-1], 15)}
    for group in (
        _cohesion(bags),
        _chains(bags),
        _saliency(saliency),
        _speakers(utterances),
        _pauses(utterances),
        _sides(bags),
    ):
        columns |= group
    sizes = saliency.mentions.sizes.astype(float)
    columns |= {"usual_words": np.full(len(sizes), sizes.mean()), "words_against_usual": sizes / (1 + sizes.mean())}
    return columns | dict(with_neighbours("words", sizes, (-2, -1, 1)))


def _valley(name: str, values: Floats) -> Columns:
    yield name, values
    yield f"{name}_above_lowest", values - nearby(values, 4).min(axis=1)
    yield f"{name}_below_usual", values - nearby(values, 12).mean(axis=1)


def _cohesion(bags: BagsOfWords) -> Columns:
    """How alike in meaning the talk is on the two sides."""
    count = len(bags.meanings)
    damped = bags.meanings / np.sqrt(np.maximum(np.linalg.norm(bags.meanings, axis=1, keepdims=True), 1))
    lengths = np.linalg.norm(damped, axis=1, keepdims=True)
    damped = damped - lengths * damped.sum(axis=0) / max(lengths.sum(), 1)  # what the whole talk shares tells nothing
    sums = np.vstack([np.zeros_like(damped[:1]), np.cumsum(damped, axis=0, dtype=float)])
    index = np.arange(count)

    def between(first: int, end: int) -> Floats:
        return unit(sums[np.clip(index + end, 0, count)] - sums[np.clip(index + first, 0, count)])

    for reach in (3, 6, 12, 24):
        yield from _valley(f"alike_{reach}", (between(-reach, 0) * between(0, reach)).sum(axis=1))
    own = unit(bags.meanings)
    back, ahead = (own * between(-8, 0)).sum(axis=1), (own * between(1, 9)).sum(axis=1)
    yield "like_before", back
    yield from with_neighbours("leans_ahead", ahead - back, (-2, -1, 1, 2))


def _chains(bags: BagsOfWords) -> Columns:
    """Repeated words tie utterances together; at a shift few ties cross, some end, and others begin."""
    count = len(bags.meanings)
    order = np.lexsort((bags.utterance, bags.key))
    key, at = bags.key[order], bags.utterance[order]
    weight = bags.weight[key]
    gap = np.where(np.diff(key, prepend=-1) == 0, np.diff(at, prepend=0), 10**6)
    gap_after = np.append(gap[1:], 10**6)[: len(gap)]
    for reach in (4, 10, 25):
        tie = gap <= reach
        strength = weight[tie] / np.sqrt(gap[tie])
        steps = np.bincount(at[tie] - gap[tie] + 1, strength, count + 1) - np.bincount(at[tie] + 1, strength, count + 1)
        yield from _valley(f"ties_{reach}", np.round(np.cumsum(steps)[:count], 6).astype(float))
    soon = np.searchsorted(key * 10**7 + at, key * 10**7 + at + 20) - np.arange(len(key)) - 1

    def by_utterance(values: Floats | Flags) -> Floats:
        return np.bincount(at, weight * values, count).astype(float)

    begun, ended = (
        by_utterance((gap > 20) * np.log1p(soon) * (gap_after <= 10)),
        by_utterance((gap <= 12) & (gap_after > 20)),
    )
    yield from with_neighbours("begins", begun, (-2, -1, 1, 2))
    yield from with_neighbours("continues", by_utterance(gap <= 8), (-1, 1))
    yield from with_neighbours("new", by_utterance(gap > 20), (-2, -1, 1))
    yield "begun_after", nearby(begun, 5)[:, 5:].sum(axis=1)
    yield "begun_before", nearby(begun, 5)[:, :5].sum(axis=1)
    yield "ended_before", nearby(ended, 5)[:, :5].sum(axis=1)
    yield "ended_after", nearby(ended, 5)[:, 5:].sum(axis=1)


def _sides(bags: BagsOfWords) -> Columns:
    """How many of their words the two sides share. Long messages hold enough words for this to beat their vectors."""
    count = len(bags.meanings)
    weight = bags.weight[bags.key] * np.log1p(count / np.bincount(bags.key)[bags.key])
    said = csr_array((weight, (bags.utterance, bags.key)), (count, len(bags.keys)))

    def cosine(one: csr_array, other: csr_array) -> Floats:
        lengths = np.sqrt((one.power(2).sum(axis=1) + 1) * (other.power(2).sum(axis=1) + 1))
        return np.asarray((one * other).sum(axis=1) / lengths)

    def within(first: int, end: int) -> csr_array:
        steps = [step for step in range(first, end) if abs(step) < count] or [0]
        return csr_array(diags_array([1.0] * len(steps), offsets=steps, shape=(count, count)) @ said).sqrt()

    for reach in (3, 8):
        yield from _valley(f"shared_{reach}", cosine(within(-reach, 0), within(0, reach)))
    back, ahead = cosine(said, within(-6, 0)), cosine(said, within(1, 7))
    yield from with_neighbours("shares_back", back, (1,))
    yield from with_neighbours("shares_ahead", ahead - back, (-1, 1))


def _saliency(saliency: Saliency) -> Columns:
    """How much of what was salient is named again soon, and how much of what is named was salient."""
    mentions, count = saliency.mentions, saliency.mentions.length
    named = np.append(np.sort(mentions.term * 10**7 + mentions.utterance), 2**62)
    asked = saliency.term * 10**7 + saliency.utterance
    wait = named[np.searchsorted(named, asked, side="right")] - asked
    total = np.bincount(saliency.utterance, saliency.probability, count)
    for reach in (1, 5, 15):
        kept = np.bincount(saliency.utterance, saliency.probability * (wait <= reach), count) / (total + 0.01)
        yield from _valley(f"saliency_kept_{reach}", np.append(1.0, kept[:-1]))
    yield "saliency_total", shifted(total.astype(float), -1)


def _speakers(utterances: Sequence[Utterance]) -> Columns:
    speakers = [utterance.speaker for utterance in utterances]
    last: dict[str, int] = {}
    silent_for = []
    for index, speaker in enumerate(speakers):
        silent_for.append(min(index - last.get(speaker, -30), 30))
        last[speaker] = index
    yield from with_neighbours("speaker_silent_for", np.array(silent_for, float), (1, 2))
    sides = ((set(speakers[max(0, at - 6) : at]), set(speakers[at : at + 6])) for at in range(len(speakers)))
    yield "same_speakers", np.array([len(before & after) / len(before | after) for before, after in sides])


def _pauses(utterances: Sequence[Utterance]) -> Columns:
    times = np.array([utterance.time for utterance in utterances], float)
    pauses = np.log1p(np.abs(np.diff(times, prepend=times[0])))
    yield from with_neighbours("pause", pauses, (-2, -1, 1, 2))
    yield "pause_below_longest", nearby(pauses, 4).max(axis=1) - pauses
    yield "pause_above_next", pauses - nearby(pauses, 5)[:, 6:].mean(axis=1)
