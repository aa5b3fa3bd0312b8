"""naze backup"""

from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the store to one file. It is safe while the server runs."""
    from bot.cli.session import desktop
    from bot.views.terminal import show
    from engine.store.backup import back_up

    with desktop(must_exist=True) as at:
        back_up(at.store, file)
        show(
            f"Saved {file}. To restore it, stop naze, empty {at.settings.data} of naze.sqlite3*, and copy it "
            "there as naze.sqlite3."
        )
