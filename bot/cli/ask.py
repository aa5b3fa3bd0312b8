"""naze ask"""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import AsJson
from engine.errors import NazeError

if TYPE_CHECKING:
    from bot.cli.session import Session
    from bot.requests.understanding import Situation


def ask(
    text: Annotated[str, typer.Argument(help="What a member would type, or - to read one text a line.")],
    as_json: AsJson = False,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="Type it in this channel, not in a DM.")] = None,
    thread: Annotated[str | None, typer.Option(metavar="TS", help="Type it in this thread of that channel.")] = None,
    now: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d"],
            metavar="TIME",
            help="When it is typed, such as 2026-04-22T12:00, in the team's time zone.",
        ),
    ] = None,
) -> None:
    """Show what a member of your Slack gets for a text, from everything in the store. It changes nothing."""
    from bot.cli.session import open_session, print_json
    from bot.jobs.offline import reply_to
    from bot.views.json import reply_json
    from bot.views.terminal import reply_lines, show
    from engine.sources.decoding import decode, storable

    texts = decode(sys.stdin.buffer.read(), "Standard input").splitlines() if text == "-" else [storable(text)]
    with open_session() as session:
        situation = _situation(session, channel, thread, now)
        names = {origin.channel: origin.name for origin in situation.read.channels(situation.audience)}
        for typed in filter(str.strip, texts) if text == "-" else texts:
            outcome = reply_to(typed, situation, session.settings, session.store)
            if as_json:
                verdict = {"claims": outcome.reply.claims, "judge": outcome.reply.judge}
                print_json(reply_json(outcome.job, outcome.asked, outcome.command, outcome.formatter, names) | verdict)
            else:
                show(*reply_lines(outcome.reply.blocks, names), *([""] if text == "-" else []))


def _situation(session: "Session", name: str | None, thread: str | None, now: datetime | None) -> "Situation":
    import time

    from bot.requests.understanding import Situation
    from engine.store.privacy.audience import OPERATOR

    if thread and not name:
        raise NazeError("--thread needs --channel.")
    if now and not 1970 < now.year < 3000:
        raise NazeError("--now takes years from 1971 to 2999.")
    zone, channel = session.settings.zone, session.channel(name) if name else ""
    moment = now.replace(tzinfo=zone).timestamp() if now else time.time()
    return Situation(session.store.read, OPERATOR, moment, zone, channel, session.thread(name or "", thread))
