"""Whether a sentence praises the object or complains of it, from its kind, its words and where the object stands."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.impressions.sentence_kinds import kind_chances
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.search.matching import ObjectMatches
from engine.search.table import SentenceTable
from engine.text.analysis import ANALYSER_VERSION
from engine.text.sentiment import tones

WEIGHTS = WeightsFile("sides.npz", ANALYSER_VERSION, features=1)
SIDES = (1, -1)  # praise, complaint
NAMED = 0.69  # how fully a sentence must name the object
LISTED = 0.3  # the chance from which a sentence counts as an opinion
_PRESENT = (
    "asking doubting inquiry wish when guess but because past self request thanks comparison link negation".split()
)
_PLACES = 200  # words


class SideFeatures(NamedTuple):
    sentences: Ints  # those that name the object, and those that follow one
    by_side: list[dict[str, Floats]]


@loaded_once
def side_model() -> Forest:
    return forest_in(WEIGHTS.read(), "forest")


def side_features(table: SentenceTable, x: ObjectMatches) -> SideFeatures:
    is_implied = x.in_entry & x.under_heading & (x.said == 0)  # a survey's row is about its question
    # The AI of 議事録AI names something else.
    opens = x.token & ~table.next_token(x.token, -1)
    is_named = (
        (x.said >= NAMED) & (table.highest(opens & ~table.next_token(table.of_kind("noun"), -1)) > 0)
    ) | is_implied
    is_near = is_named | ((table.shifted(is_named, -1) > 0) & (x.said == 0))
    asks = table.of_kind("asking")[table.start + table.size - 1]
    sentences = np.flatnonzero(is_near & table.is_quotable & ~table.is_quotation & ~asks)
    place = np.minimum(np.arange(len(table.word)) - table.start[table.sentence_of], _PLACES - 1)
    ends, last = x.token & ~table.next_token(x.token), table.highest(x.token * (place + 1)) - 1
    is_after, noun = place > last[table.sentence_of], table.of_kind("noun")
    others, marked = table.noun_ends & ~x.token, table.next_token(table.of_kind("topic", "subject"))
    shared = {
        "said": np.maximum(x.said, is_implied),
        "is_topic": np.maximum(table.highest(ends & table.next_token(table.of_kind("topic"))), is_implied),
        "is_subject": table.highest(ends & table.next_token(table.of_kind("subject", "also"))),
        "is_bare": table.highest(ends & table.next_token(table.of_kind("adjective", "symbol"))),
        "is_part_of_name": table.highest(
            x.token & (table.next_token(noun & ~x.token) | table.next_token(noun & ~x.token, -1))
        ),
        "words_before": last,
        "words_after": table.total(is_after),
        "nouns_after": table.total(others & is_after),
        "names": table.total(others & table.of_kind("name")),
        "topics_before": table.total(others & marked & ~is_after),
        "topics_after": table.total(others & marked & is_after),
        "adjectives_after": table.total(table.of_kind("adjective") & is_after),
        "same_speaker_before": table.shifted(table.voice + 1.0, -1) == table.voice + 1,
    } | {kind: table.highest(table.of_kind(kind)) for kind in _PRESENT}
    complaint, praise, dislike, like, explanation = kind_chances(table).T
    sign = np.where(table.denied, -1, 1) * ~x.token
    listed, expected = table.polarity[table.word] * sign, tones()[table.rows][table.word] * sign
    nouns_so_far = np.cumsum(others & is_after)

    def columns(side: int) -> dict[str, Floats]:
        leans = (listed * side > 0) & is_after
        first = np.where(table.highest(leans) > 0, _PLACES - table.highest(leans * (_PLACES - place)), np.nan)
        reached = table.start + np.nan_to_num(first).astype(int)
        own = {
            "side": np.full(len(table), side),
            "concrete_for": (praise, complaint)[side < 0],
            "concrete_against": (praise, complaint)[side > 0],
            "bare_for": (like, dislike)[side < 0],
            "bare_against": (like, dislike)[side > 0],
            "explanation": explanation,
            "listed_for": table.highest(listed * side * is_after),
            "listed_before": table.highest(listed * side * ~is_after),
            "listed_against": table.highest(-listed * side),
            "expected_for": table.highest(expected * side * is_after),
            "expected_against": table.highest(-expected * side),
            "words_to_verdict": first - last,
            "nouns_to_verdict": nouns_so_far[reached] - nouns_so_far[table.start] + first * 0,
            "words_after_verdict": table.size - first,
        }
        return {name: np.asarray(values, float)[sentences] for name, values in (shared | own).items()}

    return SideFeatures(sentences, list(map(columns, SIDES)))
