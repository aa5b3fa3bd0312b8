"""The impression Y as things to look for: its wordings, its opposites, and whether it is praise."""

import re
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.store.index.tokens import AnyOf
from engine.text.analysis import words_of
from engine.text.background import background
from engine.text.negation import denied
from engine.text.sentiment import (
    Expression,
    Synonyms,
    carries_meaning,
    expression_of,
    polarity,
    synonym_groups,
    tones,
)
from engine.text.terms import STOP_WORDS
from engine.text.vocabulary import Vocabulary
from engine.text.words import NOUNS, Pos, Words

_MUCH_FEELING = re.compile("^(不満|不安|苦情|人気)(?:の声)?が(?:多い|高い|強い|大きい)$")  # says no more than the noun
_EASE = {"易い": ("難い", "辛い"), "難い": ("易い",), "辛い": ("易い",)}
_GIVING_UP = frozenset({"止める", "辞める", "避ける", "控える", "捨てる"})


@dataclass(frozen=True)
class Impression:
    whole: Expression  # コンパイルが遅い
    core: Expression  # 遅い
    aspects: tuple[str, ...]  # コンパイル
    synonyms: tuple[Expression, ...]
    opposites: tuple[Expression, ...]
    polarity: float  # from −1 to 1
    is_listed: bool
    is_general: bool  # like 評判が悪い, for which any complaint is a ground; unlike 遅い
    meaning: Floats

    @property
    def hints(self) -> tuple[AnyOf, ...]:
        wordings = tuple(expression.keys for expression in (self.core, *self.synonyms))
        return wordings[:1], wordings, *(((aspect,),) for aspect in self.aspects)


def impression_of(text: str, vocabulary: Vocabulary) -> Impression:
    words = vocabulary.rewrite(words_of(_MUCH_FEELING.sub(r"\1", text)))
    whole = expression_of(words)
    core, groups = _listed(whole)
    if whole.senses[-2:] == ("方", "良い"):
        is_against = any(denied(words)) or any(word.key in _GIVING_UP for word in words)
        core, groups = (
            whole,
            _listed(expression_of(words_of("おすすめしない" if is_against else "おすすめ")))[1],
        )
    elif not groups:
        core, groups = _predicate(words), _listed(expression_of(words_of(text)))[1]
    before_core = set(whole.senses) - set(core.senses) - STOP_WORDS
    aspects = tuple(word.key for word in words if word.key in before_core and word.pos in NOUNS | {Pos.VERB})
    signs = {group.polarity for group in groups}
    return Impression(
        whole=whole,
        core=core,
        aspects=aspects,
        synonyms=tuple(dict.fromkeys(e for group in groups for e in group.same if e != core)),
        opposites=tuple(dict.fromkeys(e for group in groups for e in group.opposite)) or _other_ease(core),
        polarity=float(np.sign(sum(signs))) if signs - {0} else _polarity(words, whole.negated),
        is_listed=bool(groups),
        is_general=not aspects and any(group.is_general for group in groups),
        meaning=background().meaning(word for word in words if carries_meaning(word)),
    )


def _other_ease(core: Expression) -> tuple[Expression, ...]:
    """取りやすい, for 取りにくい."""
    others = _EASE.get(core.senses[-1], ()) if len(core.senses) > 1 else ()
    return tuple(core._replace(senses=(*core.senses[:-1], other)) for other in others)


def _listed(whole: Expression) -> tuple[Expression, list[Synonyms]]:
    """The longest ending of the impression that is a known evaluation, or the denial of one."""
    for start in range(len(whole.senses)):
        ending = Expression(whole.senses[start:], whole.negated)
        if len(ending.senses) == 1 and ending.senses[0] in _EASE and start:
            break  # the suffix of 覚えやすい
        if groups := synonym_groups().get(ending):
            return ending, groups
        if groups := synonym_groups().get(ending._replace(negated=not ending.negated)):
            return ending, [g._replace(same=g.opposite, opposite=g.same, polarity=-g.polarity) for g in groups]
    return whole, []


def _predicate(words: Words) -> Expression:
    """What follows the last particle."""
    meaningful = [at for at, word in enumerate(words) if carries_meaning(word)]
    particles = [at for at, word in enumerate(words[: meaningful[-1] if meaningful else 0]) if word.pos is Pos.PARTICLE]
    return expression_of(words[particles[-1] if particles else 0 :])


def _polarity(words: Words, negated: bool) -> float:
    listed = [value for word in words if (value := polarity(word))]
    tone = sum(float(tones()[background().row(word.key)]) for word in words if carries_meaning(word))
    leaning = float(np.clip(listed[-1] * 0.8 if listed else tone, -1, 1))
    # Denying what is not bad in itself (進まない, 合わない) is nearly always a complaint.
    return (-leaning if leaning < -0.5 else -0.8) if negated else leaning
