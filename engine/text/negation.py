"""Which words a sentence denies. Everything in naze that minds negation asks here."""

import re

from engine.text.words import CONTENT, Pos, Word, Words, spell

NEGATIVES = frozenset({"ない", "無い", "ず", "程遠い"})  # keys; ません and ぬ are ず
_OBLIGATIONS = tuple(
    "なければ なきゃ なくちゃ ないといけ ないとだめ ないとダメ ないとなら なくてはい なくてはな ねば".split()
)
_ENDS_SCOPE = CONTENT - {Pos.ADJECTIVE_SUFFIX} | {Pos.SYMBOL, Pos.SPACE, Pos.CONJUNCTIVE, Pos.NOMINALIZER, Pos.FINAL}
_PASSES_DENIAL = frozenset("て 言う 思う 感ずる 感じる 限る 訳 程 有り得る".split())  # 便利とは言えない
_COPULAS = frozenset({"だ", "で"})
_BEFORE_NEGATIVE = _COPULAS | {"は", "も", "が", "など", "なんて", "有る", "出来る", "ます"}
_WRAPS_CLAUSE = frozenset("の 物 事 筈 積り 気 必要 予定".split())  # 行くのではない, 行くことはない
_GUESS = re.compile(r"(?:です|でし)?た?(?:ん?です|ん?でしょう?|だろう?)?(?:か(?!ら|も)|\?)|の(?![でに])|でしょ|と思")


def denials(words: Words) -> list[tuple[int, ...]]:
    """For each word, the places of the negatives that bear on it. Two of them cancel."""
    found: list[tuple[int, ...]] = [()] * len(words)
    pending: tuple[int, ...] = ()
    for at in range(len(words) - 1, -1, -1):
        found[at], word = pending, words[at]
        if word.key in NEGATIVES:
            pending = (at, *pending) if denies(words, at) else ()
        elif pending and _ends_scope(word) and not _is_denied_wrapper(words, at, pending[0]):
            pending = ()
    return found


def denied(words: Words) -> list[bool]:
    """
    >>> from engine.text.analysis import words_of
    >>> [denied(words_of(text))[0] for text in ("便利とは言えない", "便利じゃないですか", "使えなくはない")]
    [True, False, False]
    """
    return [len(places) % 2 == 1 for places in denials(words)]


def may_be_denied(words: Words, end: int) -> bool:
    """Whether what follows may deny the words before `end`. It errs toward yes: any denial in their clause counts.

    >>> from engine.text.analysis import words_of
    >>> [may_be_denied(words_of(text), 2) for text in ("承認する気配がない", "承認するので進まない")]
    [True, False]
    """
    if denied(words[:end]) != denied(words)[:end]:
        return True
    for at in range(max(end - 1, 0), len(words)):  # The span's last word may itself end the clause.
        if at >= end and denies(words, at):
            return True
        if _ends_clause(words, at) or words[at].key == "しか":  # するしかない asserts
            break
    return False


def denies(words: Words, at: int) -> bool:
    """Whether this word is a negative that denies, unlike that of a duty, a rhetorical question or a surprise."""
    if words[at].key not in NEGATIVES:
        return False
    return not (is_obligation(words, at) or _is_rhetorical(words, at) or _is_surprise(words, at))


def is_obligation(words: Words, at: int) -> bool:
    """Either negative of 行かないといけない, or the first of 行かなきゃ."""
    starts = (start for start in range(max(0, at - 5), at + 1) if words[start].key in NEGATIVES)
    return any(
        spell(words[start : start + 5]).startswith(_OBLIGATIONS)
        and all(word.pos not in CONTENT for word in words[start + 1 : at])
        for start in starts
    )


def _ends_clause(words: Words, at: int) -> bool:
    """At a comma, a full stop or a conjunctive particle, unless the predicate goes on: していない, ことは、ない."""
    word, following = words[at], words[at + 1 : at + 2]
    if word.pos is Pos.CONJUNCTIVE:
        carries_on = {Pos.PARTICLE, Pos.AUXILIARY, *([Pos.LIGHT_VERB] if word.key == "て" else [])}
        return not any(after.pos in carries_on or after.key in NEGATIVES for after in following)
    if word.pos is Pos.NOMINALIZER and spell(following) == "で":  # ので, unlike のではない and のでもない
        return spell(words[at + 2 : at + 3]) not in ("は", "も")
    return word.surface in ("。", "!", "?") or (word.surface in ("、", ",") and words[at - 1].key not in ("は", "も"))


def _ends_scope(word: Word) -> bool:
    return (
        (word.pos in _ENDS_SCOPE and word.key not in _PASSES_DENIAL)
        or word.key in ("か", "しか")
        or word.form == "仮定形"
    )


def _is_denied_wrapper(words: Words, at: int, negative: int) -> bool:
    """The の of 行くのではない hands its denial to the clause before it. That of 行くのではないか only guesses."""
    key = words[at].key
    if key not in _WRAPS_CLAUSE or not at or not (words[at - 1].conjugation or words[at - 1].key in ("なんて", "って")):
        return False
    between = {word.key for word in words[at + 1 : negative]}
    after = spell(words[negative + 1 : negative + 5])
    if key == "の" and _GUESS.match(after):
        return False
    # Without the copula, の and もの are things: 欲しいものがない.
    return between <= _BEFORE_NEGATIVE and (key not in ("の", "物") or bool(between & _COPULAS))


def _is_rhetorical(words: Words, at: int) -> bool:
    """「便利じゃないですか」, 「高くないですか」, 「高すぎませんか」 and 「高いじゃない」 assert."""
    after = [word.key for word in words[at + 1 : at + 3] if word.key != "です"]
    is_asked = after[:1] == ["か"] and "も" not in [word.key for word in words[at + 2 : at + 4]]
    before = [word for word in words[max(0, at - 2) : at] if word.key != "ます"]
    if not before:
        return False
    if before[-1].surface == "じゃ" and len(before) == 2:
        return is_asked or bool(before[0].conjugation)
    return is_asked and (before[-1].conjugation == "形容詞" or before[-1].key == "過ぎる")


def _is_surprise(words: Words, at: int) -> bool:
    """「便利だとは思わなかった」."""
    is_past = any(word.key == "た" for word in words[at + 1 : at + 3])
    return is_past and any(word.key == "思う" for word in words[max(0, at - 3) : at])
