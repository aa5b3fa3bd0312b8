"""A short phrase that reads as an answer, taken from a sentence with its negation intact."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.search.quotes import POINTERS
from engine.search.search import SearchedTalk
from engine.text.analysis import words_of
from engine.text.background import background
from engine.text.clauses import BECAUSE, BUT, Clause, clauses_of
from engine.text.clipping import width_of
from engine.text.negation import NEGATIVES, denied
from engine.text.predicates import predicates_of, tensed
from engine.text.sentiment import polarity
from engine.text.terms import STOP_WORDS
from engine.text.words import CONTENT, GRAMMAR, MARKS, NOUNS, PARTICLES, VERBS, Pos, Word, Words, spell

_COMFORTABLE, _WIDEST = 26, 42  # full-width characters
_AS_GOOD = 0.8  # in merit; a clause far below the best is beside the point
_DEPENDENT = PARTICLES | {Pos.AUXILIARY, Pos.LIGHT_VERB, Pos.SUFFIX, Pos.NA_SUFFIX, Pos.ADJECTIVE_SUFFIX, Pos.COUNTER}
_UNFINISHED = re.compile(r"(?:の?こと|もの|ところ|とか|ため|よう|場合|とき|時|ので|\?)$")
_OPENING = re.compile(
    r"^(?:(?:あと|後|まあ|まぁ|でも|ただ|ただし|また|そして|それに|しかも|だから|なので|つまり|ちなみに|そもそも|とりあえず|要は|"
    r"なんか|何か|なにより|何より|やっぱり?|やはり|確かに|たしかに|正直|実際|実は|結局|特に|とくに|逆に|基本的に|個人的には?|いや|"
    r"(?:私|わたし|僕|ぼく|俺|自分|うち)(?:的には|的に|の場合|は|も)は?|(?:それ|これ|あれ|そこ)(?:は|も|って|"
    r"(?=、))|理由は|原因は)[、, ]*)+"
)
# What may follow a statement without changing it: hedges, the copula and final particles.
_CLOSING = re.compile(
    r"(?:(?:[なだの]|ん[だで]す?|です|でした|だった|っす)*"
    r"(?:[かよねなぁ]*(?:と|って)(?:ふと)?(?:思|おも)(?:う|った|ってる|っている|い|って|ってい)(?:ます|ました)?|(?:よう|みたい)な?(?:気がする|気がします|感じ)?"
    r"|気が(?:する|します|して)|(?:という|って|っていう)?(?:印象|感じ|イメージ)(?:が?あ(?:る|ります))?|らしい|っぽい|と聞いた|わけ|はず|と(?:いう|か)|って(?:いう)?)"
    r")$"
)
_ASKS = re.compile(r"(?:です|でしょう|だろう)?か(?![らも])")
_RHETORICAL = re.compile(r"(?:な?[のん](?:では|じゃ)|じゃ)(?:ない|ありません)$")
_WISHED = re.compile(r"(?:だっ)?たらな|はず(?:だった|でした|なのに)")
_WONDERED = re.compile(r"な?[のん](?:です|でしょう|だろう)?か(?![らも])")
_BRACKETS = {"(": ")", "「": "」", "『": "』", "[": "]", "【": "】"}


class Token(NamedTuple):
    word: Word
    is_object: bool
    is_impression: bool


def label_in(talk: SearchedTalk, sentences: Ints) -> str:
    """For the reason that these sentences give, from the first of them."""
    table, (best, *others) = talk.table, sentences.tolist()
    start = table.start[best]
    tokens = map(Token, table.sentences[best].words, talk.x.token[start:], talk.y.token[start:])
    shared = frozenset(word.key for at in others for word in table.sentences[at].words)
    return label_of(list(tokens), float(np.sign(talk.impression.polarity)), shared)


def label_of(tokens: Sequence[Token], side: float, shared: frozenset[str] = frozenset()) -> str:
    """Empty if no clause reads as an answer by itself.

    `side` is the impression's polarity. `shared` holds keys that others who give this reason also use.
    """
    tokens = _without_asides(tuple(tokens))
    clauses = clauses_of(_words(tokens))
    runs = [clauses[at : at + length] for length in (1, 2, 3) for at in range(len(clauses) - length + 1)]
    options = [
        (_merit(run, tokens, kept, side, shared), run[-1].joint, _words(kept))
        for run in runs
        if (kept := _trimmed(tokens[run[0].start : run[-1].end], run[-1].joint))
    ]
    best = max((merit for merit, _, _ in options), default=0)
    for merit, joint, words in sorted(options, key=lambda option: -option[0]):
        if merit >= max(0, best - _AS_GOOD) and joint not in BUT and (label := _plain(words)):
            return label
    return ""


def _words(tokens: Sequence[Token]) -> Words:
    return tuple(token.word for token in tokens)


def _without_asides(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Drop what stands in round brackets, unless that is most of the sentence."""
    kept: list[Token] = []
    opened = []
    for token in tokens:
        kept.append(token)
        if token.word.surface == "(" and not (len(kept) > 1 and kept[-2].word.pos is Pos.CODE):
            opened.append(len(kept) - 1)
        elif token.word.surface == ")" and opened and 1 < len(kept) - (start := opened.pop()) - 1 < 0.55 * len(tokens):
            del kept[start:]
    return tuple(kept)


def _trimmed(tokens: tuple[Token, ...], joint: str) -> tuple[Token, ...]:
    """Nothing, if what is left would say something that the writer did not."""
    tokens = _without_opening(_after_explained(tokens) if joint in BECAUSE else tokens)
    if not (kept := _without_closing(tokens, joint)):
        return ()
    words, dropped = _words(kept), _words(tokens[len(kept) :])
    if words[-1].key in NEGATIVES and _ASKS.match(spell(dropped)):  # 遅いのではないか says 遅い
        rhetorical = _RHETORICAL.search(spell(words))
        return kept[: _word_at(words, rhetorical.start())] if rhetorical else ()
    forbids = words[-1].pos in VERBS and bool(dropped) and dropped[0].pos is Pos.FINAL and dropped[0].surface == "な"
    return () if forbids or _WISHED.match(spell(dropped)) or _WONDERED.match(spell(dropped)) else kept


def _after_explained(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """In 「AなのはBだから」 the reason is B."""
    ends = (
        at + 2
        for at, token in enumerate(tokens[:-2])
        if token.word.pos is Pos.NOMINALIZER and tokens[at + 1].word.key == "は"
    )
    end = next(ends, 0)
    return tokens[end:] if any(token.is_object or token.is_impression for token in tokens[:end]) else tokens


def _without_opening(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    while tokens:
        words = _words(tokens)
        filler = _OPENING.match(spell(words))
        cut = _word_at(words, filler.end()) if filler else 0
        is_noise = words[0].pos in MARKS | PARTICLES | {Pos.CONJUNCTION, Pos.INTERJECTION, Pos.AUXILIARY}
        named = next(
            (
                at
                for at, token in enumerate(tokens)
                if not (token.is_object or token.word.pos is Pos.SPACE or _joins_object(tokens, at))
            ),
            0,
        )
        asked = next(
            (
                at
                for at, token in enumerate(tokens)
                if token.word.pos not in GRAMMAR and not (token.is_object or token.is_impression)
            ),
            0,
        )
        if spell(words[:asked]).rstrip("、,").endswith(("のは", "のって")) and any(
            token.is_impression for token in tokens[:asked]
        ):
            cut = asked  # 「XがYなのは」 only repeats the question
        elif not cut and named and words[named].surface in ("は", "って", "、", ","):
            cut = named + 1  # the question has named the object already
        if not cut and not (is_noise and words[0].surface not in (*_BRACKETS, "<", ".", "-", "+", "$", "%")):
            break
        tokens = tokens[cut or 1 :]
    return tokens


def _joins_object(tokens: tuple[Token, ...], at: int) -> bool:
    return tokens[at].word.key == "の" and 0 < at < len(tokens) - 1 and tokens[at + 1].is_object


def _without_closing(tokens: tuple[Token, ...], joint: str) -> tuple[Token, ...]:
    while tokens:
        words = _words(tokens)
        last, hedge = words[-1], _CLOSING.search(spell(words))
        is_choice = last.key == "か" and any(word.key == "か" for word in words[:-1])  # 打つか打たないか
        is_polite = last.key in ("です", "だ") or (
            last.key == "た" and len(words) > 1 and words[-2].key in ("です", "だ")
        )
        is_noise = last.pos in MARKS | PARTICLES | {Pos.INTERJECTION} and last.surface not in _BRACKETS.values()
        if hedge and (cut := _word_at(words, hedge.start())):
            tokens = tokens[:cut]
        elif (
            (is_noise and last.key not in ("たり", "だけ", "ばかり", "しか") and not is_choice)
            or is_polite
            or (joint in BECAUSE and last.surface in ("ため", "為", "せい", "おかげ"))
        ):
            tokens = tokens[:-1]
        elif cut := _before_verdict(tokens):
            tokens = tokens[:cut]
        else:
            break
    return tokens


def _before_verdict(tokens: tuple[Token, ...]) -> int:
    """In 「紙で出すのが面倒」 the reason ends before のが."""
    at = len(tokens)
    while at and (tokens[at - 1].is_impression or tokens[at - 1].word.pos in (Pos.ADVERB, Pos.AUXILIARY)):
        at -= 1
    is_verdict = any(token.is_impression for token in tokens[at:])
    is_denied = any(denied(_words(tokens[at:])))
    nominalised = (
        at > 5 and tokens[at - 2].word.pos is Pos.NOMINALIZER and tokens[at - 1].word.key in ("が", "は", "も")
    )
    # 「片付けるのが面倒」 names the chore, so only a state can stand alone.
    is_state = nominalised and tokens[at - 3].word.pos is not Pos.VERB and tokens[at - 3].word.key != "為る"
    return at - 2 if is_verdict and is_state and not is_denied else 0


def _word_at(words: Words, offset: int) -> int:
    """The word that starts at this character; 0 if the offset falls inside a word."""
    for at, word in enumerate(words):
        if offset == 0 and word.surface:
            return at
        offset -= len(word.surface)
    return len(words) if offset == 0 else 0


def _merit(
    run: Sequence[Clause], sentence: Sequence[Token], tokens: tuple[Token, ...], side: float, shared: frozenset[str]
) -> float:
    """`tokens` are what trimming left of this run of the sentence's clauses."""
    words = _words(tokens)
    fresh = {
        t.word
        for t in tokens
        if t.word.pos in CONTENT and t.word.key not in STOP_WORDS and not (t.is_object or t.is_impression)
    }
    is_cause = run[-1].joint in BECAUSE and any(t.word.pos in NOUNS and not t.is_object for t in tokens)
    information = sum(background().weight(word.key) ** 0.5 * (1.5 if word.key in shared else 1) for word in fresh)
    predicates = predicates_of(words)
    is_denied = denied(words)
    leaning = sum(
        polarity(t.word) * side * (-1 if is_denied[at] else 1) for at, t in enumerate(tokens) if not t.is_impression
    )
    lacks = any(word.key in NEGATIVES or word.key in ("過ぎる", "仕舞う", "ちゃう") for word in words)
    joint, inner = run[-1].joint, [clause.joint for clause in run[:-1]]
    return (
        (min(information, 3) + 0.15 * information if fresh or is_cause else -5)
        + 0.5 * max(-2, min(leaning, 2))
        - 0.5 * side * lacks
        + 0.9 * (joint in BECAUSE)
        + 0.5 * any(token.is_impression for token in tokens)
        - 1.5
        * (len(run) > 1 and _only_restates(sentence[run[-1].start : run[-1].end], fresh) and run[-2].joint in BECAUSE)
        - 1.2 * (joint in BUT)
        - 0.5 * (joint in ("て", "で"))
        - 1.2 * sum(link in BUT or not link for link in inner)
        - 0.3 * len(inner)
        - 1.0 * any(word.key in ("何故", "か") or word.surface == "なん" for word in words)
        + 0.8 * bool(predicates and predicates[-1].end == len(words))
        + 0.4 * any(word.key in ("が", "は", "を") for word in words)
        - 0.09 * max(0, width_of(spell(words)) - _COMFORTABLE)
    )


def _only_restates(clause: Sequence[Token], fresh: set[Word]) -> bool:
    """「Xが余計に面倒」 adds a word, and no ground."""
    return sum(token.word in fresh for token in clause) <= any(token.is_impression for token in clause)


def _plain(words: Words) -> str:
    """The clause in its plain form, if it is whole: it leans on nothing before it, and ends on a predicate or noun."""
    last = next((predicate for predicate in predicates_of(words)[-1:] if predicate.end == len(words)), None)
    is_bare_noun = words[-1].pos in NOUNS | {Pos.SUFFIX, Pos.COUNTER}
    text = spell(words[: last.start]) + tensed(words, last) if last and not is_bare_noun else spell(words)
    leans_back = _is_dependent(words[0]) or words[0].key == "言う" or any(word.key in POINTERS for word in words)
    is_whole = (last or is_bare_noun) and all(text.count(a) == text.count(b) for a, b in _BRACKETS.items())
    is_statement = any(word.pos is Pos.PARTICLE for word in words) and not _UNFINISHED.search(text)
    has_gap = any(word.pos in (Pos.LINK, Pos.MENTION) for word in words)
    return (
        " ".join(text.split())
        if is_whole and is_statement and not (leans_back or has_gap) and width_of(text) <= _WIDEST
        else ""
    )


def _is_dependent(word: Word) -> bool:
    """MeCab takes the 紙 of 結局紙の… for a suffix, so a suffix is read again by itself."""
    return word.pos in _DEPENDENT and not (word.pos is Pos.SUFFIX and words_of(word.surface)[0].pos is Pos.NOUN)
