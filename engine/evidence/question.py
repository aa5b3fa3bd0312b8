"""Read the object X and the impression Y from a question, as people type it."""

import re
import unicodedata
from typing import NamedTuple

from engine.errors import NazeError
from engine.text.analysis import words_of
from engine.text.predicates import predicate_at, predicates_of
from engine.text.words import GRAMMAR, NOUNS, PARTICLES, VERBS, Pos, Words, spell

LONGEST_QUESTION = 200

_WHY = r"(?:なぜ|ナゼ|何故|なんで(?!も)|何で(?!も)|どうして(?!も)|なにゆえ)"
_PLEASE = r"(?:を|について|が|は|って|とは)?[、 ]?(?:何|なに|なん|教えて|おしえて|知りたい|しりたい|ある|あり).{0,14}"
_BRACKETED = re.compile(r"[「『“\"]([^「」『』“”\"]+)[」』”\"]")
_WHY_LAST = re.compile(
    rf"(?:の|ん)?(?:は|って)?[、, ]*{_WHY}(?:な?[のん]|です|でしょう|だろう|だ|かな|かしら|っけ|[かねよ])"
    rf"*(?:{_PLEASE})?$"
    rf"|の?(?:理由|原因|根拠|要因|わけ)(?:{_PLEASE}|は|って|とは)?$"
)
_WHY_WORD = re.compile(rf"[、, ]*{_WHY}(?:に(?=[^ぁ-ん]))?[、, ]*")
_OPENER = re.compile(
    r"^(?:(?:ねえ|ねぇ|すみません|質問です|教えて|ところで|そもそも|ちなみに|みんな|そういえば|結局)[、,。:! ]*)+"
)
_DEGREE = re.compile(r"[こそあ]んなにも?|[こそあ]れほど|[こそあ]こまで|いつも|一体|いったい")
_CLOSER = re.compile(rf"(?:(?<=か){_PLEASE}|[。?] ?(?:教えて|おしえて).*)$")
_HEARSAY = re.compile(
    r"(?:と|って)(?:よく)?(?:(?:言わ|いわ|思わ|呼ば|さ|評さ)れ(?:る|て(?:い?る|い?ます|いた)|ます|た|がち)|感じる|思う|言う)$"
)
_COMPARISON = re.compile(r"(?P<than>[^は]+より)?(?P<object>[^は]+)の(?:ほう|方)が(?P<impression>.+)")
_TRAILING = "?!。.…〜~ 、,"
_KEPT_ENDINGS = frozenset({"ない", "ず", "た", "れる", "られる", "てる", "たい", "せる", "させる", "ちゃう", "ます"})
_LINKING = frozenset({"に", "で", "と", "へ", "から", "、", ",", " "})


class Question(NamedTuple):
    object: str
    impression: str


class UnreadableQuestion(NazeError):
    pass


def is_why_question(text: str) -> bool:
    text = unicodedata.normalize("NFKC", text).strip(_TRAILING)
    return bool(_WHY_WORD.search(text) or _WHY_LAST.search(text) or _explicit(text))


def read_question(text: str) -> Question:
    """
    >>> read_question("なんでRustってコンパイルが遅いと言われるんですか？")
    Question(object='Rust', impression='コンパイルが遅い')
    """
    if len(text) > LONGEST_QUESTION:
        raise UnreadableQuestion(f"The question is longer than {LONGEST_QUESTION} characters. Shorten it.")
    plain = " ".join(unicodedata.normalize("NFKC", text).split()).strip(_TRAILING)
    question = _explicit(plain) or _implicit(plain)
    if not question or not all(any(word.pos not in GRAMMAR for word in words_of(side)) for side in question):
        raise UnreadableQuestion(
            f"Cannot find an object and an impression in “{text.strip()}”. Ask なぜXはYなのか?, or write 「X」「Y」."
        )
    return question


def _explicit(text: str) -> Question | None:
    quoted = _BRACKETED.findall(text)
    between = _BRACKETED.split(text)[2] if len(quoted) == 2 else "-"
    is_pair = re.fullmatch(rf"[、, ]*(?:は|が|って)?[、, ]*{_WHY}?[、, ]*", between)
    return Question(quoted[0].strip(), quoted[1].strip()) if is_pair else None


def _implicit(text: str) -> Question | None:
    text = _CLOSER.sub("", _DEGREE.sub("", _OPENER.sub("", text))).strip(_TRAILING)
    asks_for_cause = "原因" in text
    text = _WHY_LAST.sub("", text)
    before, *after = _WHY_WORD.split(text, maxsplit=1)
    after = [_OPENER.sub("", rest) for rest in after]
    named = _BRACKETED.match(text := before + "".join(after))
    if named and (rest := re.sub(r"^(?:には|では|は|が|って)[、, ]*", "", text[named.end() :])) != text[named.end() :]:
        return Question(named[1], spell(_without_ending(rest)))
    words = _without_ending(text)
    if after and after[0] and before and not re.search("(?:は|が|って)", before):
        return Question(_object(words_of(before)), spell(_without_ending(after[0])))  # 「Vim、なんで重いの」
    if compared := _COMPARISON.fullmatch(spell(words)):
        return Question(compared["object"], (compared["than"] or "") + compared["impression"])
    at = _divide(words)
    if not at:
        return Question(_object(words), "起きた") if asks_for_cause else None
    return Question(_object(words[:at]), spell(words[at:]).strip(_TRAILING))


def _without_ending(text: str) -> Words:
    """Drop のでしょうか, と言われる and the like, and leave the predicate in its plain form."""
    text = re.sub('[「」『』“”"]', "", text).strip(_TRAILING)
    words = words_of(text)
    while words and words[-1].pos in GRAMMAR and words[-1].key not in _KEPT_ENDINGS:
        words = words[:-1]
    if (shorter := _HEARSAY.sub("", spell(words))) != spell(words):
        return _without_ending(shorter)
    last = predicates_of(words)[-1:]
    if last and last[0].end == len(words) and any(word.key == "ます" for word in words[last[0].start :]):
        return words_of(spell(words[: last[0].start]) + last[0].plain)
    return words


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
    last_noun = [len(words) - 1] if len(words) > 2 and words[-2].key == "の" else []  # Xの人気の理由
    return next(iter(starts or spaces[-1:] or last_noun or after_latin[-1:]), 0)


def _object(words: Words) -> str:
    while words and (words[-1].pos in PARTICLES or words[-1].surface in _LINKING):
        words = words[:-1]
    if len(words) > 2 and words[-1].key == "言う" and words[-2].key in ("と", "って"):  # Xというのは
        words = words[:-2]
    return spell(words).strip(_TRAILING)
