"""A copy of naze's own answer inside a message. It repeats other people, so it is no evidence."""

import re

_HEADLINE = re.compile(r"^「.+」.{0,4}理由(?:が\dつ見つかりました|は、はっきりとは分かりませんでした)。")
_REASON = re.compile(r"\d\..*(?:（\d+(?:人|件の文書|件)）|\(\d+ (?:person|people)\))$")
_CREDIT = re.compile(r" · #\S+ · (?:\d{4}/)?\d\d?/\d\d?(?: +https?://\S+)?$")


def pasted_answer(text: str) -> tuple[int, int] | None:
    """Its offsets: from the headline or the first reason, to the credit of the last quote."""
    if " · #" not in text and "理由" not in text:
        return None
    lines = text.split("\n")
    headlines, reasons, credits = (
        [at for at, line in enumerate(lines) if pattern.search(line.rstrip())]
        for pattern in (_HEADLINE, _REASON, _CREDIT)
    )
    if not (headlines or credits):
        return None
    quotes = [max(0, at - ("」" not in lines[at])) for at in credits]  # a quote stands above its credit, or beside it
    first = min(headlines + reasons + quotes)
    last = max(headlines + credits + [at + 1 for at in reasons])
    return len("\n".join([*lines[:first], ""])) if first else 0, len("\n".join(lines[: last + 1]))
