"""The SaliencyGraph as a picture: utterances across, reference probability up (saliency paper, figure 1)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from engine.arrays import Floats
from engine.charts.canvas import canvas, drawable, saved
from engine.charts.graph import Band, Graph, Line, smooth
from engine.charts.palette import COLOURS, FAINT
from engine.text.clipping import width_of

_WIDTH, _HEIGHT = 1200, 720
_PLOT = (0.085, 0.235, 0.895, 0.655)
_STRIP = (0.085, 0.135, 0.895, 0.085)
_LABEL_SIZE = 24  # points: 11 pixels in a thumbnail 400 wide
_BAND_SIZE = 21
_SMALL_SIZE = 17
_PIXELS_PER_POINT = 100 / 72
_POINTS = 600


def draw(graph: Graph, file_type: str = "png") -> bytes:
    with canvas(_WIDTH, _HEIGHT) as figure:
        figure.text(_PLOT[0], 0.93, drawable(graph.title, 31), size=_LABEL_SIZE)
        plot, strip = figure.add_axes(_PLOT), figure.add_axes(_STRIP)
        for axes in (plot, strip):
            axes.set_xlim(-0.5, len(graph.utterances) - 0.5)
            axes.spines[["top", "right"]].set_visible(False)
        _draw_lines(plot, graph)
        _draw_bands(plot, strip, graph.bands)
        _mark_times(strip, graph)
        if not graph.bands:
            plot.set_position((*_STRIP[:3], _PLOT[1] + _PLOT[3] - _STRIP[1]))
            strip.set_position((*_STRIP[:3], 0.001))
        _label_lines(plot, graph.lines)
        return saved(figure, file_type)


def _draw_lines(plot: Axes, graph: Graph) -> None:
    count = len(graph.utterances)
    places = np.linspace(0, count - 1, _POINTS)
    for line in graph.lines:
        # Interpolating a few utterances leaves corners, which a second, finer smoothing rounds off.
        curve = smooth(np.interp(places, np.arange(count), line.curve), 0.4 * _POINTS / count)
        is_own = np.array([(places >= start - 1) & (places <= end) for start, end in line.spans or [(0, count)]]).any(
            axis=0
        )
        colour = COLOURS[line.colour]
        plot.plot(places, curve, color=colour, linewidth=1.8, alpha=0.55)
        plot.plot(
            places, np.where(is_own, curve, np.nan), color=colour, linewidth=4.5, solid_capstyle="round", zorder=2.5
        )
    plot.set_ylim(0, 1.3 * max([0.01, *(float(line.curve.max()) for line in graph.lines)]))
    plot.set_xticks([])
    plot.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    plot.tick_params(labelsize=_SMALL_SIZE - 3)
    plot.set_ylabel("注目度（参照確率）", size=_SMALL_SIZE)


def _draw_bands(plot: Axes, strip: Axes, bands: list[Band]) -> None:
    strip.set_yticks([])
    strip.spines[["left", "bottom"]].set_visible(False)
    left, right = strip.get_xlim()
    characters_per_utterance = _WIDTH * _STRIP[2] / (right - left) / (_BAND_SIZE * _PIXELS_PER_POINT)
    for band in bands:
        colour, start, length = (
            FAINT if band.colour is None else COLOURS[band.colour],
            band.start - 0.5,
            band.end - band.start,
        )
        strip.add_patch(Rectangle((start, 0), length, 1, facecolor=(colour, 0.4), edgecolor="white", linewidth=2))
        plot.axvspan(start, start + length, color=colour, alpha=0.06, linewidth=0)
        room = length * characters_per_utterance - 0.2
        name = drawable(band.name, int(room - 1)) if room >= 4 or width_of(band.name) + 1 <= room else ""
        if room >= 0.45:
            strip.text(start + length / 2, 0.47, band.numeral + name, size=_BAND_SIZE, ha="center", va="center")
    for shift in sorted({band.start for band in bands} - {0}):
        plot.axvline(shift - 0.5, color=FAINT, linewidth=1.2, linestyle=(0, (4, 4)), zorder=1)


def _mark_times(strip: Axes, graph: Graph) -> None:
    """At the shifts, the longest stretches first, and evenly where that leaves room."""
    count = len(graph.utterances)
    pixels = _WIDTH * _STRIP[2] / count
    shifts = [band.start for band in sorted(graph.bands, key=lambda band: band.start - band.end)]
    marks: dict[int, str] = {}
    for at in [0, *shifts, *np.linspace(0, count - 1, 9).round().astype(int).tolist()[1:-1]]:
        text = graph.moment(at)
        size = (width_of(text) + 1.2) * _SMALL_SIZE * _PIXELS_PER_POINT
        gap = size if at in shifts else 1.8 * size
        is_clear = all(abs(at - other) * pixels > gap for other in marks) and (count - at) * pixels > size / 3
        if is_clear and text not in marks.values():
            marks[at] = text
    strip.set_xticks([at - 0.5 for at in marks], list(marks.values()), size=_SMALL_SIZE)
    strip.set_xlabel(f"発言の順（全{count:,}件）", size=_SMALL_SIZE, labelpad=8)


def _label_lines(plot: Axes, lines: list[Line]) -> None:
    """Put each label as near above its line's peak as it can go without covering a label, or much of a line."""
    frame, taken = plot.get_window_extent(), list[Bbox]()
    height = _LABEL_SIZE * _PIXELS_PER_POINT + 16
    inked = np.vstack([np.empty((0, 2)), *(_pixels(plot, line) for line in lines)])
    for line in sorted(lines, key=lambda line: -float(line.curve.max())):
        text = drawable(line.label, 10)
        width = width_of(text) * _LABEL_SIZE * _PIXELS_PER_POINT + 26
        places = np.concatenate([np.arange(*span) for span in line.spans or [(0, len(line.curve))]])
        peak = int(places[line.curve[places].argmax()])
        anchor = plot.transData.transform((peak, line.curve[peak]))
        box = _free_box(anchor, (width, height), frame, taken, inked)
        taken.append(box)
        colour = COLOURS[line.colour]
        centre = plot.transData.inverted().transform(box.get_points().mean(axis=0))
        plot.annotate(
            text,
            tuple(centre),
            size=_LABEL_SIZE,
            ha="center",
            va="center",
            bbox={"boxstyle": "round,pad=0.16", "facecolor": "white", "edgecolor": colour, "linewidth": 2.5},
            zorder=4,
        )
        plot.plot([peak, centre[0]], [line.curve[peak], centre[1]], color=colour, linewidth=1.5)


def _free_box(anchor: Floats, size: tuple[float, float], frame: Bbox, taken: list[Bbox], inked: Floats) -> Bbox:
    width, height = size
    across, up = (
        np.arange(frame.x0 + 2, frame.x1 - width, 8),
        np.arange(frame.y0 + 2, frame.y1 - height + 6, 6),
    )
    x, y = np.meshgrid(across, up, indexing="ij")
    rise = y - anchor[1] - 6
    cost = np.abs(x + width / 2 - anchor[0]) + np.where(rise >= 0, rise, -3 * rise)
    in_columns = (inked[:, 0] > across[:, None]) & (inked[:, 0] < across[:, None] + width)
    in_rows = (inked[:, 1] > up[:, None]) & (inked[:, 1] < up[:, None] + height)
    cost += 3 * (in_columns.astype(np.float32) @ in_rows.T)
    for box in taken:
        cost[(x < box.x1) & (x + width > box.x0) & (y < box.y1) & (y + height > box.y0)] = np.inf
    return Bbox.from_bounds(x.flat[cost.argmin()], y.flat[cost.argmin()], width, height)


def _pixels(plot: Axes, line: Line) -> Floats:
    places = np.linspace(0, len(line.curve) - 1, 300)
    return plot.transData.transform(
        np.column_stack([places, np.interp(places, np.arange(len(line.curve)), line.curve)])
    )
