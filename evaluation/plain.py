"""What the baselines share: BM25 with its usual constants, and the words of a text. Nothing here is tuned."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from engine.text.analysis import analyse
from engine.text.terms import terms_of
from engine.text.words import CONTENT, Words
from evaluation.data import Row
from evaluation.matching import LONGEST_QUOTE, fold

_K1, _B = 1.2, 0.75


def bm25(documents: Iterable[Sequence[str]], queries: Sequence[Sequence[str]], top: int) -> list[list[int]]:
    """For each query, the positions of the best documents that share a token with it."""
    postings: dict[str, list[tuple[int, int]]] = {token: [] for query in queries for token in query}
    lengths = []
    for at, tokens in enumerate(documents):
        lengths.append(len(tokens))
        for token in postings.keys() & tokens:
            postings[token].append((at, tokens.count(token)))
    usual = sum(lengths) / max(len(lengths), 1)
    rankings = []
    for query in queries:
        scores: dict[int, float] = defaultdict(float)
        for holders in (postings[token] for token in dict.fromkeys(query)):
            rarity = math.log(1 + (len(lengths) - len(holders) + 0.5) / (len(holders) + 0.5))
            for at, count in holders:
                scores[at] += rarity * count / (count + _K1 * (1 - _B + _B * lengths[at] / usual))
        rankings.append(heapq.nlargest(top, scores, key=scores.__getitem__))
    return rankings


def search(texts: dict[str, str], questions: Sequence[str], top: int) -> list[list[str]]:
    """For each question, the ids of the best texts, by BM25 on content words."""
    ids = list(texts)
    rankings = bm25(map(content_words, texts.values()), [content_words(question) for question in questions], top)
    return [[ids[at] for at in ranking] for ranking in rankings]


def content_keys(words: Words) -> list[str]:
    return [word.key for word in words if word.pos in CONTENT]


def content_words(text: str) -> list[str]:
    return [key for sentence in analyse(text) for key in content_keys(sentence.words)]


def bigrams(text: str) -> list[str]:
    return [run[at : at + 2] for run in fold(text).split() for at in range(len(run) - 1)]


def noun_counts(texts: Iterable[str]) -> Counter[str]:
    return Counter(term.text for text in texts for sentence in analyse(text) for term in terms_of(sentence.words))


def quote(document: str, text: str) -> Row:
    return {"document": document, "text": text[:LONGEST_QUOTE]}


def as_reasons(quotes: Iterable[Row]) -> Row:
    """A reply of `naze why` that claims each quote as a reason of its own."""
    return {"reasons": [{"label": "", "count": 1, "quotes": [found]} for found in quotes]}
