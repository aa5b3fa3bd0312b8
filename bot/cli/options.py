"""Options that several commands take."""

from datetime import datetime
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print each result as one line of JSON.")]
Channels = Annotated[
    list[str] | None, typer.Option("--channel", metavar="NAME", help="Only this channel. May be repeated.")
]
Since = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="The first day, as YYYY-MM-DD.")
]
Until = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="The last day, included.")]
TextColumns = Annotated[
    list[str] | None,
    typer.Option("--text-column", metavar="NAME", help="The column of a table that holds the text. May be repeated."),
]
NoDates = Annotated[bool, typer.Option("--no-dates", help="Ignore a table's date column.")]
