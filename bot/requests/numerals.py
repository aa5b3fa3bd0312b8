"""Numbers in times and periods, however they are written."""

import re

_DIGITS = "〇一二三四五六七八九"
_POWERS = {"十": 10, "百": 100, "千": 1000}
NUMBER = rf"[\d零{_DIGITS}十百千]{{1,8}}"
MONTHS = "[かヶヵカケ箇]月"
_COUNTED = re.compile(rf"{NUMBER}(?=[時分日週月年:]|{MONTHS})(?!(?<=一)時的)")


def in_figures(text: str) -> str:
    """Only what counts time is changed.

    >>> in_figures("二〇二五年の一覧を二十一時十五分に")
    '2025年の一覧を21時15分に'
    """
    return _COUNTED.sub(lambda found: found[0] if found[0].isascii() else str(_value(found[0])), text)


def _value(numeral: str) -> int:
    total = digits = 0
    for character in numeral.replace("零", "〇"):
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = 10 * digits + (_DIGITS.index(character) if character in _DIGITS else int(character))
    return total + digits
