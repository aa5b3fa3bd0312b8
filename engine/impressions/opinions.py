"""What people praise in an object, and what they complain of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.impressions.appraisals import complains_after, verdicts_in
from engine.impressions.polarity import LISTED, NAMED, SIDES, side_features, side_model
from engine.search.library import Library
from engine.search.matching import ObjectMatches
from engine.search.question import Question
from engine.search.search import SearchedTalk, search
from engine.search.table import SentenceTable
from engine.search.terms import subject_of
from engine.text.conversation import Conversation, Quote, Said, Utterance
from engine.text.vocabulary import Vocabulary

_MENTIONS_READ = 600
_PLAIN, _WITHOUT_VERDICT = 0.1, 0.42  # the least chance of a remark that says 便利 of X, and of one with no verdict
_WHOLE = 0.75  # of X; less is a part of another name, as in kumo-sync
_MOST_FOR_A_SIDE = 4


class Opinion(NamedTuple):
    label: str  # a verdict, like 面倒 or 画面が見にくい; empty if the quote has no plain one
    voices: int
    is_praise: bool
    quote: Quote


class _Remark(NamedTuple):
    chance: float
    sentence: int
    kind: object
    label: str


def gather(library: Library, name: str) -> SearchedTalk | None:
    """None if it never came up."""
    talk = search(library, Question(name, ""), mentions=_MENTIONS_READ)
    return talk if talk and talk.x.best >= NAMED else None


def choose(talk: SearchedTalk) -> list[Opinion]:
    """By how many voice each, with near-synonyms counted together."""
    return opinions_in(talk.table, talk.x)


def opinions_of(library: Library, name: str) -> list[Opinion] | None:
    """Both steps."""
    return choose(talk) if (talk := gather(library, name)) else None


def voiced_question(messages: Sequence[Utterance], names: Sequence[str], vocabulary: Vocabulary) -> Question | None:
    """The why-question that these messages invite about one of the named things, if they pass a verdict on it."""
    table = SentenceTable([Conversation(tuple(messages))])
    for name in names if len(table) else ():
        for opinion in opinions_in(table, ObjectMatches(table, subject_of(name, vocabulary))):
            if opinion.label:
                return Question(name, opinion.label)
    return None


def opinions_in(table: SentenceTable, x: ObjectMatches) -> list[Opinion]:
    sentences, by_side = side_features(table, x)
    if not len(sentences):
        return []
    chances = np.array([side_model().chances(columns) for columns in by_side])
    chances *= (chances == chances.max(axis=0)) & [not table.utterance_at(at).is_bot for at in sentences.tolist()]
    found = []
    for side, own in zip(SIDES, chances, strict=True):
        kinds: dict[object, list[_Remark]] = defaultdict(list)
        for row in np.argsort(-own, kind="stable")[: int((own >= _PLAIN).sum())].tolist():
            if remark := _remark(table, x, int(sentences[row]), side, float(own[row])):
                kinds[remark.kind].append(remark)
        weighed = [(_opinion(table, remarks, side), remarks[0].chance) for remarks in kinds.values()]
        found += sorted(weighed, key=_most_voiced)[:_MOST_FOR_A_SIDE]
    return [opinion for opinion, _ in sorted(found, key=_most_voiced)]


def _most_voiced(weighed: tuple[Opinion, float]) -> tuple[bool, int, float]:
    return not weighed[0].label, -weighed[0].voices, -weighed[1]


def _opinion(table: SentenceTable, remarks: list[_Remark], side: int) -> Opinion:
    labels = [remark.label for remark in remarks]
    label = max(labels, key=labels.count)
    at = remarks[labels.index(label)].sentence
    voices = len({int(table.voice[remark.sentence]) for remark in remarks})
    return Opinion(label, voices, side > 0, Quote(Said(table.utterance_at(at), table.text(at)), None))


def _remark(table: SentenceTable, x: ObjectMatches, at: int, side: int, chance: float) -> _Remark | None:
    """The model finds sentences that sound like opinions. Most are about something else, which grammar tells."""
    words, start = table.sentences[at].words, table.start[at]
    is_x, is_implied = x.token[start : start + len(words)].tolist(), bool(table.in_entry[at] and not x.said[at])
    if x.said[at] < _WHOLE and not table.in_entry[at]:
        return None
    verdicts = list(verdicts_in(words, is_x, is_implied=is_implied))
    least = 1 if chance >= LISTED else 2
    if verdict := next((one for one in verdicts if one.side * side >= least), None):
        return _Remark(chance, at, verdict.kind, verdict.label)
    if chance < _WITHOUT_VERDICT or verdicts:
        return None
    # In talk, a kind word that is not said of X is mostly a courtesy, while a trouble with X is a complaint.
    is_sided = table.in_entry[at] or (side < 0 and complains_after(words, is_x))
    return _Remark(chance, at, at, "") if is_sided else None
