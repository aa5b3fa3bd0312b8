"""The engine's parts, set up as the settings say."""

from bot.settings import Settings
from engine.sources.vocabulary_file import read_vocabulary
from engine.store.keeping import Keeping
from engine.store.store import Store
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary


def vocabulary_of(settings: Settings) -> Vocabulary:
    default = settings.data / "vocabulary.toml"
    path = settings.vocabulary or (default if default.is_file() else None)
    return read_vocabulary(path) if path else NO_VOCABULARY


def open_store(settings: Settings) -> Store:
    return Store(settings.data, vocabulary_of(settings), Keeping(settings.retention_days, settings.excluded))
