"""Questions that leave their subject to the talk: なんで?, なぜそれは難しいの. Saliency says what それ is."""

import re
from collections.abc import Iterable

from engine.discussions.naming import salient_terms
from engine.search.question import Question
from engine.text.analysis import words_of
from engine.text.conversation import Conversation
from engine.text.terms import terms_of
from engine.text.words import Pos

POINTER = (
    r"(?:(?:[こそあ]れ(?!から|まで|ぞれ|ほど|で[もは]|なら|とも|以外|だけ|じゃ)ら?|[こそ]っち|[こそ]ちら|アレ|コレ|ソレ|そこ(?!まで)"
    r"|(?:[こそあ]の|上の|↑の?|さっきの|今の|例の)(?:件|話題?|問題|案|やつ|機能|方法|やり方|方針|ツール|仕様|変更|対応)"
    r"(?![一-龠ァ-ヶ]))|(?i:\b(?:it|this|that)\b))"
)
_POINTING = re.compile(rf"^{POINTER}(?:について|って|[はがをもの])?[、, ]*|^[こそ]う(?=な[るっ]|し[たて]|いう|$)")
_CANDIDATES = 4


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
