"""The store: one SQLite file, with a part for each job."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

from engine.progress import Progress, silently
from engine.store.channels.memberships import Memberships
from engine.store.channels.messages import Messages
from engine.store.channels.reader import ChannelReader
from engine.store.channels.schedules import Schedules
from engine.store.database import Database
from engine.store.documents.local import LocalDocuments
from engine.store.facts import Facts
from engine.store.index.rebuild import rebuild_if_stale
from engine.store.index.utterances import Utterances
from engine.store.inventory import Inventory
from engine.store.migrations import STORE
from engine.store.privacy.erasure import Erasure
from engine.store.privacy.forgetting import Forgetting
from engine.store.privacy.ledger import Ledger
from engine.store.privacy.listings import Listings
from engine.store.privacy.retention import KEEP_ALL, Retention
from engine.store.search.local import LocalSearch
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

FILE_NAME = "naze.sqlite3"


class Store:
    """Safe to share between threads, and between processes."""

    def __init__(
        self,
        folder: Path,
        vocabulary: Vocabulary = NO_VOCABULARY,
        retention: Retention = KEEP_ALL,
        on_rebuild: Progress = silently,
    ) -> None:
        """Opening upgrades the file, rebuilds an index that another analyser made, and erases what was forgotten."""
        self.database = Database(folder / FILE_NAME, STORE)
        self.vocabulary = vocabulary
        utterances = Utterances(self.database, vocabulary)
        self.messages = Messages(self.database, utterances, retention)
        self.documents = LocalDocuments(self.database, utterances)
        self.read = ChannelReader(self.database, utterances)
        self.search = LocalSearch(self.database, utterances)
        self.erase = Erasure(self.database, utterances, self.messages)
        self.listings = Listings(self.database)
        self.inventory = Inventory(self.database)
        self.memberships = Memberships(self.database)
        self.schedules = Schedules(self.database)
        self.facts = Facts(self.database)
        with ExitStack() as opened:
            opened.callback(self.database.close)
            rebuild_if_stale(self.database, utterances, on_rebuild)
            ledger = Ledger(folder)
            opened.callback(ledger.database.close)
            self.forget = Forgetting(self.database, ledger, self.erase, self.documents)
            self.forget.catch_up()
            opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.forget.ledger.database.close()
        self.database.close()
