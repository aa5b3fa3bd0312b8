"""naze backup"""

from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the store to one file. It is safe while the server runs."""
    from bot.cli.session import open_session
    from bot.views.terminal import show, warn
    from engine.store.backup import back_up

    with open_session(must_exist=True) as session:
        back_up(session.store, file)
        show(
            f"Saved {file}. To restore it, stop naze, remove naze.sqlite3* from {session.settings.data}, and copy it "
            "there as naze.sqlite3."
        )
        if session.settings.opensearch_url:
            warn("The documents in OpenSearch are not in it. Keep the imported files, or take a snapshot there.")
