"""A word, and the parts of speech that naze tells apart."""

from enum import StrEnum, auto
from typing import NamedTuple


class Pos(StrEnum):
    NOUN = auto()
    VERBAL_NOUN = auto()  # 拡散: takes する
    ADJECTIVAL_NOUN = auto()  # 便利: takes な
    ADVERBIAL_NOUN = auto()  # 今日
    PROPER = auto()
    PERSON = auto()
    NAME = auto()  # in Latin letters: vim-lsp
    CODE = auto()  # a name between backticks
    NUMBER = auto()
    PRONOUN = auto()
    PREFIX = auto()
    SUFFIX = auto()  # the 館 of 水族館
    COUNTER = auto()  # 個
    ADJECTIVE_SUFFIX = auto()  # にくい
    NA_SUFFIX = auto()  # 的
    VERB = auto()
    LIGHT_VERB = auto()  # する, なる, いる: may only support another word
    ADJECTIVE = auto()
    NA_ADJECTIVE = auto()  # きれい
    ADVERB = auto()
    ADNOMINAL = auto()  # この
    CONJUNCTION = auto()
    INTERJECTION = auto()
    AUXILIARY = auto()
    PARTICLE = auto()  # が, は, や
    CONJUNCTIVE = auto()  # the particles that join clauses: て, から, けど
    NOMINALIZER = auto()  # the の of 使うのは
    FINAL = auto()  # ね, か
    SYMBOL = auto()
    SPACE = auto()
    LINK = auto()
    MENTION = auto()
    STOP = auto()  # names no subject: in the stop list, or the team's own


LATIN = frozenset({Pos.NAME, Pos.CODE})
NOUNS = LATIN | {Pos.NOUN, Pos.VERBAL_NOUN, Pos.ADJECTIVAL_NOUN, Pos.PROPER, Pos.PERSON}
VERBS = frozenset({Pos.VERB, Pos.LIGHT_VERB})
ADJECTIVES = frozenset({Pos.ADJECTIVE, Pos.NA_ADJECTIVE, Pos.ADJECTIVAL_NOUN, Pos.ADJECTIVE_SUFFIX})
CONTENT = NOUNS | ADJECTIVES | {Pos.VERB}
PARTICLES = frozenset({Pos.PARTICLE, Pos.CONJUNCTIVE, Pos.NOMINALIZER, Pos.FINAL})
MARKS = frozenset({Pos.SYMBOL, Pos.SPACE, Pos.LINK, Pos.MENTION})
GRAMMAR = PARTICLES | MARKS | {Pos.AUXILIARY, Pos.STOP}


class Word(NamedTuple):
    surface: str  # as written, after NFKC
    key: str  # what spellings and inflections share: ねこ and ネコ are 猫
    base: str  # uninflected, in the writer's spelling
    pos: Pos
    conjugation: str = ""  # UniDic's class, such as 五段-カ行; or POTENTIAL
    form: str = ""  # such as 連用形
    reading: str = ""  # of the key, in katakana; a loanword's is its spelling in Latin letters


POTENTIAL = "下一段-可能"  # 使える, which UniDic files under 使う
Words = tuple[Word, ...]


def spell(words: Words) -> str:
    return "".join([word.surface for word in words])
