"""The store: one SQLite file, with a part for each job."""

from pathlib import Path
from typing import Self

from engine.store.database import Database
from engine.store.erasure import Erasure
from engine.store.facts import Facts
from engine.store.inventory import Inventory
from engine.store.keeping import KEEP_ALL, Keeping
from engine.store.local_documents import LocalDocuments
from engine.store.memberships import Memberships
from engine.store.messages import Messages
from engine.store.reading import Reading
from engine.store.schedules import Schedules
from engine.store.search import Search
from engine.store.utterances import Utterances
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

FILE_NAME = "naze.sqlite3"


class Store:
    """Safe to share between threads, and between processes."""

    def __init__(self, folder: Path, vocabulary: Vocabulary = NO_VOCABULARY, keeping: Keeping = KEEP_ALL) -> None:
        self.database = Database(folder / FILE_NAME)
        self.vocabulary = vocabulary
        utterances = Utterances(self.database, vocabulary)
        self.messages = Messages(self.database, utterances, keeping)
        self.documents = LocalDocuments(self.database, utterances)
        self.read = Reading(self.database, utterances)
        self.search = Search(self.database, utterances)
        self.erase = Erasure(self.database, utterances, keeping)
        self.inventory = Inventory(self.database)
        self.memberships = Memberships(self.database)
        self.schedules = Schedules(self.database)
        self.facts = Facts(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()
