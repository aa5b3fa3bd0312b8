"""Which segments make one topic, and the sentence that best shows it. Real topics interleave and return."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.discussions.quoting import passage, sentence_merit
from engine.discussions.titles import Title
from engine.flow.bag_of_words import BagsOfWords
from engine.saliency.mentions import Mentions
from engine.text.analysis import Sentence
from engine.text.background import background, unit
from engine.text.conversation import Conversation, Said

SAME_SUBJECT = 0.5
_RELATED = 0.25  # enough to join two segments, where there are more topics than can be shown
_NAME_SHARE = 0.5

Span = tuple[int, int]

_CONSIDERED = 30


def similarities(bags: BagsOfWords, spans: Sequence[tuple[int, int]], titles: Sequence[list[Title]]) -> Floats:
    """Between each two segments, from their likely titles, their words and their meanings."""
    counts = np.array(
        [
            np.bincount(bags.key[slice(*np.searchsorted(bags.utterance, span))], minlength=len(bags.keys))
            for span in spans
        ],
        np.float32,
    )
    rarity = np.log1p(len(spans) / np.maximum((counts > 0).sum(axis=0), 1))
    words, names = unit(np.log1p(counts) * bags.weight * rarity), unit(_name_chances(titles))
    meanings = unit(np.array([bags.meanings[start:end].sum(axis=0) for start, end in spans]))
    meanings = unit(meanings - meanings.mean(axis=0))
    return np.asarray(_NAME_SHARE * (names @ names.T) + words @ words.T + 0.3 * np.maximum(meanings @ meanings.T, 0))


def _name_chances(titles: Sequence[list[Title]]) -> Floats:
    """Segments × terms."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    cells = [
        (row, numbers[term.key], title.chance)
        for row, own in enumerate(titles)
        for title in own
        for term in title.terms
    ]
    rows, columns, chances = zip(*cells, strict=True)
    table = np.zeros((len(titles), len(numbers)), np.float32)
    np.maximum.at(table, (rows, columns), chances)
    return table


def link(similarity: Floats, most: int) -> Ints:
    """A group number for each segment, by average linkage."""
    if (count := len(similarity)) == 1:
        return np.zeros(1, int)
    from scipy.cluster.hierarchy import cut_tree, linkage  # slow to import
    from scipy.spatial.distance import squareform

    top = float(similarity.max())
    merges = linkage(squareform(top - similarity.astype(float), checks=False), "average")
    likeness, left = top - merges[:, 2], count - np.arange(count - 1)
    merged = int((likeness >= np.where(left <= most, SAME_SUBJECT, _RELATED)).cumprod().sum())
    return np.asarray(cut_tree(merges, [count - merged]).ravel()) if merged else np.arange(count)


def joined(spans: list[Span]) -> list[Span]:
    whole: list[Span] = []
    for start, end in sorted(spans):
        whole.append((whole.pop()[0] if whole and whole[-1][1] == start else start, end))
    return whole


def representative(
    conversation: Conversation, mentions: Mentions, bags: BagsOfWords, spans: list[tuple[int, int]], terms: list[int]
) -> Said:
    """A readable sentence that names the topic, is typical of it, and comes early."""
    inside = np.concatenate([np.arange(*span) for span in spans])
    centre = unit(bags.meanings[inside].sum(axis=0))
    # A topic may share its title with others, and hold the title's first term only inside a longer one.
    naming = np.intersect1d(mentions.utterance[mentions.term == terms[0]], inside)
    naming = (naming if len(naming) else np.intersect1d(mentions.utterance, inside))[:_CONSIDERED]
    weights = {mentions.keys[term]: 0.4 if rank else 1.0 for rank, term in enumerate(terms)}

    def merit(place: tuple[int, int, Sentence]) -> float:
        rank, at, sentence = place
        typical = float(background().meaning(sentence.words) @ centre)
        return sentence_merit(conversation.utterances[at], sentence, weights) + typical - 0.2 * math.log1p(rank)

    places = [(rank, at, s) for rank, at in enumerate(naming.tolist()) for s in conversation.utterances[at].sentences]
    _, at, sentence = max(places, key=merit)
    return passage(conversation.utterances[at], sentence)
