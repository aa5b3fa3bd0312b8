"""The SaliencyGraph as one self-contained page: zoom, switch terms, and read the transcript at any point."""

import html
import json
from collections.abc import Callable
from importlib.resources import files
from string import Template

import numpy as np
from plotly.offline import get_plotlyjs

from engine.charts.graph import Graph, Line
from engine.charts.palette import COLOURS, FAINT
from engine.text.conversation import Utterance


def write_page(
    graph: Graph, further: list[Line], shown: Callable[[str], str], speaker: Callable[[Utterance], str]
) -> bytes:
    """`further` lines start switched off. `shown` and `speaker` turn stored text and ids into what readers see."""
    data = {
        "lines": [_line(line, True) for line in graph.lines] + [_line(line, False) for line in further],
        "bands": [
            band._asdict() | {"colour": FAINT if band.colour is None else COLOURS[band.colour]} for band in graph.bands
        ],
        "utterances": [
            {
                "moment": graph.moment(at),
                "speaker": speaker(u),
                "text": shown(u.text),
                "url": u.url if u.ts else "",
            }
            for at, u in enumerate(graph.utterances)
        ],
    }
    template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    embedded = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")  # text must not close the script
    return template.substitute(title=html.escape(graph.title), data=embedded, plotly=get_plotlyjs()).encode()


def _line(line: Line, is_on: bool) -> dict[str, object]:
    # Plotly reads tags in a name, and decodes entities.
    name = html.escape(line.label, quote=False)
    return {
        "name": name,
        "colour": COLOURS[line.colour],
        "on": is_on,
        "curve": np.round(line.curve, 4).tolist(),
    }
