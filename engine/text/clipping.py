"""Shortening text to a width."""

import unicodedata
from itertools import accumulate


def width_of(text: str) -> float:
    """In full-width characters."""
    return sum(map(_width, text))


def clip(text: str, width: float) -> str:
    """
    >>> clip("原子力発電所", 4), clip("vim-lsp", 4)
    ('原子力…', 'vim-lsp')
    """
    if width_of(text) <= width:
        return text
    return text[: sum(used <= width - 1 for used in accumulate(map(_width, text)))] + "…"


def _width(character: str) -> float:
    return 1.0 if unicodedata.east_asian_width(character) in "WFA" else 0.55
