"""naze why"""

import sys
from typing import Annotated

import typer

from bot.cli.options import AsJson, Channels, Since, Until
from engine.why.paper.names import Method


def why(
    question: Annotated[
        str, typer.Argument(help="Such as なぜ経費精算は面倒なのか?, or - to read one question a line.")
    ],
    as_json: AsJson = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="At most this many reasons.")] = 5,
    method: Annotated[Method | None, typer.Option(help="One of the paper's rankings, in place of naze's own.")] = None,
    channels: Channels = None,
    since: Since = None,
    until: Until = None,
    web: Annotated[
        bool, typer.Option("--web", help="Also search the Web. This sends the object and the impression out.")
    ] = False,
) -> None:
    """Answer why X is Y, with ranked reasons and verbatim quotes."""
    from bot.cli.session import open_session, print_json
    from bot.llm import llm_for
    from bot.search import library_of, with_web
    from bot.views.json import answer_json
    from bot.views.terminal import answer_lines, show, warn
    from engine.search.question import UnreadableQuestion, read_question
    from engine.sources.decoding import decode, storable
    from engine.why.answer import answer, check_method

    lines = decode(sys.stdin.buffer.read(), "Standard input").splitlines() if question == "-" else [storable(question)]
    unreadable = 0
    with open_session() as session:
        audience, period, formatter = session.audience(channels), session.period(since, until), session.formatter
        scope = " ".join([*(channels or ()), *([formatter.period(period)] if since or until else ())])
        for line in filter(str.strip, lines) if question == "-" else lines:
            try:
                asked = read_question(line)
                check_method(asked, method)
            except UnreadableQuestion as error:
                if question != "-":
                    raise
                unreadable += 1
                warn(f"naze: {error}")
                if as_json:  # so that results still line up with questions
                    print_json({"object": None, "impression": None, "reasons": [], "error": str(error)})
                continue
            with with_web(
                library_of(session.store, session.settings, audience, period), session.settings, asked if web else None
            ) as library:
                found = answer(library, asked, method, top, llm=llm_for(session.settings, "why"), typed=line)
            if found.judge_fault:
                warn(f"{found.judge_fault} This answer was made without it.")
            for source in found.unavailable:
                warn(f"{source} could not be reached, so this answer comes from the other sources.")
            if as_json:
                print_json(answer_json(found, formatter))
            else:
                show(*answer_lines(found, formatter, scope), *([""] if question == "-" else []))
    raise typer.Exit(1 if unreadable else 0)
