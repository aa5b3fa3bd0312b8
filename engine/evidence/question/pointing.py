"""Questions that leave their subject to the talk: なんで?, なぜそれは難しいの. Saliency says what それ is."""

import re
from collections.abc import Iterable, Sequence

from engine.evidence.question.parse import Question, UnreadableQuestion, read_question
from engine.text.analysis import words_of
from engine.text.conversation import Conversation
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.words import CONTENT, Pos, spell
from engine.topics.naming import salient_terms

POINTER = (
    r"(?:(?:[こそあ]れ(?!から|まで|ぞれ|ほど|で[もは]|なら|とも|以外|だけ|じゃ)ら?|[こそ]っち|[こそ]ちら|アレ|コレ|ソレ|そこ(?!まで)"
    r"|(?:[こそあ]の|上の|さっきの|今の|例の)(?:件|話題?|問題|案|やつ|機能|方法|やり方|方針|ツール|仕様|変更|対応)"
    r"(?![一-龠ァ-ヶ]))|(?i:\b(?:it|this|that)\b))"
)
_POINTING = re.compile(rf"^{POINTER}(?:について|って|[はがをもの])?[、, ]*|^[こそ]う(?=な[るっ]|し[たて]|いう|$)")
_CANDIDATES = 4
_LAST_SAID = 3  # utterances in which to look for what a bare why asks about
_LONGEST = 24  # characters of an object or an impression
_COURTESY = re.compile("ありがと|助かり|お願い|すみません|申し訳|いかが|了解|承知")
_CAUSE = re.compile("(?<=[るいただな])(?:から|ので|ため)、?")
_LEAD_IN = re.compile(
    r"^[-*•・ ]+|@\w+ ?(?:さん)?|^.*(?:とき|けど|ですが|ますが)、?(?=.{6})|やっぱり?|ほんとに?|本当に|とりあえず|"
    r"いったん"
)
_FEELING = re.compile("(?<=[いるた])の(?:が|は)?(?:困る|つらい|しんどい).*|(?<=[るいた])(?:と思|気がし).*")


def without_pointer(text: str) -> str:
    return _POINTING.sub("", text)


def names_something(text: str) -> bool:
    """
    >>> [names_something(text) for text in ("それ", "その案", "延期した", "遅い", "朝会をやめた")]
    [False, False, False, False, True]
    """
    return any(term.pos not in (Pos.VERB, Pos.NA_ADJECTIVE) for term in terms_of(words_of(without_pointer(text))))


def unpointed(question: Question) -> Question:
    """With no object, if it names none of its own. All that it says of that is then the impression."""
    x, y = question
    if _POINTING.match(x) and not (y and without_pointer(x)):
        return Question("", without_pointer(y or x))
    if y or names_something(x):
        return Question(without_pointer(x), y)
    return Question("", x)


def referents(talk: Conversation, members: Iterable[str], besides: str = "") -> list[str]:
    """What それ may be, likeliest first. It is nothing that the question goes on to name."""
    return [term for term in salient_terms(talk, members, 2 * _CANDIDATES) if term not in besides][:_CANDIDATES]


def last_claim(talk: Conversation, subjects: Sequence[str]) -> Question:
    """What a bare なんで? asks: why the last thing said is so. The first subject stands in where that names none."""
    for utterance in reversed(talk.utterances[-_LAST_SAID:]):
        claims = [claim for sentence in utterance.in_own_words().sentences if (claim := _claim(spell(sentence.words)))]
        if claims:
            # One that gives a cause is an answer, and one that names what is salient is the point.
            _, (x, y) = min(claims, key=lambda c: (c[0], not any(subject in c[1].object for subject in subjects)))
            return Question(x if _has_content(x) else subjects[0], y)
    return Question(subjects[0], "")


def _has_content(text: str) -> bool:
    return any(word.pos in CONTENT and word.key not in STOP_WORDS for word in words_of(text))


def _claim(sentence: str) -> tuple[bool, Question] | None:
    """Whether it gives a cause, and what it says is so."""
    if _COURTESY.search(sentence):
        return None
    *causes, effect = _CAUSE.split(sentence)
    if not _has_content(effect):
        effect = causes[0].rpartition("、")[0] if causes else ""
    effect = _FEELING.sub("", _LEAD_IN.sub("", effect))
    try:
        x, y = unpointed(read_question(f"なぜ{effect}"))
    except UnreadableQuestion:
        return None
    if not _has_content(x + y):
        return None
    return bool(causes), Question(x if len(x) <= _LONGEST else "", y if len(y) <= _LONGEST else "")
