"""Whether a discussion was decided, solved or left unanswered. naze claims so only with the words that show it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.discussions.quoting import passage, said
from engine.text.conversation import Said, Utterance

Status = Literal["decided", "solved", "open"]

_END = r"(?:ね|よ|ー|〜|～)*(?::[\w+-]+:|[^\w、,?？「『（(])*$"
_DECIDED = re.compile(
    r"(?:(?<!試す)(?<!みる)(?:こと|方針|方向|形)に(?:し(?:ます|ました|ましょう)|なりました)"
    r"|(?<![未不非仮])(?:決定|確定|採用|合意)(?:です|でお願いします|[とに]なりました|(?:と|いた)?し(?:ました|ましょう)|とします)"
    r"|に(?:決定|確定)(?:します)?|で(?:決定|確定|決まり)(?:です)?|決(?:まり|め)ました"
    rf"|(?<![んい])で(?:いき|行き|進め|すすめ)(?:ます|ましょう)|(?<!よう)(?<!参考)(?<!保留)(?<!未定)にしましょう){_END}"
)
_SOLVED = re.compile(
    rf"(?:(?:解決|解消|復旧)(?:し|でき|いたし)|[直治]り|なおり|(?:うま|上手)く(?:いき|行き)|(?:動く|通る)ようになり)ました"
    rf"(?:{_END}|[。!！]|、(?!が|けど|でも))"
)
_TAKEN_BACK = re.compile(
    r"撤回|白紙|再発|再燃|取り消し(?:ます|で)|やっぱり.{0,20}(?:やめ|なし|変え|戻し|ダメ|だめ)|(?:直|治|なお)って(?:い?な|い?ません)"
    r"|解決して(?:い?な|い?ません)|また.{0,20}(?:落ち|止ま|起き)(?:まし|て|って|った|た|りまし)"
)
_ASKS = re.compile(r"(?:でしょう|です|ます|ません)か[?？](?::[\w+-]+:|\W)*$")
_CONDITIONAL = re.compile("もし|たら[、, ]|れば|なら[、, ]|場合|次回")


class Outcome(NamedTuple):
    said: Said
    status: Status | None = None
    context: Said | None = None  # what it answers, if it says little alone


def standing_of(likely: Sequence[Utterance]) -> Outcome | None:
    """`likely` are the messages that may state the outcome, in order."""
    for message in reversed(likely):
        for sentence in reversed(message.sentences):
            text = said(message, sentence).text
            if _DECIDED.search(text) and not _CONDITIONAL.search(text):
                return Outcome(passage(message, sentence), "decided")
            if _SOLVED.search(text):
                return Outcome(passage(message, sentence), "solved")
    return None


def taken_back(messages: Sequence[Utterance], outcome: Outcome) -> Outcome | None:
    """What was said afterwards, if it undoes the decision or the fix."""
    for message in reversed([one for one in messages if (one.time or 0) > (outcome.said.utterance.time or 0)]):
        for sentence in message.sentences:
            if _TAKEN_BACK.search(said(message, sentence).text):
                return Outcome(passage(message, sentence))
    return None


def unanswered(last: Utterance, opening: Utterance) -> Outcome | None:
    """From anyone but the opener, a closing question is more often a suggestion."""
    asked = [sentence for sentence in last.sentences if _ASKS.search(said(last, sentence).text)]
    is_waiting = asked and last.voice == opening.voice and not last.reactions
    return Outcome(passage(last, asked[-1]), "open") if is_waiting else None
