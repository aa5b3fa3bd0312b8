"""naze import"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import NoDates, TextColumns
from engine.errors import NazeError

if TYPE_CHECKING:
    from engine.sources.importing import Importer, Report


def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Slack exports, documents, or folders of them.")
    ],
    share: Annotated[
        bool, typer.Option("--share", help="Let naze quote these in Slack, though Slack itself does not have them.")
    ] = False,
    text_columns: TextColumns = None,
    no_dates: NoDates = False,
) -> None:
    """Import Slack exports and documents. Importing a file again replaces what it held."""
    from bot.cli.session import open_session
    from bot.stores import document_stores
    from bot.views.terminal import show, warn
    from engine.sources.files.columns import TableOptions
    from engine.sources.files.unread import advice_for
    from engine.sources.importing import Importer, importable
    from engine.store.index.parallel import shared_workers

    passed_over: Counter[str] = Counter()
    files = list(dict.fromkeys(file for path in paths for file in importable(path, passed_over)))
    if passed_over:
        warn("Skipped other files: " + ", ".join(f"{count:,} {kind}" for kind, count in passed_over.most_common()))
    for kind in filter(advice_for, passed_over):
        warn(f"  To import a {kind} file: {advice_for(kind)}")
    if not files:
        raise NazeError("There is nothing to import there.")
    with open_session() as session, shared_workers():
        *others, target = document_stores(session.store, session.settings)
        importer = Importer(
            session.store, target, session.settings.zone, share, TableOptions(text_columns or (), no_dates), others
        )
        reports = [import_one(importer, file) for file in files]
    if any(report and report.unit == "document" for report in reports):
        readers = (
            "full members in Slack, and at the terminal"
            if share
            else "the terminal only. Import them with --share to use them in Slack"
        )
        show(f"These documents are for {readers}.")
    if any(report and report.unit == "message" for report in reports):
        show(
            "In Slack, naze quotes these messages to those who may read their channels, unless it finds them deleted."
            if share
            else "In Slack, naze quotes only those of these messages that it finds in Slack's own history. "
            "The others are for the terminal only. Import them with --share to use them in Slack."
        )
    if broken := reports.count(None):
        raise (NazeError(f"{broken} of {len(files)} could not be imported.") if len(files) > 1 else typer.Exit(1))


def import_one(importer: "Importer", path: Path) -> "Report | None":
    """With a progress bar. A broken file is reported, so that the others still go in."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    from bot.views.terminal import counted, show, warn
    from engine.store.database import StoreError
    from engine.store.search.query import SourceDown

    console = Console(stderr=True)
    try:
        with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
            task = bar.add_task(escape(path.name), total=None)
            report = importer.bring_in(path, lambda done, total: bar.update(task, completed=done, total=total))
    except (StoreError, SourceDown):
        raise
    except NazeError as error:
        warn(f"naze: {error} Nothing was changed for this file.")
        return None
    removed = f", {report.removed:,} removed" if report.removed else ""
    skipped = [f"  Skipped {count:,}: {cause}" for cause, count in report.skipped.items() if count]
    show(
        f"{path}: {counted(report.found, report.unit)}, {report.stored:,} new or changed{removed}",
        *(f"  {note}" for note in report.notes),
        *skipped,
    )
    return report
