"""The question as things to look for: the object X, the impression Y, and each word with its stand-ins.

The asker's words are seldom the writer's, so everything here has other spellings and paraphrases.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.search.question import Question
from engine.store.index.tokens import AnyOf
from engine.text.analysis import name_parts, run_together, words_of
from engine.text.background import background
from engine.text.negation import denied
from engine.text.sentiment import (
    Expression,
    Synonyms,
    carries_meaning,
    expression_of,
    polarity,
    synonym_groups,
    tones,
)
from engine.text.sounds import KANA_NAME, katakana, like_sounds
from engine.text.terms import STOP_WORDS, nouns_of, terms_of
from engine.text.vocabulary import Keys, Vocabulary, parses
from engine.text.words import CONTENT, GRAMMAR, LATIN, NOUNS, VERBS, Pos, Word, Words, spell

KANJI = re.compile("[一-龠]")
_RAREST = 11.0  # an idf; past it, the background counts only tell what our corpora happened to cover
_TELLING = 7.0
_CAMEL_CASE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+")
_COUNTABLE = re.compile("[a-z]{4,}|apis?|urls?|pdfs?|sdks?|llms?|bots?|apps?")
_NO_PLURALS = frozenset("windows teams rails https pandas pages sheets slides forms canvas emacs".split())  # but names
_DIGITS = "〇一二三四五六七八九"
_POWERS = {"十": 10, "百": 100, "千": 1000}
_MUCH_FEELING = re.compile("^(不満|不安|苦情|人気)(?:の声)?が(?:多い|高い|強い|大きい)$")  # says no more than the noun
_EASE = {"易い": ("難い", "辛い"), "難い": ("易い",), "辛い": ("易い",)}
_GIVING_UP = frozenset({"止める", "辞める", "避ける", "控える", "捨てる"})
_SEARCHED = CONTENT | {Pos.LIGHT_VERB, Pos.NUMBER, Pos.ADVERBIAL_NOUN, Pos.ADVERB, Pos.SUFFIX, Pos.SYMBOL}
_EMPTY = frozenset(
    "事 物 方 為 所 訳 様 理由 原因 言う 思う 遣る 出来る 行く 来る 見る 呉れる 貰う 置く 過ぎる".split()
)
_NEIGHBOURS, _LEAST_LIKENESS = 5, 0.62
_TOO_COMMON = 0.004  # share of sentences; such a stand-in would match everywhere


@dataclass(frozen=True)
class Part:
    text: str
    spellings: tuple[Keys, ...]  # each a run of keys
    pieces: dict[str, float]  # single keys that hint at it, with their share of it
    weight: float
    is_noun: bool


@dataclass(frozen=True)
class Subject:
    parts: tuple[Part, ...]

    @property
    def anchor(self) -> AnyOf:
        """What a stretch of talk must hold to be worth reading."""
        parts = [part for part in self.parts if part.is_noun] or self.parts
        whole = [keys for part in parts for keys in part.spellings]
        telling = [(key,) for part in parts for key in part.pieces if background().idf(key) > _TELLING]
        return (*whole, *telling)


def subject_of(text: str, vocabulary: Vocabulary) -> Subject:
    words = vocabulary.rewrite(next(iter(parses(text)), ()))
    if not words:
        return Subject(())
    if len(words) > 1 and KANA_NAME.fullmatch(text) and len(loanword := words_of(katakana(text))) == 1:
        part = _part(vocabulary.rewrite(loanword), vocabulary)  # プリンタ for ぷりんた, or the name as it is
        return Subject((replace(part, spellings=part.spellings + _part(words, vocabulary).spellings),))
    spans = [(term.start, term.end) for term in terms_of(words)]
    for at, word in enumerate(words):
        is_free = not any(start <= at < end for start, end in spans)
        if is_free and word.pos in CONTENT | {Pos.NUMBER} and word.key not in STOP_WORDS and carries_meaning(word):
            spans.append((at, at + 1))
    if not spans or (len(spans) == 1 and not any(word.pos in GRAMMAR - {Pos.SPACE} for word in words)):
        spans = [(0, len(words))]  # one name, however MeCab takes it
    return Subject(tuple(_part(words[start:end], vocabulary) for start, end in sorted(spans)))


def names_channel(word: str, channel: str) -> bool:
    """In #nodejs nobody says Node, nor 予算 in #2_来期予算."""
    name, word = unicodedata.normalize("NFKC", channel).casefold(), word.casefold()
    if word.isascii():
        return re.search(rf"(?<![a-z0-9]){re.escape(word)}(?:lang|js|s)?(?![a-z])", name) is not None
    return len(word) > 1 and word in name


def humps(name: str) -> tuple[str, ...]:
    """The keys of VS and Code, for VSCode."""
    found = _CAMEL_CASE.findall(name)
    return tuple(hump.casefold() for hump in found) if len(found) > 1 and "".join(found) == name else ()


def other_forms(key: str) -> list[str]:
    """Of a Latin name: run together, and in the other number.

    >>> other_forms("e-learning"), other_forms("webhooks"), other_forms("proxy"), other_forms("window")
    (['elearning', 'elearnings'], ['webhook'], ['proxies'], [])
    """
    name = run_together(key)
    forms = [name]
    if _COUNTABLE.fullmatch(name) and not name.endswith("js") and _NO_PLURALS.isdisjoint((name, f"{name}s")):
        if name.endswith("s") and not name.endswith(("ss", "us")):
            forms += filter(_COUNTABLE.fullmatch, (name[:-1], re.sub("(?<=[sxh])es$", "", re.sub("ies$", "y", name))))
        else:
            forms.append(re.sub("(?<=[^aeiou])y$", "ie", re.sub("(?:(?<=[sx])|(?<=[cs]h))$", "e", name)) + "s")
    return [form for form in dict.fromkeys(forms) if form != key]


def arabic(number: str) -> str:
    """25 for 二十五 and for 二五."""
    digits = number.replace(",", "").translate(str.maketrans(_DIGITS, "0123456789"))
    if not (found := re.fullmatch(r"(\d?千)?(\d?百)?(\d?十)?(\d?)", digits)) or not digits:
        return digits
    return str(sum(int(part[:-1] or 1) * _POWERS[part[-1]] for part in found.groups()[:3] if part) + int(found[4] or 0))


def _part(words: Words, vocabulary: Vocabulary) -> Part:
    text = spell(words)
    is_noun = words[-1].pos not in VERBS | {Pos.ADJECTIVE}
    others = parses(text) if is_noun else []
    readings = [words, *(vocabulary.rewrite(other) for other in others)]
    spellings = [
        tuple(word.key for word in reading if word.pos not in GRAMMAR and word.key != "御") for reading in readings
    ]
    pieces = list(spellings[0])
    if all(word.pos in LATIN | {Pos.SPACE, Pos.NUMBER} for word in words):
        # VS Code and VSCode; kumo sync and kumo-sync.
        pieces = [piece for key in pieces for piece in name_parts(key) or (key,)]
        spellings += [tuple(pieces), ("".join(pieces),), ("-".join(pieces),), humps(text)]
        spellings += [(form,) for form in other_forms("".join(spellings[0]))] if words[-1].pos in LATIN else []
    idfs = {key: min(background().idf(key), _RAREST) for key in pieces} or {text: _RAREST}
    squares = sum(idf**2 for idf in idfs.values())
    shares = {key: idf**2 / squares for key, idf in idfs.items()} if len(idfs) > 1 else {}
    weight = max(idfs.values()) * (1 if is_noun else 0.4)
    return Part(text, tuple(keys for keys in dict.fromkeys(spellings) if keys), shares, weight, is_noun)


@dataclass(frozen=True)
class Impression:
    whole: Expression  # コンパイルが遅い
    core: Expression  # 遅い
    aspects: tuple[str, ...]  # コンパイル
    synonyms: tuple[Expression, ...]
    opposites: tuple[Expression, ...]
    polarity: float  # from −1 to 1
    is_listed: bool
    is_general: bool  # like 評判が悪い, for which any complaint is a ground; unlike 遅い
    meaning: Floats


def impression_of(text: str, vocabulary: Vocabulary) -> Impression:
    words = vocabulary.rewrite(words_of(_MUCH_FEELING.sub(r"\1", text)))
    whole = expression_of(words)
    core, groups = _listed(whole)
    if whole.senses[-2:] == ("方", "良い"):
        is_against = any(denied(words)) or any(word.key in _GIVING_UP for word in words)
        core, groups = (
            whole,
            _listed(expression_of(words_of("おすすめしない" if is_against else "おすすめ")))[1],
        )
    elif not groups:
        core, groups = _predicate(words), _listed(expression_of(words_of(text)))[1]
    before_core = set(whole.senses) - set(core.senses) - STOP_WORDS
    aspects = tuple(word.key for word in words if word.key in before_core and word.pos in NOUNS | {Pos.VERB})
    signs = {group.polarity for group in groups}
    return Impression(
        whole=whole,
        core=core,
        aspects=aspects,
        synonyms=tuple(dict.fromkeys(e for group in groups for e in group.same if e != core)),
        opposites=tuple(dict.fromkeys(e for group in groups for e in group.opposite)) or _other_ease(core),
        polarity=float(np.sign(sum(signs))) if signs - {0} else _polarity(words, whole.negated),
        is_listed=bool(groups),
        is_general=not aspects and any(group.is_general for group in groups),
        meaning=background().meaning(word for word in words if carries_meaning(word)),
    )


def _other_ease(core: Expression) -> tuple[Expression, ...]:
    """取りやすい, for 取りにくい."""
    others = _EASE.get(core.senses[-1], ()) if len(core.senses) > 1 else ()
    return tuple(core._replace(senses=(*core.senses[:-1], other)) for other in others)


def _listed(whole: Expression) -> tuple[Expression, list[Synonyms]]:
    """The longest ending of the impression that is a known evaluation, or the denial of one."""
    for start in range(len(whole.senses)):
        ending = Expression(whole.senses[start:], whole.negated)
        if len(ending.senses) == 1 and ending.senses[0] in _EASE and start:
            break  # the suffix of 覚えやすい
        if groups := synonym_groups().get(ending):
            return ending, groups
        if groups := synonym_groups().get(ending._replace(negated=not ending.negated)):
            return ending, [g._replace(same=g.opposite, opposite=g.same, polarity=-g.polarity) for g in groups]
    return whole, []


def _predicate(words: Words) -> Expression:
    """What follows the last particle."""
    meaningful = [at for at, word in enumerate(words) if carries_meaning(word)]
    particles = [at for at, word in enumerate(words[: meaningful[-1] if meaningful else 0]) if word.pos is Pos.PARTICLE]
    return expression_of(words[particles[-1] if particles else 0 :])


def _polarity(words: Words, negated: bool) -> float:
    listed = [value for word in words if (value := polarity(word))]
    tone = sum(float(tones()[background().row(word.key)]) for word in words if carries_meaning(word))
    leaning = float(np.clip(listed[-1] * 0.8 if listed else tone, -1, 1))
    # Denying what is not bad in itself (進まない, 合わない) is nearly always a complaint.
    return (-leaning if leaning < -0.5 else -0.8) if negated else leaning


@dataclass(frozen=True)
class SearchTerm:
    text: str
    key: str
    is_object: bool  # it comes from X, not from Y
    spellings: AnyOf  # the same word
    sounds: AnyOf  # in another script, or with other kanji
    paraphrases: AnyOf


def search_terms(
    question: Question, subject: Subject, impression: Impression, vocabulary: Vocabulary
) -> list[SearchTerm]:
    x = vocabulary.rewrite(next(iter(parses(question.object)), ()))
    y = vocabulary.rewrite(words_of(question.impression))
    same_impression = tuple(synonym.keys for synonym in impression.synonyms)
    terms: dict[str, SearchTerm] = {}
    if KANA_NAME.fullmatch(question.object) and question.impression and len(x) > 1:  # however MeCab cuts it
        name, x = question.object, ()
        spellings = tuple(keys for part in subject.parts for keys in part.spellings)
        terms[name] = SearchTerm(name, name, True, spellings, _groups(like_sounds(name, "")), ())
    for words in (x, y):
        for at, word in enumerate(words):
            if _is_searched(word) and word.key not in terms:
                is_object = words is x and (bool(question.impression) or word.pos in NOUNS)
                terms[word.key] = _term(
                    words, at, is_object, same_impression if word.key in impression.core.keys else ()
                )
    return list(terms.values())


def _is_searched(word: Word) -> bool:
    if word.pos is Pos.SYMBOL:
        return word.key.isalpha() and not word.key.isascii()  # a kanji that MeCab does not know
    return word.pos in _SEARCHED and carries_meaning(word) and word.key not in _EMPTY


def _term(words: Words, at: int, is_object: bool, same_impression: AnyOf) -> SearchTerm:
    word, known = words[at], background()
    compound = next((words[t.start : t.end] for t in nouns_of(words) if t.start <= at < t.end), (word,))
    spellings: list[tuple[str, ...]] = [(word.key,)]
    sounds = [*like_sounds(word.surface, word.reading)] if word.pos in NOUNS else []
    if is_object and len(compound) == 1 and word.pos not in (Pos.PROPER, Pos.PERSON) and KANJI.search(word.surface):
        sounds = []  # with no other word to say so, 公園 is not 講演
    if word.pos in LATIN and (parts := name_parts(word.key) or humps(word.surface)):
        spellings += [parts, ("".join(parts),)]  # kumo-sync, kumo sync and kumosync
    if word.pos in LATIN:
        spellings += [(form,) for form in other_forms(word.key)]
    if len(compound) > 1:
        # A loanword's reading is not in kana, and 申請 alone is not how ビザ sounds.
        reading = "".join(w.reading for w in compound if not w.reading.isascii())
        sounds += like_sounds(spell(compound), "" if word.reading.isascii() else reading)
        if all(w.pos in LATIN | {Pos.SPACE} for w in compound):
            spellings += [(joint.join(w.key for w in compound if w.pos in LATIN),) for joint in ("", "-")]
    paraphrases = [
        *same_impression,
        *known.synonyms([word.key]),
        *(synonym for phrase in _phrases(words, at) for synonym in known.synonyms(phrase)),
        *_groups(known.neighbours(word.key, _NEIGHBOURS, _LEAST_LIKENESS) if word.pos not in LATIN else ()),
    ]
    asked = {w.key for w in words}
    telling = (keys for keys in paraphrases if keys and min(map(known.share, keys)) < _TOO_COMMON and set(keys) - asked)
    return SearchTerm(
        word.surface,
        word.key,
        is_object,
        tuple(dict.fromkeys(spellings)),
        _groups(sounds),
        tuple(dict.fromkeys(telling)),
    )


def _phrases(words: Words, at: int) -> list[list[str]]:
    """The runs of two or three meaningful words that hold this one: 初心 者, 時間 掛かる."""
    places = [place for place, word in enumerate(words) if carries_meaning(word)]
    runs = (places[start : start + length] for length in (2, 3) for start in range(len(places) - length + 1))
    return [[words[place].key for place in run] for run in runs if at in run]


def _groups(keys: Iterable[str]) -> AnyOf:
    return tuple((key,) for key in dict.fromkeys(keys))
