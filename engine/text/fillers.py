"""Words that only colour a statement: adverbs, and phrases such as 個人的には."""

import re
from itertools import accumulate

from engine.text.words import Pos, Words, spell

_FILLER = re.compile(
    "個人的には?|実は|じつは|(?:基本|圧倒|全体|比較)的に?|(?:本当|ほんと|ホント|マジ|まじ)[にで]?|(?:[こそあ]んな|余計|普通|地味|非常|特|確か|たしか|"
    "さすが|流石|無駄|異常)に|(?:すご|凄|ひど|酷|うま|上手)く(?!て|な)|意外[とに]|なんか|毎回|いつも|(?:大分|だいぶ|多分|たぶん|一番|少し|若干|大変|超)(?![ぁ-ん]|$)|"
    "(?:私|僕|俺|自分)(?:的に|に)?[はも]"
)


def without_fillers(words: Words) -> Words:
    """
    >>> from engine.text.analysis import words_of
    >>> spell(without_fillers(words_of("申請は個人的には割と本当に面倒")))
    '申請は面倒'
    """
    edges = [0, *accumulate(len(word.surface) for word in words)]
    spans = [found.span() for found in _FILLER.finditer(spell(words)) if {*found.span()} <= {*edges}]
    return tuple(
        word
        for word, edge in zip(words, edges, strict=False)
        if not (word.pos is Pos.ADVERB and word.key not in ("どう", "そう", "こう"))
        and not any(start <= edge < end for start, end in spans)
    )
