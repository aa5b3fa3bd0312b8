"""The picture's lanes, as they are drawn."""

from datetime import UTC

import pytest

from engine.charts.canvas import canvas
from engine.charts.graph import Band, Graph
from engine.charts.image import draw_on
from engine.text.conversation import conversation_of

TALK = conversation_of([("佐藤", "はい。", None)] * 100)


def lane(spans):
    """The label's text, and the boxes of the label, the bars and whatever is drawn over the bars."""
    bands = [Band(*span, "来期の予算", "①", 0) for span in spans]
    with canvas(1200, 720) as figure:
        draw_on(figure, Graph("会議", TALK.utterances, [], bands, UTC))
        strip = figure.axes[1]
        (label,) = strip.texts
        bars, *covers = ([p.get_extents(strip.transData) for p in drawn.get_paths()] for drawn in strip.collections)
        return label.get_text(), label.get_window_extent(), bars, covers


def test_a_label_is_inside_a_bar_that_has_room():
    _, label, (_, bar), _ = lane([(2, 4), (30, 70)])
    assert bar.x0 < label.x0 < label.x1 < bar.x1


@pytest.mark.parametrize("spans", [[(10, 13)], [(5, 9), (12, 13), (80, 82)], [(0, 15)]])
def test_a_label_follows_a_narrow_bar_and_crosses_none(spans):
    text, label, bars, _ = lane(spans)
    assert text == "① 来期の予算" and not any(map(label.overlaps, bars))
    assert any(0 < label.x0 - bar.x1 < 12 for bar in bars)


def test_at_the_right_edge_a_label_ends_with_its_numeral_at_its_bar():
    text, label, (bar,), _ = lane([(92, 96)])
    assert text == "来期の予算 ①" and 0 < bar.x0 - label.x1 < 12


def test_scattered_bars_are_covered_behind_the_label():
    _, label, bars, ((cover,),) = lane([(at, at + 3) for at in range(0, 100, 10)])
    assert cover.x0 < label.x0 < label.x1 < cover.x1 and cover.y0 > bars[0].y0 + 3
