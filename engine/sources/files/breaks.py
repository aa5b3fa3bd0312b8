"""Whether a line break or a space falls inside a sentence, as far as its grammar tells."""

import re
import unicodedata
from enum import IntEnum
from itertools import accumulate

from engine.text.mecab import tag
from engine.text.words import PARTICLES, Pos, Word

_REACH = 16  # characters on each side
_STOP = re.compile(r"[。｡．！？!?][」』）)]*$|[a-z]{2}\.$")
_NEVER_FIRST = re.compile(r"[、。，．」』）)ーをんっゃゅょァィゥェォッャュョ々]")
_NEVER_LAST = tuple("、，,「『（(")
_WANTS_MORE = frozenset("がをにはのとへもや")
_DEPENDENT = PARTICLES | {Pos.AUXILIARY, Pos.SUFFIX, Pos.ADJECTIVE_SUFFIX, Pos.NA_SUFFIX}
_OPENING = re.compile("で[もは]|だ[がけかっ]|なので|ですが|ですから|と[いこ]|けど|って")  # these can begin a sentence
_ENDING = re.compile("(?:です|ます|ません|[しっ]た|[しなたよ良多]い|ては|のでは)[ねよ]?$")
_UNFINISHED_FORMS = ("未然形", "連用形", "仮定形")


class Break(IntEnum):
    """From the surest end of a sentence to the surest middle of one."""

    STOPPED = 0  # 面倒です。|承認も
    FINISHED = 1  # 面倒です|承認も
    UNCLEAR = 2  # 経費|精算
    UNFINISHED = 3  # 領収書を|貼る
    BOUND = 4  # 必|要, or 領収書|を貼る


def has_stop(line: str) -> bool:
    return bool(_STOP.search(line[-_REACH:]))


def break_between(first: str, second: str) -> Break:
    """Both are stripped, and neither is empty.

    >>> [break_between(*text.split("|")).name for text in ("承認が必|要です", "領収書を|貼る", "面倒です|承認も遅い")]
    ['BOUND', 'UNFINISHED', 'FINISHED']
    """
    if has_stop(first):
        return Break.STOPPED
    if _NEVER_FIRST.match(second):
        return Break.BOUND
    if first.endswith(_NEVER_LAST):
        return Break.UNFINISHED
    if first[-1].isascii() and second[0].isascii():
        return Break.UNFINISHED if second[0].islower() and first[-_REACH:].isascii() else Break.UNCLEAR
    before, after = (
        "".join(unicodedata.normalize("NFKC", part).split()) for part in (first[-_REACH:], second[:_REACH])
    )
    words, left, right = tag([before + after, before, after])
    if not left or not right or (left[-1].pos is Pos.SYMBOL and before[-1] not in "」』)"):
        return Break.UNCLEAR
    if _ENDING.search(before) and right[0].pos not in _DEPENDENT:
        return Break.FINISHED  # read as one text, ました|そうですね would be a single predicate
    ends = list(accumulate(len(word.surface) for word in words))
    if len(before) not in ends[:-1]:
        # MeCab also makes one word of any run of katakana that it does not know.
        return Break.UNCLEAR if re.fullmatch("[ァ-ヶー]{2}", before[-1:] + after[:1]) else Break.BOUND
    last, following = words[ends.index(len(before)) :][:2]
    if following.pos in _DEPENDENT and not _OPENING.match(after):
        return Break.BOUND
    return _after(last, following)


def _after(last: Word, following: Word) -> Break:
    if last.pos in (Pos.PREFIX, Pos.ADNOMINAL) or (last.pos is Pos.PARTICLE and last.surface in _WANTS_MORE):
        return Break.UNFINISHED
    if last.surface in ("て", "で") and following.pos is Pos.LIGHT_VERB:
        return Break.BOUND
    if last.form in _UNFINISHED_FORMS or last.surface in ("て", "で", "な", "ば", "たり", "ながら"):
        return Break.UNCLEAR
    return Break.FINISHED if last.form or last.pos in PARTICLES else Break.UNCLEAR
