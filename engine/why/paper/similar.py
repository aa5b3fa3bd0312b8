"""Similar objects, found through the parallel particles や and と (section 4.2.2)."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np

from engine.search.search import SearchedTalk
from engine.text.terms import terms_of

_MOST = 3


def similar_objects(talk: SearchedTalk) -> list[str]:
    """The paper had people pick among the matches. naze keeps those seen on both sides of X, or twice with や."""
    table = talk.table
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    names: dict[str, str] = {}
    for at in np.flatnonzero(talk.x.mention & talk.counted).tolist():
        words, is_x = table.sentences[at].words, talk.x.token[table.start[at] :]
        for left, right in pairwise(terms_of(words)):
            left_is_x, right_is_x = (is_x[term.start : term.end].all() for term in (left, right))
            if right.start == left.end + 1 and words[left.end].key in ("や", "と") and left_is_x != right_is_x:
                other = right if left_is_x else left
                (after if left_is_x else before)[other.key] += 1
                listed[other.key] += words[left.end].key == "や"
                names.setdefault(other.key, other.text)
    scores = {key: math.sqrt(before[key] * after[key]) + listed[key] / 2 for key in names}
    return [names[key] for key in sorted(scores, key=lambda key: -scores[key])[:_MOST] if scores[key] >= 1]
