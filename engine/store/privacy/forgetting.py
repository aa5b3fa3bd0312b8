"""The operator's orders to forget. Each goes into the ledger first, so it outlasts a failure and a restore."""

import logging

from engine.store.channels.memberships import Memberships
from engine.store.database import Database, StoreError
from engine.store.documents.local import LocalDocuments
from engine.store.inventory import Inventory
from engine.store.privacy.audience import OPERATOR
from engine.store.privacy.erasure import Erasure
from engine.store.privacy.ledger import Kind, Ledger, Order, fingerprint
from engine.store.privacy.presence import Presence

_log = logging.getLogger(__name__)
_SHARED = " shared"


class Forgetting:
    """The ledger is written under the store's lock, so that only one process carries an order out."""

    def __init__(self, database: Database, ledger: Ledger, erase: Erasure, documents: LocalDocuments) -> None:
        self._database = database
        self.ledger = ledger
        self._erase = erase
        self._documents = documents

    def person(self, person: str, asked_as: str = "") -> int:
        with self._database.transaction():
            return self._carry_out(self.ledger.add("person", person, asked_as=asked_as))

    def channel(self, channel: str) -> int:
        with self._database.transaction():
            name = self._database.value("SELECT name FROM sources WHERE channel = ?", (channel,))
            return self._carry_out(self.ledger.add("channel", channel, name or channel))

    def file(self, file: str, asked_as: str = "") -> int:
        """Returns how many documents, or an export's messages, that erased."""
        with self._database.transaction():
            self._note_done(self.ledger.add("file", fingerprint(file), asked_as=asked_as))
            return self._erase_file(file)

    def note_import(self, file: str, *, is_shared: bool) -> None:
        """A backup keeps a forgotten file that was imported again, unless it holds another version of it."""
        if any(order.target == fingerprint(file) for order in self.ledger.orders()):
            self.ledger.allow_contents(file, self._contents_of(file) + (_SHARED if is_shared else ""))

    def note_reopening(self, channel: str) -> None:
        """A backup that has it as archived would otherwise miss whatever is deleted there from now on."""
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO orders_done VALUES (?, 1)", (self.ledger.add("reopened", channel).token,))

    def undo(self, channel_or_person: str) -> bool:
        with self._database.transaction():
            for entry in self._barred():
                if entry[1] == channel_or_person:
                    self._note_done(self.ledger.add(*entry, is_undone=True))
            return self._erase.allow_again(channel_or_person)

    def catch_up(self) -> None:
        """Carry out what this file has missed: it is a restored backup, or the disk was full."""
        if self._missed():
            with self._database.transaction():
                erased = sum(map(self._carry_out, self._missed()))
            if erased:
                _log.warning("Erased %d messages and documents that `naze forget` had been told to erase.", erased)
        self.complete_ledger()
        if self._database.value("SELECT 1 FROM orders_done WHERE NOT is_scrubbed"):
            try:
                self.scrub()
            except StoreError as error:
                _log.warning("%s", error)

    def complete_ledger(self) -> None:
        """Add what only the store knows: it is from an older naze or another machine, or a channel has a new id."""
        if self._unlisted():
            with self._database.transaction() as connection:
                for entry in self._unlisted():
                    connection.execute("INSERT INTO orders_done VALUES (?, 1)", (self.ledger.add(*entry).token,))

    def scrub(self) -> None:
        last = self._database.value("SELECT max(rowid) FROM orders_done")
        try:
            self._erase.scrub()
        except StoreError as error:
            megabytes = 2 * self._database.path.stat().st_size // 10**6 + 1
            raise StoreError(
                f"{error} What was forgotten has left all answers, but its words are still in that file. Rewriting "
                f"it needs {megabytes:,} MB of free space. The next naze command, or the server, tries again."
            ) from error
        self._database.rows("UPDATE orders_done SET is_scrubbed = 1 WHERE rowid <= ?", (last,))

    def _missed(self) -> list[Order]:
        done = {token for (token,) in self._database.rows("SELECT token FROM orders_done")}
        return [order for order in self.ledger.orders() if order.token not in done]

    def _barred(self) -> list[tuple[Kind, str, str]]:
        return [
            ("channel", target, name[1:]) if name.startswith("#") else ("person", target, "")
            for target, name in self._database.rows("SELECT id, name FROM forgotten")
        ]

    def _unlisted(self) -> list[tuple[Kind, str, str]]:
        listed = {order.target for order in self.ledger.orders() if not order.is_undone and order.kind != "reopened"}
        return [entry for entry in self._barred() if entry[1] not in listed]

    def _note_done(self, order: Order) -> None:
        self._database.rows("INSERT INTO orders_done VALUES (?, ?)", (order.token, order.is_undone))

    def _contents_of(self, file: str) -> str:
        """A fingerprint of what forgetting it would erase: its documents, or the messages that only it vouches for."""
        documents = self._database.rows("SELECT lot FROM sources WHERE file = ? ORDER BY lot", (file,))
        messages = self._database.rows(
            "SELECT channel, position, text FROM exports JOIN sources USING (channel)"
            " JOIN utterances ON source = sources.id AND position BETWEEN first AND last"
            f" WHERE exports.file = ? AND presence >= {Presence.EXPORTED} ORDER BY channel, position",
            (file,),
        )
        return fingerprint(repr((documents, messages)))

    def _erase_unless_imported_again(self, file: str, order: Order) -> int:
        if self._contents_of(file) != order.name.removesuffix(_SHARED):
            return self._erase_file(file)
        if not order.name.endswith(_SHARED):
            self._database.rows("UPDATE sources SET shared = 0 WHERE file = ?", (file,))
            for (channel,) in self._database.rows("SELECT channel FROM exports WHERE file = ? AND is_shared", (file,)):
                Memberships(self._database).stop_sharing(channel)
        return 0

    def _erase_file(self, file: str) -> int:
        self._database.rows("DELETE FROM listings WHERE file = ?", (file,))
        return self._documents.forget(file) + self._erase.forget_export(file)

    def _carry_out(self, order: Order) -> int:
        self._note_done(order)
        if order.is_undone:
            self._erase.allow_again(order.target)
            return 0
        if order.kind == "reopened":
            memberships = Memberships(self._database)
            if any(member.channel == order.target and member.is_archived for member in memberships.all()):
                memberships.archive(order.target, is_seen=False)
            return 0
        if order.kind == "person":
            return self._erase.forget_person(order.target)
        if order.kind == "channel":
            return self._erase.forget_channel(order.target, order.name)
        files = [held.file for held in self._documents.files(OPERATOR)] + [*Inventory(self._database).exports()]
        named = (file for file in files if fingerprint(file) == order.target)
        return sum(self._erase_unless_imported_again(file, order) for file in named)
