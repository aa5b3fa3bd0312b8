"""naze digest"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import AsJson, Channels, Since, Until
from engine.errors import NazeError


def digest(
    channels: Channels = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option("-o", "--out", help="Save the chart as .png or .svg.")] = None,
) -> None:
    """Tell a period's news and main discussions, and which topics are new, rising or fading."""
    from bot.cli.session import check_suffix, open_session, print_json, write_file
    from bot.llm import llm_for
    from bot.views.json import digest_json
    from bot.views.terminal import digest_lines, show, warn
    from engine.digest.digest import digest_of
    from engine.store.privacy.audience import OPERATOR

    if not (channels and since and until):
        raise NazeError("Give --channel, --since and --until.")
    check_suffix(out, (".png", ".svg"))
    with open_session() as session:
        covered = list(dict.fromkeys(map(session.channel, channels)))
        period, llm = session.period(since, until), llm_for(session.settings, "digest")
        found = digest_of(session.store, OPERATOR, covered, period, session.settings.zone, llm)
        formatter = session.formatter
    if found.judge_fault:
        warn(f"{found.judge_fault} This digest was made without it.")
    if as_json:
        print_json(digest_json(found, formatter))
    else:
        show(*digest_lines(found, formatter))
    if out and found.stories:
        from engine.charts.graph import digest_graph
        from engine.charts.image import draw

        write_file(
            out, draw(digest_graph(found, formatter.digest_title(found.period), formatter.zone), out.suffix[1:].lower())
        )
        warn(f"Saved the chart to {out}")
    elif out:
        warn(f"Nothing was discussed, so {out} was not written.")
