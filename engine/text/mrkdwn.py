"""Slack's styles and emoji codes, as a reader sees them. Code keeps its backticks, which the analyser reads."""

import re

from engine.text.sentences import INLINE_CODE, URL

_LITERAL = re.compile(
    rf"```[\s\S]*?```|{INLINE_CODE}|{URL}(?<![*_~])|(?P<emoji>(?::[-+_'a-z0-9]{{1,60}}:)+(?![0-9A-Za-z]))"
)
# As in Slack, a style opens only at the edge of a word: 月~金、土~日 and snake_case_name are text.
# After a closing bracket, a percent sign or a slash, a tilde is a range or a path.
_STYLED = re.compile(
    r"(?<![^\W_])(?<![\\:])(?!(?<=[)）\]%％/])~)"
    r"([*_~])(?<![*_~]\1)(?![\s/]|\1)([^\n]{1,1000}?)(?<!\s)\1(?![0-9A-Za-z]|\1)"
)
_CODE = re.compile(rf"```[\s\S]*?```|{INLINE_CODE}")
_EMOJI_CODE = re.compile(":([^:]+):(?::(skin-tone-[2-6]):)?")
_QUOTES_THE_REST = re.compile(r"^>>> ?([\s\S]*)", re.MULTILINE)
_HELD = "\0"  # stands for each character of a literal part while styles are found


def without_markup(text: str) -> str:
    """Struck-out text is left out, since its writer took it back.

    >>> without_markup("*締切* は ~金曜~ 月曜 :bow: `a_b_`")
    '締切 は 月曜 🙇 `a_b_`'
    """
    if any(mark in text for mark in "*_~"):
        text = _without_styles(text)
    return _QUOTES_THE_REST.sub(lambda found: quoted(found[1]), with_emoji(text)).strip()


def without_backticks(text: str) -> str:
    return _CODE.sub(lambda found: found[0].strip("`"), text)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.strip("\n").split("\n"))


def with_emoji(text: str) -> str:
    """A workspace's own emoji keeps its code."""
    return _LITERAL.sub(lambda found: _emoji(found[0]) if _is_emoji(found) else found[0], text) if ":" in text else text


def _emoji(codes: str) -> str:
    from emoji_data_python import emoji_short_names  # slow to load, and only a message with a code needs it

    def shown(found: re.Match[str]) -> str:
        name, tone = found.groups()
        if not (emoji := emoji_short_names.get(name) or emoji_short_names.get(name.replace("-", "_"))):
            return f":{name}:"
        return str((emoji.skin_variations.get(emoji_short_names[tone].unified, emoji) if tone else emoji).char)

    return _EMOJI_CODE.sub(shown, codes)


def _is_emoji(found: re.Match[str]) -> bool:
    is_number = found[0].strip(":").isdigit() and found.string[: found.start()][-1:].isdigit()  # 1:100:
    return found.lastgroup == "emoji" and not is_number


def _without_styles(text: str) -> str:
    masked = _LITERAL.sub(lambda found: _HELD * len(found[0]), text)
    dropped: set[int] = set()

    def drop_styles(start: int, end: int) -> None:
        for found in _STYLED.finditer(masked[start:end]):
            first, last = start + found.start(), start + found.end()
            if found[1] == "~":
                dropped.update(range(first, last + (text[last : last + 1] == " ")))
            else:
                dropped.update((first, last - 1))
                drop_styles(first + 1, last - 1)

    drop_styles(0, len(text))
    return "".join(character for at, character in enumerate(text) if at not in dropped) if dropped else text
