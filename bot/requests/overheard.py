"""Whether a message that follows naze's reply, and does not mention it, asks naze for something."""

import re

from bot.requests.courtesy import typed_text
from bot.requests.follow_ups import FollowUp, Step, read_follow_up

# A question, a topic left open (じゃあ勤怠は), a condition (先週だと), or a request (絞って).
_ASKS = re.compile(r"(?:\?|[かは]|[だや]と|なら|たら|て|ください|下さい|お願い(?:します)?)[。! ]*$")
_STATES = re.compile(r"(?:[るもたねよ]|ない|[まで]す)[。! ]*$")


def overheard_request(markup: str) -> FollowUp | None:
    """A remark to a colleague can have a follow-up's words, but it states where a request asks.

    >>> [bool(overheard_request(text)) for text in ("他には", "じゃあ今日は?", "じゃあ今日やってみる", "あと交通費も")]
    [True, True, False, False]
    """
    if not (follow_up := read_follow_up(markup)):
        return None
    text = typed_text(markup)
    if follow_up.step is Step.SUBJECT and not follow_up.is_plain:
        return follow_up if text.endswith("?") else None
    is_command = follow_up.step not in (Step.SUBJECT, Step.SCOPE) and not _STATES.search(text)  # もっと詳しく
    return follow_up if is_command or _ASKS.search(text) else None
