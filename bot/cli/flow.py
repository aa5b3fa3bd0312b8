"""naze flow"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import AsJson, NoDates, Since, TextColumns, Until
from engine.errors import NazeError

if TYPE_CHECKING:
    from bot.cli.session import Session
    from bot.views.formatting import Formatter
    from engine.discussions.key_terms import Rarity
    from engine.llm.client import LLM
    from engine.period import Period
    from engine.text.conversation import Conversation
    from engine.text.vocabulary import Vocabulary

_FURTHER_TERMS = 20  # from which a page picks those that it offers besides its topics


def flow(
    file: Annotated[
        Path | None, typer.Argument(help="A conversation: JSON Lines, a table, minutes or captions.")
    ] = None,
    channel: Annotated[
        str | None, typer.Option(metavar="NAME", help="A stored channel; by default its latest active day.")
    ] = None,
    thread: Annotated[
        str | None, typer.Option(metavar="TS", help="A thread of that channel, by any of its messages.")
    ] = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option("-o", "--out", help="Save the chart as .png, .svg or .html.")] = None,
    terms: Annotated[
        list[str] | None, typer.Option("--term", metavar="WORD", help="Plot this word. May be repeated.")
    ] = None,
    text_columns: TextColumns = None,
    no_dates: NoDates = False,
) -> None:
    """Find where a conversation's topic shifts, and draw its SaliencyGraph."""
    import time

    from bot.cli.session import check_suffix, open_session
    from bot.llm import llm_for
    from bot.settings import load_settings
    from bot.stores import vocabulary_of
    from bot.views.formatting import Formatter

    check_suffix(out, (".png", ".svg", ".html"))
    if bool(file) == bool(channel) or (file and (thread or since or until)) or (thread and (since or until)):
        raise NazeError("Give a FILE, or --channel with at most one of --thread and --since/--until.")
    settings = load_settings()
    vocabulary, formatter = vocabulary_of(settings), Formatter({}, settings.zone, time.time())
    usual = None
    if file:
        from engine.models import use_models
        from engine.sources.files.columns import TableOptions
        from engine.sources.files.transcripts import read_conversations

        use_models(settings.models)
        conversations = list(
            map(
                vocabulary.apply,
                read_conversations(file, settings.zone, TableOptions(text_columns or (), no_dates)),
            )
        )
    else:
        with open_session(settings) as session:
            talk, usual = stored_talk(session, channel or "", thread, session.period(since, until))
            conversations, formatter = [talk], session.formatter
    if not conversations or (out and len(conversations) > 1):
        raise NazeError(
            f"{file} holds {len(conversations)} conversations" + (", and -o draws one." if conversations else ".")
        )
    llm = llm_for(settings, "flow")
    for conversation in conversations:
        report_flow(conversation, formatter, vocabulary, terms or [], out, as_json=as_json, usual=usual, llm=llm)


def stored_talk(session: "Session", name: str, thread: str | None, period: "Period") -> tuple["Conversation", "Rarity"]:
    """And its channel's usual talk."""
    from dataclasses import replace

    from engine.flow.gathering import talk_to_chart, usual_talk
    from engine.period import ALWAYS
    from engine.store.privacy.audience import OPERATOR
    from engine.text.conversation import MOST_UTTERANCES

    channel, ts = session.channel(name), session.thread(name, thread)
    talk = talk_to_chart(session.store.read, OPERATOR, channel, ts, period, session.settings.zone)
    if period != ALWAYS and len(talk.utterances) > MOST_UTTERANCES:
        raise NazeError(f"That period has more than {MOST_UTTERANCES:,} messages. Choose a shorter one.")
    days = f"（{session.formatter.days_of(talk.utterances)}）" if talk.utterances else ""
    title = f"#{name.lstrip('#')}{' のスレッド' if thread else ''}{days}"
    return replace(talk, id=title), usual_talk(session.store.read, OPERATOR, talk)


def report_flow(
    conversation: "Conversation",
    formatter: "Formatter",
    vocabulary: "Vocabulary",
    terms: list[str],
    out: Path | None,
    *,
    as_json: bool,
    usual: "Rarity | None" = None,
    llm: "LLM | None" = None,
) -> None:
    from bot.cli.session import print_json, write_file
    from bot.views.json import flow_json
    from bot.views.terminal import flow_lines, show, warn
    from engine.charts.graph import graph_of, term_lines
    from engine.flow.flow import FEWEST_UTTERANCES, MOST_TOPICS, Talk
    from engine.flow.llm_chooser import FlowChooser

    if len(terms) > MOST_TOPICS:
        raise NazeError(f"A chart takes at most {MOST_TOPICS} terms.")
    found = FlowChooser(Talk(conversation, formatter.people.values(), usual)).choose(llm)
    if found.judge_fault:
        warn(f"{found.judge_fault} This flow was made without it.")
    chosen = term_lines(found.saliency, terms, vocabulary)
    for missing in sorted(set(terms) - {line.name for line in chosen}):
        warn(f"{missing} does not come up as a noun in {conversation.id}.")
    graph = graph_of(found, conversation.id or "話題の流れ", formatter.zone, chosen)
    if as_json:
        print_json(flow_json(found, graph, formatter))
    else:
        show(*flow_lines(found, graph, formatter))
    if len(conversation.utterances) < FEWEST_UTTERANCES or not graph.lines:
        if out or not as_json:
            warn(
                f"Too little to chart: that takes {FEWEST_UTTERANCES} utterances with a subject."
                + (f" {out} was not written." if out else "")
            )
    elif out and out.suffix.lower() == ".html":
        from engine.charts.page import write_page

        further = term_lines(found.saliency, found.main_terms[:_FURTHER_TERMS], vocabulary)
        write_file(out, write_page(graph, found.saliency, further, formatter.text, formatter.speaker))
        warn(f"Saved the page to {out}")
    elif out:
        from engine.charts.image import draw

        write_file(out, draw(graph, out.suffix[1:].lower()))
        warn(f"Saved the chart to {out}")
