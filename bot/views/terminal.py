"""Results as text for a terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from bot.views.formatting import Formatter, Places
from engine.text.conversation import Said

if TYPE_CHECKING:
    from engine.charts.graph import Graph
    from engine.digest.digest import Digest
    from engine.flow.flow import Flow
    from engine.impressions.opinions import Impressions
    from engine.why.answer import Answer

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUOTES = 2
_PLACES = Places(
    thread_of="In the thread 「{}」",
    talk_after="In the talk after 「{}」",
    same_thread="In the same thread",
    same_talk="In the same talk",
    reply="A reply in a thread",
    parent="A thread's first message",
    parent_and_reply="A thread's first message, and a reply",
    timeline="In the channel",
)


def show(*lines: str) -> None:
    """To standard output. People's text cannot steer the terminal."""
    print(_CONTROLS.sub("", "\n".join(lines)), flush=True)


def warn(message: str) -> None:
    print(_CONTROLS.sub("", message), file=sys.stderr, flush=True)


def counted(number: int, unit: str, plural: str = "") -> str:
    return f"{number:,} {unit if number == 1 else plural or unit + 's'}"


def _quote(said: Said, formatter: Formatter, context: Said | None = None, lead: str = "") -> Iterator[str]:
    if context:
        yield f"   ({' '.join(formatter.quote(context.text, context.utterance).split())})"
    quoted = formatter.quote(said.text, said.utterance)
    yield f"   {lead}「{' '.join(quoted.split())}」"
    yield from dict.fromkeys(f"     → {url}" for start, end, url in formatter.links(said) if quoted[start:end] != url)
    if origin := f"{formatter.source(said.utterance)}  {said.utterance.url}".strip():
        yield f"     {origin}"


def answer_lines(answer: "Answer", formatter: Formatter, scope: str = "") -> Iterator[str]:
    x, y = answer.question
    yield f"Object: {x}" + (f"   Impression: {y}" if y else "") + (f"   Only: {scope}" if scope else "")
    for rank, reason in enumerate(answer.reasons, 1):
        spoken = {quote.said.utterance.is_spoken for quote in reason.quotes}
        unit = ("voice",) if len(spoken) > 1 else ("person", "people") if True in spoken else ("document",)
        voices = counted(reason.voices, *unit)
        yield f"\n{rank}. {reason.label}  ({voices})" if reason.label else f"\n{rank}. From {voices}"
        for quote in reason.quotes[:_QUOTES]:
            yield from _quote(quote.said, formatter, quote.context)
    if not answer.reasons:
        never = f"{x} never came up{' there' if scope else ''}"
        if answer.leads:
            yield "No reasons that naze is sure of." + ("" if answer.came_up else f" {never} in those words.")
        else:
            yield f"No reasons found. {f'{x} came up, but nobody seems to have said why' if answer.came_up else never}."
    if answer.leads:
        yield "\nLeads, which may or may not give a reason:"
    for lead, discussion in zip(answer.leads, formatter.discussions(answer.leads, _PLACES), strict=True):
        yield f"\n - {discussion}" if discussion else ""
        for quote in lead.as_said:
            yield from _quote(quote.said, formatter, quote.context)
    if answer.counter:
        yield "\nAgainst:"
        yield from _quote(answer.counter.said, formatter, answer.counter.context)
    if answer.opinions:
        yield "\nWhat people do say of it: " + ", ".join(
            f"{opinion.label} ({opinion.voices})" for opinion in answer.opinions[:5]
        )


def impression_lines(name: str, found: "Impressions", formatter: Formatter) -> Iterator[str]:
    if not found.came_up:
        yield f"{name} never came up."
    elif not found.opinions:
        yield f"{name} came up, but no clear praise or complaint was found."
    for heading, is_praise, voices in (("Praise", True, found.praising), ("Complaints", False, found.complaining)):
        yield from (f"\n{heading} ({counted(voices, 'voice')}):",) if voices else ()
        for opinion in (one for one in found.opinions if one.is_praise == is_praise):
            yield f"{opinion.voices:4}  {opinion.label}".rstrip()
            for quote in (opinion.quote, *opinion.further):
                yield from _quote(quote.said, formatter, quote.context)


def flow_lines(flow: "Flow", graph: "Graph", formatter: Formatter) -> Iterator[str]:
    from engine.charts.graph import NUMERALS

    utterances = flow.conversation.utterances
    yield f"{graph.title}: {counted(len(utterances), 'utterance')}, {counted(len(flow.topics), 'topic')}"
    for numeral, topic in zip(NUMERALS, flow.topics, strict=False):
        starts = ", ".join(graph.moment(start) for start, _ in topic.spans)
        size = counted(topic.size, "utterance")
        yield f"\n{numeral} {topic.title}  ({'・'.join(topic.names)}; from {starts}; {size})"
        yield from _quote(topic.quote, formatter)
    if flow.topics:
        yield f"\nThese topics cover {flow.covered:,} of the utterances ({100 * flow.covered // len(utterances)}%)."
    for moment in flow.moments:
        remark = "a guess" if moment.is_a_guess else moment.status
        yield f"\n{moment.part.capitalize()}{f' ({remark})' if remark else ''}:"
        yield from _quote(moment.said, formatter, moment.context)


def digest_lines(digest: "Digest", formatter: Formatter) -> Iterator[str]:
    tally = counted(len(digest.messages), "message")
    verdict = ". Nothing was discussed." if digest.messages and digest.is_empty else ""
    yield f"{formatter.period(digest.period)}: {tally}{verdict}"
    if digest.news:
        yield "\nNews"
    for news in digest.news:
        yield from _quote(news, formatter, None)
    for story in digest.stories:
        when = " just before" if story.movement == "fading" else ""
        tally = f"{counted(len(story.messages), 'message')} from {counted(story.people, 'person', 'people')}{when}"
        yield f"\n{story.movement.capitalize() if story.is_marked else 'Also'}: {story.title}  ({tally})"
        yield from _quote(story.beginning, formatter, story.parent, lead="First ")
        said, status, context = story.outcome
        if story.has_outcome and (said != story.beginning or status):
            context = None if context and context.utterance is story.beginning.utterance else context
            yield from _quote(said, formatter, context, lead=f"{(status or 'later').capitalize()} ")


def reply_lines(blocks: Iterable[Mapping[str, Any]], channels: Mapping[str, str]) -> Iterator[str]:
    """A reply's Block Kit as plain text. `channels` has the names of channels, by id."""

    def inline(element: Mapping[str, Any]) -> str:
        match element["type"]:
            case "channel":
                return f"#{channels.get(element['channel_id'], element['channel_id'])}"
            case "emoji":
                return f":{element['name']}:"
            case "button":
                return f"[{element['text']['text']}] "
        return str(element["text"])

    for block in blocks:
        if block["type"] in ("rich_text", "rich_text_list"):
            yield from reply_lines(block["elements"], channels)
        elif block["type"] == "rich_text_quote":
            *said, source = block["elements"]
            urls = dict.fromkeys(f"→ {one['url']}\n" for one in said if "url" in one and one["url"] != one["text"])
            whole = "".join((*map(inline, said), *urls, inline(source)))
            yield from (f"  > {line}" for line in whole.rstrip().split("\n"))
        else:
            yield from "".join(map(inline, block.get("elements", ()))).rstrip().split("\n")
