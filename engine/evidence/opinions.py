"""What people praise in an object, and what they complain of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.evidence.question.parse import Question
from engine.evidence.question.subject import subject_of
from engine.evidence.ranking.sides import LISTED, NAMED, SIDES, side_features, side_model
from engine.evidence.reasons.labels import Token, label_of
from engine.evidence.reasons.quotes import Quote
from engine.evidence.retrieval.library import Library
from engine.evidence.retrieval.marked import mentions_of
from engine.evidence.retrieval.marks import ObjectMarks
from engine.evidence.retrieval.table import SentenceTable
from engine.text.analysis import words_of
from engine.text.conversation import Conversation, Utterance
from engine.text.predicates import Predicate, predicates_of
from engine.text.sentiment import expression_of, polarity, synonym_groups
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.vocabulary import Vocabulary
from engine.text.words import ADJECTIVES, NOUNS, Pos, Words, spell
from engine.topics.quoting import Said

_MENTIONS_READ = 600
_WITHOUT_VERDICT = 0.42  # the least chance of a remark that holds no plain verdict, or does not name X
_ADVICE = re.compile("(?:方が|ほうが|[とば]|[てで][もは]?|たら)$")
_MOST_FOR_A_SIDE = 4


class Opinion(NamedTuple):
    label: str  # empty where no part of the quote stands alone
    voices: int
    is_praise: bool
    quote: Quote
    is_verdict: bool  # like 面倒 or 画面が見にくい, so that one can ask why


class _Remark(NamedTuple):
    chance: float
    sentence: int
    label: str
    is_verdict: bool


def opinions_of(library: Library, name: str) -> list[Opinion] | None:
    """By how many voice each, with near-synonyms counted together. None if X never came up."""
    talk = mentions_of(library, Question(name, ""), _MENTIONS_READ)
    return opinions_in(talk.table, talk.x) if talk and talk.x.best >= NAMED else None


def voiced_question(messages: Sequence[Utterance], names: Sequence[str], vocabulary: Vocabulary) -> Question | None:
    """The why-question that these messages invite about one of the named things, if they pass a verdict on it."""
    table = SentenceTable([Conversation(tuple(messages))])
    for name in names if len(table) else ():
        for opinion in opinions_in(table, ObjectMarks(table, subject_of(name, vocabulary))):
            if opinion.is_verdict:
                return Question(name, opinion.label)
    return None


def opinions_in(table: SentenceTable, x: ObjectMarks) -> list[Opinion]:
    sentences, by_side = side_features(table, x)
    if not len(sentences):
        return []
    chances = np.array([side_model().chances(columns) for columns in by_side])
    chances *= (chances == chances.max(axis=0)) & [not table.utterance_at(at).is_bot for at in sentences.tolist()]
    found = []
    for side, own in zip(SIDES, chances, strict=True):
        kinds: dict[object, list[_Remark]] = defaultdict(list)
        for row in np.argsort(-own, kind="stable")[: int((own >= LISTED).sum())].tolist():
            at = int(sentences[row])
            kind, label = _verdict(table, x, at, side) or (None, _clause(table, x, at, side))
            if (kind and (x.said[at] or table.in_entry[at])) or own[row] >= _WITHOUT_VERDICT:
                kinds[kind or label or at].append(_Remark(float(own[row]), at, label, kind is not None))
        weighed = [(_opinion(table, x, remarks, side), remarks[0].chance) for remarks in kinds.values()]
        found += sorted(weighed, key=_most_voiced)[:_MOST_FOR_A_SIDE]
    return [opinion for opinion, _ in sorted(found, key=_most_voiced)]


def _most_voiced(weighed: tuple[Opinion, float]) -> tuple[int, float]:
    return -weighed[0].voices, -weighed[1]


def _opinion(table: SentenceTable, x: ObjectMarks, remarks: list[_Remark], side: int) -> Opinion:
    labels = [remark.label for remark in remarks]
    label = max(labels, key=labels.count)
    best = remarks[labels.index(label)]
    at = best.sentence
    # A remark that does not name the object follows one that does.
    context = (
        Said(table.utterance_at(at - 1), table.text(at - 1)) if x.said[at] < NAMED and not table.in_entry[at] else None
    )
    quote = Quote(Said(table.utterance_at(at), table.text(at)), context)
    return Opinion(
        label, len({int(table.voice[remark.sentence]) for remark in remarks}), side > 0, quote, best.is_verdict
    )


def _verdict(table: SentenceTable, x: ObjectMarks, at: int, side: int) -> tuple[object, str] | None:
    """A predicate after X that leans that way, with what it is said of: its kind, and its words."""
    words, start = table.sentences[at].words, table.start[at]
    is_x = x.token[start : start + len(words)]
    listed_first = sorted(
        predicates_of(words), key=lambda one: expression_of(words[one.start : one.end]) not in synonym_groups()
    )
    for predicate in listed_first:
        own = words[predicate.start : predicate.end]
        groups = synonym_groups().get(expression := expression_of(own), [])
        listed = next(filter(None, map(polarity, reversed(own))), 0) * (-1 if predicate.negated else 1)
        leaning = groups[0].polarity if groups and groups[0].polarity else listed
        leaning *= (
            bool(groups) or abs(listed) == 2 or any(word.pos in ADJECTIVES for word in own)
        )  # 支援する only reports
        is_denied_later = not predicate.negated and table.denied[start + predicate.end - 1]  # 便利とは言えない
        if (
            leaning * side > 0
            and _is_asserted(words, predicate)
            and not (is_denied_later or is_x[predicate.start :].any())
        ):
            mark = predicate.start - 1 - (words[predicate.start - 1].pos is Pos.ADVERB)
            subjects = (term for term in terms_of(words) if term.end == mark and words[mark].key == "が")
            aspect = next((term.text for term in subjects if not is_x[term.start : term.end].any()), "")
            return (aspect, groups[0].name if groups else expression), f"{aspect}{aspect and 'が'}{predicate.plain}"
    return None


def _is_asserted(words: Words, predicate: Predicate) -> bool:
    """Not advice or duty (方がいい, ないといけない), an adverb (完璧に), or a word on another noun (簡単なミス)."""
    before, after = spell(words[: predicate.start]), words[predicate.end : predicate.end + 1]
    own = words[predicate.start : predicate.end]
    is_adverb = any(word.surface == "に" for word in (*own, *after)) or (
        own[-1].surface.endswith("く") and own[-1].pos in ADJECTIVES and spell(after) != "て"
    )
    is_on_noun = any(word.pos in NOUNS and word.key not in STOP_WORDS for word in after)
    return not (_ADVICE.search(before) or is_adverb or is_on_noun)


def _clause(table: SentenceTable, x: ObjectMarks, at: int, side: int) -> str:
    marked = zip(table.sentences[at].words, x.token[table.start[at] :].tolist(), strict=False)
    label = label_of([Token(word, is_x, False) for word, is_x in marked], side)
    return label if any(polarity(word) * side > 0 for word in words_of(label)) else ""
