"""A name that nobody wrote as it was typed, in the one spelling that they did write: a homophone, or one slip away.

Guesses come from the question and the dictionary, never from the store's list of words, and are looked up within the
audience. So text that the readers may not see cannot make, or spoil, a guess.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, islice, product
from string import ascii_lowercase

import numpy as np

from engine.search.library import Library
from engine.search.question import Question
from engine.search.terms import KANJI, subject_of
from engine.store.index.tokens import AnyOf
from engine.store.search.query import NO_PLACES, Reach, Searchable
from engine.text.analysis import analyse_each, words_of
from engine.text.background import background
from engine.text.mecab import homographs
from engine.text.sounds import katakana, like_sounds
from engine.text.vocabulary import Keys, parses
from engine.text.words import GRAMMAR, NOUNS, VERBS, Pos, Word, Words, spell

_LONG_NAME = re.compile(r"(?<![ァ-ヶー])[ァ-ヶー]{5,20}(?![ァ-ヶー])|(?<![-\w.])[a-z]{6,20}(?![-\w.])", re.ASCII | re.I)
_HIRAGANA_NAME = re.compile("(?:^|(?<= ))[ぁ-ゖー]{4,16}(?=$| |(?<=の)[^ぁ-ゖ]|[のはが][^ぁ-ゖ])(?<![のはが])")
_KANA = re.compile("[ぁ-ゖァ-ヶー]+")
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヴ") + 1))) + "ー"
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_IN_A_NAME = NOUNS | {Pos.PREFIX, Pos.SUFFIX, Pos.ADVERBIAL_NOUN}
_ORDINARY = 11.5  # idf; a commoner word means itself
_SHORTEST_READING = 4  # kana
_MOST_WORDS, _MOST_READINGS, _MOST_SEARCHES, _MOST_READ = 4, 64, 6, 200
_MOST_NAMES, _GUESSES_AT_ONCE = 24, 100  # OpenSearch takes 1,024 clauses, and counts each key twice

_Guesses = tuple[Iterable[Keys], Callable[[Words], bool]]  # what to look up, and whether some words found there fit


def respelled(library: Library, question: Question) -> Question:
    names = [name for phrase in question for name in _names(phrase)][:_MOST_NAMES]
    if not names:
        return question
    # The period is left out, since a spelling that was written at another time is no mistake.
    wanted = [_as_typed(library, name) for name, _ in names]
    counts = [own.counts for _, own in library.from_each(lambda store: store.match(library.audience, wanted))]
    absent = [name for at, name in enumerate(names) if not any(own[at] for own in counts)]
    for name, guess in absent[:_MOST_SEARCHES]:
        if any(name in phrase for phrase in question) and (written := _only_spelling(library, *guess())):
            question = Question(*(phrase.replace(name, written) for phrase in question))
    return question


def _names(phrase: str) -> Iterator[tuple[str, Callable[[], _Guesses]]]:
    """What may be misspelt. A compound comes before its parts, since the rest of it tells which homophone is meant."""
    for name in _LONG_NAME.findall(phrase):
        is_known = [bool(word.reading) and len(word.surface) > 2 for word in words_of(name)]
        if is_known != [True]:  # a compound of real words is likely meant, unless only its voicing is off
            yield name, partial(_slips, name, in_voicing_only=all(is_known))
    for name in _HIRAGANA_NAME.findall(phrase):
        words = words_of(name)  # MeCab cuts it anyhow, so leave out only what reads as a predicate
        if "ー" in name or words[0].pos in NOUNS or words[-1].pos not in VERBS | GRAMMAR - {Pos.SYMBOL}:
            yield name, partial(_homophones, (Word(name, name, name, Pos.PROPER),))
    for run in sorted(_runs(next(iter(parses(phrase)), ())), key=len, reverse=True):
        is_name = all(word.pos in _IN_A_NAME for word in run) and any(word.pos in NOUNS for word in run)
        if (
            is_name
            and len(_reading(run)) >= _SHORTEST_READING
            and not (_is_ordinary(run) or all(map(_is_loanword, run)))
        ):
            yield spell(run), partial(_homophones, run)


def _as_typed(library: Library, name: str) -> AnyOf:
    """Holding all of its words is enough, in any of the ways that a search spells them."""
    parts = [part.spellings for part in subject_of(name, library.vocabulary).parts]
    return tuple(sum(spellings, ()) for spellings in islice(product(*parts), _MOST_READINGS))


def _only_spelling(library: Library, guesses: Iterable[Keys], fits: Callable[[Words], bool]) -> str | None:
    groups = tuple(dict.fromkeys(guesses))
    wanted = [groups[at : at + _GUESSES_AT_ONCE] for at in range(0, len(groups), _GUESSES_AT_ONCE)]

    def runs_in(store: Searchable) -> Counter[Words]:
        matches = (store.match(library.audience, [some]).places[0] for some in wanted)
        places = np.unique(np.vstack([NO_PLACES, *matches]), axis=0)
        read = store.read(library.audience, places[:: len(places) // _MOST_READ + 1], Reach(0, 0))
        sentences = (sentence for stretch in read for said in stretch.utterances for sentence in said.sentences)
        return Counter(run for sentence in sentences for run in _runs(sentence.words))

    found: dict[str, Counter[str]] = defaultdict(Counter)  # GitHub and Github are one spelling
    for _, runs in library.from_each(runs_in):
        for run in filter(fits, runs):
            found["".join(word.key for word in words_of(spell(run)))][spell(run)] += runs[run]
    return next(iter(found.values())).most_common(1)[0][0] if len(found) == 1 else None


def _slips(name: str, *, in_voicing_only: bool) -> _Guesses:
    """One letter added, dropped or changed, or two swapped. Not the first, which makes Notion of motion."""
    name, letters = name.casefold(), ascii_lowercase if name.isascii() else _KATAKANA
    cuts = [(name[:at], name[at:]) for at in range(1, len(name) + 1)]
    near = {head + new + tail[skip:] for head, tail in cuts for new in ("", *letters) for skip in (0, 1)}
    near = (near | {head + tail[1::-1] + tail[2:] for head, tail in cuts}) - {name}
    if in_voicing_only:  # ダッシュボート
        near = {other for other in near if _unvoiced(other) == _unvoiced(name)}
    parsed = (sentence.words for sentences in analyse_each(sorted(near)) for sentence in sentences)
    guesses = [_keys(words) for words in parsed if all(word.pos in _IN_A_NAME for word in words)]
    return guesses, lambda run: spell(run).casefold() in near


def _unvoiced(kana: str) -> list[str]:
    return [unicodedata.normalize("NFD", letter)[0] for letter in kana]


def _homophones(typed: Words) -> _Guesses:
    guesses = [
        (*_keys(typed[:start]), *keys, *_keys(typed[end:]))
        for start, end in combinations(range(len(typed) + 1), 2)
        if not any(word.surface.isascii() for word in typed[start:end])
        for keys in _sounding_like(typed[start:end])
    ]
    usual, possible, nouns = _reading(typed), _readings(typed), {word.key for word in typed if word.pos in NOUNS}

    def fits(run: Words) -> bool:
        is_shared = any(word.key in nouns for word in run)
        if _keys(run) == _keys(typed) or (_is_ordinary(run) and KANJI.search(spell(typed)) and not is_shared):
            return False
        return _reading(run) in possible or (_reading(run)[0] == usual[0] and usual in _readings(run))

    return guesses, fits


def _sounding_like(words: Words) -> Iterator[Keys]:
    """What the index may hold for a name of that sound: one word in any script, or a compound."""
    for reading in _readings(words):
        yield from ((token,) for token in like_sounds(spell(words), reading))
        yield from (_keys(words_of(kana)) for kana in (reading, reading.translate(_HIRAGANA)))
    if _KANA.fullmatch(spell(words)):
        reading = _reading(words)
        for halves in ((reading[:at], reading[at:]) for at in range(1, len(reading))):
            yield from ((token,) for half in halves for token in like_sounds(spell(words), half))
            meanings = (homographs(half.translate(_HIRAGANA)) for half in halves)
            yield from product(*([word.key for word, _ in own if word.pos in _IN_A_NAME] for own in meanings))


def _reading(words: Words) -> str:
    """The likeliest. Latin letters read as themselves."""
    return "".join(
        word.reading if word.reading and KANJI.search(word.surface) else katakana(word.surface.casefold())
        for word in words
    )


def _readings(words: Words) -> list[str]:
    """MeCab guesses at a lone kanji in a compound that it does not know: 端 is ハシ, タン or, in 川端, バタ."""
    choices = (
        dict.fromkeys([_reading((word,)), *(sound for _, sound in homographs(word.surface))])
        if KANJI.fullmatch(word.surface)
        else [_reading((word,))]
        for word in words
    )
    return list(map("".join, islice(product(*choices), _MOST_READINGS)))


def _runs(words: Words) -> Iterator[Words]:
    for start in range(len(words)):
        for end in range(start, min(start + _MOST_WORDS, len(words))):
            if not _may_name(words[end]):
                break
            yield words[start : end + 1]


def _may_name(word: Word) -> bool:
    """MeCab finds verbs and loose letters in a kana name that it does not know."""
    return word.pos in _IN_A_NAME or (word.pos not in GRAMMAR - {Pos.SYMBOL} and bool(_KANA.fullmatch(word.surface)))


def _keys(words: Words) -> Keys:
    return tuple(word.key for word in words if word.pos not in GRAMMAR)


def _is_ordinary(words: Words) -> bool:
    """One everyday word in kanji: 公園 is not 講演. A person's name has many spellings, however common it is."""
    word = words[0]
    is_one = len(words) == 1 and word.pos is not Pos.PERSON and bool(KANJI.search(word.surface))
    return is_one and background().idf(word.key) < _ORDINARY


def _is_loanword(word: Word) -> bool:
    return word.surface.isascii() or (len(word.surface) > 2 and word.reading.isascii() and bool(word.reading))
