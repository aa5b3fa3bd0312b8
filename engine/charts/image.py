"""The SaliencyGraph as a picture: utterances across, reference probability up (saliency paper, figure 1)."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Bbox

from engine.arrays import Floats
from engine.charts.canvas import canvas, drawable, saved
from engine.charts.graph import HEIGHT, Band, Graph, Line, name_of, smooth
from engine.charts.palette import COLOURS, FAINT, INK
from engine.flow.moments import Moment, Part
from engine.text.clipping import width_of

_WIDTH, _HEIGHT = 1200, 720
_LEFT, _ACROSS, _BOTTOM, _TOP = 0.105, 0.875, 0.125, 0.89  # of the figure
_LANE, _FLAGS = 0.052, 0.085
_LABEL_SIZE = 24  # points: 11 pixels in a thumbnail 400 wide
_LANE_SIZE = 21
_SMALL_SIZE = 17
_PIXELS_PER_POINT = 100 / 72
_LABEL_MARGIN = 7  # pixels between a lane's label and the edge of a bar
_BEFORE_COST = 150  # pixels; a label reads better after its bar than before it
_LANE_COLOUR = "#F7F7F7"
_POINTS = 600
_MARKED_SHIFTS = 7


class _Slot(NamedTuple):
    """A place for a lane's label, in pixels."""

    start: float
    is_before: bool = False  # it ends where a bar begins


def draw(graph: Graph, file_type: str = "png") -> bytes:
    with canvas(_WIDTH, _HEIGHT) as figure:
        draw_on(figure, graph)
        return saved(figure, file_type)


def draw_on(figure: Figure, graph: Graph) -> None:
    """Under the lines, each topic has a lane of its own, so that even the narrowest band has room for its title."""
    lanes = {numeral: list(own) for numeral, own in groupby(sorted(graph.bands, key=_numeral), _numeral)}
    top_of_lanes = _BOTTOM + _LANE * len(lanes) + 0.001
    figure.text(_LEFT, 0.93, drawable(graph.title, 31), size=_LABEL_SIZE)
    top = _TOP - _FLAGS * bool(graph.moments)
    plot = figure.add_axes((_LEFT, top_of_lanes + 0.01, _ACROSS, top - top_of_lanes))
    strip = figure.add_axes((_LEFT, _BOTTOM, _ACROSS, top_of_lanes - _BOTTOM), ylim=(max(1, len(lanes)), 0), yticks=[])
    for axes in (plot, strip):
        axes.set_xlim(-0.5, len(graph.utterances) - 0.5)
        axes.spines[["top", "right"]].set_visible(False)
    strip.spines[["left", "bottom"]].set_visible(False)
    _draw_lines(plot, graph)
    for row, bands in enumerate(lanes.values()):
        _draw_lane(plot, strip, row, bands)
    _mark_times(strip, graph)
    _mark_moments(plot, graph)
    _label_lines(plot, graph.lines)


def _numeral(band: Band) -> str:
    return band.numeral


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
    plot.set_ylim(0, 1.35 * max([0.01, *(float(line.curve.max()) for line in graph.lines)]))
    plot.set_xticks([])
    plot.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    plot.tick_params(labelsize=_SMALL_SIZE - 3)
    plot.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if plot.get_ylim()[1] > 0.03 else 1))
    plot.set_ylabel(HEIGHT.replace("で", "で\n", 1), size=_SMALL_SIZE - 1)


def _draw_lane(plot: Axes, strip: Axes, row: int, bands: list[Band]) -> None:
    colour = FAINT if bands[0].colour is None else COLOURS[bands[0].colour]
    left, right = strip.get_xlim()
    per_pixel = (right - left) / (_WIDTH * _ACROSS)
    spans = [(band.start - 0.5, max(band.end - band.start, 2 * per_pixel)) for band in bands]
    strip.axhspan(row + 0.06, row + 0.94, color=_LANE_COLOUR, linewidth=0, zorder=0)
    strip.broken_barh(spans, (row + 0.06, 0.88), facecolor=(colour, 0.45))
    plot.broken_barh(spans, (0, 1), facecolor=(colour, 0.07), transform=plot.get_xaxis_transform())
    _label_lane(strip, row, bands[0], spans)


def _label_lane(strip: Axes, row: int, band: Band, spans: list[tuple[float, float]]) -> None:
    """No edge of a bar runs through the label, and its numeral is on the side of the bar that it names."""
    name, frame = drawable(band.name, 25), strip.get_window_extent()
    label = strip.text(0, row + 0.54, f"{band.numeral} {name}", size=_LANE_SIZE, va="center")
    width = label.get_window_extent().width + 2 * _LABEL_MARGIN
    to_pixels, from_pixels = strip.transData.transform, strip.transData.inverted().transform
    bars = [(to_pixels((start, 0))[0], to_pixels((start + size, 0))[0]) for start, size in spans]
    if not (slot := _free_slot(bars, width, frame)):
        # The bars are too scattered to leave room, so behind the label they shrink to an underline.
        slot = _Slot(min(bars[0][0], frame.x1 - width))
        start, end = (from_pixels((x, 0))[0] for x in (slot.start, slot.start + width))
        strip.broken_barh([(start, end - start)], (row + 0.04, 0.76), facecolor=_LANE_COLOUR)
        label.set(y=row + 0.44, size=_LANE_SIZE - 3)
    if slot.is_before:
        label.set_text(f"{name} {band.numeral}")
    label.set_x(from_pixels((slot.start + _LABEL_MARGIN, 0))[0])


def _free_slot(bars: list[tuple[float, float]], width: float, frame: Bbox) -> _Slot | None:
    """Inside a bar or right beside one, as near the longest bar as there is room."""
    first, last = max(bars, key=lambda bar: bar[1] - bar[0])
    if last - first >= width:
        return _Slot(first)
    gap_starts, gap_ends = [frame.x0, *(end for _, end in bars)], [*(start for start, _ in bars), frame.x1]
    slots = [_Slot(end) for (_, end), limit in zip(bars, gap_ends[1:], strict=True) if limit - end >= width]
    slots += [
        _Slot(start - width, is_before=True)
        for (start, _), limit in zip(bars, gap_starts[:-1], strict=True)
        if start - limit >= width
    ]

    def cost(slot: _Slot) -> float:
        return max(slot.start - last, first - slot.start - width) + _BEFORE_COST * slot.is_before

    return min(slots, key=cost, default=None)


def _mark_times(strip: Axes, graph: Graph) -> None:
    """At the shifts, the longest stretches first, and evenly where that leaves room."""
    count = len(graph.utterances)
    pixels = _WIDTH * _ACROSS / count
    shifts = [band.start for band in sorted(graph.bands, key=lambda band: band.start - band.end)[:_MARKED_SHIFTS]]
    # On a timeline a late reply lies beside its parent, and its time would run against the axis.
    times = np.array([utterance.time for utterance in graph.utterances], float)
    is_late = times > np.fmin.accumulate(times[::-1])[::-1]
    marks: dict[int, str] = {}
    for at in [0, *shifts, *np.linspace(0, count - 1, 9).round().astype(int).tolist()[1:-1]]:
        text = graph.moment(at)
        size = (width_of(text) + 1.2) * _SMALL_SIZE * _PIXELS_PER_POINT
        gap = size if at in shifts else 1.8 * size
        is_clear = all(abs(at - other) * pixels > gap for other in marks) and (count - at) * pixels > size / 3
        if is_clear and not is_late[at] and text not in marks.values():
            marks[at] = text
    strip.set_xticks([at - 0.5 for at in marks], list(marks.values()), size=_SMALL_SIZE)
    strip.set_xlabel(f"発言の順（全{count:,}件）", size=_SMALL_SIZE, labelpad=8)


def _mark_moments(plot: Axes, graph: Graph) -> None:
    """A flag above the plot for each, moved aside where they crowd, with a line down to its message."""
    flags: dict[int, list[Moment]] = {}
    for moment in graph.moments:
        flags.setdefault(moment.at, []).append(moment)
    names = ["・".join(dict.fromkeys(map(name_of, own))) for own in flags.values()]
    frame = plot.get_window_extent()
    widths = np.array([(width_of(name) * 1.2 + 1.1) * _SMALL_SIZE * _PIXELS_PER_POINT for name in names])
    scale = min(1.0, 0.72 * frame.width / max(widths.sum(), 1))  # so that they can stay near their messages
    wanted = np.array([plot.transData.transform((at, 0))[0] - frame.x0 for at in flags])
    for at, name, x in zip(flags, names, _spread(wanted, widths * scale, frame.width), strict=True):
        is_end = any(moment.part is Part.CONCLUSION for moment in flags[at])
        plot.axvline(at, color=INK, alpha=0.8 if is_end else 0.35, linewidth=1.5, linestyle="-" if is_end else ":")
        plot.annotate(
            name,
            (at, 1),
            (x / frame.width, 1 + 34 / frame.height),
            xycoords=plot.get_xaxis_transform(),
            textcoords="axes fraction",
            size=_SMALL_SIZE * scale,
            color="white" if is_end else INK,
            ha="center",
            va="center",
            bbox={"boxstyle": "round,pad=0.25", "facecolor": INK if is_end else "white", "edgecolor": INK},
            arrowprops={"arrowstyle": "-", "color": INK, "shrinkA": 0, "shrinkB": 0, "relpos": (0.5, 0)},
        )


def _spread(wanted: Floats, widths: Floats, room: float) -> Floats:
    """The centres of boxes that keep their order and do not overlap, as near those wanted as the room allows."""
    packed = np.cumsum(widths) - widths / 2
    gaps = wanted - packed  # the free room to the left of each, which may never shrink
    even = (np.maximum.accumulate(gaps) + np.minimum.accumulate(gaps[::-1])[::-1]) / 2
    return np.asarray(packed + even.clip(0, max(0, room - widths.sum())))


def _label_lines(plot: Axes, lines: list[Line]) -> None:
    """Put each label as near above its line's peak as it can go without covering a label, a peak or much of a line."""
    frame, taken = plot.get_window_extent(), list[Bbox]()
    height = _LABEL_SIZE * _PIXELS_PER_POINT + 16
    inked = np.vstack([np.empty((0, 2)), *(_pixels(plot, line) for line in lines)])
    peaks = list(map(_peak, lines))
    anchors = [plot.transData.transform((peak, line.curve[peak])) for line, peak in zip(lines, peaks, strict=True)]
    taken += [Bbox.from_bounds(x - 6, y - 6, 12, 12) for x, y in anchors]
    for line, peak, anchor in sorted(zip(lines, peaks, anchors, strict=True), key=lambda own: -own[2][1]):
        text = line.numeral or drawable(line.name, 10)  # a topic's title is in its lane
        width = width_of(text) * _LABEL_SIZE * _PIXELS_PER_POINT + 26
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


def _peak(line: Line) -> int:
    places = np.concatenate([np.arange(*span) for span in line.spans or [(0, len(line.curve))]])
    return int(places[line.curve[places].argmax()])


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
