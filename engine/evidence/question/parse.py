"""Read the object X and the impression Y from a question, as people type it."""

import re
from typing import NamedTuple

from engine.errors import NazeError
from engine.evidence.question.phrasing import TRAILING, WHY, asking_part, split_why_last, without_ending, without_opener
from engine.text.analysis import words_of
from engine.text.predicates import predicate_at
from engine.text.words import ADJECTIVES, GRAMMAR, NOUNS, PARTICLES, VERBS, Pos, Words, spell

LONGEST_QUESTION = 200

_BRACKETED = re.compile(r"[「『“\"]([^「」『』“”\"]+)[」』”\"]")
_WHY_WORD = re.compile(rf"[、, ]*{WHY}(?:に(?=[^ぁ-ん]))?[、, ]*")
_COMPARISON = re.compile(
    r"(?P<than>[^は]+よりも?)?(?P<object>[^は]+?)(?(than)(?:の(?:ほう|方))?|の(?:ほう|方))が(?P<impression>.+)"
)
_WHEN = re.compile(r"^(?:[今昨]日|[今先]週|[今先]月|[今去昨]年)(?!の)[はも、, ]*(?=.+[はが])")
_COST = re.compile(r"(?P<object>[^は]+?)[にで](?P<impression>(?:時間|手間|お金|費用|コスト)が?(?:かか|掛か).+)")
_LINKING = frozenset({"に", "で", "と", "へ", "から", "、", ",", " "})
_HAPPENED = "起きた"  # the impression in 「障害の原因は」


class Question(NamedTuple):
    object: str
    impression: str


class UnreadableQuestion(NazeError):
    pass


def is_why_question(text: str) -> bool:
    text = asking_part(text)
    return bool(_WHY_WORD.search(text) or split_why_last(text)[0] != text or _explicit(text))


def read_question(text: str) -> Question:
    """
    >>> read_question("なんでRustってコンパイルが遅いと言われるんですか？")
    Question(object='Rust', impression='コンパイルが遅い')
    """
    if len(text) > LONGEST_QUESTION:
        raise UnreadableQuestion(f"The question is longer than {LONGEST_QUESTION} characters. Shorten it.")
    plain = asking_part(text)
    question = _explicit(plain) or _implicit(plain)
    if not question or not all(any(word.pos not in GRAMMAR for word in words_of(side)) for side in question):
        raise UnreadableQuestion(
            f"Cannot find an object and an impression in “{text.strip()}”. Ask なぜXはYなのか?, or write 「X」「Y」."
        )
    return question


def _explicit(text: str) -> Question | None:
    quoted = _BRACKETED.findall(text)
    between = _BRACKETED.split(text)[2] if len(quoted) == 2 else "-"
    is_pair = re.fullmatch(rf"[、, ]*(?:は|が|って)?[、, ]*{WHY}?[、, ]*", between)
    return Question(quoted[0].strip(), quoted[1].strip()) if is_pair else None


def _implicit(text: str) -> Question | None:
    text, reason_of = split_why_last(without_opener(text))
    before, *after = (without_opener(part) for part in _WHY_WORD.split(text, maxsplit=1))
    named = _BRACKETED.match(text := _WHEN.sub("", before + "".join(after)))
    if named and (rest := re.sub(r"^(?:には|では|は|が|って)[、, ]*", "", text[named.end() :])) != text[named.end() :]:
        return Question(named[1], spell(without_ending(rest)))
    if "".join(after) and before and text.startswith(before) and not re.search("は|が|って", before):
        return Question(_object(words_of(before)), spell(without_ending(after[0])))  # 「Vim、なんで重いの」
    words = without_ending(text)
    if compared := _COMPARISON.fullmatch(spell(words)):
        return Question(compared["object"], (compared["than"] or "") + compared["impression"])
    if cost := _COST.fullmatch(spell(words)):
        return Question(cost["object"], cost["impression"])
    if reason_of and words and not (words[-1].key == "人気" or words[-1].pos in ADJECTIVES):
        return Question(_object(words), _HAPPENED)
    at = _divide(words)
    return Question(_object(words[:at]), spell(words[at:]).strip(TRAILING)) if at else None


def _divide(words: Words) -> int:
    """Where Y starts: after the topic, else after the subject, else at the last predicate."""
    for marks in (("は", "って", "とは"), ("が",), ("、", ",")):
        for at, word in enumerate(words[1:-1], 1):
            is_denial = (
                word.key == "は" and words[at + 1].key in ("無い", "有る", "行く", "成る") and at + 3 >= len(words)
            )
            is_denial = is_denial and words[at - 1].pos not in NOUNS
            is_advice = word.key == "が" and words[at - 1].key == "方" and words[at + 1].key == "良い"
            if word.surface in marks and word.pos is not Pos.CONJUNCTIVE and not is_denial and not is_advice:
                return at + 1
    for at, word in enumerate(words[1:-1], 1):
        if word.key == "を":
            return at + 1
    starts = [at for at in range(1, len(words)) if predicate_at(words, at) and words[at - 1].pos not in VERBS]
    spaces = [at + 1 for at, word in enumerate(words) if word.pos is Pos.SPACE]
    after_latin = [at for at in range(1, len(words)) if words[at - 1].surface.isascii() > words[at].surface.isascii()]
    last_noun = (
        [len(words) - 1] if len(words) > 1 and (words[-2].key == "の" or words[-1].key == "人気") else []
    )  # Xの人気の理由
    return next(iter(starts or spaces[-1:] or last_noun or after_latin[-1:]), 0)


def _object(words: Words) -> str:
    while words and (words[-1].pos in PARTICLES or words[-1].surface in _LINKING):
        words = words[:-1]
    if len(words) > 2 and words[-1].key == "言う" and words[-2].key in ("と", "って"):  # Xというのは
        words = words[:-2]
    return spell(words).strip(TRAILING)
