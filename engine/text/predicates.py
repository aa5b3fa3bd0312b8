"""Predicates: what is said of something, whether it is denied, and its plain form."""

from typing import NamedTuple

from engine.text.words import NEGATIONS, NOUNS, VERBS, Pos, Word, Words, spell

_NA_STEMS = frozenset({Pos.NA_ADJECTIVE, Pos.ADJECTIVAL_NOUN})
_HEADS = VERBS | _NA_STEMS | {Pos.ADJECTIVE, Pos.VERBAL_NOUN}
_TAILS = frozenset({Pos.AUXILIARY, Pos.LIGHT_VERB, Pos.ADJECTIVE_SUFFIX})
_POLITE = frozenset({"ます", "です"})
# Auxiliaries that add a stance, not a fact.
_STANCES = frozenset({"だ", "た", "らしい", "様", "みたい", "べし", "まい", "下さる"}) | _POLITE
_OBLIGATIONS = (
    "なければ",
    "なきゃ",
    "なくちゃ",
    "ないといけ",
    "ないとだめ",
    "ないとダメ",
    "なくてはい",
    "なくてはな",
    "ねば",
)
_PAST_ENDINGS = dict(zip("うつるくぐすぬぶむ", "った った った いた いだ した んだ んだ んだ".split(), strict=True))
_A_ROW = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))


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
    following = words[end] if end < len(words) else None
    if end == head + 1 and words[head].pos in NOUNS and following and _follows_noun(following):
        return None
    chain = words[start:end]
    key = "".join(w.key for w in chain if w is words[head] or w.pos in (Pos.PREFIX, Pos.ADJECTIVE_SUFFIX))
    denials = [at for at, word in enumerate(chain) if word.key in NEGATIONS]
    if denials and spell(words[start + denials[0] :][:5]).startswith(_OBLIGATIONS):
        return Predicate(key, False, spell(chain[: denials[0]]) + "ないといけない", start, end)
    if denials and _is_rhetorical(chain, denials[-1], following):
        chain = chain[: denials.pop()]
    negated = len(denials) % 2 == 1
    if denials and any(word.key == "成る" for word in chain[denials[-1] :]):
        denials = []  # なくなる has its own plain form
    if words[head].key == "無い":
        key = "有る"
    return Predicate(key, negated, _denial(chain, denials[-1]) if denials else _assertion(chain), start, end)


def tensed(words: Words, predicate: Predicate) -> str:
    """The plain form, in the past tense if it was said in the past.

    >>> from engine.text.analysis import words_of
    >>> [tensed(words := words_of(text), predicate_at(words, 0)) for text in ("読みました", "動きませんでした")]
    ['読んだ', '動かなかった']
    """
    chain, plain = words[predicate.start : predicate.end], predicate.plain
    past = next((at for at, word in enumerate(chain) if word.key == "た" and word.surface in ("た", "だ")), 0)
    if not past or (chain[past - 1].key in ("だ", "です") and not predicate.negated):
        return plain
    if plain.endswith("ない"):
        return plain[:-1] + "かった"
    if chain[past - 1].key != "ます":
        return spell(chain[: past + 1])
    verb = chain[past - 2]
    is_regular = verb.key in ("為る", "来る") or verb.surface == verb.base[:-1]
    ending = "った" if verb.key == "行く" else _PAST_ENDINGS.get(verb.base[-1], "た")
    return spell(chain[: past - 2]) + (verb.surface + "た" if is_regular else verb.base[:-1] + ending)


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
        elif word.pos is Pos.VERB and last.pos in VERBS and last.surface != last.base:
            end += 1  # a compound verb
        elif after and word.key == "て" and (after.pos is Pos.LIGHT_VERB or after.key == "無い"):
            end += 2
        elif after and word.key in ("は", "も") and after.key in ("無い", "有る") and last.pos not in NOUNS:
            end += 2  # 便利ではない, 高くもない
        else:
            break
    return end


def _is_rhetorical(chain: Words, denial: int, following: Word | None) -> bool:
    """「便利じゃないですか」, 「高くないですか」 and 「高いじゃない」 assert."""
    is_asked = following is not None and following.key == "か"
    if is_asked and (chain[0].pos is Pos.ADJECTIVE or any(word.key == "過ぎる" for word in chain)):
        return denial > 0
    if denial < 2 or chain[denial - 1].surface != "じゃ":
        return False
    return chain[denial - 2].pos not in _NA_STEMS or is_asked


def _assertion(chain: Words) -> str:
    last = max(at for at, word in enumerate(chain) if at == 0 or not _is_stance(word))
    base = chain[last].base
    return spell(chain[:last]) + (
        base[:-2] + "じる" if chain[last].surface.endswith("じ") and base.endswith("ずる") else base
    )


def _is_stance(word: Word) -> bool:
    return word.key in _STANCES or word.pos in (Pos.PARTICLE, Pos.CONJUNCTIVE)


def _denial(chain: Words, denial: int) -> str:
    if denial < 2 or chain[denial - 1].key != "ます":
        stem = spell(chain[:denial])
        return (stem[:-1] + "し" if denial and chain[denial - 1].surface == "せ" else stem) + "ない"
    verb = chain[denial - 2]
    if verb.key == "有る":
        stem = ""
    elif verb.key in ("為る", "来る") or verb.surface == verb.base[:-1]:
        stem = verb.surface
    else:
        stem = verb.base[:-1] + _A_ROW.get(verb.base[-1], "")
    return spell(chain[: denial - 2]) + stem + "ない"
