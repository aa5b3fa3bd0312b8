"""naze impressions"""

from typing import Annotated

import typer

from bot.cli.options import AsJson, Channels, Since, Until
from engine.errors import NazeError


def impressions(
    name: Annotated[str, typer.Argument(metavar="OBJECT", help="Such as 経費精算.")],
    as_json: AsJson = False,
    channels: Channels = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """List what people praise in an object and complain of, by how many say so."""
    from bot.cli.session import open_session, print_json
    from bot.llm import llm_for
    from bot.search import library_of
    from bot.views.json import impressions_json
    from bot.views.terminal import impression_lines, show, warn
    from engine.impressions.opinions import impressions_of
    from engine.search.question import LONGEST_QUESTION, Question
    from engine.search.respelling import respelled
    from engine.sources.decoding import storable

    if not 0 < len(name := storable(name).strip()) <= LONGEST_QUESTION:
        raise NazeError(f"Name an object in 1 to {LONGEST_QUESTION} characters.")
    with open_session() as session:
        library = library_of(session.store, session.settings, session.audience(channels), session.period(since, until))
        name = respelled(library, Question(name, "")).object
        found, formatter = impressions_of(library, name, llm_for(session.settings, "impressions")), session.formatter
    if found.judge_fault:
        warn(f"{found.judge_fault} This list was made without it.")
    for source in library.unavailable:
        warn(f"{source} could not be reached, so this list comes from the other sources.")
    if as_json:
        print_json(impressions_json(name, found, library.unavailable, formatter))
    else:
        show(*impression_lines(name, found, formatter))
