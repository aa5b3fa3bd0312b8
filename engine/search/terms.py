"""The whole question as words to search for. The asker's words are seldom the writer's, so each has stand-ins."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.search.impression import Impression
from engine.search.question import Question
from engine.search.subject import Subject, humps
from engine.store.index.tokens import AnyOf
from engine.text.analysis import name_parts, words_of
from engine.text.background import background
from engine.text.sentiment import carries_meaning
from engine.text.sounds import KANA_NAME, like_sounds
from engine.text.terms import nouns_of
from engine.text.vocabulary import Vocabulary, parses
from engine.text.words import CONTENT, LATIN, NOUNS, Pos, Word, Words, spell

_SEARCHED = CONTENT | {Pos.LIGHT_VERB, Pos.NUMBER, Pos.ADVERBIAL_NOUN, Pos.ADVERB, Pos.SUFFIX, Pos.SYMBOL}
_EMPTY = frozenset(
    "事 物 方 為 所 訳 様 理由 原因 言う 思う 遣る 出来る 行く 来る 見る 呉れる 貰う 置く 過ぎる".split()
)
_NEIGHBOURS, _LEAST_LIKENESS = 5, 0.62
_TOO_COMMON = 0.004  # share of sentences; such a stand-in would match everywhere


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
    if word.pos in LATIN and (parts := name_parts(word.key) or humps(word.surface)):
        spellings += [parts, ("".join(parts),)]  # vim-lsp, vim lsp and vimlsp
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
