"""The plain verdicts that a sentence passes on an object. Grammar says whether a good or bad word is said of it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.text.fillers import without_fillers
from engine.text.negation import NEGATIVES
from engine.text.predicates import Predicate, predicates_of
from engine.text.sentiment import expression_of, polarity, synonym_groups
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.words import ADJECTIVES, LATIN, NOUNS, VERBS, Pos, Word, Words, spell

_IN_A_NOUN = NOUNS | {Pos.PREFIX, Pos.SUFFIX, Pos.NA_SUFFIX, Pos.NUMBER, Pos.COUNTER, Pos.ADVERBIAL_NOUN}
# What may stand between X and a predicate that is said of it, in the letters of `_shape`.
_SAID_OF = [
    re.compile(pattern)
    for pattern in (
        "(?:は|が|も|って|だと|なら|とか|の方が)?、?",  # Xは面倒
        "(?:(?:は|って|の|だと|では|なら)、?|、)(?P<aspect>N+(?:のN+)?)[がはも]、?",  # Xは画面が見にくい
        "[のは]、?(?P<aspect>N+)(?:って|、)?",  # Xの画面、見にくい
        "(?:は|の|を|で|って)?、?(?P<aspect>(?:N+[をにでが]?)?V+の)[がは]、?",  # Xは紙に書くのが面倒
        "(?:は|って|、)(?:(?!けど)[^は])*(?:V(?:から|ので|て|で|し|のが)|Nで)、?",  # Xは紙で出すから面倒
    )
]
# A condition, a wish, a question or a purpose follows, so nothing is said to be so.
_UNASSERTED = re.compile(
    r"(?:な?[のん]?(?:だ|です|でしょう|だろう)?)(?:ば|[たな]ら|と(?:いい|良|嬉|うれ|助)|か(?![らも])|っけ|\?)|ように|ため[にの]|"
    r"[てで]?(?:ほし|欲し)|(?:こと|の)を|こと[がは]な|はず|かも|可能性|と[はも]?限"
)
_AS_FELT = re.compile("印象|イメージ|感じ|気が|記憶|ところ|とこ|点|こと|ため|せい|ん")
_ADVICE = re.compile("(?:方が|ほうが|[ばら]|[てで][もは]?)$")
_KATAKANA = re.compile("[ァ-ヶー]{2}")
_LONGEST_ASPECT = 14  # characters


class Appraisal(NamedTuple):
    kind: tuple[str, object]  # what near-synonyms share
    label: str
    side: int  # from −2, a plain complaint, to 2, plain praise


def verdicts_in(words: Words, is_x: Sequence[bool], *, is_implied: bool = False) -> Iterator[Appraisal]:
    """The commonest kinds first. `is_implied`: the sentence answers a question about X, so need not name it."""
    ends = _mention_ends(words, is_x)
    for predicate in sorted(predicates_of(words), key=lambda one: not _groups(words[one.start : one.end])):
        own = words[predicate.start : predicate.end]
        if not (side := _side(own, predicate)) or any(is_x[predicate.start : predicate.end]):
            continue
        gaps = [words[end : predicate.start] for end in reversed(ends) if end <= predicate.start]
        aspects = [aspect for gap in gaps if (aspect := _aspect(gap)) is not None]
        if is_implied and not aspects:
            aspects = [_own_subject(words[: predicate.start])]
        if aspects and _is_asserted(words, predicate):
            groups, aspect = _groups(own), aspects[0]
            name = groups[0] if groups else expression_of(own)
            is_noun = own[0].pos in VERBS and spell(own[1:2]) in ("です", "だ")  # おススメです
            said = own[0].surface if is_noun else predicate.plain
            yield Appraisal((aspect.removesuffix("が"), name), aspect + said, side)


def _mention_ends(words: Words, is_x: Sequence[bool]) -> list[int]:
    """Of the mentions that are no part of another name, as Kumo is of Super Kumo."""
    ends, start = [], 0
    for at, word in enumerate(words):
        if not is_x[at]:
            start = at + 1 if word.pos is not Pos.SPACE or start == at else start
        elif not (at + 1 < len(words) and is_x[at + 1]):
            before = next((other for other in reversed(words[:start]) if other.pos is not Pos.SPACE), None)
            if not (before and before.pos in LATIN and words[start].pos in LATIN):
                ends.append(at + 1)
    return ends


def _is_asserted(words: Words, predicate: Predicate) -> bool:
    """Not advice (方がいい), an adverb (完璧に), a word on another noun (簡単なミス), or a piece of a word."""
    own, after = words[predicate.start : predicate.end], words[predicate.end :]
    before = spell(words[: predicate.start])
    is_advice = own[0].key in ("良い", "行く", "駄目") and _ADVICE.search(before)
    is_adverb = (own[-1].surface == "に" or (own[-1].surface.endswith("く") and own[-1].pos in ADJECTIVES)) and spell(
        after[:1]
    ) not in ("て", "、")
    is_on_noun = (any(map(_is_noun, after[:1])) and not _AS_FELT.match(spell(after))) or (
        spell(after[:1]) == "の" and not own[-1].conjugation
    )
    is_piece = _KATAKANA.fullmatch(before[-1:] + own[0].surface[:1]) or re.fullmatch("[ぁ-ヶ]", predicate.plain)
    is_unreal = any(word.form.startswith(("仮定形", "命令形", "意志推量形")) or word.key == "たい" for word in own)
    is_open = _UNASSERTED.match(spell(after)) and (predicate.negated or not any(word.key in NEGATIVES for word in own))
    return not (is_advice or is_adverb or is_on_noun or is_piece or is_unreal or is_open)


def _groups(own: Words) -> list[str]:
    return [group.name for group in synonym_groups().get(expression_of(own), [])]


def _side(own: Words, predicate: Predicate) -> int:
    """2 or −2 where the word alone praises or complains; 1 or −1 where that takes a context; else 0."""
    groups = synonym_groups().get(expression_of(own), [])
    *inner, listed = [own for own in map(polarity, own) if own] or [0]
    is_quality = any(word.pos in ADJECTIVES for word in own)
    is_double = (
        (listed < 0 and any(other < 0 for other in inner))  # 壊れにくい
        or (listed == -1 and predicate.negated)
        or own[0].key == "非"
    )
    if groups and groups[0].polarity and (is_quality or listed or predicate.negated):  # 使う only reports
        return groups[0].polarity * max(1, abs(listed))
    if is_double or own[0].key == "詳しい" or not (is_quality or abs(listed) == 2):
        return 0
    return -listed if predicate.negated else listed


def _aspect(gap: Words) -> str | None:
    """What of X the predicate after these words is said of, as 画面が. Empty for X itself; None for something else."""
    words = without_fillers(gap)
    letters = [_shape(words, at) for at in range(len(words))]
    owners = [at for at, own in enumerate(letters) for _ in own]
    for found in filter(None, (pattern.fullmatch("".join(letters)) for pattern in _SAID_OF)):
        if "aspect" not in found.groupdict():
            return ""
        aspect = spell(words[owners[found.start("aspect")] : owners[found.end("aspect") - 1] + 1])
        if len(aspect) <= _LONGEST_ASPECT and aspect not in STOP_WORDS and not aspect.endswith(("上", "中")):
            return aspect if found.end("aspect") == len(owners) else f"{aspect}が"
    return None


def _own_subject(before: Words) -> str:
    """The 値段が of 正直、値段が."""
    words = without_fillers(before)
    subjects = (f"{term.text}が" for term in terms_of(words) if spell(words[term.end :]) in ("が", "は", "も"))
    return next(subjects, "")


def _is_noun(word: Word) -> bool:
    return word.pos in _IN_A_NOUN


def _shape(words: Words, at: int) -> str:
    """N for a noun, V for a verb or adjective, nothing for a space, and any other word as it is spelled."""
    word, after = words[at], words[at + 1 : at + 2]
    if word.pos is Pos.SPACE:
        return "N" if at and words[at - 1].pos in LATIN and any(other.pos in LATIN for other in after) else ""
    if word.key == "方" and at and words[at - 1].key == "の":
        return "方"
    if _is_noun(word):
        return "N"
    if word.pos in VERBS | ADJECTIVES or (word.pos is Pos.AUXILIARY and word.surface not in ("だ", "で", "なら")):
        return "V"
    if word.pos is Pos.CONJUNCTIVE and word.key in ("が", "けれど"):
        return "けど"
    return "、" if word.surface == "," else word.surface
