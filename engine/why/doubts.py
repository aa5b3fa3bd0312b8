"""What a ranking by likeness cannot see: a sentence that claims nothing, and two that say opposite things."""

import re

import numpy as np

from engine.arrays import Flags, Ints
from engine.search.search import SearchedTalk
from engine.search.table import SentenceTable
from engine.search.traits import BITS
from engine.text.words import ADJECTIVES, CONTENT, Pos

_ABOUT_X = 0.5  # of the fullest match for X in any discussion
_CAUSE = re.compile("から|せい|ため|原因|理由")
_REBUTTED = re.compile(
    r"(?:それは|[そこ]れ、|のは|説は|[がど]、?(?:実際|実)?は?|^)(?:完全な|ただの)?"
    r"(?:間違い|誤り|誤解|勘違い|デマ|嘘|違い?(?:ます|ました|った|う)|関係(?:ない|なかった|ありません)|そうでは(?:な|あり))"
    r"(?:です|でした|だった|だ|い|かった|ません|よ|ね)*[。!！]*$"
)
_GUESSED = re.compile(r"(?:から|せい|ため|ので)(?:です|でしょう)?(?:か|かな)?[?？]+$")
_PAIRS = (
    "長い 短い|強い 弱い|高い 低い|高い 安い|多い 少ない|大きい 小さい|広い 狭い|早い 遅い|重い 軽い|"
    "暑い 寒い|熱い 冷たい|濃い 薄い|近い 遠い|新しい 古い|明るい 暗い|深い 浅い|固い 柔らかい|"
    "良い 悪い|易い 難い|易い 辛い|難しい 簡単|増える 減る"
)
_POLES = [pair.split() for pair in _PAIRS.split("|")]


def may_claim(talk: SearchedTalk, sentences: Ints) -> Flags:
    """Not a guess, a rebutted cause, a row that says the opposite, or a remark from a discussion of something else."""
    table, weights = talk.table, talk.idf * [term.is_object for term in talk.terms]
    covered = weights @ table.by_discussion(talk.matches.loose)
    is_named = table.by_discussion(talk.x.cover + talk.x.mention) >= 0.8 * talk.x.best
    is_about = ((covered >= _ABOUT_X * covered.max()) | is_named)[table.discussion[sentences]]
    is_withdrawn = np.array([_is_withdrawn(table, at) for at in sentences.tolist()], bool)
    return np.asarray(is_about & ~is_withdrawn & ~(talk.denies_y & table.in_entry)[sentences])


def _is_withdrawn(table: SentenceTable, at: int) -> bool:
    text = table.text(at)
    goes_on = at + 1 < len(table) and table.utterance[at + 1] == table.utterance[at]
    is_rebutted = _REBUTTED.search(text) or (goes_on and _REBUTTED.search(table.text(at + 1)))
    return bool(_GUESSED.search(text) or (is_rebutted and _CAUSE.search(text)))


def contradictions(table: SentenceTable, sentences: Ints) -> Flags:
    """For each two: one says 長い and the other 短い, or one denies what the other says."""
    stances = [_stances(table, at) for at in sentences.tolist()]
    axes = {axis: column for column, axis in enumerate({axis for own in stances for axis in own})}
    signs = np.zeros((len(stances), len(axes)), np.float32)
    for row, own in zip(signs, stances, strict=True):
        row[[axes[axis] for axis in own]] = list(own.values())
    opposed = signs.clip(min=0) @ signs.clip(max=0).T < 0
    return np.asarray(opposed | opposed.T)


def _stances(table: SentenceTable, at: int) -> dict[tuple[str, str], int]:
    """±1 for each thing and what is said of it. None in a wish: 駐車場があると嬉しい agrees with 駐車場がない."""
    words, start = table.sentences[at].words, table.start[at]
    if (table.kinds[start : start + len(words)] & (BITS["wish"] | BITS["when"])).any():
        return {}
    stances: dict[tuple[str, str], int] = {}
    thing = ""
    for word, is_denied in zip(words, table.denied[start : start + len(words)].tolist(), strict=True):
        sign = -1 if is_denied else 1
        if poles := [pair for pair in _POLES if word.key in pair]:
            stances |= {(thing, pair[0]): sign * (1 if word.key == pair[0] else -1) for pair in poles}
        elif word.pos in ADJECTIVES | {Pos.VERB, Pos.LIGHT_VERB}:
            stances[thing, word.key] = sign
        elif word.pos in CONTENT:
            thing = word.key
    return stances
