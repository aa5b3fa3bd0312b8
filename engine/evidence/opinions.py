"""What people say an object is like."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.evidence.question.parse import Question
from engine.evidence.question.subject import subject_of
from engine.evidence.retrieval.library import Library
from engine.evidence.retrieval.marks import ObjectMarks
from engine.evidence.retrieval.table import ENTRY_LINES, SentenceTable
from engine.store.search.sampling import Query
from engine.text.analysis import words_of
from engine.text.conversation import Conversation, Utterance
from engine.text.predicates import Predicate, predicate_at, predicates_of
from engine.text.sentiment import Expression, expression_of, polarity, synonym_groups
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.vocabulary import Vocabulary
from engine.text.words import ADJECTIVES, NOUNS, VERBS, Pos, Words

_MATCHES_READ = 800
_NAMED = 0.69  # how fully a sentence must name the object
# They grade or quantify, and say nothing of what a thing is like.
_EMPTY = frozenset(
    (
        "有る 多い 少ない 同じ 同様 可能 必要 大丈夫 別 逆 色々 様々 普通 久し振り 欲しい 詳しい 近い 確か 結構 "
        "本当 如何 どんな そんな"
    ).split()
)
_DEGREES = frozenset(
    (
        "凄い 本当 結構 滅茶 滅茶苦茶 一番 全然 割 普通 地味 非常 絶対 正直 確か 意外 特 超 まじ マジ 最近 相変わらず"
    ).split()
)
_TOPIC_MARKS = frozenset({"は", "が", "も", "って", "、", ",", " ", "自体"})


_Verdict = tuple[str, int, Expression]  # the label, the word after it, and its meaning


class Opinion(NamedTuple):
    label: str
    voices: int


def opinions_of(library: Library, name: str, most: int = 10) -> list[Opinion] | None:
    """The impressions by how many voice them, with near-synonyms counted together. None if X never came up."""
    subject = subject_of(name, library.vocabulary)
    table = SentenceTable(
        library.sample(
            Query(subject.anchor, subject.hints, _MATCHES_READ, before=ENTRY_LINES, after=ENTRY_LINES)
        ).stretches
    )
    if not len(table) or (x := ObjectMarks(table, subject)).best < _NAMED:
        return None
    return opinions_in(table, x)[:most]


def voiced_question(messages: Sequence[Utterance], names: Sequence[str], vocabulary: Vocabulary) -> Question | None:
    """The why-question that these messages invite about one of the named things, if they voice an impression."""
    table = SentenceTable([Conversation(tuple(messages))])
    for name in names if len(table) else ():
        if opinions := opinions_in(table, ObjectMarks(table, subject_of(name, vocabulary))):
            return Question(name, opinions[0].label)
    return None


def opinions_in(table: SentenceTable, x: ObjectMarks) -> list[Opinion]:
    voices: dict[object, set[int]] = defaultdict(set)
    labels: dict[object, Counter[str]] = defaultdict(Counter)
    evaluative: set[object] = set()
    is_stated = table.is_original & (table.highest(table.of_kind("asking")) == 0) & ~table.is_quotation
    for at, (label, end, expression) in _verdicts(table, x):
        if is_stated[at] and (
            expression.negated or not table.denied[table.start[at] + end - 1]
        ):  # 「便利とは言えない」
            groups = synonym_groups().get(expression)
            kind = groups[0].name if groups else expression
            voices[kind].add(int(table.voice[at]))
            labels[kind][label] += 1
            if groups or len(expression.senses) > 1 or any(polarity(word) for word in words_of(label)):
                evaluative.add(kind)
    found = [
        Opinion(min(labels[kind], key=lambda label: (-labels[kind][label], label)), len(voices[kind]))
        for kind in voices
        if len(voices[kind]) > 1 or kind in evaluative  # one stray adjective is no impression
    ]
    return sorted(found, key=lambda opinion: (-opinion.voices, opinion.label))


def _verdicts(table: SentenceTable, x: ObjectMarks) -> Iterator[tuple[int, _Verdict]]:
    """What follows each mention of X; and in a short document under X's name, what each sentence ends on."""
    ends = np.flatnonzero(x.token & ~table.next_token(x.token) & (x.cover >= _NAMED)[table.sentence_of])
    starts = np.flatnonzero(x.token & ~table.next_token(x.token, -1))
    for end in ends.tolist():
        at = int(table.sentence_of[end])
        start, opening = starts[np.searchsorted(starts, end, side="right") - 1], table.start[at]
        yield from (
            (at, verdict) for verdict in _said_of(table.sentences[at].words, start - opening, end + 1 - opening)
        )
    for at in np.flatnonzero(x.in_entry & x.under_heading & (x.said == 0)).tolist():
        words = table.sentences[at].words
        for last in predicates_of(words)[-1:]:
            is_of_other = last.start and words[last.start - 1].key in ("が", "は", "も")
            for verdict in _said_of(words, 0, 0) if is_of_other else _said_of(words, 0, last.start):
                yield at, verdict


def _said_of(words: Words, start: int, end: int) -> Iterator[_Verdict]:
    """「Xは遅い」「X、動作が遅い」, with X from `start` to `end`."""
    if start and words[start - 1].pos in NOUNS:
        return  # part of a longer name
    at = _after_marks(words, end)
    if (predicate := predicate_at(words, at)) and _is_impression(words, predicate):
        yield predicate.plain, predicate.end, expression_of(words[predicate.start : predicate.end])
    elif at < len(words) and words[at].key == "人気" and not predicate_at(words, _after_marks(words, at + 1)):
        yield "人気", at + 1, Expression(("人気",), False)
    elif (
        (at > end or not end)
        and words[end].key != " "
        and (term := next((t for t in terms_of(words) if t.start == at), None))
    ):
        has_ga = term.end < len(words) and words[term.end].key == "が"
        inner = predicate_at(words, _after_marks(words, term.end)) if has_ga else None
        if inner and (
            _is_impression(words, inner, aspect=True) or expression_of(words[at : inner.end]) in synonym_groups()
        ):
            yield f"{term.text}が{inner.plain}", inner.end, expression_of(words[at : inner.end])


def _after_marks(words: Words, at: int) -> int:
    """Past は, commas, and words of degree such as すごく and 地味に."""
    while at < len(words):
        word, after = words[at], words[at + 1] if at + 1 < len(words) else None
        is_evaluative = word.pos is Pos.ADVERB and abs(polarity(word)) == 2  # いまいち
        if word.key in _TOPIC_MARKS or (word.pos is Pos.ADVERB and not is_evaluative):
            at += 1
        elif word.key in _DEGREES and after and (after.surface == "に" or after.pos in NOUNS | ADJECTIVES | VERBS):
            at += 2 if after.surface == "に" else 1
        else:
            break
    return at


def _is_impression(words: Words, predicate: Predicate, *, aspect: bool = False) -> bool:
    chain = words[predicate.start : predicate.end]
    after = words[predicate.end] if predicate.end < len(words) else None
    is_supposed = chain[-1].surface in ("たら", "なら") or (after is not None and after.key in ("ば", "か", "かしら"))
    modifies_noun = after is not None and after.pos in NOUNS and after.key not in STOP_WORDS
    is_adverb = any(word.surface == "に" for word in chain) or (
        chain[0].surface.endswith("く") and not predicate.negated
    )
    is_adverb = is_adverb and not (after and after.key == "て") and not any(word.key == "成る" for word in chain)
    if (
        is_supposed
        or modifies_noun
        or is_adverb
        or (predicate.key in _EMPTY and not (aspect and predicate.key.endswith("い")))
    ):
        return False
    return any(word.pos in ADJECTIVES and word.key != "無い" for word in chain) or abs(polarity(chain[0])) == 2
