"""Predicates: what is said of something, whether it is denied, and its plain form."""

from typing import NamedTuple

from engine.text.conjugation import dictionary_form, negative, past
from engine.text.negation import NEGATIVES, denials, denies, is_obligation
from engine.text.words import NOUNS, VERBS, Pos, Word, Words, spell

_HEADS = VERBS | {Pos.NA_ADJECTIVE, Pos.ADJECTIVAL_NOUN, Pos.ADJECTIVE, Pos.VERBAL_NOUN}
_TAILS = frozenset({Pos.AUXILIARY, Pos.LIGHT_VERB, Pos.ADJECTIVE_SUFFIX})
# Auxiliaries that add a stance, not a fact.
_STANCES = frozenset({"だ", "た", "らしい", "様", "みたい", "べし", "まい", "下さる", "ます", "です"})
_HAS_OWN_FORM = ("成る", "程遠い")  # 開かなくなる and 快適とは程遠い do not end in ない
_LOOK_AHEAD = 8  # words after a predicate, in which its denial may lie


class Predicate(NamedTuple):
    key: str  # 使う難い for 使いにくくなかった
    negated: bool
    plain: str  # 使いにくくない
    start: int  # word offsets in the sentence
    end: int


def predicate_at(words: Words, start: int) -> Predicate | None:
    """Read the verb, adjective or verbal noun at `start` with its auxiliaries.

    >>> from engine.text.analysis import words_of
    >>> [predicate_at(words_of(text), 0).plain for text in ("起こりました", "使えません", "便利じゃないです")]
    ['起こる', '使えない', '便利じゃない']
    """
    head = start + 1 if start < len(words) and words[start].pos is Pos.PREFIX else start
    if head >= len(words) or words[head].pos not in _HEADS:
        return None
    end = _chain_end(words, head)
    if end == head + 1 and words[head].pos in NOUNS and end < len(words) and _follows_noun(words[end]):
        return None
    key = "".join(w.key for w in words[start:end] if w is words[head] or w.pos in (Pos.PREFIX, Pos.ADJECTIVE_SUFFIX))
    key = "有る" if words[head].key == "無い" else key
    phrase, size = words[start : end + _LOOK_AHEAD], end - start
    negatives = [at for at, word in enumerate(phrase) if word.key in NEGATIVES]
    if negatives and negatives[0] < size and is_obligation(phrase, negatives[0]):
        return Predicate(key, False, spell(phrase[: negatives[0]]) + "ないといけない", start, end)
    denying = [at for at in negatives if at < size and denies(phrase, at)]
    if negatives and (later := [at for at in denials(phrase)[size - 1] if at >= size]):  # 便利とは言えない
        denying, size = denying + later, _chain_end(phrase, later[-1])
    if not denying or any(word.key in _HAS_OWN_FORM for word in phrase[denying[-1] : size]):
        empty = [at for at in negatives if at and at not in denying]
        plain = _assertion(phrase[: min([size, *empty])])
    else:
        plain = _denial(phrase[: denying[-1]])
    return Predicate(key, len(denying) % 2 == 1, plain, start, start + size)


def tensed(words: Words, predicate: Predicate) -> str:
    """The plain form, in the past tense if it was said in the past.

    >>> from engine.text.analysis import words_of
    >>> [tensed(words := words_of(text), predicate_at(words, 0)) for text in ("読みました", "動きませんでした")]
    ['読んだ', '動かなかった']
    """
    chain, plain = words[predicate.start : predicate.end], predicate.plain
    ta = next((at for at, word in enumerate(chain) if word.conjugation == "助動詞-タ" and word.form != "仮定形"), 0)
    if not ta or (chain[ta - 1].key in ("だ", "です") and not predicate.negated):
        return plain
    if predicate.negated and plain.endswith("ない"):
        return plain[:-1] + "かった"
    return spell(chain[: ta - 2]) + past(chain[ta - 2]) if chain[ta - 1].key == "ます" else spell(chain[: ta + 1])


def predicates_of(words: Words) -> list[Predicate]:
    found: list[Predicate] = []
    for at in range(len(words)):
        if (not found or at >= found[-1].end) and (predicate := predicate_at(words, at)):
            found.append(predicate)
    return found


def _follows_noun(word: Word) -> bool:
    return word.pos in NOUNS or word.pos is Pos.SUFFIX or (word.pos is Pos.PARTICLE and word.key != "と")


def _chain_end(words: Words, head: int) -> int:
    end = head + 1
    while end < len(words):
        word, last = words[end], words[end - 1]
        after = words[end + 1] if end + 1 < len(words) else None
        if word.pos in _TAILS or word.key == "無い":
            end += 1
        elif word.pos is Pos.VERB and last.pos in VERBS and last.form == "連用形":
            end += 1  # a compound verb
        elif after and word.key == "て" and (after.pos is Pos.LIGHT_VERB or after.key == "無い"):
            end += 2
        elif after and word.key in ("は", "も") and after.key in ("無い", "有る") and last.pos not in NOUNS:
            end += 2  # 便利ではない, 高くもない
        else:
            break
    return end


def _assertion(chain: Words) -> str:
    last = max(at for at, word in enumerate(chain) if at == 0 or not _is_stance(word))
    return spell(chain[:last]) + dictionary_form(chain[last])


def _is_stance(word: Word) -> bool:
    return word.key in _STANCES or word.pos in (Pos.PARTICLE, Pos.CONJUNCTIVE)


def _denial(stem: Words) -> str:
    """`stem` is what comes before the negative."""
    stem = stem[:-1] if len(stem) > 1 and stem[-1].key == "ます" else stem
    if stem and (stem[-1].pos in VERBS or stem[-1].conjugation.startswith("五段")):
        return spell(stem[:-1]) + negative(stem[-1])
    return spell(stem) + "ない"
