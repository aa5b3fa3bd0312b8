"""The SaliencyGraph as one self-contained page, with its topics, a search and the transcript. browser/ has the rest."""

import html
import json
import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from importlib.resources import files
from string import Template

import numpy as np
from plotly.offline import get_plotlyjs

from engine.charts.graph import HEIGHT, Graph, Line, ListedTopic, name_of
from engine.charts.palette import COLOURS, FAINT
from engine.flow.moments import Part
from engine.period import DAY, clock_of
from engine.saliency.model import Saliency
from engine.text.conversation import Said, Utterance
from engine.text.links import links_in, located
from engine.text.terms import nouns_of

# They share one scope, in this order.
_SCRIPTS = ("talk.js", "matching.js", "transcript.js", "axis.js", "tags.js", "chart.js", "lists.js", "controls.js")
_FURTHER_DASHES = ("dot", "dash")  # with the colours, these tell the further lines apart

Json = dict[str, object]
Shown = Callable[[str, Utterance], str]
Speaker = Callable[[Utterance], str]


def write_page(graph: Graph, saliency: Saliency, further: Sequence[Line], shown: Shown, speaker: Speaker) -> bytes:
    """`further` lines start switched off. `shown` and `speaker` turn stored text and ids into what readers see."""
    data = {
        "period": _period(graph),
        "lines": _lines(graph, saliency, further),
        "bands": [
            {"start": band.start, "end": band.end, "label": band.numeral + band.name, "colour": _colour(band.colour)}
            for band in graph.bands
        ],
        "topics": [_topic(topic, graph.utterances, shown, speaker) for topic in graph.topics],
        "moments": [
            {"label": name_of(moment), "isConclusion": moment.part is Part.CONCLUSION}
            | _quote(moment.at, moment.said, shown, speaker)
            for moment in sorted(graph.moments, key=lambda moment: list(Part).index(moment.part))
        ],
        "heightLabel": HEIGHT,
        "utterances": _utterances(graph, shown, speaker),
    }
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    page = Template(_asset("page.html")).substitute(
        title=html.escape(graph.title),
        style=_asset("page.css"),
        data=embedded.replace("<", "\\u003c"),  # text must not close the script
        plotly=get_plotlyjs(),
        script="\n".join(map(_asset, _SCRIPTS)),
    )
    return page.encode()


def _asset(name: str) -> str:
    return (files(__package__) / "browser" / name).read_text(encoding="utf-8")


def _colour(number: int | None) -> str:
    return FAINT if number is None else COLOURS[number]


def _lines(graph: Graph, saliency: Saliency, further: Sequence[Line]) -> list[Json]:
    """The graph's lines, and then the further ones. A term is left out if another line has its name or its words."""
    own: list[Line] = []
    others: list[Line] = []
    for lines, kept in ((graph.lines, own), (further, others)):
        for line in lines:
            if line.numeral or not any(_is_repeat(line, other) for other in (*own, *others)):
                kept.append(line)
    styles = [(colour, dash) for dash in _FURTHER_DASHES for colour in COLOURS]
    return [
        *(
            _line(line, graph, saliency) | {"colour": COLOURS[line.colour], "dash": "solid", "isOn": True}
            for line in own
        ),
        *(
            _line(line, graph, saliency) | {"colour": colour, "dash": dash, "isOn": False}
            for line, (colour, dash) in zip(others, styles, strict=False)
        ),
    ]


def _is_repeat(line: Line, other: Line) -> bool:
    first, second = (unicodedata.normalize("NFKC", each.name).casefold() for each in (line, other))
    return first == second or set(line.words) == set(other.words)


def _line(line: Line, graph: Graph, saliency: Saliency) -> Json:
    """Unsmoothed, since the page smooths to suit its zoom; and with each spelling of its words, to highlight."""
    terms = [term for term, name in enumerate(saliency.mentions.names) if name in line.words]
    keys = {saliency.mentions.keys[term] for term in terms}
    spellings = {
        noun.text
        for at in line.mentions
        for sentence in graph.utterances[at].sentences
        for noun in nouns_of(sentence.words)
        if noun.key in keys
    }
    return {
        "label": line.label,
        "numeral": line.numeral,
        "saliency": [value or 0 for value in np.round(saliency.curve(terms).astype(float), 3).tolist()],
        "words": sorted(spellings),
        "mentions": list(line.mentions),
    }


def _topic(topic: ListedTopic, utterances: Sequence[Utterance], shown: Shown, speaker: Speaker) -> Json:
    quoted = topic.quote.utterance
    inside = (at for span in topic.spans for at in range(*span))
    # By text, since a forwarded sentence comes in a copy of its utterance.
    at = next((at for at in inside if utterances[at].text == quoted.text), topic.spans[0][0])
    return {
        "label": topic.numeral + topic.title,
        "numeral": topic.numeral,
        "colour": _colour(topic.colour),
        "spans": list(topic.spans),
        "quote": _quote(at, topic.quote, shown, speaker),
    }


def _quote(at: int, said: Said, shown: Shown, speaker: Speaker) -> Json:
    return {"at": at, "speaker": speaker(said.utterance), "text": shown(said.text, said.utterance)}


def _utterances(graph: Graph, shown: Shown, speaker: Speaker) -> list[Json]:
    places = {u.ts: at for at, u in enumerate(graph.utterances) if u.ts}
    return [
        {
            "day": day,
            "clock": clock,
            "time": u.time,
            "speaker": speaker(u),
            "text": shown(u.text, u),
            "links": _links(u, shown),
            "url": u.url if u.origin.channel else "",
            "isReply": u.thread not in ("", u.ts),
            "parent": places.get(u.thread),
        }
        for u, (day, clock) in zip(graph.utterances, _stamps(graph), strict=True)
    ]


def _links(utterance: Utterance, shown: Shown) -> list[Json]:
    """The web links, placed in the text as it is shown. JavaScript counts in UTF-16, where an emoji takes two."""
    stored, done = utterance.text, 0
    text, placed = shown(stored, utterance), list[Json]()
    for start, end, url in links_in(stored, utterance.links):
        label = shown(stored[start:end], utterance)
        if not label or not url.lower().startswith(("http://", "https://")):
            continue
        at = located(label, text, len(shown(stored[:start], utterance)))
        if at is not None and at >= done:
            done = at + len(label)
            first, last = (len(text[:place].encode("utf-16-le")) // 2 for place in (at, done))
            placed.append({"start": first, "end": last, "url": url})
    return placed


def _dates(graph: Graph) -> dict[int, datetime]:
    """By utterance. Captions and minutes have none: they count from a recording's start, or from midnight."""
    return {
        at: datetime.fromtimestamp(u.time, graph.zone)
        for at, u in enumerate(graph.utterances)
        if u.time and u.time >= DAY
    }


def _stamps(graph: Graph) -> list[tuple[str, str]]:
    """Each utterance's day and time of day, as far as they are known."""
    dates = _dates(graph)
    has_years = len({date.year for date in dates.values()}) > 1
    has_clocks = any(date.hour or date.minute for date in dates.values())

    def stamp(at: int, time: float | None) -> tuple[str, str]:
        if date := dates.get(at):
            return _day(date, has_years), f"{date.hour}:{date.minute:02d}" if has_clocks else ""
        if time is None:
            return "", ""
        return "", clock_of(time)

    return [stamp(at, u.time) for at, u in enumerate(graph.utterances)]


def _day(date: datetime, with_year: bool) -> str:
    return f"{date.year}/" * with_year + f"{date.month}/{date.day}"


def _period(graph: Graph) -> str:
    """The days of the talk, unless the title gives them."""
    if not (dates := _dates(graph).values()):
        return ""
    first, last = min(dates), max(dates)
    period = _day(first, True) + f"〜{_day(last, last.year != first.year)}" * (last.date() != first.date())
    return "" if period.partition("/")[2] in graph.title else period
