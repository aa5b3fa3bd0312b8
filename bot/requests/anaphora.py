"""Requests that leave their subject to the talk before them: なんで?, それ誰が決めたの.

Such a command's object is empty. Saliency says what それ is, and a bare なんで? asks why the last claim is so.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.types import Command, ImpressionsCommand, SearchCommand, WhyCommand
from engine.discussions.key_terms import salient_terms
from engine.search.question import Question, names_a_thing, without_ending
from engine.text.analysis import words_of
from engine.text.clauses import BECAUSE, BUT, Clause, clauses_of
from engine.text.conversation import Conversation
from engine.text.fillers import without_fillers
from engine.text.negation import NEGATIVES
from engine.text.predicates import Predicate, predicates_of, tensed
from engine.text.terms import STOP_WORDS, Term, terms_of
from engine.text.words import ADJECTIVES, CONTENT, NOUNS, Pos, Words, spell

POINTER = (
    r"(?:(?:[こそあ]れ(?!から|まで|ぞれ|ほど|で[もは]|なら|とも|以[外上]|だけ|じゃ)ら?|[こそ]っち|[こそ]ちら|[アコソ]レ(?![ァ-ー])|そこ(?!まで)"
    r"|(?:[こそあ]の|上の|↑の?|さっきの|今の|例の)(?:件|話題?|問題|案|やつ|機能|方法|やり方|方針|ツール|仕様|変更|対応)"
    r"(?![一-龠ァ-ヶ]))|(?i:\b(?:it|this|that)\b))"
)
_POINTING = re.compile(rf"^{POINTER}(?:について|って|[はがをもの])?[、, ]*|^[こそ]う(?=な[るっ]|し[たて]|いう|$)")
_CANDIDATES = 4

AboutSomething = WhyCommand | ImpressionsCommand | SearchCommand

_LAST_SAID = 3  # utterances in which to look
_LONGEST = 18  # characters of an object or an impression
_COURTESY = re.compile(
    "ありが[とた]|嬉し|うれし|助かり|お願い|いかが|了解|承知|[分わ]かり|存じ|ください|幸い|いただ[けき]"
)
_APOLOGY = re.compile("す[みい]ません|申し訳(?:ない|ありません|ございません)|ごめん(?:なさい)?")
_ASKS = re.compile(r"(?:\?|[すうの]か|かな|かね)[^ぁ-ヶ一-龠]*$")
_ASIDE = re.compile(r"(?<=.)\([^()]*\)")
_HEDGE = re.compile(
    "(?<=[いるた])の(?:が|は)?(?:困る|つらい|しんどい).*|かも.*|っぽい.*|みたい(?:です|だ|ね|$).*|"
    "(?:ん?じゃないか|のではないか?|かな?)?(?:と(?:思|おも)|(?:ような|な)?(?:気|予感)が[しす]).*"
)
_MARKS = ("は", "って", "が", "を", "も")  # the likeliest to mark what a clause is about come first
_DECIDES = re.compile("にし[たま]|方がいい|ほうがいい|べき|やめ|止め|見送|延期|中止|なくな|になり|になっ")


def without_pointer(text: str) -> str:
    return _POINTING.sub("", text)


def names_something(text: str) -> bool:
    """
    >>> [names_something(text) for text in ("それ", "その案", "延期した", "遅い", "朝会をやめた")]
    [False, False, False, False, True]
    """
    return names_a_thing(without_pointer(text))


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


def lacks_subject(command: Command) -> TypeGuard[AboutSomething]:
    return isinstance(command, AboutSomething) and not command.object


def about(command: AboutSomething, subject: str) -> AboutSomething:
    if isinstance(command, WhyCommand):
        return replace(command, object=subject, typed="")  # a judge would not know what それ was
    return replace(command, object=subject)


def readings(command: AboutSomething, talk: Conversation, members: Iterable[str]) -> list[AboutSomething]:
    """What it may mean after this talk, likeliest first."""
    subjects = referents(talk, members, besides=_predicate(command)) if talk.utterances else []
    if subjects and isinstance(command, WhyCommand) and not command.impression:
        first, impression = last_claim(talk, subjects)
        subjects = [first, *(other for other in subjects if other not in first + impression)]
        command = replace(command, impression=impression)
    return [about(command, subject) for subject in subjects]


def without_context(command: AboutSomething) -> AboutSomething:
    """なぜ延期したの can still be searched for. Raises ParseError."""
    if isinstance(command, WhyCommand) and command.impression and command.typed:
        return replace(command, object=command.impression, impression="")
    if isinstance(command, SearchCommand) and command.detail:
        return replace(command, object=command.detail, detail="")
    raise ParseError(ParseProblem.SUBJECT, meant=type(command))


def _predicate(command: AboutSomething) -> str:
    if isinstance(command, WhyCommand):
        return command.impression
    return command.detail if isinstance(command, SearchCommand) else ""


class _Claim(NamedTuple):
    question: Question  # its object may be empty
    has_cause: bool
    is_notable: bool  # a verdict, a denial or a decision, which is what people ask why of


def last_claim(talk: Conversation, subjects: Sequence[str]) -> Question:
    """The first subject stands in where the claim names none."""

    def rank(claim: _Claim) -> tuple[bool, ...]:
        """One that gives a cause is an answer, and one that names what is salient is the point."""
        x = claim.question.object
        return not claim.is_notable, not x, claim.has_cause, not any(subject in x for subject in subjects)

    for utterance in reversed(talk.utterances[-_LAST_SAID:]):
        sentences = (spell(sentence.words) for sentence in utterance.in_own_words().sentences)
        if claims := [claim for sentence in sentences if (claim := _claim(sentence))]:
            x, y = min(claims, key=rank).question
            return Question(x or next((one for one in subjects if one not in y), subjects[0]), y)
    return Question(subjects[0], "")


def _claim(sentence: str) -> _Claim | None:
    if _ASKS.search(sentence):
        return None
    said = without_fillers(words_of(_APOLOGY.sub("", _ASIDE.sub("", sentence))))
    clauses = _statements(said)
    has_cause = any(clause.joint in BECAUSE for clause in clauses)
    # The main clause is the last, unless the sentence trails off into its cause.
    for at in sorted(range(len(clauses)), key=lambda at: (clauses[at].joint in BECAUSE, -at)):
        start, end, joint = clauses[at]
        text = spell(said[start:end]).strip("、,…。 ").removesuffix(joint if joint in BECAUSE | BUT else "")
        words = without_ending(_HEDGE.sub("", text)) if not _COURTESY.search(text) else ()
        if not (last := next((one for one in predicates_of(words)[-1:] if one.end == len(words)), None)):
            continue
        x, y = _divided(words, last)
        topics = (phrase for clause in reversed(clauses[:at]) for phrase in _topics(said[clause.start : clause.end]))
        if any(word.pos in CONTENT and word.key not in STOP_WORDS for word in words):
            is_verdict = any(word.pos in ADJECTIVES or word.key in NEGATIVES for word in words[last.start :])
            return _Claim(Question(x or next(topics, ""), y), has_cause, is_verdict or bool(_DECIDES.search(text)))
    return None


def _statements(words: Words) -> list[Clause]:
    """A clause runs on into the next, as 撮って貼る does, unless a cause, a contrast or a pause ends it."""
    statements: list[Clause] = []
    is_open = False
    for clause in clauses_of(words):
        statements.append(clause._replace(start=statements.pop().start) if is_open else clause)
        is_pause = any(word.surface in ("、", ",", "…") for word in words[clause.end - 1 : clause.end + 1])
        is_open = not is_pause and clause.joint not in BECAUSE | BUT
    return statements


def _divided(words: Words, last: Predicate) -> Question:
    """A noun phrase, or nothing, and what is said of it."""
    # A noun of one character is mostly part of an idiom, as in 手を入れる.
    phrases = [
        phrase
        for phrase in _phrases(words)
        if phrase.end <= last.start and (len(phrase.text) > 1 or _mark(words, phrase) in ("は", "って", "が"))
    ]
    marked = [phrase for mark in _MARKS for phrase in phrases if _mark(words, phrase) == mark]
    x = next(iter(marked or phrases), None)
    start = x.end + (words[x.end].pos is Pos.PARTICLE and _mark(words, x) in _MARKS) if x else 0
    # Too long a rest is cut where a noun phrase starts, or else at the predicate.
    for cut in (start, *(phrase.start for phrase in phrases if phrase.start > start), last.start):
        rest = words[cut : last.start]
        while rest and rest[0].pos not in CONTENT | {Pos.PREFIX, Pos.NUMBER, Pos.ADVERBIAL_NOUN, Pos.LIGHT_VERB}:
            rest = rest[1:]
        if len(y := spell(rest) + tensed(words, last)) <= _LONGEST:
            break
    if x and not any(word.pos in CONTENT or word.key in NEGATIVES for word in words_of(y)):
        return Question("", spell(words[x.start :]))  # 延期にする
    return Question(x.text if x else "", y)


def _topics(words: Words) -> list[str]:
    return [phrase.text for phrase in _phrases(words) if _mark(words, phrase) in ("は", "って")]


def _mark(words: Words, phrase: Term) -> str:
    mark = next((word.surface for word in words[phrase.end :] if word.pos is not Pos.SPACE), "")
    return "は" if mark == "、" else mark


def _phrases(words: Words) -> list[Term]:
    """Terms, with those that の joins as one."""
    phrases: list[Term] = []
    for term in terms_of(words):
        if term.pos not in NOUNS - {Pos.PERSON}:
            continue
        if phrases and spell(words[phrases[-1].end : term.start]).strip() == "の":
            start = phrases[-1].start
            if len(text := spell(words[start : term.end])) <= _LONGEST:
                phrases[-1] = term._replace(text=text, start=start)
                continue
        phrases.append(term)
    return phrases
