"""What suggests that an utterance opens a new topic: cohesion, saliency, cue words, speakers and pauses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array, diags_array

from engine.arrays import Flags, Floats, Ints
from engine.flow.bags import Bags
from engine.saliency.model import Saliency
from engine.text.background import background, unit
from engine.text.conversation import Utterance
from engine.text.words import CONTENT, NOUNS, Pos, Word

Columns = Iterator[tuple[str, Floats]]
BUCKETS = 16_381
_COMMON = 3e-4  # share of sentences; a rarer word is masked in the wording


def shift_features(utterances: Sequence[Utterance], bags: Bags, saliency: Saliency) -> dict[str, Floats]:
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


def shifted(values: Floats, by: int) -> Floats:
    padded = np.pad(values, abs(by), constant_values=np.nan)
    return padded[abs(by) + by :][: len(values)]


def with_neighbours(name: str, values: Floats, steps: tuple[int, ...]) -> Columns:
    yield name, values
    for step in steps:
        yield f"{name}{step:+}", shifted(values, step)


def nearby(values: Floats, reach: int) -> Floats:
    """Each value's window of neighbours, one row a value."""
    return sliding_window_view(np.pad(values, reach, mode="edge"), 2 * reach + 1)


def _valley(name: str, values: Floats) -> Columns:
    yield name, values
    yield f"{name}_above_lowest", values - nearby(values, 4).min(axis=1)
    yield f"{name}_below_usual", values - nearby(values, 12).mean(axis=1)


def _cohesion(bags: Bags) -> Columns:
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


def _chains(bags: Bags) -> Columns:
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


def _sides(bags: Bags) -> Columns:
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


@lru_cache(maxsize=1 << 16)
def _symbol(word: Word) -> int:
    is_masked = word.pos in (Pos.LINK, Pos.NUMBER) or (word.pos in CONTENT and background().share(word.key) < _COMMON)
    return crc32((word.pos if is_masked or word.pos in NOUNS else f"{word.key} {word.pos}").encode())


def cue_words(utterances: Sequence[Utterance]) -> tuple[Ints, Ints, Floats]:
    """Each utterance's wording (ところで, そういえば, …) as hashed n-grams: rows, buckets and values."""
    said = [[1, *(_symbol(word) for sentence in u.sentences for word in sentence.words), 2] for u in utterances]
    sizes = np.array([len(symbols) for symbols in said])
    symbols, rows = np.concatenate(said), np.repeat(np.arange(len(said)), sizes)
    place = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
    scale = (sizes + 3.0)[rows] ** -0.5
    pairs = np.where(place > 0, np.roll(symbols, 1) * 31 + symbols * 17, 0)
    is_early, has_next = (place > 0) & (place <= 3), rows < len(said) - 1
    buckets = np.concatenate([symbols, pairs, symbols[is_early] * 7 + 1, symbols[has_next] * 11 + 2]) % BUCKETS
    values = np.concatenate([scale, scale, 0.6 / place[is_early], 0.6 * scale[has_next]])
    return np.concatenate([rows, rows, rows[is_early], rows[has_next] + 1]), buckets, values
