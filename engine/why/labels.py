"""The words of a sentence that plainly state the cause asked about. Most sentences have none, and stand as quotes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine.arrays import Ints
from engine.search.quotes import POINTERS
from engine.search.search import SearchedTalk
from engine.text.analysis import words_of
from engine.text.clauses import BECAUSE, BUT, Clause, clauses_of
from engine.text.clipping import width_of
from engine.text.negation import denied
from engine.text.words import CONTENT, MARKS, NOUNS, PARTICLES, Pos, Words, spell

_WIDEST = 42  # full-width characters
_LONGEST_ENDING = 12  # words
_CAUSAL = BECAUSE - {"し"}  # し only lists
_OPENING = PARTICLES | {Pos.AUXILIARY, Pos.CONJUNCTION, Pos.INTERJECTION, Pos.SPACE}
_FILLERS = frozenset("、 , ・ • あと まあ まず 結局 特に 確か やはり やっぱり たぶん 多分 正直 実際 そもそも".split())
_CAUSE_NOUNS = ("理由", "原因")
_JOINTS = ("から", "の", "ん", "ため", "為", "せい", "おかげ")  # the first word of each
_EXPLAINS = re.compile(
    r"(?:から|ため|せい|おかげ|こと)(?:なん|だった|でした|だ|です)*(?:と思う|と思います)?[よね]*[^\w?]*"
)
# After the thing asked, these make it a question, a condition or what someone else said.
_DOUBTED = re.compile(
    r"\?|たら|なら|[けれ]ば|[てで]も(?!ら)|か(?![らっもり])|はず|と(?!思(?:う|います))|って(?!い?[るま])"
)


class _Sentence(NamedTuple):
    """The lists are by word."""

    words: Words
    is_object: list[bool]
    is_asked: list[bool]  # what the question says of the object
    is_fresh: list[bool]  # not in the question

    def states_question(self, start: int, end: int, ahead: int = 0) -> bool:
        """These words assert what was asked, and of no other thing."""
        last = max((at for at in range(start, end) if self.is_asked[at]), default=None)
        if last is None or _DOUBTED.search(spell(self.words[last + 1 : end + ahead])):
            return False
        after = [word for word in self.words[last + 1 : end] if word.pos is not Pos.AUXILIARY][:1]
        if any(word.pos in NOUNS and word.key not in _CAUSE_NOUNS for word in after):  # 苦手な人も食べられる
            return False
        if any(self.is_fresh[at] and self.words[at].key not in _CAUSE_NOUNS for at in range(last + 1, end)):
            return False  # 遅いのは直りました
        has_other = any(self.is_fresh[at] and self.words[at].pos in NOUNS for at in range(start, last))
        return any(self.is_object[start:last]) or not has_other


def label_in(talk: SearchedTalk, sentences: Ints) -> str:
    """For the reason that these sentences give, a part of the first of them; or nothing."""
    words, start = talk.table.sentences[sentences[0]].words, talk.table.start[sentences[0]]
    own = slice(start, start + len(words))
    asked = talk.y.token[own].tolist() if talk.question.impression else _ends_like(words, talk.question.object)
    sentence = _Sentence(words, talk.x.token[own].tolist(), asked, talk.fresh[own].tolist())
    causes = [*_before_effect(sentence), *_after_effect(sentence)]
    return _trimmed(sentence, *causes[0]) if len(causes) == 1 else ""


def _ends_like(words: Words, question: str) -> list[bool]:
    """By word: it is the last word of a question that has no impression, and is denied only if that is."""
    asked = words_of(question)
    last = [(word.key, no) for word, no in zip(asked, denied(asked), strict=True) if word.pos in CONTENT][-1:]
    return [(word.key, no) in last for word, no in zip(words, denied(words), strict=True)]


def _before_effect(sentence: _Sentence) -> Iterator[tuple[int, int]]:
    """Where the cause starts and ends in 「紙で出すので面倒だ」."""
    words, start = sentence.words, 0
    for clause, effect in pairwise(clauses_of(words)):
        is_asserted = effect.joint not in BUT and words[effect.start].pos not in PARTICLES
        # One word past the effect shows whether it is only reported: 遅い、という説.
        if clause.joint in _CAUSAL and is_asserted and sentence.states_question(effect.start, effect.end, ahead=1):
            yield start, max((at for at in range(start, clause.end) if words[at].surface in _JOINTS), default=start)
        if clause.joint in _CAUSAL | BUT or _is_finished(words, clause):
            start = clause.end


def _after_effect(sentence: _Sentence) -> Iterator[tuple[int, int]]:
    """The same in 「面倒なのは紙で出すからだ」 and 「原因は紙で出すことだ」."""
    words = sentence.words
    end = next((at for at in range(len(words))[-_LONGEST_ENDING:] if _EXPLAINS.fullmatch(spell(words[at:]))), 0)
    if words[end].pos is Pos.PARTICLE:  # 昨日からです
        return
    start = max((c.end for c in clauses_of(words) if c.joint in BUT and c.end < end), default=0)
    for at in range(start + 1, end):
        is_named = words[at - 1].key in _CAUSE_NOUNS
        is_cleft = words[at - 1].pos is Pos.NOMINALIZER and words[end].surface != "こと"
        if words[at].key == "は" and (is_named or is_cleft) and (at == 1 or sentence.states_question(start, at)):
            yield at + 1, end
            return


def _is_finished(words: Words, clause: Clause) -> bool:
    """「いいですね、」 is a remark of its own, while 「紙で出し、」 runs on."""
    said = [word for word in words[clause.start : clause.end] if word.pos not in MARKS]
    return not clause.joint and (said[-1].pos is Pos.FINAL or said[-1].form.startswith("終止形"))


def _trimmed(sentence: _Sentence, start: int, end: int) -> str:
    """Without its opening, the object as its topic, and its copula. Nothing if the rest cannot be read alone."""
    for at, word in enumerate(sentence.words[start:end], start):
        is_opening = word.surface in _FILLERS or word.pos in _OPENING
        if (at == start and is_opening) or (word.surface in ("は", "、") and sentence.is_object[at - 1]):
            start = at + 1
        elif not (sentence.is_object[at] or word.key == "の"):
            break
    words = sentence.words[start:end]
    while words and words[-1].key in ("だ", "です", "の"):
        words = words[:-1]
    text = " ".join(spell(words).split())
    has_gap = any(word.key in POINTERS or word.pos in (Pos.LINK, Pos.MENTION) for word in words)
    leans = has_gap or text.startswith("いう")  # what is left of という
    is_whole = all(text.count(opens) == text.count(closes) for opens, closes in ("()", "「」", "『』", "[]"))
    return text if is_whole and not leans and width_of(text) <= _WIDEST else ""
