"""Whether a sentence praises the object or complains of it, from its kind, its words and where the object stands."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.discussions.acts import Act, sentence_acts
from engine.impressions.appraisals import Appraisal, verdicts_in
from engine.impressions.sentence_kinds import kind_chances
from engine.impressions.stances import cue_counts, stance_inputs
from engine.models import WeightsFile, loaded_once
from engine.models.trees import sigmoid
from engine.search.matching import ObjectMatches
from engine.search.table import SentenceTable
from engine.text.analysis import ANALYSER_VERSION, Sentence
from engine.text.sentiment import tones
from engine.text.words import LATIN, Pos

WEIGHTS = WeightsFile("sides.npz", ANALYSER_VERSION, features=2)
SIDES = (1, -1)  # praise, complaint
NAMED = 0.69  # how fully a sentence must name the object
_PRESENT = (
    "asking doubting inquiry wish when guess but because past self request thanks comparison link negation".split()
)
_CHANCES = ("act", "concrete", "bare")  # so begin the names of the columns that are chances
_MOST_SPREADS = 4
_PLACES = 200  # words
_WHOLE = 0.75  # of X; less is a part of another name, as in kumo-sync
Columns = dict[str, Floats]


class Regression(NamedTuple):
    """Logistic, over columns that are squashed and standardised. On these few labels, trees did no better."""

    mean: Floats
    spread: Floats
    weights: Floats
    bias: Floats  # the same in every place

    def inputs(self, columns: Columns) -> Floats:
        return np.asarray(((squashed(columns) - self.mean) / self.spread).clip(-_MOST_SPREADS, _MOST_SPREADS))

    def chances(self, columns: Columns) -> Floats:
        return sigmoid(self.inputs(columns) @ self.weights + self.bias[0])


def squashed(columns: Columns) -> Floats:
    return np.arcsinh(np.nan_to_num(np.array(list(columns.values()), np.float32).T))


class SideModels(NamedTuple):
    named: Regression  # for a sentence that names the object, wherever it was written
    talk: Regression  # for any sentence of a discussion
    stances: Floats  # inputs × (praises, complains, praises rather than complains)


@loaded_once
def side_models() -> SideModels:
    arrays = WEIGHTS.read()
    return SideModels(Regression(*arrays["named"]), Regression(*arrays["talk"]), arrays["stances"].astype(float))


def chances_by(model: Regression, by_side: list[Columns], sentences: list[Sentence]) -> Floats:
    """Sides × sentences, from their columns and their wording."""
    stances = stance_inputs(sentences) @ side_models().stances
    return np.array([model.chances(with_stances(own, stances, side)) for side, own in zip(SIDES, by_side, strict=True)])


def with_stances(columns: Columns, stances: Floats, side: int) -> Columns:
    own, other = stances[:, :2].T[::side]
    return {"stance_for": own, "stance_against": other, "lean_for": side * stances[:, 2]} | columns


def named_chances(table: SentenceTable, by_side: list[Columns], flags: Flags) -> Floats:
    """Sides × sentences, for those that are flagged, without the talk around them."""
    chances = np.zeros((len(SIDES), len(table)))
    if len(own := np.flatnonzero(flags)):
        columns = [{name: values[own] for name, values in side.items()} for side in by_side]
        chances[:, own] = chances_by(side_models().named, columns, [table.sentences[at] for at in own])
    return chances


def naming(table: SentenceTable, x: ObjectMatches) -> Flags:
    """By sentence: a statement that names the object, or follows one that does."""
    opens = x.token & ~table.next_token(x.token, -1)
    is_whole = table.highest(opens & ~table.next_token(table.of_kind("noun"), -1)) > 0  # unlike the AI of 議事録AI
    is_named = ((x.said >= NAMED) & is_whole) | _is_implied(x)
    is_near = is_named | ((table.shifted(is_named, -1) > 0) & (x.said == 0))
    return np.asarray(is_near & is_own_word(table) & ~is_question(table))


def is_question(table: SentenceTable) -> Flags:
    return np.asarray(table.of_kind("asking")[table.start + table.size - 1])


def is_own_word(table: SentenceTable) -> Flags:
    """By sentence: a person's own, and no copy."""
    is_bot = np.array([utterance.is_bot for utterance in table.utterances], bool)[table.utterance]
    return np.asarray(table.is_quotable & ~table.is_quotation & ~table.is_aside & ~is_bot)


def names_another(table: SentenceTable, x: ObjectMatches) -> Flags:
    """By sentence, for a name of one part: it is said only inside a longer one, as in ビザ申請 or Kumo Drive."""
    spoken = np.flatnonzero(np.array([word.pos is not Pos.SPACE for word in table.words])[table.word])
    is_latin = np.array([word.pos in LATIN for word in table.words])[table.word][spoken]
    is_x, is_noun, sentence = x.token[spoken], table.of_kind("noun")[spoken], table.sentence_of[spoken]
    touches, both_latin = (sentence[:-1] == sentence[1:]) & (is_x[:-1] != is_x[1:]), is_latin[:-1] & is_latin[1:]
    is_joined = touches & (both_latin | (is_x[1:] & is_noun[:-1]))
    opens = is_x & ~np.append(False, is_x[:-1] & (sentence[:-1] == sentence[1:]))
    mentions, joins = (np.bincount(own, minlength=len(table)) for own in (sentence[opens], sentence[1:][is_joined]))
    return np.asarray((x.said >= NAMED) & ((x.said < _WHOLE) | (joins >= mentions)))


def verdicts_of(table: SentenceTable, x: ObjectMatches, at: int) -> list[Appraisal]:
    """The plain ones that a sentence passes on the object itself."""
    if x.said[at] < _WHOLE and not table.in_entry[at]:
        return []
    words, start = table.sentences[at].words, table.start[at]
    is_implied = bool(table.in_entry[at] and not x.said[at])
    return list(verdicts_in(words, x.token[start : start + len(words)].tolist(), is_implied=is_implied))


def _is_implied(x: ObjectMatches) -> Flags:
    """A survey's row is about its question."""
    return np.asarray(x.in_entry & x.under_heading & (x.said == 0))


def side_features(table: SentenceTable, x: ObjectMatches, read: Flags | None = None) -> list[Columns]:
    """For each side, by sentence. With `read`, the columns hold only for those sentences, which is quicker."""
    read = np.ones(len(table), bool) if read is None else read
    is_implied, verdicts = _is_implied(x), np.zeros((2, len(table)))
    for at in np.flatnonzero(naming(table, x) & read).tolist():
        for verdict in verdicts_of(table, x, at):
            verdicts[int(verdict.side < 0), at] = max(verdicts[int(verdict.side < 0), at], abs(verdict.side))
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
    acts, cues = np.zeros((len(table), len(Act))), np.zeros((2, 3, len(table)))
    sentences = list(compress(table.sentences, read))
    acts[read], cues[:, :, read] = sentence_acts(sentences), cue_counts(sentences)
    shared |= {act.name.lower(): acts[:, act] for act in Act if act < Act.PRAISE}
    complaint, praise, dislike, like, explanation = kind_chances(table).T
    sign = np.where(table.denied, -1, 1) * ~x.token
    listed, expected = table.polarity[table.word] * sign, tones()[table.rows][table.word] * sign
    nouns_so_far = np.cumsum(others & is_after)

    def columns(side: int) -> Columns:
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
            **dict(zip(("cues_for", "cue_late_for", "cue_last_for"), cues[int(side < 0)], strict=True)),
            **dict(zip(("cues_against", "cue_late_against", "cue_last_against"), cues[int(side > 0)], strict=True)),
            "verdict_for": verdicts[int(side < 0)],
            "verdict_against": verdicts[int(side > 0)],
            "act_for": acts[:, (Act.PRAISE, Act.COMPLAINT)[side < 0]],
            "act_against": acts[:, (Act.PRAISE, Act.COMPLAINT)[side > 0]],
            "listed_for": table.highest(listed * side * is_after),
            "listed_before": table.highest(listed * side * ~is_after),
            "listed_against": table.highest(-listed * side),
            "expected_for": table.highest(expected * side * is_after),
            "expected_against": table.highest(-expected * side),
            "words_to_verdict": first - last,
            "nouns_to_verdict": nouns_so_far[reached] - nouns_so_far[table.start] + first * 0,
            "words_after_verdict": table.size - first,
        }
        own |= {f"log_{name}": np.log(values + 1e-3) for name, values in own.items() if name.startswith(_CHANCES)}
        return {name: np.asarray(values, float) for name, values in (shared | own).items()}

    return list(map(columns, SIDES))
