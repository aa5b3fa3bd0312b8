"""What naze's pictures share: a Japanese font, colours, safe text, and saving."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import matplotlib_fontja
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font

from engine.charts.palette import INK
from engine.text.clipping import clip

_LOCK = threading.Lock()  # matplotlib's settings and font caches are shared
_STYLE: dict[Any, Any] = {
    "font.family": "IPAexGothic",
    "text.parse_math": False,  # $ is text
    "svg.hashsalt": "naze",
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
}


@contextmanager
def canvas(width: int, height: int) -> Iterator[Figure]:
    """A figure of that many pixels. Draw and save inside the block."""
    with _LOCK, matplotlib.rc_context(_STYLE):
        figure = Figure((width / 100, height / 100), dpi=100)
        FigureCanvasAgg(figure)
        yield figure


def saved(figure: Figure, file_type: str) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=file_type, metadata={"Date": None} if file_type == "svg" else None)
    return output.getvalue()


def drawable(text: str, width: int) -> str:
    """Without what the font lacks, such as emoji, and at most `width` full-width characters wide."""
    known = "".join(character for character in " ".join(text.split()) if ord(character) in _glyphs())
    return clip(known.strip() or "?", width)


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(get_font(matplotlib_fontja.get_font_ttf_path()).get_charmap())
