"""The association graph as a picture: which reasons lead to which, and to the impression (evidence paper, 5.1)."""

from typing import TYPE_CHECKING, Any

from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from engine.charts.canvas import canvas, drawable, saved
from engine.charts.palette import COLOURS
from engine.text.clipping import clip
from engine.why.answer import Answer

if TYPE_CHECKING:
    import networkx as nx

_WIDTH, _ROW, _MARGIN = 1200, 130, 30
_LEFT, _RIGHT, _GOAL = 170, 810, 930
_LINE_WIDTH = 19  # characters
_IMPRESSION = -1  # its node; the reasons' are their places in the list


def _graph_of(answer: Answer) -> "nx.DiGraph[int]":
    """Each reason points to the impression, by its share of the best score, and to a reason that is given with it."""
    import networkx as nx  # it is slow to load, and the server imports this module as it starts

    graph: nx.DiGraph[int] = nx.DiGraph()
    best = max(reason.score for reason in answer.reasons)
    graph.add_weighted_edges_from((at, _IMPRESSION, reason.score / best) for at, reason in enumerate(answer.reasons))
    graph.add_weighted_edges_from(answer.links)
    return graph


def draw_reasons(answer: Answer, labels: list[str]) -> bytes:
    """`labels` are what each reason's box says."""
    height = max(2, len(answer.reasons)) * _ROW + 2 * _MARGIN
    levels = [height / 2 + ((len(answer.reasons) - 1) / 2 - at) * _ROW for at in range(len(answer.reasons))]
    with canvas(_WIDTH, height) as figure:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(0, height))
        axes.set_axis_off()

        def box(left: float, right: float, level: float, half: float, colour: str) -> None:
            style: dict[str, Any] = {"facecolor": (colour, 0.1), "edgecolor": colour, "linewidth": 2}
            axes.add_patch(
                FancyBboxPatch((left, level - half), right - left, 2 * half, "round,pad=0,rounding_size=14", **style)
            )

        def arrow(
            start: tuple[float, float], end: tuple[float, float], width: float, colour: str, bend: float = 0
        ) -> None:
            head = f"-|>,head_length={8 + width},head_width={3 + width / 2}"
            axes.add_patch(
                FancyArrowPatch(
                    start,
                    end,
                    arrowstyle=head,
                    connectionstyle=f"arc3,rad={bend}",
                    linewidth=width,
                    color=colour,
                )
            )

        box(_GOAL, _WIDTH - 20, height / 2, 90, COLOURS[1])
        goal = "\n".join(line for side in answer.question if side for line in _wrapped(side, 7))
        axes.text((_GOAL + _WIDTH - 20) / 2, height / 2, goal, size=22, ha="center", va="center", linespacing=1.3)
        for rank, (label, level) in enumerate(zip(labels, levels, strict=True), 1):
            box(_LEFT, _RIGHT, level, 50, COLOURS[0])
            axes.text(_LEFT + 14, level, f"{rank}.", size=21, va="center")
            axes.text(_LEFT + 58, level, "\n".join(_wrapped(label, _LINE_WIDTH)), size=21, va="center", linespacing=1.3)
        for start, end, edge in _graph_of(answer).edges(data=True):
            level, weight = levels[start], edge["weight"]
            if end == _IMPRESSION:
                arrow((_RIGHT, level), (_GOAL, height / 2 + (level - height / 2) / 4), 1 + 5 * weight**2, COLOURS[1])
            else:
                rise, reach = level - levels[end], 40 + 28 * abs(start - end)
                ends = (_LEFT, level - rise / 14), (_LEFT, levels[end] + rise / 14)
                arrow(*ends, 1 + 2 * weight, COLOURS[0], 2 * reach / rise)
        return saved(figure, "png")


def _wrapped(text: str, width: int) -> list[str]:
    """At most two lines."""
    whole = drawable(text, 2 * width - 1)
    first = clip(whole, width + 1)
    return [whole] if first == whole else [first[:-1], whole[len(first) - 1 :]]
