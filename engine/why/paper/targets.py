"""Aggregate and individual targets: the nouns that a reason may be about (equations 1 and 2)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from engine.text.background import background
from engine.text.terms import terms_of
from engine.text.words import Words

TARGETS = 100  # of each kind; the paper sets φ and ψ to give this many (section 6.1)
Freq = dict[str, float]


def freq(sentences: Iterable[Words]) -> Freq:
    """Freq(D, w): tf-idf. tf is a share of D's terms, so that sets of different sizes compare."""
    counts: Counter[str] = Counter()
    idf: dict[str, float] = {}
    for words in sentences:
        for term in terms_of(words):
            counts[term.key] += 1
            idf[term.key] = max(background().idf(word.key) for word in words[term.start : term.end])
    total = counts.total()
    return {key: count / total * idf[key] for key, count in counts.items()}


def background_freq(keys: Iterable[str]) -> Freq:
    """Stands in for the similar objects where there are none. A sentence has about three terms."""
    return {key: background().share(key) / 3 * background().idf(key) for key in keys}


def aggregate_targets(own: Freq, similar: Sequence[Freq], most: int = TARGETS) -> list[str]:
    """Equation 1: the highest mean Freq over the object and its similar objects."""
    sets = [own, *similar]
    return _best({key: sum(f.get(key, 0) for f in sets) / len(sets) for found in sets for key in found}, most)


def individual_targets(own: Freq, similar: Sequence[Freq], most: int = TARGETS) -> list[str]:
    """Equation 2: Freq for the object exceeds that for every similar object, by the widest margin."""
    return _best({key: value - max(f.get(key, 0) for f in similar) for key, value in own.items()}, most)


def _best(scores: Freq, most: int) -> list[str]:
    return sorted((key for key in scores if scores[key] > 0), key=lambda key: (-scores[key], key))[:most]
