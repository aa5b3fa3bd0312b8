"""Which parts of a summary a request for a flow names. It only orders the reply, which has every part anyway."""

import re

from engine.flow.moments import Part

_PARTS = {
    Part.QUESTION: "発端|本題|何の話|きっかけ",
    Part.PROPOSAL: "(?<![図懸])案(?![件内])|選択肢|proposal|option",
    Part.CONCLUSION: "結論|ケツロン|結局|決定|決ま|合意|着地|落と[しす]|答え|どうなった|conclu|decid",
    Part.TODO: "to.?do|担当|分担|宿題|タスク|アクション|ボール|持ち帰|やる(?:こと|べき)|誰が何を?[やす]|action|owner",
}
_COURSE = re.compile("流れ|話題|図|絵|グラフ|チャート|可視化|見える化|脱線|それた|変わ|分岐|枝分|展開|chart|flow|track")


def parts_in(text: str) -> tuple[Part, ...]:
    """In the order typed; all for a plain summary; none if it asks how the talk moved."""
    named = {part: found.start() for part, words in _PARTS.items() if (found := re.search(words, text.lower()))}
    return tuple(sorted(named, key=named.__getitem__)) or (() if _COURSE.search(text.lower()) else tuple(Part))
