"""naze forget"""

import json
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import NazeError

if TYPE_CHECKING:
    from bot.cli.session import Session
    from engine.store.inbox import Inbox


def forget(
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="A channel, by name or id.")] = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="A person's messages, by display name or member id.")
    ] = None,
    imported: Annotated[
        Path | None, typer.Option("--import", metavar="PATH", help="An imported file, folder or export.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let naze read that channel or person again.")] = False,
) -> None:
    """Erase a channel, a person or an import, from the disk too. No sync brings a channel or a person back."""
    from bot.cli.session import open_session
    from bot.views.terminal import counted, show, warn
    from engine.store.inbox import Inbox

    if sum(map(bool, (channel, person, imported))) != 1 or (undo and imported):
        raise NazeError("Give one of --channel, --person and --import. To undo --import, import the file again.")
    with open_session(must_exist=True) as session:
        orders = session.store.forget
        if undo:
            if not orders.undo(session.channel(channel) if channel else _person(session, person or "")):
                raise NazeError(f"{channel or person} is not forgotten. `naze status` lists what is.")
            show("naze may read it again. Restart `naze serve` to fetch what Slack still has.")
            return
        with closing((inbox := Inbox(session.settings.data)).database):
            if imported:
                erased = _forget_import(session, imported)
            else:
                target = session.channel(channel) if channel else _person(session, person or "")
                erased = counted(orders.channel(target) if channel else orders.person(target, _bare(person)), "message")
                _forget_waiting(inbox, target)
            warn("Rewriting the store's file…")
            orders.scrub()
            inbox.database.empty_log()
        if imported:
            show("What Slack itself has, in channels that naze is in, stays. `naze forget --channel` erases that too.")
        show(f"Erased {erased}. Backups made earlier still hold them, but restoring one here brings nothing back.")


def _bare(name: str | None) -> str:
    return (name or "").lstrip("@")


def _person(session: "Session", name: str) -> str:
    people = session.store.read.people()
    found = [person for person, known in people.items() if _bare(name) in (person, known)]
    found += session.store.read.apps_called(name)
    found = found or session.store.forget.ledger.asked_as("person", _bare(name))
    if len(found) > 1:
        raise NazeError(f"Several people are called {name}. Give one's member id: {', '.join(found)}.")
    if not found and not re.fullmatch("[UWB][A-Z0-9]{8,}", name):
        raise NazeError(f"The store knows nobody called {name}. Give the member id from their Slack profile.")
    return found[0] if found else name


def _forget_waiting(inbox: "Inbox", target: str) -> None:
    """An event that forwards their words goes whole. The next sync brings back the rest of that message."""
    from engine.sources.slack.message import authors_in

    inbox.forget(target)
    for number, body in inbox.events_naming(target):
        if target in authors_in(json.loads(body)):
            inbox.blank_event(number)


def _forget_import(session: "Session", path: Path) -> str:
    from bot.stores import cluster_of, document_stores
    from bot.views.terminal import counted
    from engine.sources.decoding import identity_of
    from engine.store.privacy.audience import OPERATOR

    def is_named(file: str) -> bool:
        return Path(file).is_relative_to(identity_of(path))

    files = [
        (source, held.file)
        for source in document_stores(session.store, session.settings)
        for held in source.files(OPERATOR)
        if is_named(held.file)
    ]
    exports = list(filter(is_named, session.store.inventory.exports()))
    orders, asked_as = session.store.forget, identity_of(path)
    if not files and not exports and not orders.ledger.asked_as("file", asked_as):
        raise NazeError(f"Nothing was imported from {path}. `naze status` lists the imports.")
    documents = sum(orders.file(file, asked_as) for file in {file for _, file in files})
    if cluster := cluster_of(session.store, session.settings):
        documents += sum(map(cluster.forget, [file for source, file in files if source is cluster] or [asked_as]))
    messages = sum(orders.file(file, asked_as) for file in exports)
    return f"{counted(documents, 'document')} and {counted(messages, 'message')}"
