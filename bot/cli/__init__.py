"""The naze command. Each command imports the engine only when it runs, so that --help is instant."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from bot.cli import ask, backup, demo, digest, doctor, flow, forget, import_, impressions, serve, status, why
from engine.errors import NazeError

app = typer.Typer(
    help="Answer Japanese why-questions with quotes, chart topic shifts, and send digests: in Slack, or here.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    import_.import_,
    ask.ask,
    why.why,
    impressions.impressions,
    flow.flow,
    digest.digest,
    serve.serve,
    doctor.doctor,
    status.status,
    forget.forget,
    backup.backup,
):
    app.command(command.__name__.rstrip("_"))(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"naze {version('naze')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # naze makes many small objects and few cycles, and a last search for those would only delay the exit.
    gc.set_threshold(300_000, 10, 10)
    atexit.register(gc.freeze)
    # Its matrices are small. On a busy machine, more threads spend far longer waiting than working.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package's metadata
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="naze")
    except NazeError as error:
        from bot.views.terminal import warn

        warn(f"naze: {error}")
        sys.exit(1)
